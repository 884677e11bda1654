//! Characters that have no body in the engine.

use charctl_rapier::CharacterShape;

use crate::allocation::{bytes_allocated, step};
use crate::crowds::on_threads;
use crate::fixture::*;
use crate::troop::{Manner, Troop};

#[test]
fn it_leaves_nothing_in_the_world_and_still_pushes_and_weighs() {
    let mut scene = Scene::floor().with(|c| c.weight(80.0));
    let slab = scene.loose(v(0.0, 0.1, 0.0), cuboid(v(1.0, 0.1, 1.0)).mass(500.0));
    let cube = scene.cube(3.0, 20.0);
    let mut troop = Troop::new(scene, Manner::WithoutBodies);
    let sizes = |world: &PhysicsWorld| {
        [
            world.bodies.len(),
            world.colliders.len(),
            world.impulse_joints.len(),
        ]
    };
    let before = sizes(&troop.world);
    troop.add(Y * 0.2);
    troop.walk(0.5, &[]);
    near(
        troop.world.bodies[slab].user_force(),
        Y * -80.0 * GRAVITY,
        1.0,
    );
    troop.walk(2.0, &[X]);
    assert_eq!(sizes(&troop.world), before);
    in_range(troop.world.bodies[cube].translation().x, 5.0..);

    let (world, member) = (&mut troop.world, troop.members.remove(0));
    let mut twin = member.duplicate(world, v(0.0, 1.0, 9.0)).unwrap();
    assert!(twin.move_by(world, Y * -2.0, DT).unwrap().grounded);
    member.remove(world);
    assert_eq!(sizes(world), before);
}

#[test]
fn with_or_without_one_it_rides_a_loose_raft_from_its_first_move() {
    for manner in [Manner::AsCrowd, Manner::WithoutBodies] {
        for (spin, moves_first) in [(0.0, false), (0.0, true), (2.0, false), (2.0, true)] {
            println!("{manner:?} at {spin} rad/s; moves before a step: {moves_first}");
            let mut troop = Troop::new(Scene::void(), manner);
            let raft = RigidBodyBuilder::dynamic().gravity_scale(0.0);
            let deck = between(v(-3.0, -0.5, -3.0), v(3.0, 0.0, 3.0)).mass(500.0);
            let (raft, _) = (troop.world).insert(raft.linvel(X * 20.0).angvel(Y * spin), deck);
            troop.add(X * 2.0);
            if moves_first {
                (troop.members[0].drive(&mut troop.world, go(STILL), DT)).unwrap();
            }
            troop.walk(0.5, &[]);
            let place = troop.world.bodies[raft].position().inverse() * troop.feet()[0];
            near(place, v(2.0, SKIN, 0.0), 5e-3);
        }
    }
}

#[test]
fn a_crowd_of_them_moves_as_one_with_bodies_does() {
    for shape in [
        CharacterShape::Capsule,
        CharacterShape::Cylinder,
        CharacterShape::Box,
    ] {
        for (speed, deck) in [(1.0, STILL), (1.0, v(20.0, 1.0, 0.0)), (10.0, STILL)] {
            let [with, without] = [Manner::AsCrowd, Manner::WithoutBodies].map(|manner| {
                let mut scene = Scene::void().with(|c| c.shape(shape).walk_speed(4.0 * speed));
                let ground = scene.kinematic(Y * -0.25, v(90.0, 0.25, 90.0), STILL);
                let mut troop = Troop::new(scene, manner);
                [STILL, v(2.0, 0.0, 0.2), v(1.0, 0.0, 3.0)]
                    .into_iter()
                    .for_each(|at| troop.add(at));
                troop.walk(0.1, &[]);
                troop.world.bodies[ground].set_linvel(deck, true);
                troop.walk(0.1, &[]);
                troop.walk(1.0, &[X, -X, -Z]);
                troop.feet()
            });
            for (with, without) in with.into_iter().zip(without) {
                near(without, with, 0.01);
            }
        }
    }
}

#[test]
fn they_block_those_with_bodies_and_are_named_in_contacts() {
    let mut scene = Scene::floor();
    let other =
        Character::spawn_without_body(&mut scene.world, Config::default(), v(3.0, SKIN, 0.0), 7);
    let (mut members, mut crowd) = ([scene.hero, other.unwrap()], Crowd::new());
    for _ in 0..60 {
        scene.world.step();
        crowd
            .drive(&mut scene.world, &mut members, &[go(X), go(-X)], DT)
            .unwrap();
    }
    near(
        members[1].feet().x - members[0].feet().x,
        RADIUS + REACH,
        2e-3,
    );
    for (outcome, other) in crowd.outcomes().zip(members.iter().rev()) {
        assert!(
            outcome
                .contacts()
                .any(|contact| contact.collider == other.collider())
        );
    }
}

#[test]
fn many_that_walk_to_one_point_never_overlap_and_allocate_nothing_once_warm() {
    for pushes in [false, true] {
        on_threads(1, || {
            let scene = Scene::floor().with(|c| c.pushes_characters(pushes));
            let mut troop = Troop::new(scene, Manner::WithoutBodies);
            (0..100).for_each(|i| troop.add(v((i / 10) as f32 - 4.4, 0.0, (i % 10) as f32 - 4.7)));
            let start: Vec<_> = troop.members.iter().map(Character::snapshot).collect();
            // The first two rounds warm it up.
            for round in 0..3 {
                for (member, snapshot) in troop.members.iter_mut().zip(&start) {
                    member.restore(&troop.world, snapshot).unwrap();
                }
                for _ in 0..120 {
                    let inputs: Vec<_> = troop.feet().into_iter().map(|feet| go(-feet)).collect();
                    step(&mut troop.world);
                    let bytes = bytes_allocated(|| {
                        troop
                            .crowd
                            .drive(&mut troop.world, &mut troop.members, &inputs, DT)
                            .unwrap();
                    });
                    assert!(round < 2 || bytes == 0, "{bytes} bytes");
                    in_range(troop.closest(), 2.0 * RADIUS..);
                }
            }
        });
    }
}
