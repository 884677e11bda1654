//! Cuts a motion into substeps, and takes each as a walk and then a rise or a fall.

use super::state::Mover;
use super::touches::{note_sensors, note_touches};
use crate::ground::{self, Walker};
use crate::math::{V3, level};
use crate::solver::{self, NO_LEDGES};
use crate::surroundings::{Contacts, Obstacles, Stop};
use crate::tolerance::{LEVEL_MOVE, MIN_SUPPORT_Y, VERTICAL_MOVE};

/// The character's own move.
pub(super) fn travel(mover: &mut Mover<'_, '_, '_>, motion: V3) -> Result<(), Stop> {
    let across = motion.xz().norm();
    let rises = motion.y > LEVEL_MOVE * across;
    let motion = if across > VERTICAL_MOVE * motion.y.abs() {
        motion
    } else {
        V3::y() * motion.y
    };
    let began_grounded = mover.walker.footing.is_some();
    in_substeps(mover, motion, |mover, part| {
        let contacts = if rises {
            (mover.walker.footing, mover.plan.stance.catch_height) = (None, None);
            // Rise first, so that a ramp lifts only by what the jump has not.
            let contacts = rise(mover, part.y);
            note_touches(mover, contacts);
            walk(mover, level(part), 0.0).0
        } else {
            descend(mover, level(part), (-part.y).max(0.0), began_grounded)
        };
        note_touches(mover, contacts);
    })
}

/// A motion that the character did not ask for, which only `obstacles` block. It takes no steps,
/// does not follow the ground, and keeps its footing.
pub(super) fn displace(
    mover: &mut Mover<'_, '_, '_>,
    motion: V3,
    obstacles: Obstacles,
) -> Result<(), Stop> {
    mover.choose_obstacles(obstacles);
    mover.allow_overlaps();
    let result = in_substeps(mover, motion, |mover, part| {
        let footing = mover.walker.footing.take();
        if part.y > 0.0 {
            rise(mover, part.y);
        } else {
            mover.walker.feet =
                ground::slide_down(mover.around, &mover.walker, -part.y, f32::INFINITY).feet;
        }
        walk(mover, level(part), 0.0);
        mover.walker.footing = footing;
    });
    mover.around.forget_overlaps();
    mover.choose_obstacles(Obstacles::All);
    result
}

#[inline]
fn in_substeps<'m, 'w>(
    mover: &mut Mover<'_, 'm, 'w>,
    motion: V3,
    mut take: impl FnMut(&mut Mover<'_, 'm, 'w>, V3),
) -> Result<(), Stop> {
    let (across, vertical) = (motion.xz().norm(), motion.y.abs());
    let longest = mover.around.limits.substep;
    let mut left = 1.0;
    while left > 0.0 {
        // On a slope the way along the ground is longer than the way across `up`.
        let footing = mover.walker.footing.as_ref();
        let cosine = footing.map_or(1.0, |footing| footing.normal.y.max(MIN_SUPPORT_Y));
        let length = (across / cosine).max(vertical) * left;
        // Equal substeps, so that the last is no sliver.
        let share = if length > longest {
            left / (length / longest).ceil()
        } else {
            left
        };
        mover.cover(motion * share, motion * left)?;
        let start = mover.walker.feet;
        take(mover, motion * share);
        if mover.plan.crushed {
            // The solvers let it stay as deep in a solid as it is, which does not keep it from
            // coming out on the far side.
            let centre = mover.walker.shape.centre(start);
            mover.keep_centre_from(centre);
        }
        note_sensors(mover);
        left -= share;
        // Every later substep would be blocked in the same way.
        if left > 0.0 && (mover.walker.feet - start).norm() <= mover.around.tolerance.slop {
            break;
        }
    }
    Ok(())
}

/// A substep that does not rise: a walk, and then a fall by `drop` if that left the ground.
#[inline]
fn descend<'m>(
    mover: &mut Mover<'_, 'm, '_>,
    motion: V3,
    drop: f32,
    began_grounded: bool,
) -> Contacts<'m> {
    let Walker {
        feet: from,
        footing,
        ..
    } = mover.walker;
    let catch_height = mover.plan.stance.catch_height.take();
    if motion == V3::zeros()
        && let Some(contacts) = ground::stand(mover.around, &mut mover.walker)
    {
        return contacts;
    }
    let (contacts, is_held) = walk(mover, motion, drop);
    if is_held {
        return contacts;
    }
    let (slop, walked) = (mover.around.tolerance.slop, mover.walker.feet);
    let step_height = footing.map(|footing| footing.base + mover.around.limits.max_step);
    let highest = step_height.or(catch_height).map(|height| from.y + height);
    let highest_ledge = highest.map_or(f32::INFINITY, |height| height + slop);

    note_touches(mover, contacts);
    let mut contacts = fall(mover, drop, highest_ledge);
    // A move from the ground goes no farther than was asked. A slide can start with the next.
    let asked = motion.norm();
    if began_grounded && (mover.walker.feet - from).xz().norm() > asked + asked.min(2.0 * slop) {
        mover.walker.feet = walked;
        contacts = fall(mover, 0.0, highest_ledge);
    }

    let Walker {
        shape,
        feet,
        footing,
    } = &mover.walker;
    mover.plan.stance.catch_height = highest
        .map(|height| height - feet.y)
        .filter(|&height| footing.is_none() && height < shape.bottom_height());
    contacts
}

/// Returns the contacts at the end, and whether the ground holds the character there.
#[inline]
fn walk<'m>(mover: &mut Mover<'_, 'm, '_>, motion: V3, drop: f32) -> (Contacts<'m>, bool) {
    let snap = if mover.request.snaps {
        mover.around.limits.snap
    } else {
        0.0
    };
    let walker = &mut mover.walker;
    let walked = ground::walk(mover.around, walker, mover.verdicts, motion, snap, drop);
    mover.plan.stepped += walked.stepped;
    mover.plan.sliding &= !walked.is_held;
    (walked.contacts, walked.is_held)
}

fn rise<'m>(mover: &mut Mover<'_, 'm, '_>, height: f32) -> Contacts<'m> {
    let Walker { shape, feet, .. } = &mut mover.walker;
    let place = solver::slide_vertically(mover.around, shape, *feet, height, NO_LEDGES);
    *feet = place.feet;
    place.contacts
}

fn fall<'m>(mover: &mut Mover<'_, 'm, '_>, drop: f32, highest_ledge: f32) -> Contacts<'m> {
    let fallen = ground::fall(mover.around, &mut mover.walker, drop, highest_ledge);
    mover.plan.sliding = fallen.is_sliding;
    fallen.contacts
}
