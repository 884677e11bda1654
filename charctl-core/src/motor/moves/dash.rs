//! `dash_speed`: a short, level burst with no gravity.

use crate::math::{V3, heading};
use crate::motor::state::{Action, Motor};
use crate::motor::tick::{TIME_TOLERANCE, Tick};

pub(crate) fn start(motor: &mut Motor, tick: &Tick<'_>) {
    let config = tick.config;
    if motor.must_jump {
        cut(motor, tick);
    }
    let is_free = motor.action == Action::None && !motor.must_jump;
    let is_ready = is_free && motor.dash_wait <= TIME_TOLERANCE;
    if is_ready && tick.input.dash && !motor.dash_was_down && config.dash_speed() > 0.0 {
        let direction = heading(tick.input.direction, tick.up).unwrap_or(tick.stance.facing);
        let left = config.dash_time();
        motor.action = Action::Dash { direction, left };
        (motor.is_jumping, motor.is_rise_forced) = (false, false);
        motor.dash_wait = left + config.dash_cooldown();
    }
    motor.dash_wait = (motor.dash_wait - tick.dt).max(0.0);
}

/// Ends a dash early, if there is one, at the pace that it would have ended with.
pub(crate) fn cut(motor: &mut Motor, tick: &Tick<'_>) {
    motor.cut_dash(tick.wanted().norm());
}

/// The tick's translation, for a dash with `left` seconds to go.
pub(crate) fn advance(motor: &mut Motor, tick: &Tick<'_>, direction: V3, left: f32) -> V3 {
    let (speed, rest) = (tick.config.dash_speed(), left - tick.dt);
    motor.neutral = V3::zeros();
    if rest > TIME_TOLERANCE {
        motor.action = Action::Dash {
            direction,
            left: rest,
        };
        motor.velocity = direction * speed;
        return motor.velocity * tick.dt;
    }
    // The rest of the last tick is at the pace that it ends with, so the tick rate changes nothing.
    motor.action = Action::None;
    motor.velocity = direction * speed.min(tick.wanted().norm());
    direction * (speed * left) + motor.velocity * (-rest).max(0.0)
}
