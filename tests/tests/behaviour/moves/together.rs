//! Every move in one run: through snapshots, in a crowd, and with no allocation.

use std::collections::HashSet;

use charctl_cli::random::Random;
use charctl_rapier::{PortableState, Snapshot};

use super::yard::*;
use crate::allocation::{bytes_allocated, step};

const TICKS: usize = 4000;

/// A walled yard with a ladder, a ledge, ice and a pool, and every option on.
fn course() -> Scene {
    let mut scene = Scene::void().with(|c| {
        c.air_jumps(1)
            .dash_speed(12.0)
            .wall_slide_speed(Some(1.0))
            .wall_jump_speed(4.0)
            .mantle_height(1.0)
            .max_drop(Some(0.5))
            .perch_distance(Some(0.1))
    });
    let deck = RigidBodyBuilder::kinematic_velocity_based()
        .linvel(X)
        .angvel(Y * 0.1);
    let deck = scene.world.insert_body(deck);
    let mut parts = vec![
        between(v(-4.0, -3.0, -4.0), v(1.0, 0.0, 4.0)).user_data(ICE),
        between(v(1.0, -4.0, -4.0), v(4.0, -3.0, 4.0)),
        between(v(1.0, -3.0, -4.0), v(4.0, -0.2, 4.0))
            .sensor(true)
            .user_data(WATER),
        between(v(-4.0, 0.0, -4.0), v(-2.0, 2.0, 0.0)),
        between(v(-4.0, 6.0, -4.0), v(4.0, 7.0, 4.0)),
    ];
    for (side, kind) in [(X, 0), (-X, 0), (Z, LADDER), (-Z, 0)] {
        parts.push(
            cuboid(9.0 - side.abs() * 8.0)
                .translation(side * 5.0)
                .user_data(kind),
        );
    }
    for part in parts {
        scene.world.insert_collider(part, Some(deck));
    }
    scene.hero.set_surfaces(surface_of);
    scene
}

fn input(tick: usize) -> Input {
    let mut random = Random::new(tick as u64 / 23);
    let heading = Random::new(tick as u64 / 70).heading().as_vec3();
    go(heading)
        .jump(random.chance(0.4))
        .dash(random.chance(0.15))
}

#[test]
fn a_portable_state_of_any_tick_plays_on_alike() {
    let mut scene = course();
    let deck =
        (scene.world.bodies.iter().map(|(body, _)| body)).find(|&body| body != scene.hero.body());
    for tick in 0..TICKS {
        let saved = scene.hero.export(&scene.world, |_| Some(7));
        let loaded: PortableState = match tick % 2 {
            0 => serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap(),
            _ => postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap(),
        };
        assert_eq!(loaded, saved);
        // A new one has no state of its own, and with no body it leaves the world as it is.
        let Scene { world, hero, .. } = &mut scene;
        let mut twin = Character::spawn_without_body(world, *hero.config(), Y * 99.0, 0).unwrap();
        twin.set_surfaces(surface_of);
        twin.ignore(world, hero.body()).unwrap();
        assert!(twin.import(world, &loaded, |_| deck).unwrap().is_empty());
        world.step();
        let found = twin.drive(world, input(tick), DT).unwrap();
        assert_eq!(
            found,
            hero.drive(world, input(tick), DT).unwrap(),
            "at tick {tick}"
        );
        assert_eq!(
            twin.export(world, |_| Some(7)),
            hero.export(world, |_| Some(7))
        );
        assert!(twin.motor_events().eq(hero.motor_events()));
    }
}

#[test]
fn a_stored_snapshot_of_any_tick_plays_on_alike() {
    let (mut plain, mut reloaded, mut modes) = (course(), course(), HashSet::new());
    for tick in 0..TICKS {
        let saved = reloaded.hero.snapshot();
        let loaded: Snapshot = match tick % 2 {
            0 => serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap(),
            _ => bincode::deserialize(&bincode::serialize(&saved).unwrap()).unwrap(),
        };
        assert_eq!(loaded, saved);
        reloaded.hero = Character::from_snapshot(&reloaded.world, &loaded).unwrap();
        reloaded.hero.set_surfaces(surface_of);
        let outcome = plain.tick(input(tick));
        assert_eq!(reloaded.tick(input(tick)), outcome, "at tick {tick}");
        assert!(reloaded.hero.motor_events().eq(plain.hero.motor_events()));
        modes.insert(outcome.mode);
    }
    for mode in [
        Mode::Dashing,
        Mode::WallSliding,
        Mode::Mantling,
        Mode::Swimming,
        Mode::Climbing,
    ] {
        assert!(modes.contains(&mode), "it was never {mode:?}");
    }
}

#[test]
fn a_crowd_plays_them_as_a_single_character_does() {
    let (mut single, mut member, mut crowd) = (course(), course(), Crowd::new());
    for tick in 0..TICKS {
        member.world.step();
        let members = std::slice::from_mut(&mut member.hero);
        crowd
            .drive(&mut member.world, members, &[input(tick)], DT)
            .unwrap();
        assert_eq!(crowd.outcomes().next(), Some(single.tick(input(tick))));
        assert!(member.hero.motor_events().eq(single.hero.motor_events()));
    }
}

#[test]
fn they_allocate_nothing() {
    let mut scene = course();
    let Scene { world, hero, .. } = &mut scene;
    let bytes = |tick| {
        step(world);
        bytes_allocated(|| {
            hero.drive(world, input(tick), DT).unwrap();
            hero.ledge_ahead(world, input(tick).direction, 1.0, 2.0)
                .unwrap();
            hero.sweep_ball(world, hero.eye(), 0.2, X * 5.0).unwrap();
        })
    };
    // The list of events grows once, in the first busy move.
    assert_eq!((0..2 * TICKS).map(bytes).skip(TICKS).sum::<usize>(), 0);
}
