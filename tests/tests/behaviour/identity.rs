//! A character's body is told from every other.

use charctl_core::Backend;
use charctl_core::backend::{BodyKind, Types};
use charctl_rapier::Rapier;

use crate::fixture::*;

pub(crate) fn kind_of(world: &PhysicsWorld, body: RigidBodyHandle) -> BodyKind {
    world.body(Rapier::body_id(body)).unwrap().kind
}

/// A capsule of the game's that the solver leaves alone.
fn ghost() -> ColliderBuilder {
    ColliderBuilder::capsule_y(0.6, 0.3).solver_groups(InteractionGroups::none())
}

#[test]
fn what_took_a_characters_handles_is_left_alone() {
    for body in [
        RigidBodyBuilder::dynamic(),
        RigidBodyBuilder::kinematic_velocity_based(),
    ] {
        let mut hero = Scene::void().hero;
        let mut world = PhysicsWorld::new();
        let handles = world.insert(body, ghost());
        assert_eq!(handles, (hero.body(), hero.collider()));
        let before = bincode::serialize(&world).unwrap();

        let saved = hero.snapshot();
        let errors = [
            Character::from_snapshot(&world, &saved).err(),
            hero.restore(&world, &saved).err(),
            hero.teleport(&mut world, X).err(),
            hero.set_user_data(&mut world, 7).err(),
            hero.set_groups(&mut world, InteractionGroups::none()).err(),
            hero.move_by(&mut world, X, DT).err(),
        ];
        assert_eq!(errors, [Some(Error::CharacterRemoved); 6]);
        hero.remove(&mut world);
        assert!(bincode::serialize(&world).unwrap() == before);
    }
}

#[test]
fn the_games_own_unsolved_capsule_shoves_a_character() {
    let mut scene = Scene::floor();
    let body = RigidBodyBuilder::kinematic_velocity_based().translation(v(-2.0, 0.9, 0.0));
    let (body, _) = scene.world.insert(body.linvel(X * 2.0), ghost());
    assert_eq!(kind_of(&scene.world, body), BodyKind::Kinematic);
    scene.wait(2.0);
    near(scene.feet().x, 2.0 + 0.3 + REACH, 0.01);
}

#[test]
fn a_character_is_known_whatever_its_colliders_and_user_data() {
    let mut scene = Scene::floor();
    let (body, collider) = (scene.hero.body(), scene.hero.collider());
    scene.hero.set_user_data(&mut scene.world, 9).unwrap();
    scene
        .world
        .insert_collider(ColliderBuilder::ball(0.1), Some(body));
    let collider = &mut scene.world.colliders[collider];
    collider.set_shape(SharedShape::cuboid(0.3, 0.9, 0.3));
    collider.set_solver_groups(InteractionGroups::all());
    assert_eq!(kind_of(&scene.world, body), BodyKind::Character);
    Character::from_snapshot(&scene.world, &scene.hero.snapshot()).unwrap();
    in_range(scene.walk(0.5, X).translation.x, 0.06..);
}

#[test]
fn a_snapshot_does_not_take_over_another_character() {
    let saved = Scene::floor().hero.snapshot();
    let load = |radius: f32, height: f32, feet: Vector| {
        let mut world = PhysicsWorld::new();
        let config = Config::builder().radius(radius).height(height);
        Character::spawn(&mut world, config.build().unwrap(), feet).unwrap();
        Character::from_snapshot(&world, &saved).err()
    };
    assert_eq!(load(RADIUS, 1.8, STILL), None);
    let errors = [
        load(RADIUS, 1.8, X * 5.0),
        load(0.5, 1.8, STILL),
        load(RADIUS, 2.0, STILL),
    ];
    assert_eq!(errors, [Some(Error::CharacterRemoved); 3]);
}

#[test]
fn a_snapshot_whose_ground_or_load_is_now_another_body_is_refused() {
    let level = |deck_at: f32, half: f32, mass: f32| {
        let mut scene = Scene::void();
        scene.kinematic(v(deck_at, -0.25, 0.0), v(4.0, 0.25, 4.0), STILL);
        scene.floating(v(0.0, 1.6, -1.5), cuboid(Vector::splat(half)).mass(mass));
        scene.world.refresh_queries();
        scene
    };
    let mut scene = level(0.0, 0.3, 1.0);
    scene.settle();
    scene.hero.grab(&scene.world, |_| true).unwrap().unwrap();
    let saved = scene.hero.snapshot();
    let load = |scene: Scene| Character::from_snapshot(&scene.world, &saved).err();
    for other in [level(80.0, 0.3, 1.0), level(0.0, 1.0, 2000.0)] {
        assert!(matches!(load(other), Some(Error::BodyRemoved { .. })));
    }
    // A game may fill a bucket that is held.
    assert_eq!(load(level(0.0, 0.3, 2000.0)), None);
}

#[test]
fn a_snapshot_from_between_a_step_and_a_move_loads() {
    let (mut scene, train) = Scene::platform(STILL);
    for (speed, steps) in [(100.0, 1), (100.0, 90), (0.0, 1), (-60.0, 2)] {
        scene.launch(train, X * speed);
        (0..steps).for_each(|_| scene.world.step());
        Character::from_snapshot(&scene.world, &scene.hero.snapshot()).unwrap();
        assert!(scene.tick(go(STILL)).grounded);
    }
}

#[test]
fn a_snapshot_of_any_shape_loads_standing_or_crouched() {
    use charctl_core::CharacterShape::{Box, Capsule, Cylinder};
    for shape in [Capsule, Cylinder, Box] {
        let mut scene = Scene::floor().with(|c| c.shape(shape));
        for is_crouched in [false, true] {
            scene.hold(0.5, go(X).crouch(is_crouched));
            let saved = scene.hero.snapshot();
            assert_eq!(Character::from_snapshot(&scene.world, &saved).err(), None);
        }
    }
}
