//! One tick: take up the game's changes, move everyone, and publish the results.

use std::mem::{Discriminant, discriminant};

use bevy::ecs::change_detection::Tick;
use bevy::ecs::name::NameOrEntityItem;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use charctl_core::{Crowd, Intent};

use crate::engine::Setup;
use crate::input::{self, Presses};
use crate::pose::{Parents, Pose, Poses};
use crate::stand_ins::StandIns;
use crate::{
    Backend, Bevy, Character, CharacterController, CharacterInput, CharacterManual, CharacterMode,
    CharacterOutcome, CharacterPrediction, CharacterState, CharacterTranslation, CharacterWorld,
    Error, Input, Outcome, events, report,
};

/// How a character's last tick went.
#[derive(Component, Default)]
pub(crate) struct Progress {
    pub mover: Mover,
    /// Its `Transform` was set in this tick, and the engine has yet to step.
    pub is_teleported: bool,
    /// When the plugin's last move changed its state. Any later change is the game's.
    moved_at: Tick,
    /// Why its move was refused. A cause that lasts is logged once.
    refusal: Option<Discriminant<Error>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Mover {
    #[default]
    Nobody,
    Plugin,
    Game,
}

impl Progress {
    /// Logs a move that was refused.
    pub(crate) fn check(
        &mut self,
        who: &NameOrEntityItem,
        result: Result<Outcome, Error>,
    ) -> Option<Outcome> {
        let refusal = result.as_ref().err().map(discriminant);
        let is_new = std::mem::replace(&mut self.refusal, refusal) != refusal;
        result
            .inspect_err(|error| {
                if is_new {
                    report::error(who, error);
                }
            })
            .ok()
    }

    #[inline]
    pub(crate) fn record(
        &mut self,
        (entity, state): (Entity, &Mut<CharacterState>),
        outcome: Outcome,
        last: Option<Mut<CharacterOutcome>>,
        commands: &mut Commands,
    ) {
        (self.mover, self.moved_at) = (Mover::Plugin, state.last_changed());
        match last {
            Some(mut last) => last.0 = outcome,
            None => {
                _ = commands
                    .entity(entity)
                    .try_insert(CharacterOutcome(outcome))
            }
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct TickLength<'w> {
    setup: Res<'w, Setup>,
    time: Res<'w, Time>,
}

impl TickLength<'_> {
    /// In seconds, or `None` while the engine is paused.
    pub(crate) fn of(&self, world: &CharacterWorld) -> Option<f32> {
        let step = world.step_length()?;
        Some(if self.setup.is_with_engine {
            step
        } else {
            self.time.delta_secs()
        })
    }
}

pub(crate) fn prepare(
    mut characters: Query<(
        NameOrEntity,
        (&mut CharacterController, &mut CharacterState),
        (&mut Progress, Has<CharacterPrediction>),
        (&mut Transform, &mut Poses, Option<&ChildOf>),
    )>,
    parents: Parents,
    setup: Res<Setup>,
    mut world: CharacterWorld,
) {
    let world = &mut world.backend();
    for (who, (mut controller, mut state), (mut progress, is_predicted), place) in &mut characters {
        let (mut transform, mut poses, child_of) = place;
        let check =
            |result: Result<(), Error>| result.unwrap_or_else(|error| report::error(&who, error));
        let is_touched = state.last_changed() != progress.moved_at;
        if (controller.is_changed() || is_touched) && controller.config != *state.config() {
            if controller.is_changed() {
                check(state.set_config(world, controller.config));
            } else {
                controller.config = *state.config();
            }
        }
        let local = Pose::of(&transform);
        if local.translation != poses.written.translation {
            let result = state.teleport(world, parents.to_world(child_of, local).translation);
            progress.is_teleported = result.is_ok() && setup.is_with_engine;
            check(result);
        }
        // A server's state has the facing of a round trip ago.
        if local.rotation != poses.written.rotation || (is_predicted && is_touched) {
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

/// The ground that a character was teleported to may have come in the same tick. The engine has it
/// now, and a second teleport finds it in time to ride the step.
pub(crate) fn board(
    mut characters: Query<(&mut CharacterState, &mut Progress)>,
    mut world: CharacterWorld,
) {
    for (mut state, mut progress) in &mut characters {
        if progress.is_teleported {
            progress.is_teleported = false;
            let feet = state.feet();
            // If its body has gone, the move will say so.
            let _ = state.teleport(&mut world.backend(), feet);
        }
    }
}

/// Working memory that is kept between ticks.
#[derive(Default)]
pub(crate) struct Memory {
    crowd: Crowd<Bevy>,
    intents: Vec<Intent<Bevy>>,
}

pub(crate) fn move_all(
    mut characters: Query<
        (
            NameOrEntity,
            &mut CharacterState,
            &mut Progress,
            Option<&mut CharacterOutcome>,
            Option<(
                &mut CharacterInput,
                &mut Presses,
                Option<&mut CharacterTranslation>,
            )>,
        ),
        (Without<CharacterManual>, Without<CharacterPrediction>),
    >,
    mut world: CharacterWorld,
    length: TickLength,
    mut memory: Local<Memory>,
    mut commands: Commands,
) {
    let Memory { crowd, intents } = &mut *memory;
    let length = length.of(&world);
    let Some(dt) = length.filter(|&dt| dt > 0.0) else {
        for (_, _, mut progress, _, wishes) in &mut characters {
            progress.mover = Mover::Nobody;
            if let Some((_, mut presses, _)) = wishes {
                presses.wait_for(length);
            }
        }
        return;
    };

    let world = &mut world.backend();
    intents.clear();
    let members = characters.iter_mut().map(|(_, state, _, _, wishes)| {
        let intent = wishes.map_or(
            Intent::Input(Input::default()),
            |(mut input, mut presses, translation)| {
                input::take(&mut input, &mut presses, translation)
            },
        );
        intents.push(intent);
        (&mut state.into_inner().0, intent)
    });
    // After an error nobody has moved, and there are no outcomes. Each then moves alone.
    let _ = crowd.move_each(world, members, dt);
    let mut outcomes = crowd.outcomes();
    for ((who, mut state, mut progress, last, _), intent) in characters.iter_mut().zip(&*intents) {
        progress.mover = Mover::Nobody;
        let outcome = outcomes.next().inspect(|_| progress.refusal = None);
        if let Some(outcome) =
            outcome.or_else(|| move_alone((&who, &mut progress), &mut state, world, *intent, dt))
        {
            progress.record((who.entity, &state), outcome, last, &mut commands);
        }
    }
}

/// With a bad intent it moves as if it had none, so that it still falls and rides.
#[cold]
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
    progress.check(who, result).or_else(|| match intent {
        Intent::Input(_) => character.drive(world, Input::default(), dt).ok(),
        _ => character.move_by(world, Vec3::ZERO, dt).ok(),
    })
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
    stand_ins: StandIns,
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
        if progress.mover == Mover::Plugin {
            events::trigger(&mut commands, (entity, state), &stand_ins);
        }
    }
}
