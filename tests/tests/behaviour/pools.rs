//! What a game has disabled, as an object pool does, is absent.

use crate::fixture::*;

const PARKED: Vector = Vector::new(100.0, 0.0, 0.0);

#[test]
fn ground_that_is_taken_away_and_parked_carries_nobody() {
    type TakeAway = fn(&mut PhysicsWorld, RigidBodyHandle, ColliderHandle);
    let ways: [TakeAway; 5] = [
        |world, body, _| world.bodies[body].set_enabled(false),
        |world, _, collider| world.colliders[collider].set_enabled(false),
        |world, _, collider| world.colliders[collider].set_sensor(true),
        |world, _, collider| _ = world.remove_collider(collider),
        |world, _, collider| {
            world
                .colliders
                .set_parent(collider, None, &mut world.bodies)
        },
    ];
    for (take_away, has_step) in ways.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let (mut scene, platform) = Scene::platform(STILL);
        let collider = scene.world.bodies[platform].colliders()[0];
        take_away(&mut scene.world, platform, collider);
        scene.world.bodies[platform].set_translation(PARKED, true);
        if has_step {
            scene.world.step();
        }
        scene.hero.drive(&mut scene.world, go(STILL), DT).unwrap();
        near(scene.feet().x, 0.0, 1e-6);
    }
}

#[test]
fn a_held_body_that_is_disabled_is_lost_at_once() {
    let mut scene = Scene::floor();
    let parcel = scene.floating(v(0.0, 1.6, -1.5), ColliderBuilder::ball(0.2).mass(1.0));
    scene.settle();
    assert_eq!(scene.hero.grab(&scene.world, |_| true), Ok(Ok(parcel)));
    scene.world.bodies[parcel].set_enabled(false);
    scene.world.bodies[parcel].set_translation(PARKED, false);
    scene.tick(go(STILL));
    assert_eq!(scene.events, [Event::LostGrip(parcel)]);
    assert_eq!(scene.velocity(parcel), STILL);
}

#[test]
fn a_disabled_character_is_hit_by_no_ray_until_it_is_enabled() {
    let switches: [fn(&mut Scene, bool); 2] = [
        |scene, on| scene.world.bodies[scene.hero.body()].set_enabled(on),
        |scene, on| scene.world.colliders[scene.hero.collider()].set_enabled(on),
    ];
    for switch in switches {
        let mut scene = Scene::floor();
        for is_enabled in [false, true] {
            switch(&mut scene, is_enabled);
            for _ in 0..20 {
                scene.tick(go(X));
                let ray = Ray::new(scene.feet() + v(0.0, 1.0, 2.0), -Z);
                let hit = scene.world.cast_ray(&ray, 4.0, true, QueryFilter::new());
                assert_eq!(hit.is_some(), is_enabled);
            }
        }
    }
}

#[test]
fn a_disabled_body_stays_ignored() {
    let mut scene = Scene::floor();
    let block = scene.cube(2.0, 1e4);
    scene.world.bodies[block].set_enabled(false);
    scene.hero.ignore(&scene.world, block).unwrap();
    scene.settle();
    scene.world.bodies[block].set_enabled(true);
    scene.walk(1.0, X);
    in_range(scene.feet().x, 3.0..);
}
