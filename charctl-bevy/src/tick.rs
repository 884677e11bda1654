//! One tick: take up the game's changes, move everyone, and publish the results.

use std::mem::{Discriminant, discriminant};

use bevy::ecs::name::NameOrEntityItem;
use bevy::prelude::*;
use charctl_core::{Crowd, Intent};

use crate::engine::Setup;
use crate::input::{self, Presses};
use crate::pose::{Parents, Pose, Poses};
use crate::{
    Backend, Bevy, Character, CharacterController, CharacterInput, CharacterMode, CharacterOutcome,
    CharacterState, CharacterTranslation, CharacterWorld, Error, Input, Outcome, events, report,
};

/// How a character's last tick went.
#[derive(Component, Default)]
pub(crate) struct Progress {
    pub has_moved: bool,
    /// Why its move was refused. A cause that lasts is logged once.
    refusal: Option<Discriminant<Error>>,
}

pub(crate) fn prepare(
    mut characters: Query<(
        NameOrEntity,
        Ref<CharacterController>,
        &mut CharacterState,
        &mut Transform,
        &mut Poses,
        Option<&ChildOf>,
    )>,
    parents: Parents,
    mut world: CharacterWorld,
) {
    let world = &mut world.backend();
    for (who, controller, mut state, mut transform, mut poses, child_of) in &mut characters {
        let check =
            |result: Result<(), Error>| result.unwrap_or_else(|error| report::error(&who, error));
        if controller.is_changed() && controller.config != *state.config() {
            check(state.set_config(world, controller.config));
        }
        let local = Pose::of(&transform);
        if local.translation != poses.written.translation {
            check(state.teleport(world, parents.to_world(child_of, local).translation));
        }
        if local.rotation != poses.written.rotation {
            let facing = parents.to_world(child_of, local).facing(state.up());
            check(state.set_facing(world, facing));
        }
        // The engine reads this next. It also undoes a bad value.
        poses.write(
            parents.to_local(child_of, Pose::of_character(&state)),
            &mut transform,
        );
    }
}

/// Working memory that is kept between ticks.
#[derive(Default)]
pub(crate) struct Memory {
    crowd: Crowd<Bevy>,
    intents: Vec<Intent<Bevy>>,
}

pub(crate) fn move_all(
    mut characters: Query<(
        NameOrEntity,
        &mut CharacterState,
        &mut Progress,
        Option<&mut CharacterOutcome>,
        Option<(
            &mut CharacterInput,
            &mut Presses,
            Option<&mut CharacterTranslation>,
        )>,
    )>,
    mut world: CharacterWorld,
    (setup, time): (Res<Setup>, Res<Time>),
    mut memory: Local<Memory>,
    mut commands: Commands,
) {
    let Memory { crowd, intents } = &mut *memory;
    let dt = match world.step_length() {
        Some(step) if setup.is_with_engine => step,
        Some(_) => time.delta_secs(),
        None => 0.0,
    };
    intents.clear();
    for (_, _, mut progress, _, wishes) in &mut characters {
        progress.has_moved = false;
        if dt > 0.0 {
            intents.push(wishes.map_or(
                Intent::Input(Input::default()),
                |(mut input, mut presses, translation)| {
                    input::take(&mut input, &mut presses, translation)
                },
            ));
        }
    }
    if intents.is_empty() {
        return;
    }

    let world = &mut world.backend();
    let members = characters
        .iter_mut()
        .map(|(_, state, ..)| &mut state.into_inner().0);
    // After an error nobody has moved, and there are no outcomes. Each then moves alone.
    let _ = crowd.move_each(world, members.zip(intents.iter().copied()), dt);
    let mut outcomes = crowd.outcomes();
    for ((who, mut state, mut progress, last, _), intent) in characters.iter_mut().zip(&*intents) {
        let outcome = outcomes.next().inspect(|_| progress.refusal = None);
        let Some(outcome) =
            outcome.or_else(|| move_alone((&who, &mut progress), &mut state, world, *intent, dt))
        else {
            continue;
        };
        progress.has_moved = true;
        match last {
            Some(mut last) => last.0 = outcome,
            None => {
                _ = commands
                    .entity(who.entity)
                    .try_insert(CharacterOutcome(outcome))
            }
        }
    }
}

/// With a bad intent it moves as if it had none, so that it still falls and rides.
fn move_alone(
    (who, progress): (&NameOrEntityItem, &mut Progress),
    character: &mut Character,
    world: &mut impl Backend<Bevy>,
    intent: Intent<Bevy>,
    dt: f32,
) -> Option<Outcome> {
    let result = match intent {
        Intent::Input(input) => character.drive(world, input, dt),
        Intent::Translation(translation) => character.move_by(world, translation, dt),
        _ => return None,
    };
    let earlier = std::mem::replace(
        &mut progress.refusal,
        result.as_ref().err().map(discriminant),
    );
    result
        .or_else(|error| {
            if earlier != progress.refusal {
                report::error(who, error);
            }
            match intent {
                Intent::Input(_) => character.drive(world, Input::default(), dt),
                _ => character.move_by(world, Vec3::ZERO, dt),
            }
        })
        .ok()
}

/// Observers run after this, so a `Transform` that one of them sets is not overwritten.
pub(crate) fn publish(
    mut characters: Query<
        (
            Entity,
            &CharacterState,
            &Progress,
            &mut Transform,
            &mut Poses,
            Option<&mut CharacterMode>,
            Option<&ChildOf>,
        ),
        With<CharacterController>,
    >,
    parents: Parents,
    mut commands: Commands,
) {
    for (entity, state, progress, mut transform, mut poses, mode, child_of) in &mut characters {
        poses.write(
            parents.to_local(child_of, Pose::of_character(state)),
            &mut transform,
        );
        if let Some(mut mode) = mode {
            mode.set_if_neq(CharacterMode(state.mode()));
        }
        if progress.has_moved {
            events::trigger(&mut commands, entity, state);
        }
    }
}
