//! Gaining and losing speed toward what the input asks for.

use super::input::Input;
use super::state::Motor;
use crate::Config;
use crate::backend::Types;
use crate::math::{V3, across, capped, unit};
use crate::mover::Stance;
use crate::tolerance::{NO_HEADING, SAME_PACE};

/// The speed that full input asks for, in m/s.
pub(super) fn pace<T: Types>(config: &Config, stance: &Stance, input: &Input<T>) -> f32 {
    config.walk_speed()
        * match (input.crouch || stance.height < config.height(), input.run) {
            (true, _) => config.crouch_speed_factor(),
            (false, true) => config.run_factor(),
            (false, false) => 1.0,
        }
}

impl Motor {
    /// Steers across `up`, toward `direction` at that share of `pace`.
    pub(super) fn walk(
        &mut self,
        config: &Config,
        stance: &Stance,
        direction: V3,
        pace: f32,
        dt: f32,
    ) {
        let heading = unit(across(direction, stance.up)).filter(|h| h.dot(&direction) > NO_HEADING);
        let wanted = heading.unwrap_or_default() * (direction.norm() * pace);
        let mut steered = self.steered(stance.up);
        // Speed into a wall lasts only while it is wanted, so that leaving the wall costs nothing.
        let unwanted = wanted.dot(&self.wall).min(0.0) - steered.dot(&self.wall);
        steered += self.wall * unwanted.max(0.0);
        let control = if stance.ground.is_some() {
            1.0
        } else {
            config.air_control()
        };
        self.velocity = approach(config, steered, wanted, control * dt)
            + self.neutral
            + stance.up * self.rise(stance.up);
    }

    /// Steers the whole velocity toward `wanted`.
    pub(super) fn fly(&mut self, config: &Config, wanted: V3, dt: f32) {
        *self = Self {
            velocity: approach(config, self.velocity, wanted, dt),
            ..Self::default()
        };
    }
}

/// `velocity`, changed toward `wanted` for `time` seconds.
fn approach(config: &Config, velocity: V3, wanted: V3, time: f32) -> V3 {
    // At the full pace, rounding must not choose between the two rates.
    let is_faster = velocity.norm() > wanted.norm() * (1.0 + SAME_PACE);
    let is_opposed = velocity.dot(&wanted) < -SAME_PACE * wanted.norm_squared();
    let rate = if is_faster || is_opposed {
        config.braking()
    } else {
        config.acceleration()
    };
    velocity + capped(wanted - velocity, rate * time)
}
