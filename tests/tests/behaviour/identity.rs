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
