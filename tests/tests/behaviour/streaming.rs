//! Changes that the game makes between steps, in a world of any size.

use std::sync::atomic::{AtomicUsize, Ordering};

use charctl_rapier::GrabRefusal;

use crate::fixture::*;
use crate::shapes::counted_shape;

/// A stepped world with `count` far boxes, and those boxes.
fn level(count: usize) -> (Scene, Vec<ColliderHandle>) {
    let mut scene = Scene::void();
    let place = |i: usize| v(500.0 + 2.0 * i as f32, 0.0, 0.0);
    let boxes = (0..count).map(|i| scene.block(place(i), place(i) + 1.0));
    let boxes = boxes.collect();
    scene.world.step();
    (scene, boxes)
}

/// Replaces `old` with a small floor whose top is at `top`.
fn swap_for_floor(scene: &mut Scene, old: ColliderHandle, top: Vector) {
    scene.world.remove_collider(old);
    scene.block(top - v(2.0, 1.0, 2.0), top + v(2.0, 0.0, 2.0));
}

#[track_caller]
fn assert_lands(world: &mut PhysicsWorld, character: &mut Character) {
    assert!(character.move_by(world, Y * -5.0, DT).unwrap().grounded);
}

#[test]
fn a_floor_that_replaced_another_collider_is_landed_on_tick_after_tick() {
    for count in [20, 600] {
        let (mut scene, boxes) = level(count);
        let mut other = scene.other(Y * -50.0);
        for (&old, i) in boxes[1..6].iter().zip(1..) {
            scene.world.step();
            let top = Z * (10 * i) as f32;
            swap_for_floor(&mut scene, old, top);
            other.teleport(&mut scene.world, top + Y).unwrap();
            assert_lands(&mut scene.world, &mut other);
        }
    }
}

#[test]
fn a_floor_that_is_swapped_in_between_a_wave_and_its_moves_is_landed_on() {
    let (mut scene, boxes) = level(600);
    let mut wave = [-1.0, 0.0, 1.0].map(|x| scene.other(v(x, 1.0, 10.0)));
    swap_for_floor(&mut scene, boxes[1], Z * 10.0);
    for character in &mut wave {
        assert_lands(&mut scene.world, character);
    }
    // One more collider is noticed however many searches there have been.
    scene.block(v(-2.0, -1.0, 18.0), v(2.0, 0.0, 22.0));
    let mut late = scene.other(v(0.0, 1.0, 20.0));
    assert_lands(&mut scene.world, &mut late);
}

#[test]
fn a_first_move_after_a_step_searches_only_if_colliders_were_added() {
    static VISITS: AtomicUsize = AtomicUsize::new(0);
    let (mut scene, _) = level(600);
    let counted = scene.add(counted_shape(&VISITS).translation(Y * 500.0));
    let mut other = scene.other(Y * -50.0);
    scene.world.step();
    scene.world.colliders[counted].set_friction(0.1);
    VISITS.store(0, Ordering::Relaxed);
    other.move_by(&mut scene.world, X, DT).unwrap();
    assert_eq!(VISITS.load(Ordering::Relaxed), 0);

    other.teleport(&mut scene.world, Y).unwrap();
    scene.world.step();
    scene.block(v(-2.0, -1.0, -2.0), v(2.0, 0.0, 2.0));
    assert_lands(&mut scene.world, &mut other);
}

#[test]
fn a_wave_of_spawns_searches_the_world_only_a_few_times() {
    static VISITS: AtomicUsize = AtomicUsize::new(0);
    let visits = |count: usize, is_interleaved: bool| {
        let (mut scene, boxes) = level(600);
        scene.world.colliders[boxes[3]].set_enabled(false);
        // This slot is not among those that every placement samples.
        scene.world.remove_collider(boxes[1]);
        let counted = scene.add(counted_shape(&VISITS).translation(Y * 500.0));
        scene.world.step();
        // A search works out the bounds only of what the game has touched since the step.
        scene.world.colliders[counted].set_friction(0.1);
        VISITS.store(0, Ordering::Relaxed);
        let mut wave = Vec::new();
        for i in 0..count {
            let mut character = scene.other(Z * (i + 1) as f32);
            if is_interleaved {
                character.drive(&mut scene.world, go(X), DT).unwrap();
            }
            wave.push(character);
        }
        for character in &mut wave {
            let feet = character.feet() + X;
            character.teleport(&mut scene.world, feet).unwrap();
            character.drive(&mut scene.world, go(X), DT).unwrap();
        }
        VISITS.load(Ordering::Relaxed)
    };
    for is_interleaved in [false, true] {
        let few = visits(5, is_interleaved);
        assert!((1..=4).contains(&few), "{few}");
        assert_eq!(visits(100, is_interleaved), few);
    }
}

/// A floor, and a wall on a fixed body with its near face 20 m along X.
fn with_far_wall() -> (Scene, RigidBodyHandle, ColliderHandle) {
    let mut scene = Scene::floor();
    let wall = cuboid(v(0.5, 2.0, 5.0)).translation(v(20.5, 2.0, 0.0));
    let (body, collider) = scene.world.insert(RigidBodyBuilder::fixed(), wall);
    scene.settle();
    (scene, body, collider)
}

/// Where the face of a wall along X is, to a character and to Rapier's ray.
fn faces(scene: &Scene) -> [f32; 2] {
    let went = scene.hero.preview(&scene.world, X * 30.0, DT).unwrap();
    let ray = Ray::new(v(1.0, 1.0, 0.0), X);
    let hit = scene.world.cast_ray(&ray, 30.0, true, QueryFilter::new());
    [
        went.translation.x + REACH,
        hit.map_or(30.0 + REACH, |hit| 1.0 + hit.1),
    ]
}

#[test]
fn a_refresh_shows_a_wall_where_the_next_step_will_have_it() {
    const NEAR: Vector = Vector::new(3.5, 2.0, 0.0);
    type Edit = fn(&mut PhysicsWorld, RigidBodyHandle, ColliderHandle);
    let edits: [Edit; 6] = [
        |world, _, wall| world.colliders[wall].set_translation(NEAR),
        |world, _, wall| world.colliders[wall].set_translation_wrt_parent(NEAR + X),
        |world, body, _| {
            let moved = world.bodies[body].translation() + X;
            world.bodies[body].set_translation(moved, true);
        },
        |world, _, wall| {
            world.colliders[wall].set_collision_groups(groups(Group::GROUP_2, Group::ALL))
        },
        |world, body, _| world.bodies[body].user_data += 1,
        |world, body, _| {
            let was_enabled = world.bodies[body].is_enabled();
            world.bodies[body].set_enabled(!was_enabled);
        },
    ];
    for (first, second) in (0..6).flat_map(|i| (0..6).map(move |j| (i, j))) {
        let [mut refreshed, mut stepped] = [(); 2].map(|()| with_far_wall());
        for edit in [edits[first], edits[second]] {
            for (scene, body, wall) in [&mut refreshed, &mut stepped] {
                edit(&mut scene.world, *body, *wall);
            }
            stepped.0.world.step();
            let wanted = faces(&stepped.0)[1];
            near(faces(&stepped.0)[0], wanted, 1e-3);
            for _ in 0..2 {
                refreshed.0.world.refresh_queries();
                near(faces(&refreshed.0)[0], wanted, 1e-3);
            }
            refreshed.0.world.step();
            near(faces(&refreshed.0)[1], wanted, 1e-3);
        }
    }
}

#[test]
fn a_refresh_enables_no_collider_that_the_game_disabled() {
    let (mut scene, body, wall) = with_far_wall();
    scene.world.colliders[wall].set_enabled(false);
    for is_enabled in [false, true] {
        scene.world.step();
        scene.world.bodies[body].set_enabled(is_enabled);
    }
    scene.world.refresh_queries();
    assert!(!scene.world.colliders[wall].is_enabled());
}

#[test]
fn a_refresh_shows_the_mass_that_the_next_step_will_give() {
    let weighings: [fn(&mut PhysicsWorld, RigidBodyHandle); 2] = [
        |world, body| world.bodies[body].set_additional_mass(2000.0, true),
        |world, body| world.colliders[world.bodies[body].colliders()[0]].set_mass(2000.0),
    ];
    for (weigh, is_fresh) in weighings.into_iter().flat_map(|w| [(w, false), (w, true)]) {
        let mut scene = Scene::floor();
        let safe = scene.floating(v(0.0, 1.6, -2.0), ColliderBuilder::ball(0.5));
        if !is_fresh {
            scene.settle();
        }
        weigh(&mut scene.world, safe);
        scene.world.refresh_queries();
        let refusal = scene.hero.grab(&scene.world, |_| true).unwrap();
        assert!(
            matches!(refusal, Err(GrabRefusal::TooHeavy { .. })),
            "{refusal:?}"
        );
    }
}

#[test]
fn a_wave_of_spawns_that_each_bring_a_prop_searches_the_world_only_a_few_times() {
    static VISITS: AtomicUsize = AtomicUsize::new(0);
    let visits = |count: usize| {
        let (mut scene, boxes) = level(600);
        // This slot is not among those that every placement samples.
        scene.world.remove_collider(boxes[1]);
        let counted = scene.add(counted_shape(&VISITS).translation(Y * 500.0));
        scene.world.step();
        // A search works out the bounds only of what the game has touched since the step.
        scene.world.colliders[counted].set_friction(0.1);
        VISITS.store(0, Ordering::Relaxed);
        for i in 1..=count {
            let top = Z * (3 * i) as f32;
            scene.block(top - 1.0, top + v(1.0, 0.0, 1.0));
            let mut character = scene.other(top + Y);
            assert_lands(&mut scene.world, &mut character);
        }
        VISITS.load(Ordering::Relaxed)
    };
    let few = visits(5);
    assert!(few > 0);
    assert_eq!(visits(100), few);
}
