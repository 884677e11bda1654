//! What the game wants of a character, from frames that do not line up with ticks.

use bevy::prelude::*;
use charctl_core::Intent;

use crate::{Bevy, Input};

/// What the player wants. Set the fields of its [`Input`] in any schedule.
///
/// It stays as it is set, but for `root_motion`, which a tick takes. A press of `jump` or `dash`
/// that lasts for one frame reaches the next tick, even if the button is up again by then. One
/// that ends in a pause does not.
#[derive(Clone, Component, Copy, Debug, Default, Deref, DerefMut, PartialEq)]
#[require(Presses)]
pub struct CharacterInput(pub Input);

/// For a game with its own motor: how far to move in the next tick, in metres, gravity included.
///
/// While a character has this, its [`CharacterInput`] is not used. A tick sets it back to zero.
#[derive(Clone, Component, Copy, Debug, Default, Deref, DerefMut, PartialEq)]
pub struct CharacterTranslation(pub Vec3);

/// The presses that no tick has seen yet.
#[derive(Component, Default)]
pub(crate) struct Presses {
    jump: Button,
    dash: Button,
}

impl Presses {
    /// Gives back the length of a tick that has one. With `None`, which is a pause, they are dropped.
    pub(crate) fn wait_for(&mut self, dt: Option<f32>) -> Option<f32> {
        if dt.is_none() {
            self.forget();
        }
        dt.filter(|&dt| dt > 0.0)
    }

    fn forget(&mut self) {
        (self.jump.is_waiting, self.dash.is_waiting) = (false, false);
    }
}

#[derive(Default)]
struct Button {
    is_down: bool,
    is_waiting: bool,
    /// What the last tick was told.
    was_told: bool,
}

impl Button {
    fn sample(&mut self, is_down: bool) {
        self.is_waiting |= is_down && !self.is_down;
        self.is_down = is_down;
    }

    fn take(&mut self, is_down: bool) -> bool {
        self.sample(is_down);
        // The motor knows a press only after a tick with the button up.
        self.was_told = if self.is_waiting {
            !self.was_told
        } else {
            is_down
        };
        self.is_waiting &= !self.was_told;
        self.was_told
    }
}

pub(crate) fn sample(
    mut characters: Query<(&CharacterInput, &mut Presses), Changed<CharacterInput>>,
    time: Res<Time<Virtual>>,
) {
    for (input, mut presses) in &mut characters {
        presses.jump.sample(input.jump);
        presses.dash.sample(input.dash);
        if time.effective_speed() == 0.0 {
            presses.forget();
        }
    }
}

/// Uses up what is meant for one tick.
pub(crate) fn take(
    input: &mut Mut<CharacterInput>,
    presses: &mut Presses,
    translation: Option<Mut<CharacterTranslation>>,
) -> Intent<Bevy> {
    let (jump, dash) = (presses.jump.take(input.jump), presses.dash.take(input.dash));
    let intent = Intent::Input(input.0.jump(jump).dash(dash));
    if input.root_motion.is_some() {
        input.root_motion = None;
    }
    translation.map_or(intent, |mut wanted| {
        Intent::Translation(std::mem::take(&mut wanted.0))
    })
}
