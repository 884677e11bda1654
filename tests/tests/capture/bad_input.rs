//! Bad input gets an error that names the cause, and changes nothing.

use charctl_rapier::Error;
use charctl_rapier::prelude::*;

use crate::range::*;

/// The message of a call that must fail, on a range with a target and a tool in flight.
fn refusal(
    call: impl FnOnce(&mut Tips, &mut PhysicsWorld, RigidBodyHandle) -> Result<(), Error>,
) -> String {
    let mut range = Range::weightless();
    range.target(wall(1.0));
    let tool = range.throw_rod(10.0);
    let (tips, before) = (range.tips.clone(), bits(&range.world));
    let error = call(&mut range.tips, &mut range.world, tool).unwrap_err();
    assert!(range.tips == tips && bits(&range.world).starts_with(&before));
    error.to_string()
}

#[test]
fn a_bad_point_or_axis_is_refused() {
    let cases = [
        (TIP, Vector::ZERO, "`axis` is zero"),
        (TIP, Vector::NAN, "`axis` holds NaN"),
        (Vector::INFINITY, Vector::X, "`point` holds NaN or infinity"),
        (
            Vector::X * 0.156,
            Vector::X,
            "from its tool's surface; the tolerance is 0.005 m",
        ),
        (Vector::X * 0.144, Vector::X, "from its tool's surface"),
    ];
    for (point, axis, words) in cases {
        let message =
            refusal(|tips, world, tool| tips.insert(world, tool, point, axis, Config::default()));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_tip_within_the_tolerance_and_an_axis_of_any_length_will_do() {
    for (x, length) in [(0.154, 1e-30), (0.146, 1e30)] {
        let mut range = Range::weightless();
        let (wall, tool) = (range.target(wall(1.0)), range.throw_rod(10.0));
        range
            .tips
            .insert(
                &range.world,
                tool,
                Vector::X * x,
                Vector::X * length,
                Config::default(),
            )
            .unwrap();
        range.run(15);
        assert_eq!(range.stuck_in(tool), Some(wall));
    }
}

#[test]
fn a_body_that_cannot_be_a_tool_is_refused() {
    let cases = [
        (RigidBodyBuilder::fixed(), rod(), "is not dynamic"),
        (
            RigidBodyBuilder::kinematic_position_based(),
            rod(),
            "is not dynamic",
        ),
        (
            RigidBodyBuilder::dynamic(),
            rod().sensor(true),
            "has no solid collider",
        ),
    ];
    for (body, shape, words) in cases {
        let message = refusal(|tips, world, _| {
            let (body, _) = world.insert(body, shape);
            tips.insert(world, body, TIP, Vector::X, Config::default())
        });
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_stale_handle_is_refused_though_its_slot_is_reused() {
    let stale = |world: &mut PhysicsWorld| {
        let old = world.insert(RigidBodyBuilder::dynamic(), rod());
        world.remove_body(old.0);
        world.insert(RigidBodyBuilder::dynamic(), rod());
        old
    };
    let body = refusal(|tips, world, _| {
        let (body, _) = stale(world);
        tips.insert(world, body, TIP, Vector::X, Config::default())
    });
    let collider = refusal(|tips, world, _| {
        let (_, collider) = stale(world);
        tips.set_penetrable(world, collider, 1.0)
    });
    assert!(body.contains("was removed") && collider.contains("was removed"));
    assert!(
        refusal(|tips, world, _| tips.set_enabled(stale(world).0, false)).contains("has no tip")
    );
}

#[test]
fn a_bad_toughness_or_time_step_is_refused() {
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        let toughness = refusal(|tips, world, tool| {
            tips.set_penetrable(world, world.bodies[tool].colliders()[0], bad)
        });
        let dt = refusal(|tips, world, _| {
            world.integration_parameters.dt = bad;
            tips.step(world)
        });
        assert!(toughness.contains("`toughness`") && dt.contains("`dt`"));
    }
}

#[test]
fn a_paused_game_changes_nothing() {
    let mut range = Range::new();
    let (wall, tool) = (range.target(wall(1.0)), range.throw_rod(10.0));
    for _ in 0..15 {
        range.world.integration_parameters.dt = 0.0;
        let before = bits(&range.world);
        range.run(2);
        assert!(bits(&range.world) == before);
        range.world.integration_parameters.dt = DT;
        range.run(1);
    }
    assert_eq!((range.stuck_in(tool), range.log.len()), (Some(wall), 1));
}

#[test]
fn wild_bodies_and_extreme_options_leave_the_tips_sound() {
    let low = Config::builder()
        .max_angle(0.0)
        .capture_gap(0.0)
        .capture_overlap(0.0)
        .probe_length(0.0)
        .resistance(0.001)
        .max_depth(0.0);
    let high = Config::builder()
        .max_angle(1.57)
        .capture_gap(10.0)
        .capture_overlap(10.0)
        .probe_length(100.0)
        .max_spin(1e4)
        .resistance(1e9)
        .max_depth(100.0);
    let speeds = [0.0, 1e-30, 0.01, 30.0, 1e9, 1e30, f32::NAN, f32::INFINITY];
    for (builder, model) in [low, high]
        .into_iter()
        .flat_map(|builder| MODELS.map(|model| (builder, model)))
    {
        for (speed, spin, mass) in speeds
            .into_iter()
            .flat_map(|x| [(x, 0.0, 0.2), (30.0, x, 0.2), (x, 0.0, 0.0)])
        {
            let mut range = Range::new();
            range.target(wall(1.0));
            range.target_on(
                RigidBodyBuilder::dynamic().translation(Vector::X * 0.6),
                ColliderBuilder::ball(0.1),
            );
            let body = flying(Vector::ZERO, Vector::X)
                .linvel(Vector::X * speed)
                .angvel(Vector::Z * spin);
            range.tool(
                body,
                shape_for(model).mass(mass),
                builder.capture_model(model).build().unwrap(),
            );
            range.run(10);
            let loaded = bincode::deserialize::<Tips>(&bincode::serialize(&range.tips).unwrap());
            assert!(loaded.is_ok(), "{speed} m/s, {spin} rad/s: {loaded:?}");
            assert!(
                range
                    .world
                    .bodies
                    .iter()
                    .all(|(_, body)| body.translation().is_finite())
            );
        }
    }
}
