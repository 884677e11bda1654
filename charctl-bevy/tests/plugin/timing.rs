//! Frames, ticks and schedules.

use crate::fixture::*;

/// At full speed, with frames that do not line up with ticks, each frame covers the same distance.
fn assert_smooth(mut game: Game) {
    game.walk(X, 40);
    let speed = game.state().velocity().x;
    assert!(speed > 1.0);
    for ticks in [0.375, 1.625] {
        game.set_frame(ticks);
        for _ in 0..12 {
            let before = game.place(game.hero);
            game.run(1);
            assert_near(
                game.place(game.hero) - before,
                X * (speed * DT * ticks),
                1e-4,
            );
        }
    }
}

on_both_engines! {
    fn drawing_is_smooth_between_ticks(engine) {
        assert_smooth(Game::floor(engine));
    }

    fn a_turn_in_a_frame_is_drawn_at_once_and_one_in_a_tick_smoothly(engine) {
        let mut game = Game::floor(engine);
        game.set_frame(0.25);
        let yaw = |game: &mut Game| game.transform().rotation.to_euler(EulerRot::YXZ).0;
        for frame in 1..=8 {
            game.transform().rotate_y(0.1);
            game.run(1);
            assert!((yaw(&mut game) - 0.1 * frame as f32).abs() < 1e-4);
        }
        let turn = |mut hero: Single<&mut Transform, With<CharacterController>>| hero.rotate_y(0.04);
        game.app.add_systems(FixedUpdate, turn.before(CharctlSystems::Prepare));
        game.run(4);
        for _ in 0..8 {
            let before = yaw(&mut game);
            game.run(1);
            assert!((yaw(&mut game) - before - 0.01).abs() < 1e-3);
        }
    }

    fn a_press_shorter_than_a_tick_is_not_lost(engine) {
        for wait in 0..4 {
            let mut game = Game::floor(engine);
            game.set_frame(0.25);
            game.run(wait);
            for is_down in [true, false] {
                game.input().jump = is_down;
                game.run(1);
            }
            game.run(8);
            assert_eq!(game.jumps(), 1);
        }
    }

    fn nor_is_a_release(engine) {
        let mut game = Game::floor(engine);
        game.configure(|config| config.air_jumps(1));
        game.input().jump = true;
        game.run(15);
        game.set_frame(0.25);
        for is_down in [false, true] {
            game.input().jump = is_down;
            game.run(1);
        }
        game.run(12);
        assert_eq!(game.jumps(), 2);
    }

    fn it_stands_still_while_the_engine_is_paused(engine) {
        use avian::PhysicsTime;

        let mut game = Game::floor(engine);
        game.walk(X, 20);
        match engine {
            Engine::Rapier => game.once(|mut config: Single<&mut rapier::RapierConfiguration>| config.physics_pipeline_active = false),
            Engine::Avian => game.once(|mut time: ResMut<Time<avian::Physics>>| time.pause()),
        }
        let feet = game.feet();
        game.run(1);
        game.set_frame(0.375);
        for _ in 0..8 {
            game.run(1);
            assert_eq!(game.place(game.hero), feet);
        }
    }

    fn it_rides_and_is_smooth_in_a_schedule_of_its_own(engine) {
        for schedule in [true, false] {
            let plugin = if schedule { engine.plugin().in_schedule(FixedPreUpdate) } else { engine.plugin().in_schedule(FixedLast) };
            let game = || Game::custom(engine, |app| engine.add_to(app.add_plugins(plugin)));
            assert_smooth(game().with_floor());

            let mut game = game();
            let platform = game.platform(X * 4.0, Vec3::ZERO);
            game.run(5);
            let offset = game.feet() - game.place(platform);
            game.input().jump = true;
            game.run(80);
            assert_eq!(game.jumps(), 1);
            assert_near(game.feet() - game.place(platform), offset, 0.01);
        }
    }

    fn a_press_in_a_pause_is_not_kept_for_after_it(engine) {
        use avian::PhysicsTime;

        for is_engines in [false, true] {
            let mut game = Game::floor(engine);
            let pause = |game: &mut Game, is_paused: bool| match (is_engines, engine) {
                (false, _) => game.once(move |mut time: ResMut<Time<Virtual>>| if is_paused { time.pause() } else { time.unpause() }),
                (true, Engine::Rapier) => game.once(move |mut config: Single<&mut rapier::RapierConfiguration>| config.physics_pipeline_active = !is_paused),
                (true, Engine::Avian) => game.once(move |mut time: ResMut<Time<avian::Physics>>| if is_paused { time.pause() } else { time.unpause() }),
            };
            pause(&mut game, true);
            for is_down in [false, true, false] {
                game.input().jump = is_down;
                game.run(1);
            }
            pause(&mut game, false);
            game.run(5);
            assert_eq!(game.jumps(), 0);
        }
    }
}

#[test]
fn it_follows_rapier_into_its_default_schedule() {
    let mut game = Game::custom(Engine::Rapier, |app| {
        app.add_plugins((
            rapier::RapierPhysicsPlugin::<()>::default(),
            CharctlPlugin::rapier(),
        ));
    })
    .with_floor();
    game.walk(X, 40);
    game.set_frame(0.5);
    let (before, speed) = (game.feet(), game.state().velocity().x);
    game.run(10);
    assert!(speed > 1.0);
    assert_near(game.place(game.hero), before + X * (speed * 5.0 * DT), 1e-3);
}

#[test]
fn it_is_smooth_in_fixed_ticks_while_rapier_steps_each_frame() {
    let plugin = CharctlPlugin::rapier().in_schedule(FixedUpdate);
    let game = Game::custom(Engine::Rapier, |app| {
        app.add_plugins((rapier::RapierPhysicsPlugin::<()>::default(), plugin));
    });
    assert_smooth(game.with_floor());
}

#[test]
fn avians_own_interpolation_leaves_it_alone() {
    let game = Game::custom(Engine::Avian, |app| {
        let physics = avian::PhysicsPlugins::default()
            .set(avian::PhysicsInterpolationPlugin::interpolate_all());
        app.add_plugins((physics, CharctlPlugin::avian()));
    });
    assert_smooth(game.with_floor());
}
