//! The entity is the character.

use std::f32::consts::FRAC_PI_2;

use crate::fixture::*;

on_both_engines! {
    fn it_falls_and_walks_with_its_transform_at_its_feet(engine) {
        let mut game = Game::void(engine);
        game.transform().translation = Y;
        let mut game = game.with_floor();
        game.wall(3.0);
        game.walk(X, 90);
        assert_near(game.place(game.hero), vec3(3.0 - REACH, SKIN, 0.0), 1e-3);
        assert!(game.get::<CharacterOutcome>(game.hero).grounded);
    }

    fn setting_the_translation_teleports(engine) {
        let mut game = Game::floor(engine);
        game.wall(3.0);
        game.transform().translation = vec3(9.0, SKIN, 0.0);
        for _ in 0..3 {
            game.run(1);
            assert_near(game.place(game.hero), vec3(9.0, SKIN, 0.0), 1e-3);
        }
        assert_eq!(game.ray(vec3(9.0, 5.0, 0.0), -Y, None).unwrap().0, game.hero);
    }

    fn an_observer_can_teleport(engine) {
        let mut game = Game::floor(engine);
        let pit = game.sensor(vec3(2.0, 1.0, 0.0), Vec3::splat(0.5));
        game.app.add_observer(move |event: On<CharacterEvent>, mut transforms: Query<&mut Transform>| {
            if event.kind == MoveEvent::SensorEntered(pit) {
                transforms.get_mut(event.entity).unwrap().translation = vec3(0.0, SKIN, 30.0);
            }
        });
        game.walk(X, 60);
        assert_eq!(game.feet().z, 30.0);
    }

    fn the_yaw_is_the_facing_and_is_no_teleport(engine) {
        let mut game = Game::void(engine);
        game.transform().rotate_y(FRAC_PI_2);
        let mut game = game.with_floor();
        assert_near(game.state().facing(), -X, 1e-5);
        game.walk(X, 30);
        let speed = game.state().velocity().x;
        for _ in 0..10 {
            game.transform().rotate_y(FRAC_PI_2 / 10.0);
            game.run(1);
        }
        assert_near(game.state().facing(), Z, 1e-4);
        assert_near(*game.transform().forward(), Z, 1e-4);
        assert!((game.state().velocity().x - speed).abs() < 1e-3);

        game.transform().rotation = Quat::from_rotation_y(FRAC_PI_2) * Quat::from_rotation_x(-FRAC_PI_2);
        game.run(2);
        assert_near(*game.transform().forward(), -X, 1e-4);
    }

    fn children_follow_and_their_colliders_stay_level_in_a_crouch(engine) {
        let mut game = Game::floor(engine);
        let shield = game.collider(vec3(0.0, 0.5, -1.0), Vec3::splat(0.1));
        let hero = game.hero;
        game.entity(hero).add_child(shield);
        game.input().crouch = true;
        game.set_frame(2.5);
        game.walk(X, 20);
        assert!(game.state().height() < 1.5 && game.feet().x > 0.5);
        let drawn = game.get::<GlobalTransform>(shield).translation();
        assert_near(drawn, game.place(hero) + vec3(0.0, 0.5, -1.0), 1e-5);
        let (hit, distance) = game.ray(game.feet() + vec3(0.0, 3.0, -1.0), -Y, None).unwrap();
        assert!(hit == shield && (distance - 2.4).abs() < 1e-3, "{hit} at {distance}");
    }

    fn under_a_parent_the_transform_is_local(engine) {
        let mut game = Game::void(engine);
        let (hero, level) = (game.hero, game.spawn(Transform::from_xyz(10.0, 0.0, 0.0).looking_to(X, Y)));
        game.entity(level).add_child(hero);
        let mut game = game.with_floor();
        game.wall(12.0);
        game.walk(X, 60);
        assert_near(game.feet(), vec3(12.0 - REACH, SKIN, 0.0), 1e-3);
        assert_near(game.place(hero), vec3(0.0, SKIN, REACH - 2.0), 1e-3);
        assert_near(game.state().facing(), X, 1e-4);
    }

    fn the_scale_stays_and_does_not_change_the_size(engine) {
        let mut game = Game::void(engine);
        game.transform().scale = vec3(2.0, 3.0, 2.0);
        let mut game = game.with_floor();
        game.run(3);
        assert_eq!(game.transform().scale, vec3(2.0, 3.0, 2.0));
        let (_, distance) = game.ray(Y * 10.0, -Y, None).unwrap();
        assert!((distance - (10.0 - 1.8 - SKIN)).abs() < 1e-3, "{distance}");
    }

    fn despawning_leaves_nothing(engine) {
        let mut game = Game::floor(engine);
        let count = |game: &mut Game| match engine {
            Engine::Rapier => game.once(|context: Single<(&rapier::RapierRigidBodySet, &rapier::RapierContextColliders)>| {
                context.0.bodies.len() + context.1.colliders.len()
            }),
            Engine::Avian => game.once(|trees: Res<avian3d::collider_tree::ColliderTrees>| {
                trees.iter_trees().map(|tree| tree.proxies.len()).sum::<usize>()
            }),
        };
        let before = count(&mut game);
        for frames in [0, 1, 5] {
            let other = game.character(vec3(1.0, SKIN, 0.0));
            game.run(frames);
            game.entity(other).despawn();
            game.run(1);
            assert_eq!(count(&mut game), before);
        }
        game.walk(X, 45);
        assert!(game.feet().x > 2.0);
    }

    fn the_controller_can_be_taken_off_and_put_back(engine) {
        let mut game = Game::floor(engine);
        let hero = game.hero;
        game.entity(hero).remove::<CharacterController>();
        game.walk(X, 5);
        assert_near(game.place(hero), Y * SKIN, 1e-3);
        assert_ne!(game.ray(Y * 5.0, -Y, None).unwrap().0, hero);
        for _ in 0..2 {
            game.entity(hero).remove::<CharacterController>().insert(CharacterController::default());
            game.run(20);
        }
        assert!(game.feet().x > 1.0);
        assert_eq!(game.ray(game.feet() + Y * 5.0, -Y, None).unwrap().0, hero);
    }

    fn no_scale_of_its_own_or_of_a_parent_reaches_its_body(engine) {
        let scales = [Vec3::ZERO, vec3(1.0, -1.0, 1.0), vec3(1.0, 0.0, 1.0), Vec3::splat(1e-30), Vec3::NAN];
        for (scale, is_parents) in scales.into_iter().flat_map(|scale| [(scale, false), (scale, true)]) {
            let mut game = Game::floor(engine);
            let (hero, parent) = (game.hero, game.spawn(Transform::default()));
            game.entity(parent).add_child(hero);
            let walker = game.character(vec3(-0.8, SKIN, 0.0));
            game.get_mut::<CharacterInput>(walker).direction = X;
            game.get_mut::<Transform>(if is_parents { parent } else { hero }).scale = scale;
            game.run(20);
            assert_near(game.place(walker), vec3(-0.3 - REACH, SKIN, 0.0), 1e-3);
            assert_eq!(game.ray(Y * 5.0, -Y, None).unwrap().0, hero, "{scale}");
        }
    }

    fn it_can_grow_from_nothing_as_it_spawns(engine) {
        let mut game = Game::void(engine);
        game.transform().scale = Vec3::ZERO;
        let mut game = game.with_floor();
        assert_eq!(game.get::<GlobalTransform>(game.hero).affine().matrix3, bevy::math::Mat3A::ZERO);
        game.transform().scale = Vec3::ONE;
        game.walk(X, 20);
        assert!(game.feet().x > 0.5);
        assert_eq!(game.ray(game.feet() + Y * 5.0, -Y, None).unwrap().0, game.hero);
    }

    fn it_can_become_a_loose_body_at_once(engine) {
        let mut game = Game::floor(engine);
        let hero = game.hero;
        game.entity(hero).remove::<CharacterController>();
        game.transform().translation = Y;
        game.insert(
            hero,
            (rapier::RigidBody::Dynamic, rapier::Collider::ball(0.5)),
            (avian::RigidBody::Dynamic, avian::Collider::sphere(0.5)),
        );
        game.run(45);
        assert_near(game.place(hero), Y * 0.5, 0.02);
    }

    fn colliders_that_its_children_had_before_do_not_block_it(engine) {
        let mut game = Game::floor(engine);
        let (other, shield) = (game.spawn(Transform::from_xyz(0.0, SKIN, 5.0)), game.collider(vec3(0.3, 1.0, 0.0), Vec3::splat(0.2)));
        game.entity(other).add_child(shield);
        for pause in [3, 0, 3] {
            game.entity(other).remove::<CharacterController>();
            game.run(pause);
            let before = game.place(other);
            game.entity(other).insert(CharacterController::default());
            game.get_mut::<CharacterInput>(other).direction = X;
            game.run(20);
            let feet = game.get::<CharacterState>(other).feet();
            // `before` is the drawn place, which is up to a tick behind.
            assert_near(feet - before, X * 1.07, 0.04);
            assert_eq!(game.ray(feet + vec3(0.45, 5.0, 0.0), -Y, None).unwrap().0, shield);
        }
    }

    fn no_event_comes_after_an_observer_has_despawned_it(engine) {
        let mut game = Game::void(engine);
        let hero = game.hero;
        game.entity(hero).observe(|event: On<CharacterEvent>, mut commands: Commands| {
            commands.entity(event.entity).despawn();
        });
        let game = game.with_floor();
        assert_eq!((game.seen().moves.len(), game.seen().motor.len()), (1, 0));
    }
}
