//! Each station does what its sign says. These play scripts with no window.

mod moves;

use charctl_rapier::{GroundState, Rejection};

use super::*;
use crate::level;
use crate::script::Script;

/// Plays `script` in the yard, and calls `watch` after each tick.
fn watch(script: &str, mut watch: impl FnMut(&App)) -> App {
    let mut app = App::new(Game::new(level::yard().unwrap()).unwrap()).unwrap();
    for controls in script.parse::<Script>().unwrap().ticks() {
        app.update(&controls, DT).unwrap();
        watch(&app);
    }
    app
}

fn play(script: &str) -> App {
    watch(script, |_| {})
}

/// How far the feet are from the station's spot: ahead, up and to the right.
fn offset(app: &App) -> Vector {
    let spot = app.game.spot();
    let local = Rotation::from_rotation_y(-spot.yaw) * (app.game.player.hero.feet() - spot.feet);
    Vector::new(-local.z, local.y, local.x)
}

#[track_caller]
fn assert_stands_at(script: &str, height: f32) {
    let app = play(script);
    assert_eq!(
        app.game.player.report.state,
        GroundState::Grounded,
        "{script}"
    );
    assert!(
        (offset(&app).y - height).abs() < 0.05,
        "{script}: {}",
        offset(&app)
    );
}

#[test]
fn green_lanes_are_climbed_and_red_ones_are_not() {
    for (side, stairs, slope) in [
        ("a:0.43", 1.2, 2.0),
        ("", 1.2, 2.0),
        ("d:0.43", 1.2, 0.0),
        ("d:0.86", 0.0, 0.0),
    ] {
        assert_stands_at(&format!("1 {side} wait:0.3 w:1.8 wait:0.5"), stairs);
        assert_stands_at(&format!("2 {side} wait:0.3 w:1.8 wait:0.5"), slope);
    }
}

#[test]
fn shelves_are_jumped_through() {
    assert_stands_at("3 w:1 wait:0.2", 0.0);
    assert_stands_at("3 w:1 space:1 wait:0.1 space:1 wait:0.1 space:1", 3.0);
}

#[test]
fn the_lift_and_the_belt_carry() {
    assert_stands_at("4 w:0.9 wait:3.6", 3.5);
    let [early, late] = ["0.5", "1.5"].map(|time| offset(&play(&format!("6 w:1 wait:{time}"))).x);
    assert!((late - early - level::BELT_SPEED as f32).abs() < 0.01);
}

#[test]
fn the_turntable_turns_the_camera() {
    let [early, late] =
        ["0.5", "1.5"].map(|time| play(&format!("5 w:1 wait:{time}")).camera.ahead());
    assert!((early.cross(late).y.asin() - 0.7).abs() < 0.01);
}

#[test]
fn the_see_saw_tips() {
    let near_end = play("8 w:0.9 wait:2");
    let far_end = play("8 w:1.9 wait:3");
    for (app, ahead) in [(near_end, 2.5..4.5), (far_end, 6.5..8.5)] {
        let at = offset(&app);
        assert!(ahead.contains(&at.x) && (0.1..0.6).contains(&at.y), "{at}");
    }
}

#[test]
fn a_light_crate_is_carried_and_a_heavy_one_is_refused() {
    let carried = play("7 v w:0.4 look:0,-25 wait:0.3 e look:0,25 s:1");
    assert!(carried.game.player.hero.held().is_some());
    let refused = play("7 v d:0.55 w:0.4 look:0,-15 wait:0.3 e");
    assert!(refused.game.notice().unwrap().contains("600"));
}

#[test]
fn a_knife_sticks_or_says_why_not() {
    let verdict = |left: f32| {
        let app = play(&format!("9 v look:{left},14 wait:0.1 f wait:2"));
        match app.game.knives.verdict.unwrap() {
            CaptureEvent::Rejected { reason, .. } => Some(reason),
            _ => None,
        }
    };
    assert_eq!(verdict(0.0), None);
    assert_eq!(verdict(26.0), Some(Rejection::NotPenetrable));
    assert!(matches!(verdict(-26.5), Some(Rejection::Angle { .. })));
}

#[test]
fn a_knife_from_the_table_is_thrown_point_first() {
    let grab = "9 v a:0.375 wait:0.3 w:0.2 look:0,-21 wait:0.3 e";
    let app = play(&format!("{grab} look:0,36 d:0.375 wait:0.5 click wait:1"));
    let verdict = app.game.knives.verdict;
    assert!(
        matches!(verdict, Some(CaptureEvent::Captured { .. })),
        "{verdict:?}"
    );
}

#[test]
fn no_knife_is_thrown_into_the_throwers_own_face() {
    let app = play("9 v w:3 look:0,11 wait:0.1 f wait:1");
    assert_eq!(app.game.notice(), Some("There is no room to throw"));
    assert!((offset(&app).x - 5.58).abs() < 0.01, "{}", offset(&app));
}

#[test]
fn rapiers_controller_walks_and_hands_back() {
    let app = play("7 x s:1 x s:0.5");
    assert!((-6.0..-5.5).contains(&offset(&app).x), "{}", offset(&app));
    assert_stands_at("2 x a:0.43 w:2.1 wait:0.5", 2.0);
}

#[test]
fn the_camera_stays_out_of_walls() {
    // Through the tunnel, and then in circles against the lift's tower.
    let circles = "look:30,0 w:0.2 s:0.2 ".repeat(12);
    for view in ["", "v"] {
        let script = format!("0 {view} d:0.3 w:3.6 w+c:1 {circles} 4 d:0.8 w:1.6 a:0.6 {circles}");
        watch(&script, |app| {
            let place = &app.game.place;
            let is_wall = |handle, _: &Collider| place.is_wall(handle);
            let (pose, ball) = (Pose::from_translation(app.camera.position), Ball::new(0.05));
            let filter = QueryFilter::default().predicate(&is_wall);
            let overlaps = place.world.intersect_shape(pose, &ball, filter).count();
            assert_eq!(overlaps, 0, "at {}", pose.translation);
        });
    }
}

#[test]
fn the_camera_is_smoother_on_stairs_than_the_feet() {
    let mut heights = Vec::new();
    watch("v 1 d:0.43 wait:0.3 w:1.8", |app| {
        heights.push([app.game.player.hero.feet().y, app.camera.position.y]);
    });
    let [feet, camera] = [0, 1].map(|which| {
        let jerks = heights
            .windows(3)
            .map(|h| h[0][which] - 2.0 * h[1][which] + h[2][which]);
        jerks.map(f32::abs).fold(0.0, f32::max)
    });
    assert!(camera < feet / 2.0, "{camera} against {feet}");
}

#[test]
fn a_tap_between_two_ticks_is_not_lost() {
    let mut app = play("wait:0.2");
    let tap = Controls {
        pressed: vec![Action::Jump],
        ..Controls::default()
    };
    app.update(&tap, DT / 4.0).unwrap();
    app.update(&Controls::default(), DT).unwrap();
    assert_eq!(app.game.player.report.state, GroundState::Airborne);
}

#[test]
fn a_bad_script_names_its_fault() {
    for (script, words) in [
        ("w:1 j:1", "in `j:1`: `j` is not one of the keys"),
        ("w:nan", "`nan` is not a number"),
        ("wait:-1", "from 0 to 3600"),
        ("look:5", "look:LEFT,UP"),
    ] {
        let error = script.parse::<Script>().unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}
