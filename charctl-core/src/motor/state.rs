//! What the motor keeps between ticks, and what a game can do to it then.

use crate::math::{V3, across, capped, unit};
use crate::mover::Stance;
use crate::tolerance::{LEVEL_VELOCITY, SPEED_SLOP};

/// The motor's velocity never grows past this, in m/s.
pub(crate) const MAX_SPEED: f32 = 1e6;

/// Vectors are along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motor {
    /// In m/s, relative to the stance's frame.
    pub velocity: V3,
    /// The level velocity that input steers from and brakes to. It is zero on the ground. In the
    /// air, a knock, a slide or a moving wall changes it with `velocity`, so input cannot undo them.
    pub neutral: V3,
    /// The level normal of the wall that it last leant on, or zero.
    pub wall: V3,
    /// Seconds left in which a jump is allowed off the ground, and in which a press still counts.
    pub coyote: Option<f32>,
    pub buffered: Option<f32>,
    pub jump_was_down: bool,
    /// The rise is a jump's, which letting go cuts short.
    pub is_jumping: bool,
}

impl Motor {
    /// Its speed along `up`.
    pub(super) fn rise(&self, up: V3) -> f32 {
        rise_of(self.velocity, up)
    }

    pub(super) fn set_rise(&mut self, up: V3, rise: f32) {
        self.velocity = across(self.velocity, up) + up * rise;
    }

    /// The part of its level velocity that input has given it.
    pub(super) fn steered(&self, up: V3) -> V3 {
        across(self.velocity, up) - self.neutral
    }

    /// Adds a velocity that input does not brake in the air.
    pub(super) fn add_momentum(&mut self, up: V3, change: V3) {
        self.velocity = capped(self.velocity + change, MAX_SPEED);
        self.neutral = capped(self.neutral + across(change, up), MAX_SPEED);
    }

    /// Its velocity without what goes into the wall that it leans on.
    pub(crate) fn unblocked_velocity(&self) -> V3 {
        self.velocity - self.wall * (self.velocity - self.neutral).dot(&self.wall).min(0.0)
    }

    pub(crate) fn knock_back(&mut self, stance: &Stance, velocity: V3) {
        self.add_momentum(stance.up, velocity);
        self.is_jumping = false;
        if self.rise(stance.up) <= 0.0 {
            if stance.ground.is_some() {
                self.neutral = V3::zeros();
            }
        } else if rise_of(velocity, stance.up) > 0.0 {
            // Being launched uses up the jump.
            self.coyote = None;
        }
    }

    pub(crate) fn stop(&mut self) {
        *self = Self {
            jump_was_down: self.jump_was_down,
            ..Self::default()
        };
    }

    /// Follows a change of `up`: on the ground the pace turns with it, and in the air the velocity
    /// stays as it is in the world.
    pub(crate) fn turn(&mut self, from: V3, to: V3, is_grounded: bool) {
        if from == to {
            return;
        }
        let (steered, rise) = (self.steered(from), self.rise(from));
        if is_grounded {
            self.neutral = across(self.neutral, to);
            let pace = unit(across(steered, to)).unwrap_or_default() * steered.norm();
            self.velocity = pace + self.neutral + to * rise;
        } else {
            self.neutral = across(self.neutral + from * rise, to);
        }
        self.wall = V3::zeros();
    }
}

/// The part of `velocity` along `up`, which is exactly 0 if it is level but for rounding.
fn rise_of(velocity: V3, up: V3) -> f32 {
    let rise = velocity.dot(&up);
    if rise.abs() > SPEED_SLOP.max(LEVEL_VELOCITY * velocity.norm()) {
        rise
    } else {
        0.0
    }
}
