//! The moves that are off until their option or surface is set, a file each.
//!
//! A move starts and advances before the mover runs, from `decide`. Its `notice` runs afterward, and
//! is where it meets the world. The ledge guard and the perch are rules of `ground`.

pub(super) mod air_jump;
pub(super) mod dash;
pub(super) mod ice;
pub(super) mod ladder;
pub(super) mod mantle;
pub(super) mod swim;
pub(super) mod wall;

use super::aftermath::Aftermath;
use super::state::{Action, Motor};
use crate::math::spun;
use crate::mover::{Mode, Plan};

/// Starts and ends the actions by what a move met, and gives it its mode.
pub(super) fn follow(motor: &mut Motor, after: &mut Aftermath<'_>) {
    let (up, turned) = (after.tick.up, after.plan.turned);
    if let Action::Mantle(mantle) = &mut motor.action {
        mantle.forward = spun(mantle.forward, up, turned);
    }
    swim::notice(motor, after);
    ladder::notice(motor, after);
    mantle::notice(motor, after);
    wall::notice(motor, after);
    if after.is_grounded() || matches!(motor.action, Action::Climb { .. } | Action::Swim) {
        motor.air_jumps_used = 0;
    }
    after.plan.stance.mode = match motor.action {
        Action::Dash { .. } => Mode::Dashing,
        Action::Mantle(_) => Mode::Mantling,
        Action::Climb { .. } => Mode::Climbing,
        Action::Swim => Mode::Swimming,
        Action::None if wall::is_sliding(motor, after.tick) => Mode::WallSliding,
        Action::None => after.plan.stance.mode,
    };
}

/// Lets go of the body that an action or a wall slide hung from, once that has ended.
#[inline]
pub(super) fn release(motor: &Motor, plan: &mut Plan) {
    let is_free = matches!(motor.action, Action::None | Action::Dash { .. });
    if is_free && plan.stance.mode != Mode::WallSliding {
        plan.stance.anchor.take_if(|anchor| !anchor.is_games);
    }
}
