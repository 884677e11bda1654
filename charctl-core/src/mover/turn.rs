//! Turning a box, which needs room.

use super::state::Mover;
use crate::ground::{self, Walker};
use crate::math::{V3, angle_about, heading, spun};
use crate::shape::Figure;
use crate::surroundings::Stop;

/// A corner moves by at most this share of a substep at a time, so that it crosses nothing.
const CORNER_STEP: f32 = 0.5;
/// Making room may move the box this many times as far as its corner went.
const MOST_PUSH: f32 = 2.0;
/// A turn that does not fit is halved this many times.
const HALVINGS: u8 = 4;

/// Lets a box that was just put where it does not fit stand as it was asked to, if that fits.
#[inline]
pub(super) fn on_arrival(mover: &mut Mover<'_, '_, '_>) {
    if let Some(wanted) = mover.plan.stance.turning_to
        && mover.subject.stance.just_placed
    {
        let Walker { shape, feet, .. } = mover.walker;
        let around = &*mover.around;
        let turned = shape.with_facing(around.frame().vector_in(wanted));
        // Feet that were put on the ground are clear of it a skin higher.
        let clear = feet + V3::y() * shape.reach();
        let fits = |shape: &Figure| around.nearest(&shape.bare(clear)).is_none();
        if !fits(&shape) && fits(&turned) {
            (mover.walker.shape, mover.plan.stance.facing) = (turned, wanted);
            mover.plan.stance.turning_to = None;
        }
    }
}

/// Gives the box the turn that its ground gave it. Recovery sees to what that overlaps.
#[inline]
pub(super) fn with_ground(mover: &mut Mover<'_, '_, '_>) {
    let (stance, turned) = (&mut mover.plan.stance, mover.plan.turned);
    if turned != 0.0 && mover.walker.shape.turns() {
        let up = stance.up;
        stance.turning_to =
            (stance.turning_to).and_then(|wanted| heading(spun(wanted, up, turned), up));
        let facing = mover.around.frame().vector_in(stance.facing);
        mover.walker.shape = mover.walker.shape.with_facing(facing);
    }
}

/// Turns toward the facing that was asked for, as far as there is room.
#[inline]
pub(super) fn turn(mover: &mut Mover<'_, '_, '_>) -> Result<(), Stop> {
    match mover.plan.stance.turning_to {
        Some(wanted) if !mover.plan.crushed => turn_to(mover, wanted),
        _ => Ok(()),
    }
}

#[inline(never)]
fn turn_to(mover: &mut Mover<'_, '_, '_>, wanted: V3) -> Result<(), Stop> {
    let (up, lever) = (mover.plan.stance.up, mover.walker.shape.outer_reach());
    let mut most = CORNER_STEP * mover.around.limits.substep / lever;
    let mut halvings = 0;
    while halvings <= HALVINGS {
        let facing = mover.plan.stance.facing;
        let left = angle_about(up, facing, wanted);
        let is_last = left.abs() <= most;
        let next = if is_last {
            wanted
        } else {
            heading(spun(facing, up, most.copysign(left)), up).unwrap_or(wanted)
        };
        mover.cover(V3::zeros(), V3::zeros())?;
        if !fit(mover, next, MOST_PUSH * left.abs().min(most) * lever) {
            (most, halvings) = (left.abs().min(most) / 2.0, halvings + 1);
            continue;
        }
        mover.plan.stance.facing = next;
        if is_last {
            mover.plan.stance.turning_to = None;
            break;
        }
    }
    Ok(())
}

/// Takes on `facing`, if there is room for it within `range`.
fn fit(mover: &mut Mover<'_, '_, '_>, facing: V3, range: f32) -> bool {
    let around = &*mover.around;
    let mut turned = Walker {
        shape: (mover.walker.shape).with_facing(around.frame().vector_in(facing)),
        ..mover.walker
    };
    let range = range + 2.0 * around.tolerance.slop;
    let fits = ground::turn_in_place(around, &mut turned, mover.verdicts, range);
    if fits {
        mover.walker = turned;
    }
    fits
}
