//! The lines that show a character and its last move.

use charctl_rapier::{Capsule, DebugKind, GroundState};

use crate::fixture::*;

fn lines(outcome: &Outcome, kind: DebugKind) -> Vec<[Vector; 2]> {
    let of_kind = outcome.debug_lines().filter(|line| line.kind == kind);
    of_kind.map(|line| line.ends).collect()
}

#[test]
fn a_capsules_lines_lie_on_it_from_end_to_end() {
    for (up, height) in [(Y, 1.8), (-Y, 1.8), (v(0.6, 0.0, -0.8), 1.1), (Y, 0.6)] {
        let mut scene = Scene::void();
        scene.hero.set_up(&mut scene.world, up).unwrap();
        scene.hero.set_height(&mut scene.world, height).unwrap();
        let mut span = [f32::MAX, f32::MIN];
        for line in scene.hero.capsule().debug_lines() {
            assert_eq!(line.kind, DebugKind::Capsule);
            for point in line.ends.map(|end| end - scene.feet()) {
                let along = point.dot(up);
                let on_axis = up * along.min(height - RADIUS).max(RADIUS);
                near(point.distance(on_axis), RADIUS, 1e-5);
                span = [span[0].min(along), span[1].max(along)];
            }
        }
        near(span[0], 0.0, 1e-5);
        near(span[1], height, 1e-5);
    }
}

#[test]
fn a_capsule_that_is_not_finite_has_no_lines() {
    for capsule in [
        Capsule::new([Y, X], f32::NAN),
        Capsule::new([Vector::INFINITY; 2], 1.0),
    ] {
        assert_eq!(capsule.debug_lines().count(), 0);
    }
}

#[test]
fn each_contact_has_a_circle_on_its_surface_and_a_normal_out_of_it() {
    let mut scene = Scene::floor();
    scene.wall(1.0);
    let outcome = scene.walk(1.0, X);
    let normals = lines(&outcome, DebugKind::ContactNormal);
    assert_eq!(normals.len(), outcome.contacts().len());
    let [from, to] = *normals.iter().find(|[from, _]| from.y > 0.1).unwrap();
    near(from.x, 1.0, 1e-4);
    near(to - from, X * -0.5, 1e-4);
    let circles = lines(&outcome, DebugKind::Contact).concat();
    let on_wall: Vec<_> = circles.iter().filter(|point| point.y > 0.1).collect();
    assert!(!on_wall.is_empty());
    for point in on_wall {
        near(point.x, 1.0, 1e-4);
        near(point.distance(from), 0.05, 1e-4);
    }
}

#[test]
fn the_ground_is_drawn_in_its_own_plane() {
    let mut scene = Scene::floor();
    scene.ramp(1.0, 30.0);
    let outcome = scene.walk(1.5, X);
    let normal = Rotation::from_rotation_z(30_f32.to_radians()) * Y;
    let [[from, to]] = lines(&outcome, DebugKind::GroundNormal)[..] else {
        panic!("there is one ground");
    };
    near(to - from, normal * 0.5, 1e-4);
    let circle = lines(&outcome, DebugKind::Ground).concat();
    near(circle[0], circle[circle.len() - 1], 1e-4);
    for point in circle {
        near((point - X).dot(normal), 0.0, 1e-3);
    }
}

#[test]
fn the_state_tells_standing_sliding_falling_and_being_crushed_apart() {
    assert_eq!(
        Scene::floor().wait(0.1).ground_state(),
        GroundState::Grounded
    );

    let mut scene = Scene::void();
    let falling = scene.wait(0.1);
    assert_eq!(falling.ground_state().to_string(), "airborne");
    assert_eq!(falling.debug_lines().count(), 0);

    scene.ramp(-3.0, 60.0);
    scene.teleport(Y * 5.7);
    let sliding = scene.until(Input::default(), |_, outcome| outcome.sliding);
    assert_eq!(sliding.ground_state(), GroundState::Sliding);
    assert!(lines(&sliding, DebugKind::Ground).is_empty());

    let mut scene = Scene::floor();
    scene.kinematic(Y * 2.5, v(4.0, 0.5, 4.0), -Y);
    let crushed = scene.until(Input::default(), |_, outcome| outcome.crushed);
    assert_eq!(crushed.ground_state(), GroundState::Crushed);
}
