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

#[test]
fn a_character_keeps_the_trains_velocity_when_the_crate_under_it_is_disabled() {
    let mut scene = Scene::void();
    let train = scene.kinematic(Y * -0.5, v(30.0, 0.5, 3.0), X * 20.0);
    let cube = scene.cube(0.0, 50.0);
    scene.launch(cube, X * 20.0);
    scene.teleport(Y * (1.0 + SKIN));
    scene.wait(0.5);
    scene.world.bodies[cube].set_enabled(false);
    scene.wait(2.0);
    near(scene.feet() - scene.position(train), Y * (0.5 + SKIN), 0.01);
}

#[test]
fn a_disabled_character_does_nothing_to_loose_bodies() {
    let switches: [fn(&mut Scene); 2] = [
        |scene| scene.world.bodies[scene.hero.body()].set_enabled(false),
        |scene| scene.world.colliders[scene.hero.collider()].set_enabled(false),
    ];
    for disable in switches {
        let mut scene = Scene::floor().with(|c| c.weight(80.0));
        let slab = scene.loose(Y * 0.1, cuboid(v(5.0, 0.1, 5.0)).mass(500.0));
        let parcel = scene.floating(v(0.0, 1.8, -1.5), ColliderBuilder::ball(0.2).mass(1.0));
        let cube = scene.loose(v(3.0, 1.2, 0.0), cuboid(v(0.5, 1.0, 3.0)).mass(10.0));
        scene.teleport(Y * (0.2 + SKIN));
        scene.settle();
        assert_eq!(scene.hero.grab(&scene.world, |_| true), Ok(Ok(parcel)));
        disable(&mut scene);
        scene.tick(go(STILL));
        assert_eq!(scene.world.bodies[slab].user_force(), STILL);
        assert_eq!(scene.events, [Event::LostGrip(parcel)]);

        let ball = scene.floating(v(0.0, 1.2, 2.0), ColliderBuilder::ball(0.1).mass(1.0));
        scene.launch(ball, Z * -10.0);
        scene.wait(0.5);
        assert_eq!(scene.velocity(ball), Z * -10.0);
        let load = scene.loose(scene.feet() + Y * 2.5, cuboid(Vector::splat(0.2)));
        scene.wait(1.0);
        near(scene.position(load).y, 0.4, 0.02);
        scene.teleport(v(1.5, 0.2 + SKIN, 0.0));
        scene.walk(1.0, X);
        near(scene.position(cube).x, 3.0, 0.01);
    }
}
