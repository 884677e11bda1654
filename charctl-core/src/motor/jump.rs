//! Jumping and falling.

use super::state::{MAX_SPEED, Motor};
use super::tick::Tick;
use crate::math::across;
use crate::mover::{Jump, Stance};
use crate::tolerance::MIN_SUPPORT_Y;

/// A jump leaves a rising slope by at least this share of a flat jump's speed.
const LEAST_CLEARANCE: f32 = 0.5;

impl Motor {
    /// Keeps the two timers that say whether a jump is allowed, and whether one is wanted.
    pub(super) fn time_jump(&mut self, tick: &Tick<'_>) {
        self.coyote = if tick.stance.ground.is_some() && self.rise(tick.up) <= 0.0 {
            Some(tick.config.coyote_time())
        } else if self.is_jump_queued {
            self.coyote
        } else {
            tick.count_down(self.coyote)
        };
        self.buffered = if self.is_jump_pressed(tick) {
            Some(tick.config.jump_buffer())
        } else {
            tick.count_down(self.buffered)
        };
    }

    /// Whether the button went down in this tick, or in a dash that kept it waiting.
    pub(super) fn is_jump_pressed(&self, tick: &Tick<'_>) -> bool {
        (tick.input.jump && !self.jump_was_down) || self.is_jump_queued
    }

    /// Makes the jump that the game asked for, or one from the ground.
    pub(super) fn jump(&mut self, tick: &Tick<'_>) -> Option<Jump> {
        if !self.must_jump && (self.coyote.is_none() || self.buffered.is_none()) {
            return None;
        }
        let flat = tick.jump_speed();
        // With no jump to make, a slope is no reason to hop.
        let climb = if flat > 0.0 {
            self.rate_of_climb(tick.stance)
        } else {
            0.0
        };
        let speed = flat.max(climb + LEAST_CLEARANCE * flat);
        if std::mem::take(&mut self.must_jump) {
            self.take_off(tick, speed);
            // With no button down, there is none to let go of.
            (self.is_jumping, self.is_rise_forced) = (tick.input.jump, true);
            return Some(Jump::Forced);
        }
        self.take_off(tick, self.rise(tick.up).max(0.0) + speed);
        Some(Jump::Ground)
    }

    /// Sets the rise to `speed`, as a jump that can be cut. It uses up the press.
    pub(super) fn take_off(&mut self, tick: &Tick<'_>, speed: f32) {
        self.set_rise(tick.up, speed.min(MAX_SPEED));
        (self.coyote, self.buffered, self.is_jumping) = (None, None, true);
    }

    /// Cuts a jump short once the button is up.
    pub(super) fn cut_jump(&mut self, tick: &Tick<'_>) {
        if self.is_jumping && !tick.input.jump {
            self.set_rise(tick.up, self.rise(tick.up) * tick.config.jump_cut());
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
    /// A wall may hold the fall to `slowest`.
    pub(super) fn fall(&mut self, tick: &Tick<'_>, slowest: Option<f32>) -> f32 {
        let (up, gravity, dt) = (tick.up, tick.downward_pull(), tick.dt);
        // Otherwise it would never come down after leaving a lift that rises faster than it can fall.
        let fastest = tick.config.max_fall_speed() + tick.stance.frame_velocity.dot(&up).max(0.0);
        let fastest = slowest.map_or(fastest, |slowest| slowest.min(fastest));
        let before = self.rise(up);
        let after = (before - gravity * dt).min(MAX_SPEED).max(-fastest);
        self.set_rise(up, after);
        if before > 0.0 && after < 0.0 && gravity > 0.0 {
            // This tick ends at the peak, so that a slow tick rate does not skip it.
            return before * before / (2.0 * gravity);
        }
        (before.max(-fastest) + after) / 2.0 * dt
    }
}
