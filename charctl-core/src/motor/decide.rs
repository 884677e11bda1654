//! Before a move: from a tick's input to what is asked of the mover.

use super::input::Input;
use super::jump::gravity_on;
use super::state::Motor;
use super::steer::pace;
use crate::backend::Types;
use crate::math::{V3, across, capped};
use crate::mover::{Request, Stance};
use crate::shape::CharacterShape;
use crate::{Config, Error, check};

/// The motor's state for this tick, and the move that it asks for.
pub(crate) struct Decision {
    pub(super) motor: Motor,
    pub(super) gravity: f32,
    pub request: Request,
}

impl Motor {
    /// What to ask of the mover for `dt` seconds of `input`, under the world's `gravity`.
    pub(crate) fn decide<T: Types>(
        &self,
        config: &Config,
        stance: &Stance,
        gravity: V3,
        input: &Input<T>,
        dt: f32,
    ) -> Result<Decision, Error> {
        let direction = capped(check::finite("direction", input.direction)?, 1.0);
        let gravity = if input.free {
            0.0
        } else {
            gravity_on(config, check::finite("gravity", gravity)?)
        };
        let mut motor = *self;
        let mut request = Request {
            translation: V3::zeros(),
            air_velocity: stance.frame_velocity,
            downward_carry: config.downward_carry(),
            dt,
            height: stance.height,
            snaps: !input.free,
        };
        if dt > 0.0 {
            let pace = pace(config, stance, input);
            request.height = wanted_height(config, input.crouch);
            request.translation = if input.free {
                motor.fly(config, direction * pace, dt);
                motor.velocity * dt
            } else {
                motor.walk(config, stance, direction, pace, dt);
                let level = across(motor.velocity, stance.up);
                motor.jump(config, stance, input.jump, gravity, dt);
                level * dt + stance.up * motor.fall(config, stance, gravity, dt)
            };
            motor.jump_was_down = input.jump;
        }
        Ok(Decision {
            motor,
            gravity,
            request,
        })
    }

    /// What to ask of the mover for a game's own `translation`, which in the air is the world's.
    ///
    /// A game may add the velocity of the ground that was left to it, or not. Whichever is more
    /// like the last move tells whether the character is still in that frame.
    #[inline]
    pub(crate) fn script(&self, stance: &Stance, translation: V3, dt: f32) -> Request {
        let mut request = Request {
            translation,
            dt,
            ..Request::none(stance.height)
        };
        if stance.ground.is_none() && stance.frame_velocity != V3::zeros() && !stance.just_placed {
            let (carried, change) = (stance.frame_velocity * dt, translation - self.velocity * dt);
            if (change - carried).norm() <= change.norm() {
                request.translation -= carried;
                request.air_velocity = stance.frame_velocity;
            }
        }
        request
    }
}

fn wanted_height(config: &Config, crouch: bool) -> f32 {
    if crouch {
        (config.height() * config.crouch_height_factor()).max(CharacterShape::min_height(config))
    } else {
        config.height()
    }
}
