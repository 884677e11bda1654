//! A tick's input.

use crate::backend::{Plain, Types};
use crate::math::V3;

/// What the player wants this tick. Buttons are passed as held or not; the motor finds the presses.
///
/// ```
/// # use charctl_core::{Input, nalgebra::Vector3};
/// let input: Input = Input::new(Vector3::x()).run(true).jump(false);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Input<T: Types = Plain> {
    /// Which way to go, along the world's axes. A length under 1 asks for that share of the speed.
    /// Outside free mode, it is turned to lie across `up`.
    pub direction: T::Vector,
    /// Go at `run_factor` times the walking speed.
    pub run: bool,
    /// The jump button is down.
    pub jump: bool,
    /// Crouch. Once released, the character stands up as soon as there is room.
    pub crouch: bool,
    /// Move in any direction with no gravity, jumping or snapping: ladders, swimming and flying.
    pub free: bool,
}

impl<T: Types> Input<T> {
    /// Walking along `direction`, with no button down.
    pub fn new(direction: T::Vector) -> Self {
        Self {
            direction,
            run: false,
            jump: false,
            crouch: false,
            free: false,
        }
    }

    /// Sets [`run`](field@Self::run).
    #[must_use]
    pub fn run(self, run: bool) -> Self {
        Self { run, ..self }
    }

    /// Sets [`jump`](field@Self::jump).
    #[must_use]
    pub fn jump(self, jump: bool) -> Self {
        Self { jump, ..self }
    }

    /// Sets [`crouch`](field@Self::crouch).
    #[must_use]
    pub fn crouch(self, crouch: bool) -> Self {
        Self { crouch, ..self }
    }

    /// Sets [`free`](field@Self::free).
    #[must_use]
    pub fn free(self, free: bool) -> Self {
        Self { free, ..self }
    }
}

impl<T: Types> Default for Input<T> {
    /// Standing still.
    fn default() -> Self {
        Self::new(V3::zeros().into())
    }
}
