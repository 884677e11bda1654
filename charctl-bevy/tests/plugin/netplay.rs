//! Saved games, prediction, and characters that the game moves itself.

use std::collections::VecDeque;

use bevy::ecs::schedule::ScheduleLabel;
use charctl_bevy::{Input, PortableState};

use crate::fixture::*;

fn export(game: &mut Game, platform: Option<Entity>) -> PortableState {
    game.act(move |hero, world| {
        hero.export(&world.backend(), |body| {
            (Some(body) == platform).then_some(7)
        })
    })
}

/// Gives the client a server's state, and returns how far that moved its character.
fn reconcile(client: &mut Game, tick: u64, state: PortableState) -> Vec3 {
    client.once(
        move |hero: Single<(&mut CharacterState, &mut CharacterPrediction)>,
              mut world: CharacterWorld| {
            let (mut hero, mut prediction) = hero.into_inner();
            let correction =
                prediction.reconcile(&mut hero, &mut world.backend(), tick, &state, |_| None);
            correction.unwrap().unwrap().offset
        },
    )
}

fn client(engine: Engine) -> Game {
    let mut client = Game::floor(engine);
    let hero = client.hero;
    client.entity(hero).insert(CharacterPrediction::new(60));
    client
}

on_both_engines! {
    fn a_rider_is_saved_and_loaded_on_the_other_engine(engine) {
        let mut game = Game::void(engine);
        let platform = game.platform(X * 5.0, Vec3::ZERO);
        game.walk(Z, 15);
        game.walk(Vec3::ZERO, 15);
        let (state, offset) = (export(&mut game, Some(platform)), game.feet() - game.place(platform));

        let mut game = Game::void(if engine == Engine::Avian { Engine::Rapier } else { Engine::Avian });
        let platform = game.platform(X * 5.0, Vec3::ZERO);
        game.get_mut::<Transform>(platform).translation = Z * 40.0;
        game.run(3);
        let missing = game.act(move |hero, world| hero.import(&mut world.backend(), &state, |_| Some(platform)));
        assert!(missing.unwrap().is_empty());
        game.run(10);
        assert_near(game.feet() - game.place(platform), offset, 1e-3);
    }

    fn a_client_is_corrected_only_for_what_it_did_not_know_and_keeps_its_yaw(engine) {
        let (mut client, mut server) = (client(engine), Game::floor(engine));
        let (mut states, mut corrected) = (VecDeque::new(), Vec::new());
        for tick in 0..40 {
            *client.input() = Input::new(X).jump(tick == 10);
            client.transform().rotate_y(0.01);
            client.run(1);
            let prediction = client.get::<CharacterPrediction>(client.hero);
            let (number, &input) = prediction.unconfirmed().next_back().unwrap();
            assert_eq!(number, tick);

            *server.input() = input;
            if tick == 20 {
                server.act(|hero, _| hero.knock_back(Z * 3.0).unwrap());
            }
            server.run(1);
            states.push_back((tick, export(&mut server, None)));
            if tick >= 6 && let Some((tick, state)) = states.pop_front() && reconcile(&mut client, tick, state).length() > 1e-4 {
                corrected.push(tick);
            }
        }
        assert_eq!((corrected, client.jumps()), (vec![20], 1));
        assert_near(client.feet(), server.feet(), 1e-4);
        client.run(1);
        assert_near(client.state().facing(), Quat::from_rotation_y(0.4) * -Z, 1e-3);
    }

    fn a_client_that_has_fallen_behind_goes_on_from_the_servers_tick(engine) {
        let mut client = client(engine);
        let state = export(&mut client, None);
        reconcile(&mut client, 500, state);
        client.walk(X, 10);
        assert_eq!(client.get::<CharacterPrediction>(client.hero).next_tick, 511);
        assert!(client.feet().x > 0.3);
    }

    fn a_manual_character_moves_only_as_the_game_moves_it(engine) {
        let mut game = Game::floor(engine);
        let hero = game.hero;
        game.entity(hero).insert(CharacterManual);
        game.walk(X, 5);
        assert_near(game.place(hero), Y * SKIN, 1e-4);

        let drive = |mut hero: Single<&mut CharacterState>, mut world: CharacterWorld| {
            hero.move_by(&mut world.backend(), Z * 0.05, DT).unwrap();
        };
        let schedule = if engine == Engine::Avian { FixedPostUpdate.intern() } else { FixedUpdate.intern() };
        game.app.add_systems(schedule, drive.in_set(CharctlSystems::Move));
        game.run(10);
        game.set_frame(0.5);
        game.run(1);
        assert_near(game.feet(), vec3(0.0, SKIN, 0.5), 1e-4);
        assert_near(game.place(hero), vec3(0.0, SKIN, 0.475), 1e-4);
    }
}
