//! Characters that do not move with the crowd: one that runs ahead of a server, and the game's own.

use bevy::prelude::*;
use charctl_core::Intent;

use crate::input::{self, Presses};
use crate::tick::{Mover, Progress, TickLength};
use crate::{
    CharacterInput, CharacterOutcome, CharacterState, CharacterWorld, Error, Input, Prediction,
};

/// Makes a client's character keep each tick's input, to send it and to play it again.
///
/// Call `reconcile` with the server's states before [`Prepare`](crate::CharctlSystems::Prepare).
/// The character keeps the yaw of its `Transform` through that. It is moved by its
/// [`CharacterInput`] alone, after the crowd.
#[derive(Component, Debug, Deref, DerefMut)]
#[non_exhaustive]
pub struct CharacterPrediction {
    /// The inputs that the server has yet to confirm.
    #[deref]
    pub history: Prediction,
    /// The number of the next tick. It skips ahead if the server has confirmed that one.
    pub next_tick: u64,
}

impl CharacterPrediction {
    /// Keeps up to `capacity` ticks, which must cover the longest round trip. The first is number 0.
    pub fn new(capacity: usize) -> Self {
        Self {
            history: Prediction::new(capacity),
            next_tick: 0,
        }
    }
}

/// Leaves a character's moves to the game, which calls `drive`, `move_by` or `import` on its
/// [`CharacterState`] in [`Move`](crate::CharctlSystems::Move).
///
/// Its `Transform` and its mode follow. Observers and its [`CharacterOutcome`] are told nothing:
/// read what the call returns, and `events`.
#[derive(Clone, Component, Copy, Debug, Default, PartialEq)]
pub struct CharacterManual;

pub(crate) fn predict(
    mut characters: Query<
        (
            NameOrEntity,
            (&mut CharacterState, &mut CharacterPrediction),
            (&mut Progress, Option<&mut CharacterOutcome>),
            (&mut CharacterInput, &mut Presses),
        ),
        Without<CharacterManual>,
    >,
    mut world: CharacterWorld,
    length: TickLength,
    mut commands: Commands,
) {
    let dt = length.of(&world);
    let world = &mut world.backend();
    for (who, (mut state, mut prediction), (mut progress, last), (mut input, mut presses)) in
        &mut characters
    {
        progress.mover = Mover::Nobody;
        let Some(dt) = presses.wait_for(dt) else {
            continue;
        };
        let Intent::Input(input) = input::take(&mut input, &mut presses, None) else {
            continue;
        };
        let CharacterPrediction { history, next_tick } = &mut *prediction;
        let mut play = |input| {
            let mut result = history.predict(&mut state, world, *next_tick, input, dt);
            if let Err(Error::TickOutOfOrder { latest, .. }) = result {
                *next_tick = latest.saturating_add(1);
                result = history.predict(&mut state, world, *next_tick, input, dt);
            }
            result.inspect(|_| *next_tick = next_tick.saturating_add(1))
        };
        let outcome = progress.check(&who, play(input));
        if let Some(outcome) = outcome.or_else(|| play(Input::default()).ok()) {
            progress.record((who.entity, &state), outcome, last, &mut commands);
        }
    }
}

pub(crate) fn watch(
    mut characters: Query<(Ref<CharacterState>, &mut Progress), With<CharacterManual>>,
) {
    for (state, mut progress) in &mut characters {
        progress.mover = if state.is_changed() {
            Mover::Game
        } else {
            Mover::Nobody
        };
    }
}
