//! The rest of charctl, through components.

use crate::fixture::*;

#[derive(ControllerConfig)]
struct Hero {
    #[controller(height)]
    tall: f32,
}

on_both_engines! {
    fn a_game_with_its_own_motor_gives_a_translation(engine) {
        let mut game = Game::floor(engine);
        let hero = game.hero;
        game.entity(hero).insert(CharacterTranslation(vec3(0.5, -0.1, 0.0)));
        game.walk(Z, 3);
        assert_near(game.place(hero), vec3(0.5, SKIN, 0.0), 1e-4);
    }

    fn observers_and_components_tell_of_a_jump(engine) {
        let mut game = Game::floor(engine);
        let standing = **game.get::<CharacterMode>(game.hero);
        game.input().jump = true;
        game.run(5);
        assert_ne!(**game.get::<CharacterMode>(game.hero), standing);
        assert!(game.get::<CharacterOutcome>(game.hero).velocity.y > 1.0);
        game.run(80);
        let last = game.seen().moves.last().unwrap();
        assert!(last.entity == game.hero && matches!(last.kind, MoveEvent::Landed { speed, .. } if speed > 1.0));
        assert_eq!((game.jumps(), **game.get::<CharacterMode>(game.hero)), (1, standing));
    }

    fn a_surface_on_a_body_covers_its_colliders_and_a_hook_overrules_it(engine) {
        let mut game = Game::void(engine);
        let belt = game.platform(Vec3::ZERO, Vec3::ZERO);
        game.entity(belt).insert(CharacterSurface(Surface::Conveyor(X)));
        game.run(3);
        game.act(|hero, _| hero.set_surfaces(|_| Surface::Solid));
        let start = game.feet();
        game.run(32);
        assert_near(game.feet(), start + X * 0.5, 1e-3);
        game.act(|hero, _| hero.set_surfaces(|_| Surface::Ignored));
        game.run(32);
        assert!(game.feet().y < -0.5);
    }

    fn surfaces_make_a_gap_and_water(engine) {
        let mut game = Game::floor(engine);
        let (curtain, pool) = (game.wall(1.0), game.sensor(vec3(12.0, 3.0, 0.0), vec3(10.0, 3.0, 5.0)));
        game.entity(curtain).insert(CharacterSurface(Surface::Ignored));
        game.entity(pool).insert(CharacterSurface(Surface::Water));
        game.walk(X, 60);
        assert_eq!(**game.get::<CharacterMode>(game.hero), Mode::Swimming);
    }

    fn a_changed_config_changes_the_shape_that_the_engine_has(engine) {
        let mut game = Game::floor(engine);
        let hero = game.hero;
        let hits = |game: &mut Game| [(0.0, 0.0), (0.28, 0.0), (0.28, 0.28)].map(|(x, z)| {
            game.ray(vec3(x, 3.0, z), -Y, None).is_some_and(|(hit, distance)| hit == hero && (distance - 1.48).abs() < 1e-3)
        });
        game.entity(hero).insert(CharacterController::new(HeroConfig::try_from(&Hero { tall: 1.5 }).unwrap()));
        for (shape, expected) in [
            (CharacterShape::Box, [true, true, true]),
            (CharacterShape::Cylinder, [true, true, false]),
            (CharacterShape::Capsule, [true, false, false]),
        ] {
            game.configure(|config| config.shape(shape));
            game.run(2);
            assert_eq!(hits(&mut game), expected, "{shape:?}");
        }
    }

    fn a_heavy_character_pushes_a_light_one(engine) {
        let mut game = Game::floor(engine);
        game.configure(|config| config.pushes_characters(true));
        let light = Config::builder().pushes_characters(true).push_mass(10.0).build().unwrap();
        let other = game.spawn((CharacterController::new(light), Transform::from_xyz(1.0, SKIN, 0.0)));
        for z in [-0.45, 0.45] {
            game.block(vec3(0.0, 1.0, z), vec3(20.0, 1.0, 0.1));
        }
        game.walk(X, 60);
        assert!(game.feet().x > 2.0 && game.place(other).x > game.feet().x + 0.5);
    }

    fn queries_give_entities(engine) {
        let mut game = Game::floor(engine);
        let wall = game.wall(2.0);
        game.run(1);
        let hit = game.act(|hero, world| hero.sweep(&world.backend(), hero.feet(), X * 5.0)).unwrap().unwrap();
        assert_eq!((hit.collider, hit.body), (wall, Some(wall)));
        game.act(move |hero, world| hero.ignore(&world.backend(), wall)).unwrap();
        assert_eq!(game.act(|hero, world| hero.has_room(&world.backend(), vec3(2.0, SKIN, 0.0), 1.8)), Ok(true));
    }

    fn it_rewinds_to_a_snapshot_and_goes_the_same_way(engine) {
        let mut game = Game::floor(engine);
        game.input().jump = true;
        game.walk(X, 10);
        let saved = game.state().snapshot();
        game.run(20);
        let end = game.feet();
        game.act(move |hero, world| hero.rewind(&mut world.backend(), &saved)).unwrap();
        game.run(20);
        assert_eq!(game.feet(), end);
    }

    fn its_up_can_be_turned(engine) {
        let mut game = Game::void(engine);
        game.wall(2.0);
        game.run(1);
        game.act(|hero, world| hero.set_up(&mut world.backend(), -X)).unwrap();
        game.run(60);
        assert!(game.state().is_grounded());
        assert_near(*game.transform().up(), -X, 1e-4);
    }

    fn a_config_that_its_state_is_given_shows_in_its_controller(engine) {
        let mut game = Game::floor(engine);
        let snapshot = game.state().snapshot();
        game.configure(|config| config.height(1.0));
        game.run(1);
        game.act(move |hero, world| hero.rewind(&mut world.backend(), &snapshot).unwrap());
        game.run(1);
        assert_eq!(game.get::<CharacterController>(game.hero).config, Config::default());
    }

    fn one_with_no_body_blocks_others_and_is_named_but_rays_miss_it(engine) {
        let mut game = Game::floor(engine);
        let ghost = game.spawn((CharacterController::default().without_body(), Transform::from_xyz(1.5, SKIN, 0.0)));
        let rider = game.character(vec3(1.5, 1.85, 0.0));
        game.walk(X, 40);
        assert_near(game.feet(), vec3(1.2 - REACH, SKIN, 0.0), 1e-3);
        assert!(game.seen().moves.iter().any(|event| event.kind == MoveEvent::ContactBegan(ghost)));
        assert_eq!(game.get::<CharacterOutcome>(rider).ground.unwrap().collider, ghost);

        for has_body in [false, true, false] {
            game.get_mut::<CharacterController>(ghost).has_body = has_body;
            game.run(2);
            let hit = game.ray(vec3(1.5, 1.0, 5.0), -Z, None).map(|hit| hit.0);
            assert_eq!(hit, has_body.then_some(ghost));
        }
    }
}
