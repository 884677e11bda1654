//! The stations of the second avenue, and the shapes.

use charctl_rapier::{CharacterShape, ControllerConfig, Mode};

use super::*;
use crate::options::{PAGES, PlayerConfig};

/// The keys for a capsule, a cylinder, a box and the long box.
const SHAPES: [&str; 4] = ["", "z", "z z", "b"];

fn mode(script: &str) -> Mode {
    play(script).game.player.hero.mode()
}

#[test]
fn z_and_b_change_the_shape() {
    use CharacterShape::*;
    for (script, shape, length) in [
        ("z", Cylinder, None),
        ("z z", Box, None),
        ("z z z", Capsule, None),
        ("z b", Box, Some(2.4)),
        ("z b b", Cylinder, None),
    ] {
        let config = *play(script).game.player.hero.config();
        assert_eq!((config.shape(), config.length()), (shape, length));
    }
}

#[test]
fn a_jump_in_the_train_or_the_fast_lift_lands_where_it_began() {
    // Each is joined at its full speed. The lift is joined on its way down too.
    for start in ["wait:4.5 f1", "wait:3.2 f2", "wait:12.2 f2"] {
        for shape in SHAPES {
            let app = play(&format!("{shape} {start} wait:0.2 space:1"));
            assert!(app.game.player.report.carried_at.length() > 8.0, "{start}");
            assert!(
                offset(&app).length() < 0.01,
                "{shape} {start}: {}",
                offset(&app)
            );
        }
    }
}

#[test]
fn a_knife_sticks_in_the_moving_cabin() {
    let app = play("wait:4.5 f1 v w:1 wait:0.2 look:0,14 wait:0.1 f wait:0.6");
    let verdict = app.game.knives.verdict;
    assert!(
        matches!(verdict, Some(CaptureEvent::Captured { .. })),
        "{verdict:?}"
    );
}

#[test]
fn the_camera_keeps_its_place_in_the_moving_cabin_between_ticks() {
    let mut app = play("wait:4.5 f1 w:1.5 look:180,0 wait:1");
    let mut boom = |blend| {
        app.camera.follow(&app.game, blend, 10.0).unwrap();
        app.camera.position - app.game.player.pose(blend).eye
    };
    let (early, late) = (boom(0.0), boom(1.0));
    assert!(
        late.length() < 4.0 && early.distance(late) < 0.01,
        "{early} {late}"
    );
}

#[test]
fn the_pool_is_swum_dived_in_and_left() {
    assert_eq!(mode("f3 w:2"), Mode::Swimming);
    assert_stands_at("f3 w:9 wait:0.3", 0.0);
    assert!(offset(&play("f3 w:6.5")).x > 12.5);
    let [afloat, dived] = ["wait", "c"].map(|key| offset(&play(&format!("f3 w:2 {key}:2"))).y);
    assert!(dived < afloat - 1.0, "{afloat} {dived}");
}

#[test]
fn ladders_are_climbed() {
    assert_eq!(mode("f4 w:2"), Mode::Climbing);
    assert_stands_at("f4 w:4.2 wait:0.5", 6.0);
    assert_stands_at("wait:3 f1 d:0.35 wait:0.2 w:2.6 wait:0.5", 3.4);
}

#[test]
fn ice_is_slid_on() {
    let [early, late] = [0.0, 1.5].map(|time| offset(&play(&format!("f5 w:1 wait:{time}"))).x);
    assert!(late - early > 1.0, "{early} {late}");
}

#[test]
fn the_shaft_is_climbed_from_wall_to_wall() {
    let hops = "d+space:0.4 d a+space:0.4 a ".repeat(4);
    let mut highest = 0.0_f32;
    watch(&format!("f6 w:1 wait:0.2 {hops}"), |app| {
        highest = highest.max(offset(app).y);
    });
    assert!(highest > 7.0, "{highest}");
}

#[test]
fn green_ledges_are_mantled_and_the_red_one_is_not() {
    let (jump, double_jump) = ("w+space:1 wait:0.5", "w+space:0.3 w w+space:1 wait:0.5");
    assert_stands_at(&format!("f7 w:0.6 {jump}"), 2.0);
    assert_stands_at(&format!("f7 d:0.43 wait:0.2 w:0.4 {double_jump}"), 3.0);
    assert_stands_at(
        &format!("f7 d:0.86 wait:0.2 w:0.4 {double_jump} wait:1"),
        0.0,
    );
}

#[test]
fn the_stairwell_fits_a_capsule_and_a_crouching_cylinder() {
    let storey = "w:1.6 d:0.7 s:1.6 a:0.7 ";
    assert_stands_at(&format!("f8 w:0.7 {} wait:0.3", storey.repeat(3)), 7.56);
    // A flat top and bottom need more headroom over stairs than round ones.
    assert!(offset(&play("z f8 w:2.3")).y < 1.0);
    assert_stands_at("z f8 w+c:4 wait:0.3", 1.26);
}

#[test]
fn the_crowd_goes_through_the_door_and_back() {
    let mut sides = vec![false];
    watch("wait:40", |app| {
        let door = app.game.place.doors[0].0;
        let places = (app.game.others()).map(|one| door.inverse_transform_point(one.feet()));
        let beyond = places.filter(|at| at.x > 0.0).count();
        let side = match beyond {
            0 => false,
            24 => true,
            _ => return,
        };
        sides.extend((sides.last() != Some(&side)).then_some(side));
    });
    assert!(sides.len() >= 3, "{sides:?}");
}

#[test]
fn a_dash_covers_its_distance() {
    let dashed = offset(&play("7 look:180,0 wait:0.1 w+q:0.2")).x;
    assert!((dashed + 3.2).abs() < 0.05, "{dashed}");
}

#[test]
fn the_pages_of_sliders_cover_the_fields_in_order() {
    let start = |name| {
        PlayerConfig::FIELDS
            .iter()
            .position(|field| field.name() == name)
    };
    let starts: Vec<_> = PAGES.iter().map(|&(_, first)| start(first)).collect();
    assert!(starts[0] == Some(0) && starts.is_sorted(), "{starts:?}");
}
