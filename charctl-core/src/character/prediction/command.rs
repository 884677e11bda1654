//! What a player does in one tick.

use crate::Error;
use crate::backend::{Backend, Plain, Types};
use crate::character::outcome::Outcome;
use crate::character::state::Character;
use crate::motor::Input;

/// All that a player does to a character in one tick, which a [`Prediction`](crate::Prediction) may
/// play many times. [`Input`] is one. Write your own to set the facing or the look too.
pub trait Command<T: Types = Plain> {
    /// Moves `character` by a tick of `dt` seconds. It should depend on nothing but its arguments.
    /// In a replay, what it does to `world` has no effect.
    ///
    /// # Errors
    ///
    /// Those of the character's methods that it calls.
    fn play(
        &self,
        character: &mut Character<T>,
        world: &mut impl Backend<T>,
        dt: f32,
    ) -> Result<Outcome<T>, Error>;
}

impl<T: Types> Command<T> for Input<T> {
    fn play(
        &self,
        character: &mut Character<T>,
        world: &mut impl Backend<T>,
        dt: f32,
    ) -> Result<Outcome<T>, Error> {
        character.drive(world, *self, dt)
    }
}
