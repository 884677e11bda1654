//! Gaining and losing speed toward what the input asks for, and what input cannot brake.

use super::state::{MAX_SPEED, Motor};
use super::tick::Tick;
use crate::Config;
use crate::math::{V3, across, capped, unit};
use crate::tolerance::SAME_PACE;

/// Where something resists it, a steady acceleration adds up for this long, in seconds.
pub(super) const BUILD_UP_TIME: f32 = 1.0;

impl Motor {
    /// Steers across `up`, toward what the input asks for.
    pub(super) fn walk(&mut self, tick: &Tick<'_>) {
        let (wanted, mut steered) = (tick.wanted(), self.steered(tick.up));
        // Speed into a wall lasts only while it is wanted, so that leaving the wall costs nothing.
        let unwanted = wanted.dot(&self.wall).min(0.0) - steered.dot(&self.wall);
        steered += self.wall * unwanted.max(0.0);
        let ground = tick.stance.ground.as_ref();
        let control = ground.map_or(tick.config.air_control(), |ground| ground.footing.grip);
        let steered = match tick.input.root_motion {
            Some(motion) => per_second(across(motion, tick.up), tick.dt),
            None => approach(tick.config, steered, wanted, control * tick.dt),
        };
        self.velocity = steered + self.neutral + tick.up * self.rise(tick.up);
    }

    /// Adds the level part of the input's acceleration, and the `pull` of a slope.
    pub(super) fn drift(&mut self, tick: &Tick<'_>, pull: V3) {
        let wind = across(tick.input.acceleration, tick.up);
        if tick.stance.ground.is_none() || self.rise(tick.up) > 0.0 {
            return self.add_momentum(tick.up, wind * tick.dt);
        }
        // What no longer drives it on is left for braking to wear off.
        let way = unit(wind + pull).unwrap_or_default();
        let kept = self.neutral.dot(&way).max(0.0);
        let most = if pull == V3::zeros() {
            wind.norm() * BUILD_UP_TIME
        } else {
            tick.config.max_fall_speed()
        };
        let gained = ((wind + pull).norm() * tick.dt).min(most - kept).max(0.0);
        self.velocity += way * gained;
        self.neutral = way * (kept + gained).min(most);
    }

    /// Steers the whole velocity, with no gravity. Returns the tick's translation.
    pub(super) fn fly(&mut self, tick: &Tick<'_>) -> V3 {
        self.cut_dash(tick.input.direction.norm() * tick.pace());
        let (input, before) = (&tick.input, self.velocity);
        let wanted = input.direction * tick.pace() + input.acceleration * BUILD_UP_TIME;
        self.stop();
        self.velocity = match input.root_motion {
            Some(motion) => per_second(motion, tick.dt),
            None => approach(tick.config, before, capped(wanted, MAX_SPEED), tick.dt),
        };
        self.velocity * tick.dt
    }
}

/// The velocity that covers `motion` in `dt` seconds, however short that is.
pub(super) fn per_second(motion: V3, dt: f32) -> V3 {
    capped(motion, MAX_SPEED * dt) / dt
}

/// `velocity`, changed toward `wanted` for `time` seconds.
pub(super) fn approach(config: &Config, velocity: V3, wanted: V3, time: f32) -> V3 {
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
