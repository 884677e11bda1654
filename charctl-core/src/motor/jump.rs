//! Jumping and falling.

use super::state::{MAX_SPEED, Motor};
use crate::Config;
use crate::math::{V3, across};
use crate::mover::Stance;
use crate::tolerance::MIN_SUPPORT_Y;

/// Lets a time limit that is a whole number of ticks include its last tick, in seconds.
const TIME_TOLERANCE: f32 = 1e-5;
/// A jump leaves a rising slope by at least this share of a flat jump's speed.
const LEAST_CLEARANCE: f32 = 0.5;

/// The strength of the `world`'s gravity on a character, in m/s².
pub(crate) fn gravity_on(config: &Config, world: V3) -> f32 {
    config
        .gravity()
        .unwrap_or_else(|| world.norm().min(MAX_SPEED))
}

impl Motor {
    /// Starts a jump or cuts one short, by whether the button `is_down`.
    pub(super) fn jump(
        &mut self,
        config: &Config,
        stance: &Stance,
        is_down: bool,
        gravity: f32,
        dt: f32,
    ) {
        let count_down = |left: Option<f32>| left.map(|t| t - dt).filter(|&t| t >= -TIME_TOLERANCE);
        let rise = self.rise(stance.up);
        self.coyote = if stance.ground.is_some() && rise <= 0.0 {
            Some(config.coyote_time())
        } else {
            count_down(self.coyote)
        };
        self.buffered = if is_down && !self.jump_was_down {
            Some(config.jump_buffer())
        } else {
            count_down(self.buffered)
        };

        if self.coyote.is_some() && self.buffered.is_some() {
            let flat = (2.0 * gravity * config.jump_height()).sqrt();
            // With no jump to make, a slope is no reason to hop.
            let climb = if flat > 0.0 {
                self.rate_of_climb(stance)
            } else {
                0.0
            };
            let speed = flat.max(climb + LEAST_CLEARANCE * flat);
            self.set_rise(stance.up, (rise.max(0.0) + speed).min(MAX_SPEED));
            (self.coyote, self.buffered, self.is_jumping) = (None, None, true);
        } else if self.is_jumping && !is_down {
            self.set_rise(stance.up, rise * config.jump_cut());
            self.is_jumping = false;
        }
    }

    /// How fast the ground's slope is lifting it, in m/s. The tread of a stair does not.
    fn rate_of_climb(&self, stance: &Stance) -> f32 {
        stance.ground.as_ref().map_or(0.0, |ground| {
            let (normal, level) = (
                ground.footing.normal,
                across(self.unblocked_velocity(), stance.up),
            );
            -level.dot(&normal) / normal.dot(&stance.up).max(MIN_SUPPORT_Y)
        })
    }

    /// Applies gravity, and returns the distance along `up`, which is exact at any tick rate.
    pub(super) fn fall(&mut self, config: &Config, stance: &Stance, gravity: f32, dt: f32) -> f32 {
        // Otherwise it would never come down after leaving a lift that rises faster than it can fall.
        let fastest = config.max_fall_speed() + stance.frame_velocity.dot(&stance.up).max(0.0);
        let before = self.rise(stance.up);
        let after = (before - gravity * dt).max(-fastest);
        self.set_rise(stance.up, after);
        if before > 0.0 && after < 0.0 && gravity > 0.0 {
            // This tick ends at the peak, so that a slow tick rate does not skip it.
            return before * before / (2.0 * gravity);
        }
        (before.max(-fastest) + after) / 2.0 * dt
    }
}
