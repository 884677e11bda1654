//! Targets with joints, and with neighbours that ask the solver for more.

use charctl_rapier::Release;
use charctl_rapier::prelude::*;

use crate::range::*;

/// A loose board of `mass` with its face 1 m along X.
fn board(range: &mut Range, mass: f32) -> RigidBodyHandle {
    let body = RigidBodyBuilder::dynamic().translation(Vector::X * 1.1);
    let board = ColliderBuilder::cuboid(0.1, 1.0, 1.0).mass(mass);
    range.target_on(body, board).0
}

/// Fixes a ball behind `board`.
fn back(range: &mut Range, board: RigidBodyHandle, is_link: bool) -> RigidBodyHandle {
    let body = RigidBodyBuilder::dynamic().translation(Vector::X * 2.1);
    let (ball, _) = range
        .world
        .insert(body, ColliderBuilder::ball(0.2).mass(0.5));
    let joint = FixedJointBuilder::new().local_anchor1(Vector::X);
    if is_link {
        range
            .world
            .insert_multibody_joint(board, ball, joint)
            .unwrap();
    } else {
        range.world.insert_impulse_joint(board, ball, joint);
    }
    ball
}

#[test]
fn a_jointed_target_takes_the_tools_momentum() {
    for is_link in [false, true] {
        let mut range = Range::weightless();
        let board = board(&mut range, 0.3);
        let ball = back(&mut range, board, is_link);
        let tool = range.throw_rod(15.0);
        range.run(20);
        assert!(range.stuck_in(tool).is_some());
        for body in [tool, board, ball] {
            assert_near(range.body(body).linvel(), Vector::X * 15.0 * MASS, 0.05);
        }
    }
}

#[test]
fn a_tool_does_not_stick_in_a_link_that_it_cannot_touch() {
    let mut range = Range::weightless();
    let post = RigidBodyBuilder::fixed();
    let (post, _) = range.target_on(post, wall(1.0));
    let tool = range.throw_rod(0.0);
    let start = range.body(tool).translation();
    let rail = PrismaticJointBuilder::new(Vector::X).local_anchor1(start);
    let rail = rail.contacts_enabled(false);
    range
        .world
        .insert_multibody_joint(post, tool, rail)
        .unwrap();
    range.body(tool).add_force(Vector::X * 0.5, true);
    range.run(70);
    assert!(range.tip(tool).x > 1.5);
    assert_eq!(range.log, []);
}

/// The steady pull, to 10 N, that frees a rod from a heavy board beside what `build` adds.
fn freeing_force(build: impl Fn(&mut Range, RigidBodyHandle)) -> f32 {
    let mut range = Range::weightless();
    let board = board(&mut range, 1e6);
    build(&mut range, board);
    let tool = range.throw_rod(12.0);
    range.run(15);
    assert!(range.stuck_in(tool).is_some());
    while range.log.len() == 1 && range.body(tool).user_force().x > -2000.0 {
        range.body(tool).add_force(Vector::X * -10.0, true);
        range.run(3);
    }
    assert_eq!(range.releases(), [Release::Pulled]);
    -range.body(tool).user_force().x
}

#[test]
fn resistance_is_the_same_whoever_asks_for_more_substeps() {
    fn demand(range: &mut Range, body: RigidBodyHandle) {
        range.body(body).set_additional_solver_iterations(12);
        *range.body(body).activation_mut() = RigidBodyActivation::cannot_sleep();
    }
    fn ball(range: &mut Range, at: Vector) -> RigidBodyHandle {
        let body = RigidBodyBuilder::dynamic().translation(at);
        range.world.insert(body, ColliderBuilder::ball(0.2)).0
    }
    let neighbours: [fn(&mut Range, RigidBodyHandle); 7] = [
        |_, _| {},
        demand,
        |range, board| _ = back(range, board, true),
        |range, board| {
            let joined = back(range, board, false);
            demand(range, joined);
        },
        |range, _| {
            let touching = ball(range, Vector::X * 1.4);
            range.body(touching).add_force(Vector::X * -1.0, true);
            demand(range, touching);
        },
        |range, _| {
            let far = ball(range, Vector::Y * 50.0);
            demand(range, far);
        },
        // With a multibody anywhere, Rapier solves the whole world as one group.
        |range, _| {
            let [a, b] = [50.0, 51.0].map(|height| ball(range, Vector::Y * height));
            let joint = FixedJointBuilder::new().local_anchor1(Vector::Y);
            range.world.insert_multibody_joint(a, b, joint).unwrap();
            demand(range, a);
        },
    ];
    let forces = neighbours.map(freeing_force);
    assert!(
        forces.iter().all(|force| (200.0..=210.0).contains(force)),
        "{forces:?}"
    );
}
