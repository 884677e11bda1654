//! Platforms and loose bodies.

use crate::fixture::*;

/// The hero, of 80 kg, on a raft of 400 kg that gravity leaves alone.
fn on_a_raft(engine: Engine) -> (Game, Entity) {
    let mut game = Game::void(engine);
    game.configure(|config| config.weight(80.0));
    let raft = game.loose(Y * -0.25, vec3(2.0, 0.25, 2.0), 400.0);
    game.insert(raft, rapier::GravityScale(0.0), avian::GravityScale(0.0));
    game.run(20);
    (game, raft)
}

on_both_engines! {
    fn it_rides_a_fast_platform_and_turns_with_it(engine) {
        let mut game = Game::void(engine);
        let platform = game.platform(vec3(30.0, 2.0, 0.0), Y);
        game.run(2);
        let relative = |game: &Game| {
            let platform = game.get::<Transform>(platform);
            [game.feet() - platform.translation, platform.rotation.inverse() * game.state().facing()]
        };
        let before = relative(&game);
        game.run(60);
        assert!(game.feet().x > 25.0);
        assert_eq!(game.state().ground().unwrap().body, Some(platform));
        for (now, before) in relative(&game).into_iter().zip(before) {
            assert_near(now, before, 0.02);
        }
    }

    fn it_rides_a_platform_that_is_moved_by_its_transform(engine) {
        let mut game = Game::void(engine);
        let platform = game.platform(Vec3::ZERO, Vec3::ZERO);
        game.insert(platform, rapier::RigidBody::KinematicPositionBased, ());
        game.run(3);
        for tick in 1..=90 {
            game.get_mut::<Transform>(platform).translation = vec3(3.0, 1.0, 0.0) * (tick as f32 * DT);
            // A jump keeps the platform's velocity.
            game.input().jump = tick == 20;
            game.run(1);
        }
        assert_eq!(game.jumps(), 1);
        assert_near(game.feet(), game.place(platform) + Y * SKIN, 0.06);
    }

    fn it_pushes_a_light_crate_and_not_through_a_wall(engine) {
        let mut game = Game::floor(engine);
        let cube = game.loose(vec3(1.5, 0.5, 0.0), Vec3::splat(0.5), 10.0);
        game.wall(4.0);
        game.walk(X, 150);
        assert_near(game.place(cube).with_z(0.0), vec3(3.5, 0.5, 0.0), 0.01);
        assert_near(game.feet().with_z(0.0), vec3(3.0 - REACH, SKIN, 0.0), 0.01);
    }

    fn a_heavy_body_is_not_stopped_by_it(engine) {
        let mut game = Game::floor(engine);
        let truck = game.loose(vec3(-3.0, 1.2, 0.0), Vec3::ONE, 2000.0);
        game.insert(truck, rapier::GravityScale(0.0), avian::GravityScale(0.0));
        game.set_velocity(truck, X * 8.0);
        game.run(30);
        assert!(game.velocity(truck).x > 6.0 && game.feet().x > game.place(truck).x + 1.0);
    }

    fn its_weight_presses_until_it_is_despawned(engine) {
        let (mut game, raft) = on_a_raft(engine);
        assert!(game.velocity(raft).y < -0.3, "{}", game.velocity(raft));
        let hero = game.hero;
        game.entity(hero).despawn();
        game.run(1);
        let velocity = game.velocity(raft);
        game.run(20);
        assert_near(game.velocity(raft), velocity, 1e-4);
    }

    fn it_grabs_carries_and_throws(engine) {
        let mut game = Game::floor(engine);
        let cube = game.loose(vec3(1.0, 0.2, 0.0), Vec3::splat(0.2), 2.0);
        game.run(90);
        let taken = game.act(|hero, world| {
            let look = vec3(1.0, 0.3, 0.0) - hero.eye();
            hero.set_look(look).unwrap();
            let taken = hero.grab(&world.backend(), |_| true);
            hero.set_look(X).unwrap();
            taken
        });
        assert_eq!(taken, Ok(Ok(cube)));
        game.run(60);
        let config = *game.state().config();
        assert_near(game.place(cube), game.state().eye() + X * config.hold_distance(), 0.1);
        // A thrown body's `Velocity` has just been written back, which must not undo the throw.
        game.walk(Z, 5);
        assert_eq!(game.act(|hero, world| hero.throw(&mut world.backend())), Ok(Some(cube)));
        game.run(2);
        assert!((game.velocity(cube).x - config.throw_speed()).abs() < 0.1);
    }

    fn it_rides_at_once_a_train_that_comes_in_the_same_tick(engine) {
        for (is_new_hero, is_new_train) in [(true, true), (false, true), (true, false), (false, false)] {
            let mut game = Game::floor(engine);
            let train = game.platform(X * 30.0, Vec3::ZERO);
            if !is_new_train {
                game.get_mut::<Transform>(train).translation = Y * 20.0;
                game.run(2);
            }
            let station = vec3(300.0, 10.0, 0.0);
            game.get_mut::<Transform>(train).translation = station;
            if is_new_hero {
                game.hero = game.character(Vec3::ZERO);
            }
            game.transform().translation = station + Y * SKIN;
            game.run(20);
            let offset = game.feet() - game.place(train);
            assert!(offset.abs_diff_eq(Y * SKIN, 0.01), "{offset}, {is_new_hero}, {is_new_train}");
        }
    }

    fn one_with_no_body_weighs_as_much(engine) {
        let speeds = [true, false].map(|has_body| {
            let (mut game, raft) = on_a_raft(engine);
            let hero = game.hero;
            game.get_mut::<CharacterController>(hero).has_body = has_body;
            game.run(20);
            let speed = game.velocity(raft).y;
            game.entity(hero).despawn();
            game.run(10);
            assert!((game.velocity(raft).y - speed).abs() < 0.05, "{has_body}");
            speed
        });
        assert!(speeds[0] < -0.5 && (speeds[0] - speeds[1]).abs() < 0.2, "{speeds:?}");
    }

    fn riders_block_each_other_after_boarding_and_after_leaving(engine) {
        let mut game = Game::floor(engine);
        let (hero, other) = (game.hero, game.character(vec3(1.0, SKIN, 0.0)));
        let crate_ = game.loose(vec3(0.0, 50.0, 30.0), Vec3::splat(0.5), 1.0);
        let train = game.platform(X * 30.0, Vec3::ZERO);
        game.get_mut::<Transform>(train).translation = Y * 10.0;
        game.run(3);
        for is_aboard in [true, false, true] {
            let ground = if is_aboard { game.place(train) } else { Vec3::ZERO };
            game.transform().translation = ground + Y * SKIN;
            game.get_mut::<Transform>(other).translation = ground + vec3(1.0, SKIN, 0.0);
            game.walk(X, 20);
            assert_near(game.place(other) - game.place(hero), X * (0.3 + REACH), 1e-3);
        }
        assert_near(game.velocity(crate_), Y * (-9.81 * 63.0 * DT), 0.01);
    }

    fn a_collider_on_its_child_bears_a_crate(engine) {
        let mut game = Game::floor(engine);
        let (hero, tray) = (game.hero, game.collider(vec3(1.0, 1.0, 0.0), vec3(0.5, 0.1, 0.5)));
        game.entity(hero).add_child(tray);
        let crate_ = game.loose(vec3(1.0, 1.4, 0.0), Vec3::splat(0.2), 1.0);
        game.run(60);
        assert_near(game.place(crate_), vec3(1.0, 1.3 + SKIN, 0.0), 0.01);
    }
}
