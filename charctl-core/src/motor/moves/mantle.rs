//! `mantle_height`: pulling up onto a ledge. Ladders and water end in the same move.

use crate::math::{V3, across, capped};
use crate::motor::aftermath::Aftermath;
use crate::motor::state::{Action, MAX_SPEED, Mantle, Motor};
use crate::motor::steer::per_second;
use crate::motor::tick::Tick;
use crate::mover::Mode;
use crate::query::Ledge;

/// The forward part takes at least this share of the time, so that it is no lunge.
const LEAST_FORWARD_SHARE: f32 = 0.4;
/// A tick that gains less than this share of its way has met something new, and ends the mantle.
const BLOCKED: f32 = 0.5;
/// How far the last tick reaches down for the top, in radii.
const SET_DOWN: f32 = 0.5;

/// Catches a ledge that it presses toward in the air, or lets go of one that it cannot get onto.
pub(crate) fn notice(motor: &mut Motor, after: &mut Aftermath<'_>) {
    let (tick, config) = (after.tick, after.tick.config);
    if matches!(motor.action, Action::Mantle(_)) {
        let was_under_way = tick.stance.mode == Mode::Mantling;
        if was_under_way
            && after.plan.travelled.dot(&after.asked) < BLOCKED * after.asked.norm_squared()
        {
            (motor.action, motor.velocity) = (Action::None, V3::zeros());
        }
        return;
    }
    let may_catch = config.mantle_height() > 0.0 && motor.action == Action::None;
    if !may_catch || after.is_grounded() || !tick.presses_on(motor.wall) {
        return;
    }
    // A jump that will clear the ledge anyway is left alone.
    let rise = motor.rise(tick.up).max(0.0);
    let is_cleared = |ledge: &Ledge| rise * rise > 2.0 * tick.downward_pull() * ledge.height;
    let ledge = after.ledge(motor.wall, config.mantle_height());
    if let Some(ledge) = ledge.filter(|ledge| rise == 0.0 || !is_cleared(ledge)) {
        start(motor, after, &ledge, config.mantle_time());
    }
}

/// How long the way onto `ledge` takes at `speed`.
pub(crate) fn time_at(speed: f32, ledge: &Ledge, up: V3) -> f32 {
    (ledge.way.dot(&up).abs() + across(ledge.way, up).norm()) / speed
}

/// Begins the way onto `ledge`, which is to take `time` seconds.
pub(crate) fn start(motor: &mut Motor, after: &mut Aftermath<'_>, ledge: &Ledge, time: f32) {
    let up = after.tick.up;
    let (rise, forward) = (ledge.way.dot(&up).max(0.0), across(ledge.way, up));
    let share = (forward.norm() / (rise + forward.norm())).max(LEAST_FORWARD_SHARE);
    after.hang_from(motor, ledge.body);
    motor.stop();
    // `min` also turns the NaN of no way in no time into a speed.
    motor.action = Action::Mantle(Mantle {
        rise,
        rise_speed: (rise / (time * (1.0 - share))).min(MAX_SPEED),
        forward,
        forward_speed: (forward.norm() / (time * share)).min(MAX_SPEED),
    });
}

/// The tick's translation.
pub(crate) fn advance(motor: &mut Motor, tick: &Tick<'_>, mut way: Mantle) -> V3 {
    let lift = way.rise.min(way.rise_speed * tick.dt);
    let time_left = if lift > 0.0 {
        tick.dt - lift / way.rise_speed
    } else {
        tick.dt
    };
    way.rise -= lift;
    let reach = if way.rise > 0.0 {
        0.0
    } else {
        way.forward_speed * time_left.max(0.0)
    };
    let ahead = capped(way.forward, reach);
    way.forward -= ahead;
    motor.neutral = V3::zeros();
    if lift > 0.0 || way.forward != V3::zeros() {
        motor.action = Action::Mantle(way);
        motor.velocity = per_second(tick.up * lift + ahead, tick.dt);
        return tick.up * lift + ahead;
    }
    motor.action = Action::None;
    motor.velocity = capped(tick.wanted(), way.forward_speed);
    // It walks for the rest of the tick, so that it never stands still on the way.
    let onward = capped(motor.velocity * tick.dt, (reach - ahead.norm()).max(0.0));
    ahead + onward - tick.up * (SET_DOWN * tick.config.radius())
}
