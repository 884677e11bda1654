//! One tick's input, checked and worked out, as every move reads it.

use super::input::Input;
use super::state::MAX_SPEED;
use crate::backend::Types;
use crate::math::{V3, capped, heading};
use crate::mover::Stance;
use crate::{Config, Error, check};

/// Input with more than this share downward dives.
const DIVING: f32 = 0.1;

/// Lets a time limit that is a whole number of ticks include its last tick, in seconds.
pub(super) const TIME_TOLERANCE: f32 = 1e-5;
/// Input presses on a wall if more than this share of a full stick points into it.
const PRESSING: f32 = 0.3;

/// The strength of the `world`'s gravity on a character, in m/s².
pub(crate) fn gravity_on(config: &Config, world: V3) -> f32 {
    config
        .gravity()
        .unwrap_or_else(|| world.norm().min(MAX_SPEED))
}

/// Vectors are along the world's axes.
#[derive(Clone, Copy)]
pub(super) struct Tick<'a> {
    pub config: &'a Config,
    /// As the tick begins.
    pub stance: &'a Stance,
    pub up: V3,
    pub dt: f32,
    /// Its vectors are finite, and its direction is no longer than 1.
    pub input: Input,
    /// The strength of gravity before the input's scale, in m/s².
    pub gravity: f32,
}

impl<'a> Tick<'a> {
    pub(super) fn new<T: Types>(
        config: &'a Config,
        stance: &'a Stance,
        gravity: V3,
        input: &Input<T>,
        dt: f32,
    ) -> Result<Self, Error> {
        let mut input = input.checked()?;
        input.direction = capped(input.direction, 1.0);
        let gravity = if input.free {
            0.0
        } else {
            gravity_on(config, check::finite("gravity", gravity)?)
        };
        Ok(Self {
            config,
            stance,
            up: stance.up,
            dt,
            input,
            gravity,
        })
    }

    /// The speed that full input asks for on foot, in m/s.
    pub(super) fn pace(&self) -> f32 {
        let (config, input) = (self.config, &self.input);
        let factor = match (
            input.crouch || self.stance.height < config.height(),
            input.run,
        ) {
            (true, _) => config.crouch_speed_factor(),
            (false, true) => config.run_factor(),
            (false, false) => 1.0,
        };
        config.walk_speed() * factor * input.speed_scale
    }

    /// The level velocity that the input asks for on foot.
    pub(super) fn wanted(&self) -> V3 {
        let direction = self.input.direction;
        heading(direction, self.up).unwrap_or_default() * (direction.norm() * self.pace())
    }

    /// All that speeds up a fall, in m/s².
    pub(super) fn downward_pull(&self) -> f32 {
        self.gravity * self.input.gravity_scale - self.input.acceleration.dot(&self.up)
    }

    /// The take-off speed of a jump from level ground.
    pub(super) fn jump_speed(&self) -> f32 {
        (2.0 * self.gravity * self.config.jump_height()).sqrt()
    }

    /// Whether the input points into a wall with this level unit `normal`.
    pub(super) fn presses_on(&self, normal: V3) -> bool {
        -self.input.direction.dot(&normal) > PRESSING
    }

    /// What is left of a time limit after this tick.
    pub(super) fn count_down(&self, left: Option<f32>) -> Option<f32> {
        left.map(|left| left - self.dt)
            .filter(|&left| left >= -TIME_TOLERANCE)
    }

    /// Whether input points down, as a swimmer's does to dive.
    pub(super) fn is_diving(&self) -> bool {
        self.input.direction.dot(&self.up) < -DIVING
    }
}
