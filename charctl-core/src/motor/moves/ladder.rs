//! `Surface::Climbable`: climbing, hanging, letting go and topping out.

use super::mantle;
use crate::math::{V3, across, capped, heading, unit};
use crate::motor::aftermath::Aftermath;
use crate::motor::state::{Action, Motor};
use crate::motor::tick::Tick;
use crate::tolerance::MIN_WALL_HEADING;

/// It presses on the ladder by this share of its move, to stay in touch around a bend, and by at
/// least this many radii.
const PRESS_SHARE: f32 = 0.25;
const LEAST_PRESS: f32 = 0.02;
/// It tops out once the feet are within this many radii of the top.
const TOP_OUT: f32 = 1.5;

/// Takes hold of a ladder that it presses into, and keeps hold while it touches one.
pub(crate) fn notice(motor: &mut Motor, after: &mut Aftermath<'_>) {
    let (tick, is_grounded) = (after.tick, after.is_grounded());
    motor.has_let_go &= tick.input.jump && !is_grounded;
    let was_climbing = match motor.action {
        Action::None => false,
        Action::Climb { .. } => true,
        _ => return,
    };
    motor.action = Action::None;
    let into = |normal: &V3| normal.dot(&tick.input.direction);
    let ladders = after
        .headings(MIN_WALL_HEADING)
        .filter(|(touch, _)| touch.is_climbable);
    let Some((&touch, facing_out)) = ladders.min_by(|a, b| into(&a.1).total_cmp(&into(&b.1)))
    else {
        return;
    };
    let rise = velocity(tick, touch.normal).dot(&tick.up);
    // A jump that is still faster than a climb is left alone.
    let own_rise = motor.rise(tick.up)
        - after
            .velocity_of(&touch, after.plan.stance.frame_velocity)
            .dot(&tick.up);
    let takes_hold = tick.presses_on(facing_out) && !motor.has_let_go && own_rise <= speed(tick);
    if !(was_climbing || takes_hold) || (is_grounded && rise <= 0.0) {
        return;
    }
    let top = (rise > 0.0).then(|| after.ledge(facing_out, TOP_OUT * tick.config.radius()));
    if let Some(ledge) = top.flatten() {
        return mantle::start(
            motor,
            after,
            &ledge,
            mantle::time_at(speed(tick), &ledge, tick.up),
        );
    }
    after.hang_from(motor, touch.body());
    motor.stop();
    motor.velocity = velocity(tick, touch.normal);
    motor.action = Action::Climb {
        normal: touch.normal,
    };
}

/// A press of jump pushes it off backward.
pub(crate) fn let_go(motor: &mut Motor, tick: &Tick<'_>) {
    if let Action::Climb { normal } = motor.action
        && motor.is_jump_pressed(tick)
    {
        motor.stop();
        motor.velocity = heading(normal, tick.up).unwrap_or_default() * tick.config.climb_speed();
        motor.has_let_go = true;
    }
}

/// The tick's translation.
pub(crate) fn advance(motor: &mut Motor, tick: &Tick<'_>, normal: V3) -> V3 {
    (motor.velocity, motor.neutral) = (velocity(tick, normal), V3::zeros());
    let motion = motor.velocity * tick.dt;
    let press = (PRESS_SHARE * motion.norm()).max(LEAST_PRESS * tick.config.radius());
    motion - heading(normal, tick.up).unwrap_or_default() * press
}

fn speed(tick: &Tick<'_>) -> f32 {
    tick.config.climb_speed() * tick.input.speed_scale
}

/// Input into the ladder or upward climbs, the opposite goes down, and the rest goes sideways.
fn velocity(tick: &Tick<'_>, normal: V3) -> V3 {
    let (up, direction) = (tick.up, tick.input.direction);
    let outward = heading(normal, up).unwrap_or_default();
    let uphill = unit(across(up, normal)).unwrap_or(up);
    let sideways = across(across(direction, up), outward);
    capped(uphill * direction.dot(&(up - outward)) + sideways, 1.0) * speed(tick)
}
