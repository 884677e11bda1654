//! After capture: sinking, holding and coming loose.

use charctl_rapier::Release;
use charctl_rapier::prelude::*;

use crate::range::*;

/// A rod that is 5 cm into a wall at x = 1.
fn in_wall(mut range: Range) -> (Range, RigidBodyHandle, ColliderHandle) {
    let (wall, tool) = (range.target(wall(1.0)), range.throw_rod(10.0));
    range.run(15);
    assert_eq!(range.stuck_in(tool), Some(wall));
    (range, tool, wall)
}

fn crate_at(x: f32) -> (RigidBodyBuilder, ColliderBuilder) {
    (
        RigidBodyBuilder::dynamic().translation(Vector::X * (x + 0.25)),
        ColliderBuilder::cuboid(0.25, 0.25, 0.25).mass(1.8),
    )
}

/// Linear, and angular about the origin.
fn momentum(world: &PhysicsWorld) -> (Vector, Vector) {
    world.bodies.iter().fold(
        (Vector::ZERO, Vector::ZERO),
        |(linear, angular), (_, body)| {
            let inertia = body
                .mass_properties()
                .local_mprops
                .transform_by(body.position())
                .reconstruct_inertia_matrix();
            let own = body.linvel() * body.mass();
            (
                linear + own,
                angular + body.center_of_mass().cross(own) + inertia * body.angvel(),
            )
        },
    )
}

#[test]
fn the_event_tells_where_and_how_it_went_in() {
    let mut range = Range::weightless();
    let wall = range.target(wall(1.0));
    let knife = range.throw(
        CaptureModel::StrictPredictive,
        Vector::ZERO,
        Vector::new(8.0, 6.0, 0.0),
    );
    range.run(20);
    let [
        CaptureEvent::Captured {
            tool,
            target,
            point,
            normal,
            angle,
            speed,
            ..
        },
    ] = range.log[..]
    else {
        panic!("{:?}", range.log);
    };
    assert_eq!((tool, target), (knife, wall));
    assert_near(point, Vector::new(1.0, 0.75, 0.0), 1e-4);
    assert_near(normal, -Vector::X, 1e-5);
    assert!((angle - 0.75_f32.atan()).abs() < 1e-4 && (speed - 10.0).abs() < 1e-4);
    assert_eq!(range.log[0].to_string(), "stuck at 10.0 m/s and 37°");
}

#[test]
fn depth_follows_energy_toughness_and_max_depth() {
    for (speed, toughness, depth) in [
        (4.0, 1.0, 0.008),
        (10.0, 1.0, 0.05),
        (10.0, 2.0, 0.025),
        (150.0, 1.0, 0.1),
    ] {
        let mut range = Range::weightless();
        let (wall, tool) = (range.target(wall(1.0)), range.throw_rod(speed));
        range
            .tips
            .set_penetrable(&range.world, wall, toughness)
            .unwrap();
        range.run(30);
        assert!((range.tips.stuck(tool).unwrap().depth - depth).abs() < 1e-5);
        assert_near(range.tip(tool), Vector::X * (1.0 + depth), 1e-4);
    }
}

#[test]
fn a_heavy_tool_sinks_over_several_ticks_on_time() {
    let mut range = Range::weightless();
    range.target(wall(0.1));
    let spear = range.tool(
        flying(Vector::ZERO, Vector::X * 2.0),
        rod().mass(8.0),
        Config::default(),
    );
    for tick in 1..=12 {
        range.run(1);
        let sinking = (tick as f32 * DT - 0.05).min(0.08);
        let expected = 0.1 + 2.0 * sinking - 12.5 * sinking.max(0.0).powi(2);
        assert_near(range.tip(spear), Vector::X * expected, 1e-4);
    }
}

#[test]
fn a_loose_target_uses_the_reduced_mass_and_keeps_both_momenta() {
    let mut range = Range::weightless();
    let (body, shape) = crate_at(1.0);
    range.target_on(body, shape);
    let first = range.throw_rod(10.0);
    let second = range.throw(
        CaptureModel::StrictPredictive,
        Vector::new(-9.0, 0.2, 0.0),
        Vector::X * 60.0,
    );
    let before = momentum(&range.world);
    range.run(11);
    assert!(
        (range.tips.stuck(first).unwrap().depth - 0.045).abs() < 1e-4
            && range.stuck_in(second).is_some()
    );
    let after = momentum(&range.world);
    assert_near(after.0, before.0, 1e-3);
    assert_near(after.1, before.1, before.1.length() * 0.02);
}

#[test]
fn a_volley_sticks_in_a_loose_target_and_shakes_nothing_out() {
    let mut range = Range::weightless();
    let board = ColliderBuilder::cuboid(0.1, 1.0, 1.0).mass(60.0);
    range.target_on(
        RigidBodyBuilder::dynamic().translation(Vector::X * 2.1),
        board,
    );
    let tip = |i: usize| {
        Vector::new(
            -(i as f32) * 0.005,
            (i * 7 % 10) as f32 * 0.1 - 0.45,
            (i / 10 * 7 % 20) as f32 * 0.05 - 0.475,
        )
    };
    let arrows: Vec<_> = (0..200)
        .map(|i| range.throw(CaptureModel::StrictPredictive, tip(i), Vector::X * 60.0))
        .collect();
    let before = momentum(&range.world).0;
    range.run(30);
    assert!(
        arrows.iter().all(|&arrow| range.stuck_in(arrow).is_some()),
        "{:?} {:?}",
        range.rejections(),
        range.releases()
    );
    assert_near(momentum(&range.world).0, before, before.length() * 1e-3);
}

#[test]
fn it_neither_sags_nor_creeps_and_falls_asleep() {
    let (mut range, tool, _) = in_wall(Range::new());
    let pose = *range.body(tool).position();
    for _ in 0..300 {
        range.body(tool).reset_forces(true);
        range.body(tool).reset_torques(true);
        range
            .body(tool)
            .add_force_at_point(Vector::Y * -785.0, pose * -TIP, true);
        range.run(1);
        assert_near(range.body(tool).position() * -TIP, pose * -TIP, 3e-4);
    }
    range.body(tool).reset_forces(true);
    range.body(tool).reset_torques(true);
    range.run(200);
    assert!(range.body(tool).is_sleeping() && range.stuck_in(tool).is_some());
}

#[test]
fn a_hammer_drives_it_no_deeper() {
    let (mut range, tool, _) = in_wall(Range::weightless());
    range.run(200);
    let hammer = RigidBodyBuilder::dynamic()
        .linvel(Vector::X * 8.0)
        .ccd_enabled(true);
    range
        .world
        .insert(hammer, ColliderBuilder::ball(0.1).mass(200.0));
    for _ in 0..30 {
        range.run(1);
        assert_near(range.tip(tool), Vector::X * 1.05, 1e-3);
    }
}

#[test]
fn it_moves_with_a_target_that_turns_and_is_teleported() {
    let mut range = Range::new();
    let body = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::X * 1.25);
    let (target, _) = range.target_on(body, crate_at(1.0).1);
    let tool = range.throw_rod(20.0);
    range.run(10);
    let seat = |range: &Range| {
        range.world.bodies[target]
            .position()
            .inverse_transform_point(range.tip(tool))
    };
    let start = seat(&range);
    range
        .body(target)
        .set_angvel(Vector::new(1.0, 4.0, 0.0), true);
    range.body(target).set_linvel(Vector::Z * 30.0, true);
    for tick in 0..120 {
        if tick == 60 {
            range.body(target).set_translation(Vector::Y * 50.0, true);
        }
        range.run(1);
        assert_near(seat(&range), start, 5e-4);
    }
    assert_eq!(range.releases(), []);
}

#[test]
fn it_follows_a_target_with_no_body_that_is_moved_while_it_sleeps() {
    let (mut range, tool, wall) = in_wall(Range::weightless());
    range.run(200);
    range.world.colliders[wall].set_translation(Vector::new(3.25, 1.0, 0.0));
    range.run(2);
    assert_near(range.tip(tool), Vector::new(3.05, 1.0, 0.0), 1e-4);
}

#[test]
fn it_stays_in_a_crate_that_falls_and_lands() {
    let mut range = Range::new();
    range.solid(floor().translation(Vector::Y * -6.0));
    let (body, shape) = crate_at(0.3);
    let (_, target) = range.target_on(body, shape);
    let tool = range.throw_rod(15.0);
    range.run(240);
    assert_eq!(range.stuck_in(tool), Some(target), "{:?}", range.log);
}

#[test]
fn it_stops_at_a_solid_behind_a_thin_target() {
    let mut range = Range::weightless();
    let board = range.target(ColliderBuilder::cuboid(0.01, 1.0, 1.0).translation(Vector::X * 1.01));
    range.solid(wall(1.03));
    let tool = range.throw_rod(100.0);
    range.run(30);
    assert_eq!(range.stuck_in(tool), Some(board));
    assert_near(range.tip(tool), Vector::X * 1.03, 1e-4);
}

#[test]
fn only_an_outward_pull_above_resistance_frees_it() {
    let pulls = [
        (-190.0, 0.0, false),
        (-210.0, 0.0, true),
        (900.0, 0.0, false),
        (0.0, 900.0, false),
    ];
    for ((x, y, frees), is_force) in pulls
        .into_iter()
        .flat_map(|pull| [(pull, true), (pull, false)])
    {
        let (mut range, tool, _) = in_wall(Range::weightless());
        if is_force {
            range.body(tool).add_force(Vector::new(x, y, 0.0), true);
        } else {
            range
                .body(tool)
                .apply_impulse(Vector::new(x, y, 0.0) * DT, true);
        }
        range.run(5);
        assert_eq!(
            range.releases(),
            Vec::from_iter(frees.then_some(Release::Pulled)),
            "{x} {y} {is_force}"
        );
        assert_eq!(range.tip(tool).x < 1.0, frees);
    }
}

#[test]
fn a_weight_that_hangs_from_it_pulls_too() {
    for (kilograms, holds) in [(15.0, true), (25.0, false)] {
        let mut range = Range::new();
        range.target(floor().translation(Vector::Y * 1.5));
        let tool = range.tool(
            flying(Vector::ZERO, Vector::Y * 10.0),
            rod().mass(2.0),
            Config::default(),
        );
        range.run(15);
        let weight =
            RigidBodyBuilder::dynamic().translation(range.body(tool).translation() - Vector::Y);
        let (weight, _) = range
            .world
            .insert(weight, ColliderBuilder::ball(0.1).mass(kilograms));
        range.world.insert_impulse_joint(
            tool,
            weight,
            SphericalJointBuilder::new().local_anchor2(Vector::Y),
        );
        range.run(60);
        assert_eq!(
            range.stuck_in(tool).is_some(),
            holds,
            "{kilograms} kg: {:?}",
            range.log
        );
    }
}

#[test]
fn once_released_and_clear_it_collides_and_sticks_again() {
    let (mut range, tool, wall) = in_wall(Range::weightless());
    assert!(
        range.tips.release(tool) && !range.tips.release(tool) && range.stuck_in(tool).is_none()
    );
    range.run(10);
    assert_eq!(range.releases(), [Release::Called]);
    assert!(range.tip(tool).x < 1.0 && range.body(tool).linvel().length() < 1e-3);
    assert_eq!(
        (range.world.bodies.len(), range.world.impulse_joints.len()),
        (1, 0)
    );
    assert!(
        range
            .world
            .colliders
            .iter()
            .all(|(_, collider)| collider.active_hooks().is_empty())
    );

    range.relaunch(tool, Vector::ZERO, Vector::X * 10.0);
    range.run(15);
    assert_eq!(range.stuck_in(tool), Some(wall));
    assert!(range.tips.remove(tool) && !range.tips.remove(tool));
    range.run(10);
    range.relaunch(tool, Vector::ZERO, Vector::X * 10.0);
    range.run(15);
    assert!(range.stuck_in(tool).is_none() && range.tip(tool).x < 1.01);
}

#[test]
fn released_from_a_floor_it_does_not_fall_through() {
    for model in MODELS {
        let mut range = Range::new();
        range.target(floor());
        let tool = range.throw(model, Vector::Y, Vector::new(3.0, -30.0, 0.0));
        range.run(10);
        assert!(range.tips.release(tool));
        range.run(180);
        assert!(
            range.body(tool).translation().y > 0.0 && range.stuck_in(tool).is_none(),
            "{:?}",
            range.log
        );
    }
}

#[test]
fn teleporting_the_tool_or_fixing_it_frees_it() {
    let changes: [fn(&mut RigidBody); 2] = [
        |body| body.set_translation(Vector::Y * 3.0, true),
        |body| body.set_body_type(RigidBodyType::KinematicPositionBased, true),
    ];
    for change in changes {
        let (mut range, tool, _) = in_wall(Range::weightless());
        change(range.body(tool));
        let position = range.body(tool).translation();
        range.run(3);
        assert_eq!(range.releases(), [Release::Moved]);
        assert_near(range.body(tool).translation(), position, 1e-5);
    }
}

#[test]
fn removing_a_tool_or_a_target_on_any_tick_leaves_nothing_behind() {
    for (what, tick) in (0..5).flat_map(|what| [0, 2, 3, 4, 5, 6, 200].map(|tick| (what, tick))) {
        let mut range = Range::weightless();
        let (body, target) = match what {
            0 | 1 => (None, range.target(wall(0.1))),
            _ => Some(range.target_on(RigidBodyBuilder::fixed(), wall(0.1)))
                .map(|(b, c)| (Some(b), c))
                .unwrap(),
        };
        let tool = range.tool(
            flying(Vector::ZERO, Vector::X * 2.0),
            rod().mass(8.0),
            Config::default(),
        );
        range.run(tick);
        let was_stuck = range.stuck_in(tool).is_some();
        match what {
            0 | 2 => drop(range.world.remove_body(tool)),
            1 | 3 => drop(range.world.remove_collider(target)),
            _ => drop(range.world.remove_body(body.unwrap())),
        }
        // These take the slots that were just freed.
        let (newcomer, _) = range.world.insert(
            RigidBodyBuilder::dynamic().translation(Vector::X * -9.0),
            rod(),
        );
        let bodies = range.world.bodies.len() - usize::from(was_stuck && body.is_none());
        range.run(10);
        assert_eq!(
            range.releases(),
            Vec::from_iter(was_stuck.then_some(Release::Removed))
        );
        assert!(range.stuck_in(tool).is_none() && range.stuck_in(newcomer).is_none());
        assert_eq!(
            (range.world.bodies.len(), range.world.impulse_joints.len()),
            (bodies, 0)
        );
    }
}
