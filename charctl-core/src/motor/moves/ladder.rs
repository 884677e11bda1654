//! `Surface::Climbable`: climbing, hanging, letting go and topping out.

use super::mantle;
use crate::math::{V3, across, capped, heading, unit};
use crate::motor::aftermath::Aftermath;
use crate::motor::state::{Action, Motor};
use crate::motor::tick::Tick;
use crate::tolerance::{MIN_WALL_HEADING, NO_HEADING, SPEED_SLOP};

/// It presses on the ladder by this share of its move, to stay in touch around a bend, and by at
/// least this many radii.
const PRESS_SHARE: f32 = 0.25;
const LEAST_PRESS: f32 = 0.02;
/// It tops out once the feet are within this many radii of the top.
const TOP_OUT: f32 = 1.5;
/// From the end of the ladder it reaches farther, because the last rung may be below the top.
const TOP_OUT_FROM_THE_END: f32 = 3.0;
/// With no way off the top, it stops with about this many radii of ladder above the feet. Any
/// higher, a round bottom would lose touch.
const LEAST_HOLD: f32 = 1.0;
/// It is leaving a ladder that it moves away from at over this share of `climb_speed`.
const LEAVING: f32 = 0.25;

/// Takes hold of a ladder that it presses into, and keeps hold while it touches one.
pub(crate) fn notice(motor: &mut Motor, after: &mut Aftermath<'_>) {
    let (tick, is_grounded) = (after.tick, after.is_grounded());
    motor.has_let_go &= tick.input.jump && !is_grounded;
    let (held, is_swimming) = match motor.action {
        Action::None => (None, false),
        Action::Climb { normal, .. } => {
            motor.action = Action::None;
            (Some(normal), false)
        }
        Action::Swim if !tick.is_diving() => (None, true),
        _ => return,
    };
    let into = |normal: &V3| normal.dot(&tick.input.direction);
    let ladders = || (after.headings(MIN_WALL_HEADING)).filter(|(touch, _)| touch.is_climbable);
    let most_into = ladders().fold(f32::MAX, |most, (_, normal)| most.min(into(&normal)));
    // A flat side meets two ladders alike. It keeps its own, whatever order they were found in.
    let own = tick.stance.anchor.map(|anchor| anchor.body);
    let touched = ladders()
        .filter(|(_, normal)| into(normal) <= most_into + NO_HEADING)
        .min_by_key(|(touch, _)| (own.is_some() && touch.body() != own, touch.collider));
    let Some((&touch, facing_out)) = touched else {
        // A wall that leans over its head may hold it a little way off the ladder.
        if let Some(normal) = held
            && let Some(facing_out) = heading(normal, tick.up)
            && after.has_ladder(facing_out, 0.0) == Some(true)
        {
            climb(motor, after, normal, facing_out);
        }
        return;
    };
    // A jump that is still faster than a climb is left alone, and so is a knock, whose first move
    // still touches the ladder.
    let own = motor.velocity - after.velocity_of(&touch, after.plan.stance.frame_velocity);
    let is_leaving = own.dot(&touch.normal) > LEAVING * tick.config.climb_speed();
    let is_slow = !is_leaving && (is_swimming || own.dot(&tick.up) <= speed(tick) + SPEED_SLOP);
    let takes_hold = tick.presses_on(facing_out) && !motor.has_let_go && is_slow;
    if (held.is_some() || takes_hold) && climb(motor, after, touch.normal, facing_out) {
        // Its velocity is the climb's, whatever the frame was.
        let velocity = motor.velocity;
        after.hang_from(motor, touch.body());
        (motor.velocity, motor.neutral) = (velocity, V3::zeros());
    }
}

/// Climbs a ladder with this `normal`, or tops out of it. Returns whether it is climbing.
fn climb(motor: &mut Motor, after: &mut Aftermath<'_>, normal: V3, facing_out: V3) -> bool {
    let (tick, is_grounded) = (after.tick, after.is_grounded());
    let is_going_up = velocity(tick, normal, false).dot(&tick.up) > 0.0;
    if is_grounded && !is_going_up {
        return false;
    }
    let (radius, step) = (tick.config.radius(), speed(tick) * tick.dt);
    let is_at_top = after.has_ladder(facing_out, LEAST_HOLD * radius + step) == Some(false);
    let reach = if is_at_top {
        TOP_OUT_FROM_THE_END * radius + step
    } else {
        TOP_OUT * radius
    };
    if is_going_up && let Some(ledge) = after.ledge(facing_out, reach) {
        let time = mantle::time_at(speed(tick), &ledge, tick.up);
        mantle::start(motor, after, &ledge, time);
        return false;
    }
    if is_grounded && is_at_top {
        return false;
    }
    motor.stop();
    motor.velocity = velocity(tick, normal, is_at_top);
    motor.action = Action::Climb { normal, is_at_top };
    true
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
