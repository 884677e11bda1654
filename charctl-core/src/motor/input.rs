//! A tick's input.

use super::state::MAX_SPEED;
use crate::backend::{Plain, Types};
use crate::math::V3;
use crate::{Error, check};

const MAX_SCALE: f32 = 1000.0;

/// What the player wants this tick. Buttons are passed as held or not; the motor finds the presses.
///
/// Through serde it carries a format version, and loading refuses numbers that a move would.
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
    /// Move in any direction with no gravity, jumping or snapping: flying, and a game's own moves.
    pub free: bool,
    /// The dash button is down. It does nothing until `dash_speed` is set.
    pub dash: bool,
    /// An acceleration for this tick that braking does not cancel, such as wind, in m/s². On the
    /// ground, in water and in free mode, a steady one adds up for one second and then levels off.
    pub acceleration: T::Vector,
    /// Multiplies the walking, swimming and climbing speeds for this tick. From 0 to 1,000.
    pub speed_scale: f32,
    /// Multiplies gravity for this tick. A jump takes off as fast as ever. From -1,000 to 1,000.
    pub gravity_scale: f32,
    /// How far an animation moves it in this tick, in metres, relative to the ground. The part
    /// across `up` takes the place of steering, and the rest is added to the rise or the fall.
    pub root_motion: Option<T::Vector>,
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
            dash: false,
            acceleration: V3::zeros().into(),
            speed_scale: 1.0,
            gravity_scale: 1.0,
            root_motion: None,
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

    /// Sets [`dash`](field@Self::dash).
    #[must_use]
    pub fn dash(self, dash: bool) -> Self {
        Self { dash, ..self }
    }

    /// Sets [`acceleration`](field@Self::acceleration).
    #[must_use]
    pub fn acceleration(self, acceleration: T::Vector) -> Self {
        Self {
            acceleration,
            ..self
        }
    }

    /// Sets [`speed_scale`](field@Self::speed_scale).
    #[must_use]
    pub fn speed_scale(self, speed_scale: f32) -> Self {
        Self {
            speed_scale,
            ..self
        }
    }

    /// Sets [`gravity_scale`](field@Self::gravity_scale).
    #[must_use]
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self {
            gravity_scale,
            ..self
        }
    }

    /// Sets [`root_motion`](field@Self::root_motion).
    #[must_use]
    pub fn root_motion(self, root_motion: T::Vector) -> Self {
        Self {
            root_motion: Some(root_motion),
            ..self
        }
    }

    /// The same with the core's vectors, if every number is in its range.
    #[inline(always)]
    pub(crate) fn checked(&self) -> Result<Input, Error> {
        let root_motion = |motion| check::bounded("root_motion", motion, MAX_SPEED);
        Ok(Input {
            direction: check::finite("direction", self.direction)?,
            run: self.run,
            jump: self.jump,
            crouch: self.crouch,
            free: self.free,
            dash: self.dash,
            acceleration: check::bounded("acceleration", self.acceleration, MAX_SPEED)?,
            speed_scale: check::number("speed_scale", self.speed_scale, 0.0, MAX_SCALE)?,
            gravity_scale: check::number(
                "gravity_scale",
                self.gravity_scale,
                -MAX_SCALE,
                MAX_SCALE,
            )?,
            root_motion: self.root_motion.map(root_motion).transpose()?,
        })
    }
}

impl<T: Types> Default for Input<T> {
    /// Standing still.
    fn default() -> Self {
        Self::new(V3::zeros().into())
    }
}
