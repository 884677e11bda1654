//! The rules that look back: retreat, the predicted sub-shape, and evidence.

use charctl_rapier::Rejection;
use charctl_rapier::prelude::*;

use crate::range::*;

const STRICT: CaptureModel = CaptureModel::StrictPredictive;

/// A knife that a plate in front of its target has stopped. The plate is then taken away.
fn blocked() -> (Range, RigidBodyHandle) {
    let mut range = Range::weightless();
    range.target(wall(1.0));
    let plate = range.solid(ColliderBuilder::cuboid(0.01, 1.0, 1.0).translation(Vector::X * 0.91));
    let tool = range.throw(STRICT, Vector::ZERO, Vector::X * 3.0);
    range.run(20);
    assert!(
        matches!(range.log[..], [CaptureEvent::Rejected { collider, reason: Rejection::Blocked, .. }] if collider == plate)
    );
    range.world.remove_collider(plate);
    (range, tool)
}

#[test]
fn a_blocked_tip_does_not_stick_in_what_lies_behind_the_blocker() {
    let (mut range, tool) = blocked();
    range.relaunch(tool, range.tip(tool), Vector::X * 3.0);
    range.run(10);
    assert!(
        matches!(range.rejections()[1..], [Rejection::MustRetreat { .. }]),
        "{:?}",
        range.log
    );
    assert_eq!(range.stuck_in(tool), None);
}

#[test]
fn a_blocked_tip_sticks_once_it_has_drawn_back() {
    let (mut range, tool) = blocked();
    range.relaunch(tool, range.tip(tool), Vector::X * 3.0);
    range.body(tool).set_linvel(-Vector::X, true);
    range.run(2);
    range.body(tool).set_linvel(Vector::X * 3.0, true);
    range.run(10);
    assert!(range.stuck_in(tool).is_some(), "{:?}", range.log);
}

/// The target is told to move aside, but a joint holds it. So the tip is predicted to hit 0.5 m
/// from where it does: on the same child, or on the next.
#[test]
fn a_crossing_on_another_child_than_predicted_does_not_stick() {
    for (seam, sticks) in [(1.0, true), (0.25, false)] {
        let mut range = Range::weightless();
        let child = |z: f32| {
            (
                Pose::translation(1.25, 0.0, seam + z),
                SharedShape::cuboid(0.25, 1.0, 1.0),
            )
        };
        let shape = ColliderBuilder::compound(vec![child(-1.0), child(1.0)]);
        let (body, _) =
            range.target_on(RigidBodyBuilder::dynamic().linvel(Vector::Z * -50.0), shape);
        let post = range.world.insert_body(RigidBodyBuilder::fixed());
        range
            .world
            .insert_impulse_joint(post, body, FixedJointBuilder::new());
        let tool = range.throw(STRICT, Vector::ZERO, Vector::X * 100.0);
        range.run(1);
        assert_eq!(range.stuck_in(tool).is_some(), sticks, "{:?}", range.log);
        assert_eq!(
            range.rejections(),
            Vec::from_iter((!sticks).then_some(Rejection::OtherPart))
        );
    }
}

#[test]
fn each_bound_of_the_strict_search_fails_closed() {
    use charctl_rapier::SearchBound::*;
    // The bound, the time step, the speed, the spin about the axis, and the layers of the target.
    let cases = [
        (Time, 0.4, 5.0, 0.0, 1),
        (Reach, 0.1, 300.0, 0.0, 1),
        (Turn, 0.1, 20.0, 200.0, 1),
        (Candidates, DT, 20.0, 0.0, 33),
    ];
    for (bound, dt, speed, spin, layers) in cases {
        let mut range = Range::weightless();
        range.world.integration_parameters.dt = dt;
        let distance = speed * dt * 0.2;
        let layer = (
            Pose::translation(distance + 0.5, 0.0, 0.0),
            SharedShape::cuboid(0.5, 9.0, 9.0),
        );
        range.target(ColliderBuilder::compound(vec![layer; layers]));
        let body = flying(Vector::ZERO, Vector::X * speed)
            .angvel(Vector::X * spin)
            .allow_fast_rotation(true);
        let tool = range.tool(body, knife(), config(STRICT));
        range.run(1);
        assert_eq!(
            (range.stuck_in(tool), range.rejections()),
            (None, vec![Rejection::Unverified(bound)])
        );
        assert!(range.body(tool).translation().x < distance);
    }
}

/// A broad tool lands on one corner, and so spins, on a target that the game has teleported into
/// its path, where no query finds it before the step.
fn surprised() -> (Range, RigidBodyHandle) {
    let mut range = Range::weightless();
    let (body, _) = range.target_on(RigidBodyBuilder::fixed(), wall(50.0));
    let paddle = ColliderBuilder::cuboid(0.15, 0.01, 0.3)
        .mass(MASS)
        .friction(1.0);
    let tilted = flying(Vector::ZERO, Vector::X * 2.0).rotation(Vector::Y * 0.2);
    let tool = range.tool(tilted, paddle, Config::default());
    range.run(1);
    let corner = range.body(tool).position() * Vector::new(0.15, 0.0, 0.3);
    range
        .body(body)
        .set_translation(Vector::X * (corner.x + 0.001 - 50.0), true);
    range.run(1);
    assert!(
        range.log.is_empty() && range.body(tool).angvel().length() > 1.0,
        "{:?}",
        range.log
    );
    (range, tool)
}

#[test]
fn spin_that_the_impact_caused_does_not_count() {
    let (mut range, tool) = surprised();
    range.run(1);
    assert!(range.stuck_in(tool).is_some(), "{:?}", range.log);
}

#[test]
fn the_game_voids_the_evidence_by_touching_the_body() {
    let touches: [fn(&mut RigidBody); 4] = [
        |body| body.set_translation(body.translation() + Vector::Y * 1e-3, true),
        |body| body.set_linvel(body.linvel() * 1.001, true),
        |body| body.apply_impulse(Vector::X * 1e-4, true),
        |body| body.add_force(Vector::X * 1e-4, true),
    ];
    for touch in touches {
        let (mut range, tool) = surprised();
        touch(range.body(tool));
        range.run(1);
        assert_eq!(range.stuck_in(tool), None);
    }
}

#[test]
fn one_bounce_is_one_rejection_with_its_figures() {
    let mut range = Range::weightless();
    range.target(wall(1.0));
    let heading = Rotation::from_rotation_y(47_f32.to_radians());
    range.throw(
        CaptureModel::LeadingSupport,
        Vector::ZERO,
        heading * Vector::X * 5.0,
    );
    range.run(25);
    assert_eq!(
        range.log[0].to_string(),
        "did not stick: angle 47°, limit 40°"
    );
    assert_eq!(range.log.len(), 1);
}

#[test]
fn a_tool_that_lies_on_a_target_is_left_in_peace() {
    for model in MODELS {
        let mut range = Range::new();
        range.target(floor());
        let body = flying(Vector::Y * 0.3, Vector::ZERO).can_sleep(false);
        let tool = range.tool(body, shape_for(model), config(model));
        range.run(120);
        range.log.clear();
        range.run(120);
        assert_eq!((range.stuck_in(tool), &range.log[..]), (None, &[][..]));
    }
}
