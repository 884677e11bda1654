//! `Surface::Water`: floating, swimming and getting out.

use super::{dash, ladder, mantle};
use crate::math::{V3, across, capped};
use crate::motor::aftermath::Aftermath;
use crate::motor::state::{Action, MAX_SPEED, Motor};
use crate::motor::steer::{BUILD_UP_TIME, approach, per_second};
use crate::motor::tick::Tick;
use crate::mover::{Jump, Stance};

// Shares of the floating depth. They differ, so that a ripple does not switch it back and forth.
/// It begins to swim in more, from the ground and from the air.
const ENTER_WADING: f32 = 1.01;
const ENTER_FALLING: f32 = 0.9;
/// In less it stands up if there is ground, or else is out of the water.
const STAND: f32 = 0.99;
const LEAVE: f32 = 0.8;
/// In less it is at the surface, and can jump.
const SURFACE: f32 = 1.1;

/// The share of `acceleration` and `braking` that is left in water.
const CONTROL: f32 = 0.25;
/// How fast water takes away a difference in velocity, and in depth from floating, in 1/s.
const DRAG: f32 = 4.0;
/// How fast it drifts up, in heights a second.
const FLOAT_SPEED: f32 = 0.5;

fn floating_depth(tick: &Tick<'_>, stance: &Stance) -> f32 {
    tick.config.float_depth() * stance.height
}

/// Begins and ends swimming by the depth, and climbs out over an edge that it presses toward.
pub(crate) fn notice(motor: &mut Motor, after: &mut Aftermath<'_>) {
    let (tick, config, depth) = (after.tick, after.tick.config, after.plan.stance.water_depth);
    let least = match (motor.action, after.is_grounded()) {
        (Action::Climb { normal, .. }, _) if ladder::is_going_down(tick, normal) => ENTER_WADING,
        (Action::Mantle(_) | Action::Climb { .. }, _) => return,
        (Action::Swim, true) => STAND,
        (Action::Swim, false) => LEAVE,
        (_, true) => ENTER_WADING,
        (_, false) => ENTER_FALLING,
    };
    // A jump from the surface must not be slowed on its way out, nor the game's own from any depth.
    let is_at_surface = depth <= SURFACE * floating_depth(tick, &after.plan.stance);
    let is_jumping_out = (motor.is_jumping && is_at_surface) || motor.is_rise_forced;
    if depth <= least * floating_depth(tick, &after.plan.stance) || is_jumping_out {
        if motor.action == Action::Swim {
            motor.action = Action::None;
        }
        return;
    }
    dash::cut(motor, tick);
    after.hang_from(motor, after.plan.water);
    (motor.action, motor.neutral, motor.is_jumping) = (Action::Swim, V3::zeros(), false);
    if !tick.presses_on(motor.wall) {
        return;
    }
    // Arms reach from the surface. With no mantle, it still gets onto a step under water.
    let can_mantle = config.mantle_height() > 0.0 && is_at_surface;
    let reach = if can_mantle {
        depth + config.mantle_height()
    } else {
        0.0
    };
    if let Some(ledge) = after.ledge(motor.wall, reach.max(config.max_step_height())) {
        let time = if ledge.height > config.max_step_height() {
            config.mantle_time()
        } else {
            mantle::time_at(config.swim_speed(), &ledge, tick.up).min(config.mantle_time())
        };
        mantle::start(motor, after, &ledge, time);
    }
}

/// Jumps out, if it is at the surface.
pub(crate) fn jump(motor: &mut Motor, tick: &Tick<'_>) -> Option<Jump> {
    if motor.action != Action::Swim {
        return None;
    }
    let is_at_surface = tick.stance.water_depth <= SURFACE * floating_depth(tick, tick.stance);
    if motor.must_jump {
        motor.action = Action::None;
    } else if is_at_surface && motor.buffered.is_some() {
        motor.action = Action::None;
        motor.take_off(tick, tick.jump_speed());
        return Some(Jump::Water);
    }
    None
}

/// The tick's translation.
pub(crate) fn advance(motor: &mut Motor, tick: &Tick<'_>) -> V3 {
    let (up, input, stance) = (tick.up, &tick.input, tick.stance);
    let stroke = input.direction * (tick.config.swim_speed() * input.speed_scale);
    let mut rise = stroke.dot(&up);
    if !tick.is_diving() {
        let to_surface =
            (stance.water_depth - floating_depth(tick, stance)) * DRAG.min(0.5 / tick.dt);
        rise = rise.max(FLOAT_SPEED * stance.height).min(to_surface);
    }
    let wanted = capped(
        across(stroke, up) + up * rise + input.acceleration * BUILD_UP_TIME,
        MAX_SPEED,
    );
    let dragged = wanted + (motor.velocity - wanted) / (1.0 + DRAG * tick.dt);
    motor.velocity = match input.root_motion {
        Some(motion) => per_second(motion, tick.dt),
        None => approach(tick.config, dragged, wanted, CONTROL * tick.dt),
    };
    motor.neutral = V3::zeros();
    motor.velocity * tick.dt
}
