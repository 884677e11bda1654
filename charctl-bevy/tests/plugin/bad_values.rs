//! A bad value is a logged error that names the entity.

use std::cell::RefCell;
use std::sync::Once;

use bevy::log::tracing::{Event, Level, Subscriber, field::Field, subscriber};
use bevy::log::tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use bevy::log::tracing_subscriber::registry;

use crate::fixture::*;

thread_local! {
    /// An app with no threads of its own logs on that of its test.
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Recorder;

impl<S: Subscriber> Layer<S> for Recorder {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() == Level::ERROR {
            event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| {
                ERRORS.with_borrow_mut(|errors| errors.push(format!("{value:?}")));
            });
        }
    }
}

/// Expects `act` to log one error, which holds each of `words`.
#[track_caller]
pub(crate) fn assert_logs(words: &[&str], act: impl FnOnce()) {
    static START: Once = Once::new();
    START.call_once(|| subscriber::set_global_default(registry().with(Recorder)).unwrap());
    ERRORS.take();
    act();
    let errors = ERRORS.take();
    assert!(
        matches!(&errors[..], [error] if words.iter().all(|word| error.contains(word))),
        "{errors:?}"
    );
}

on_both_engines! {
    fn bad_input_is_logged_once_and_stops_nobody_else(engine) {
        let mut game = Game::floor(engine);
        let other = game.character(vec3(0.0, 1.0, 5.0));
        game.entity(other).insert(Name::new("Rat"));
        game.get_mut::<CharacterInput>(other).direction = Vec3::NAN;
        assert_logs(&[&other.to_string(), "Rat", "direction"], || game.walk(X, 45));
        assert!(game.feet().x > 2.0);
        assert_near(game.place(other), vec3(0.0, SKIN, 5.0), 1e-3);
    }

    fn a_bad_transform_is_undone(engine) {
        let mut game = Game::floor(engine);
        let hero = game.hero.to_string();
        let good = *game.transform();
        for (bad, name) in [
            (good.with_translation(Vec3::NAN), "feet"),
            (good.with_translation(X * 1e30), "feet"),
            (good.with_rotation(Quat::NAN), "facing"),
            (good.with_rotation(Quat::from_array([0.0; 4])), "facing"),
        ] {
            *game.transform() = bad;
            assert_logs(&[&hero, name], || game.run(3));
            assert_eq!(*game.transform(), good);
        }
    }

    fn one_that_is_spawned_nowhere_waits_for_a_place(engine) {
        let mut game = Game::floor(engine);
        let other = game.character(Vec3::INFINITY);
        assert_logs(&[&other.to_string(), "feet"], || game.run(3));
        game.get_mut::<Transform>(other).translation = vec3(4.0, 0.1, 0.0);
        game.run(20);
        assert!(game.get::<CharacterState>(other).is_grounded());
    }

    fn a_bad_surface_is_solid(engine) {
        let mut game = Game::void(engine);
        let belt = game.block(Y * -0.5, Vec3::splat(0.5));
        game.entity(belt).insert(CharacterSurface(Surface::Conveyor(Vec3::NAN)));
        assert_logs(&[&belt.to_string(), "surface"], || game.run(5));
        assert_near(game.feet(), Y * SKIN, 1e-3);
    }

    fn a_missing_engine_is_named(engine) {
        assert_logs(&["has not been added"], || {
            let mut game = Game::custom(engine, |app| _ = app.add_plugins(engine.plugin()));
            game.run(2);
        });
    }
}
