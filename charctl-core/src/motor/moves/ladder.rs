//! `Surface::Climbable`: climbing, hanging, letting go and topping out.

use super::{mantle, swim};
use crate::math::{V3, across, capped, heading, unit};
use crate::motor::aftermath::Aftermath;
use crate::motor::state::{Action, Motor};
use crate::motor::tick::Tick;
use crate::tolerance::{MIN_WALL_HEADING, SPEED_SLOP};

/// It presses on the ladder by this share of its move, to stay in touch around a bend, and by at
/// least this many radii.
const PRESS_SHARE: f32 = 0.25;
const LEAST_PRESS: f32 = 0.02;
/// It tops out once the feet are within this many radii of the top.
const TOP_OUT: f32 = 1.5;
/// With no way off the top, it stops with about this many radii of ladder above the feet. Any
/// higher, a round bottom would lose touch.
const LEAST_HOLD: f32 = 1.0;

/// Takes hold of a ladder that it presses into, and keeps hold while it touches one.
pub(crate) fn notice(motor: &mut Motor, after: &mut Aftermath<'_>) {
    let (tick, is_grounded) = (after.tick, after.is_grounded());
    motor.has_let_go &= tick.input.jump && !is_grounded;
    let (was_climbing, is_swimming) = match motor.action {
        Action::None => (false, false),
        Action::Climb { .. } => {
            motor.action = Action::None;
            (true, false)
        }
        Action::Swim if !swim::is_diving(tick) => (false, true),
        _ => return,
    };
    let into = |normal: &V3| normal.dot(&tick.input.direction);
    let ladders = after
        .headings(MIN_WALL_HEADING)
        .filter(|(touch, _)| touch.is_climbable);
    let Some((&touch, facing_out)) = ladders.min_by(|a, b| into(&a.1).total_cmp(&into(&b.1)))
    else {
        return;
    };
    let rise = velocity(tick, touch.normal, false).dot(&tick.up);
    // A jump that is still faster than a climb is left alone.
    let own_rise = motor.rise(tick.up)
        - after
            .velocity_of(&touch, after.plan.stance.frame_velocity)
            .dot(&tick.up);
    let is_slow = is_swimming || own_rise <= speed(tick);
    let takes_hold = tick.presses_on(facing_out) && !motor.has_let_go && is_slow;
    if !(was_climbing || takes_hold) || (is_grounded && rise <= 0.0) {
        return;
    }
    let (radius, step) = (tick.config.radius(), speed(tick) * tick.dt);
    let is_at_top = !after.has_ladder(facing_out, LEAST_HOLD * radius + step);
    // It stops up to a tick short of the top, and must reach the ledge from there.
    let reach = TOP_OUT * radius + if is_at_top { step } else { 0.0 };
    if let Some(ledge) = (rise > 0.0)
        .then(|| after.ledge(facing_out, reach))
        .flatten()
    {
        let time = mantle::time_at(speed(tick), &ledge, tick.up);
        return mantle::start(motor, after, &ledge, time);
    }
    if is_grounded && is_at_top {
        return;
    }
    let normal = touch.normal;
    after.hang_from(motor, touch.body());
    motor.stop();
    motor.velocity = velocity(tick, normal, is_at_top);
    motor.action = Action::Climb { normal, is_at_top };
}

pub(super) fn is_going_down(tick: &Tick<'_>, normal: V3) -> bool {
    velocity(tick, normal, false).dot(&tick.up) < -SPEED_SLOP
}

/// A press of jump pushes it off backward.
pub(crate) fn let_go(motor: &mut Motor, tick: &Tick<'_>) {
    if let Action::Climb { normal, .. } = motor.action
        && motor.is_jump_pressed(tick)
    {
        motor.stop();
        motor.velocity = heading(normal, tick.up).unwrap_or_default() * tick.config.climb_speed();
        motor.has_let_go = true;
    }
}

/// The tick's translation.
pub(crate) fn advance(motor: &mut Motor, tick: &Tick<'_>, normal: V3, is_at_top: bool) -> V3 {
    (motor.velocity, motor.neutral) = (velocity(tick, normal, is_at_top), V3::zeros());
    let motion = motor.velocity * tick.dt;
    let press = (PRESS_SHARE * motion.norm()).max(LEAST_PRESS * tick.config.radius());
    motion - heading(normal, tick.up).unwrap_or_default() * press
}

fn speed(tick: &Tick<'_>) -> f32 {
    tick.config.climb_speed() * tick.input.speed_scale
}

/// Input into the ladder or upward climbs, the opposite goes down, and the rest goes sideways.
fn velocity(tick: &Tick<'_>, normal: V3, is_at_top: bool) -> V3 {
    let (up, direction) = (tick.up, tick.input.direction);
    let outward = heading(normal, up).unwrap_or_default();
    let uphill = unit(across(up, normal)).unwrap_or(up);
    let sideways = across(across(direction, up), outward);
    let climb = direction.dot(&(up - outward));
    let climb = if is_at_top { climb.min(0.0) } else { climb };
    capped(uphill * climb + sideways, 1.0) * speed(tick)
}
