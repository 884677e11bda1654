//! Spawning, teleporting, duplicating and removing, and what the world sees of a character.

use std::sync::mpsc::channel;

use crate::fixture::*;

/// What a level ray through the height of the chest, at `z`, meets first.
fn ray_at(world: &PhysicsWorld, z: f32) -> Option<ColliderHandle> {
    let ray = Ray::new(v(-50.0, 1.0, z), X);
    world
        .cast_ray(&ray, 100.0, true, QueryFilter::new())
        .map(|(collider, _)| collider)
}

fn tiles(world: &mut PhysicsWorld, count: usize) {
    for index in 0..count {
        let tile = cuboid(Vector::splat(0.5)).translation(v(index as f32, -0.5, 0.0));
        world.insert_collider(tile, None);
    }
}

#[test]
fn a_level_that_was_never_stepped_is_solid_whichever_came_first() {
    for (count, level_first) in [(1, true), (1, false), (1000, true), (1000, false)] {
        let mut world = PhysicsWorld::new();
        tiles(&mut world, if level_first { count } else { 0 });
        let mut hero = Character::spawn(&mut world, Config::default(), Y).unwrap();
        tiles(&mut world, if level_first { 0 } else { count });
        assert!(hero.move_by(&mut world, Y * -5.0, DT).unwrap().grounded);
        near(hero.feet(), Y * SKIN, 1e-3);
    }
}

#[test]
fn a_level_that_replaces_one_as_large_is_solid_before_a_step() {
    let mut scene = Scene::void();
    tiles(&mut scene.world, 1000);
    scene.settle();
    let own = scene.hero.collider();
    let old: Vec<_> = scene
        .world
        .colliders
        .iter()
        .map(|(handle, _)| handle)
        .collect();
    for handle in old.into_iter().filter(|&handle| handle != own) {
        let at = scene.world.remove_collider(handle).unwrap().translation();
        scene.add(cuboid(Vector::splat(0.5)).translation(at + Z * 50.0));
    }
    scene.teleport(v(0.0, 1.0, 50.0));
    assert!(
        scene
            .hero
            .move_by(&mut scene.world, Y * -5.0, DT)
            .unwrap()
            .grounded
    );
}

#[test]
fn spawning_leaves_new_bodies_working() {
    let mut scene = Scene::void();
    scene.block(v(-9.0, -1.0, -9.0), v(9.0, 0.0, 9.0));
    let ball = scene.loose(v(3.0, 2.0, 0.0), ColliderBuilder::ball(0.5));
    scene.hero.move_by(&mut scene.world, STILL, DT).unwrap();
    scene.wait(2.0);
    near(scene.position(ball).y, 0.5, 0.01);
}

#[test]
fn a_collider_added_between_steps_is_seen_after_a_refresh() {
    let mut scene = Scene::floor();
    scene.wall(1.0);
    scene.world.refresh_queries();
    scene.hero.move_by(&mut scene.world, X * 5.0, DT).unwrap();
    near(scene.feet().x, 1.0 - REACH, 1e-3);
}

#[test]
fn rays_see_it_where_it_is_without_a_step() {
    let mut scene = Scene::void();
    let own = Some(scene.hero.collider());
    assert_eq!(ray_at(&scene.world, 0.0), own);
    scene.hero.move_by(&mut scene.world, Z * 5.0, DT).unwrap();
    assert_eq!(
        (ray_at(&scene.world, 0.0), ray_at(&scene.world, 5.0)),
        (None, own)
    );
    scene.teleport(Z * -9.0);
    assert_eq!(
        (ray_at(&scene.world, 5.0), ray_at(&scene.world, -9.0)),
        (None, own)
    );
    scene.hero.set_height(&mut scene.world, 0.8).unwrap();
    assert_eq!(ray_at(&scene.world, -9.0), None);
}

#[test]
fn rapiers_sensors_see_it_when_they_ask_for_kinematic_bodies() {
    let mut scene = Scene::floor();
    let gate = between(v(2.0, 0.5, -1.0), v(3.0, 2.0, 1.0))
        .sensor(true)
        .active_events(ActiveEvents::COLLISION_EVENTS)
        .active_collision_types(ActiveCollisionTypes::KINEMATIC_FIXED);
    let gate = scene.add(gate);
    let (sender, heard) = channel();
    let collector = ChannelEventCollector::new(sender, channel().0, channel().0);
    for _ in 0..90 {
        scene.world.step_with_events(&(), &collector);
        scene.hero.drive(&mut scene.world, go(X), DT).unwrap();
    }
    let heard: Vec<_> = heard.try_iter().collect();
    assert!(matches!(heard[..], [began, ended] if began.started() && ended.stopped()));
    let pair = [heard[0].collider1(), heard[0].collider2()];
    assert!(pair.contains(&gate) && pair.contains(&scene.hero.collider()));
}

#[test]
fn the_debug_renderer_draws_it_where_it_is() {
    struct Outline(ColliderHandle, Aabb);
    impl DebugRenderBackend for Outline {
        fn draw_line(&mut self, object: DebugRenderObject<'_>, a: Vector, b: Vector, _: [f32; 4]) {
            if matches!(object, DebugRenderObject::Collider(handle, _) if handle == self.0) {
                self.1.take_point(a);
                self.1.take_point(b);
            }
        }
    }
    let mut scene = Scene::floor();
    scene.walk(1.0, X);
    let mut outline = Outline(scene.hero.collider(), Aabb::new_invalid());
    scene
        .world
        .debug_render(&mut DebugRenderPipeline::default(), &mut outline);
    near(outline.1.center(), scene.feet() + Y * 0.9, 0.01);
    near(outline.1.extents(), v(0.6, 1.8, 0.6), 0.02);
}

#[test]
fn its_body_is_kinematic_and_keeps_the_games_user_data() {
    let mut scene = Scene::floor();
    scene
        .hero
        .set_user_data(&mut scene.world, u128::MAX - 7)
        .unwrap();
    scene.hold(0.5, go(X).crouch(true));
    let body = &scene.world.bodies[scene.hero.body()];
    assert!(body.is_kinematic());
    assert_eq!(body.user_data, u128::MAX - 7);
    assert_eq!(
        scene.world.colliders[scene.hero.collider()].user_data,
        u128::MAX - 7
    );
}

#[test]
fn a_teleport_passes_walls_and_forgets_the_ground_and_the_speed() {
    let (mut scene, _) = Scene::platform(X * 3.0);
    scene.wall(8.0);
    scene.walk(0.5, X);
    scene.teleport(v(20.0, 5.0, 0.0));
    assert!(!scene.hero.is_grounded());
    scene.wait(0.5);
    near(scene.feet(), v(20.0, 5.0 - GRAVITY / 8.0, 0.0), 1e-3);
}

#[test]
fn a_duplicate_has_the_settings_and_a_body_of_its_own() {
    let mut scene = Scene::floor().with(|c| c.radius(0.4));
    let (door, team) = (scene.cube(9.0, 1.0), groups(Group::GROUP_3, Group::ALL));
    scene.hero.ignore(&scene.world, door).unwrap();
    scene.hero.set_groups(&mut scene.world, team).unwrap();
    scene.hero.set_user_data(&mut scene.world, 7).unwrap();
    scene.hero.set_look(X).unwrap();
    scene.walk(0.5, X);

    let twin = scene.other(Z * 5.0);
    assert_ne!(twin.body(), scene.hero.body());
    assert_eq!(
        (twin.feet(), twin.velocity(), twin.look()),
        (Z * 5.0, STILL, X)
    );
    assert_eq!(twin.config(), scene.hero.config());
    assert!(twin.ignored().eq([door]));
    let collider = &scene.world.colliders[twin.collider()];
    assert_eq!((collider.user_data, collider.collision_groups()), (7, team));
}

#[test]
fn removing_leaves_nothing_behind() {
    let mut scene = Scene::floor();
    scene.cube(1.0, 5.0);
    scene.walk(0.5, X);
    let Scene {
        mut world, hero, ..
    } = scene;
    let collider = hero.collider();
    hero.remove(&mut world);
    assert_eq!((world.bodies.len(), world.colliders.len()), (1, 2));
    assert_ne!(ray_at(&world, 0.0), Some(collider));
    world.step();
    assert_eq!(world.contact_pairs().count(), 1);
}

#[test]
fn separately_owned_sets_give_the_same_moves() {
    fn sets(world: &mut PhysicsWorld) -> Sets<'_> {
        Sets {
            gravity: world.gravity,
            integration_parameters: &world.integration_parameters,
            islands: &mut world.islands,
            broad_phase: &mut world.broad_phase,
            bodies: &mut world.bodies,
            colliders: &mut world.colliders,
            impulse_joints: &mut world.impulse_joints,
            multibody_joints: &mut world.multibody_joints,
            soft_bodies: &mut world.soft_bodies,
        }
    }
    let [mut whole, mut parts] = [(); 2].map(|()| {
        let mut scene = Scene::floor();
        scene.cube(2.0, 10.0);
        scene
    });
    for tick in 0..90 {
        let input = go(X).jump(tick > 60);
        parts.world.step();
        let outcome = parts.hero.drive(&mut sets(&mut parts.world), input, DT);
        assert_eq!(outcome, Ok(whole.tick(input)));
    }
    assert!(whole.bytes() == parts.bytes());
    let guest = Character::spawn(&mut sets(&mut parts.world), Config::default(), Z * 5.0).unwrap();
    assert_eq!(ray_at(&parts.world, 5.0), Some(guest.collider()));
    guest.remove(&mut sets(&mut parts.world));
    assert_eq!(ray_at(&parts.world, 5.0), None);
}
