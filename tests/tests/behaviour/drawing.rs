//! The pose between two ticks.

use crate::fixture::*;

/// The drawn eye, four times a tick.
fn frames(scene: &mut Scene, seconds: f32, input: Input) -> Vec<Vector> {
    let mut eyes = Vec::new();
    for _ in 0..scene.ticks(seconds) {
        scene.tick(input);
        eyes.extend([0.0, 0.25, 0.5, 0.75].map(|share| scene.hero.drawn_pose(share).eye));
        assert_eq!(scene.hero.drawn_feet(0.3), scene.hero.drawn_pose(0.3).feet);
    }
    eyes
}

fn fastest_rise_or_fall(eyes: &[Vector]) -> f32 {
    let speeds = eyes
        .windows(2)
        .map(|pair| (pair[1].y - pair[0].y).abs() * 4.0 / DT);
    speeds.fold(0.0, f32::max)
}

#[test]
fn a_steady_ride_is_drawn_evenly_with_no_lag() {
    let (mut scene, _) = Scene::platform(v(3.0, 2.0, 0.0));
    scene.wait(0.1);
    for pair in frames(&mut scene, 0.5, go(STILL)).windows(2) {
        near(pair[1] - pair[0], v(3.0, 2.0, 0.0) * DT / 4.0, 1e-4);
    }
    assert_eq!(scene.hero.drawn_pose(1.0).feet, scene.feet());
}

#[test]
fn a_step_and_a_crouch_are_smoothed_and_then_caught_up_with() {
    for input in [go(X), go(STILL).crouch(true)] {
        let [raw, smooth] = [0.0, 0.08].map(|time| {
            let mut scene = Scene::floor().with(|c| c.smoothing_time(time));
            scene.block(v(1.0, 0.0, -5.0), v(50.0, 0.3, 5.0));
            let eyes = frames(&mut scene, 2.0, input);
            near(scene.hero.drawn_pose(1.0).eye, scene.hero.eye(), 1e-5);
            fastest_rise_or_fall(&eyes)
        });
        in_range(smooth / raw, ..0.4);
    }
}

#[test]
fn a_half_turn_is_drawn_through_a_quarter_and_a_teleport_at_once() {
    let mut scene = Scene::floor();
    scene.hero.set_facing(&mut scene.world, Z).unwrap();
    scene.tick(go(STILL));
    let pose = scene.hero.drawn_pose(0.5);
    near(pose.facing.abs(), X, 1e-5);
    near(Rotation::from(pose.rotation) * -Z, pose.facing, 1e-5);
    scene.teleport(X * 50.0);
    for share in [0.0, 0.5, 7.0, f32::NAN] {
        assert_eq!(scene.hero.drawn_pose(share).feet, X * 50.0);
    }
}

#[test]
fn the_eye_is_drawn_under_a_ceiling_that_it_dashes_beneath() {
    let mut scene = Scene::floor().with(|c| c.dash_speed(15.0));
    scene.block(v(0.5, 1.15, -5.0), v(9.0, 3.0, 5.0));
    let eyes = frames(&mut scene, 0.5, go(X).crouch(true).dash(true));
    in_range(scene.feet().x, 3.0..);
    for eye in eyes.iter().filter(|eye| eye.x > 0.5) {
        in_range(eye.y, ..1.15);
    }
}
