//! Cuts a motion into substeps, and takes each as a walk and then a rise or a fall.

use super::state::Mover;
use super::touches::{note_sensors, note_touches};
use crate::ground::{self, Walked, Walker};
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
    let mut flight = Flight::default();
    let result = in_substeps(mover, motion, |mover, part| {
        let contacts = if rises {
            (mover.walker.footing, mover.plan.stance.catch_height) = (None, None);
            mover.plan.stance.walked_off = false;
            // Rise first, so that a ramp lifts only by what the jump has not.
            let contacts = rise(mover, part.y);
            note_touches(mover, contacts);
            walk(mover, level(part), 0.0).0
        } else {
            let from = mover.walker.feet;
            let contacts = descend(mover, level(part), (-part.y).max(0.0), began_grounded);
            if began_grounded {
                flight.add(mover, from);
            }
            contacts
        };
        note_touches(mover, contacts);
    });
    // The next move lands it. Otherwise nothing would tell that it had left the ground.
    if flight.has_crossed_a_pit {
        mover.walker.footing = None;
    }
    result
}

/// The part of a move from the ground that was made with nothing underfoot.
#[derive(Default)]
struct Flight {
    motion: V3,
    /// It came down about as high as it left, beyond a gap that is wider than it.
    has_crossed_a_pit: bool,
}

impl Flight {
    /// Takes in a substep that began at `from`.
    #[inline]
    fn add(&mut self, mover: &Mover<'_, '_, '_>, from: V3) {
        let (walker, limits) = (&mover.walker, &mover.around.limits);
        if walker.footing.is_none() {
            self.motion += walker.feet - from;
        } else if self.motion != V3::zeros() {
            let flown = std::mem::take(&mut self.motion);
            // It had sunk off the near edge before the flight began, so in a move that is longer
            // than it is wide, any flight that ends on an edge ahead counts.
            self.has_crossed_a_pit |= -flown.y <= limits.snap
                && (flown.xz().norm() > walker.shape.radius()
                    || (mover.request.translation.norm() > 2.0 * walker.shape.outer_reach()
                        && walker.footing.is_some_and(|f| {
                            f.kind != ground::FootingKind::Face && level(f.offset).dot(&flown) > 0.0
                        })));
        }
    }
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
    let is_guarded = mover.request.snaps && (footing.is_some() || mover.plan.stance.walked_off);
    let (contacts, is_held) = match mover.around.limits.max_drop {
        Some(max_drop) if is_guarded && motion != V3::zeros() => {
            walk_guarded(mover, motion, drop, max_drop)
        }
        _ => walk(mover, motion, drop),
    };
    if is_held {
        return contacts;
    }
    mover.plan.stance.walked_off = is_guarded;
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
    note_walk(mover, walked)
}

/// As [`walk`], but it keeps off a drop of over `max_drop`.
#[inline(never)]
fn walk_guarded<'m>(
    mover: &mut Mover<'_, 'm, '_>,
    motion: V3,
    drop: f32,
    max_drop: f32,
) -> (Contacts<'m>, bool) {
    let (around, verdicts) = (&*mover.around, &mut *mover.verdicts);
    let walk = |walker: &mut Walker, motion| {
        ground::walk(around, walker, verdicts, motion, around.limits.snap, drop)
    };
    let (walked, at_edge) = ground::guarded(around, &mut mover.walker, (motion, max_drop), walk);
    mover.plan.at_edge |= at_edge;
    note_walk(mover, walked)
}

#[inline]
fn note_walk<'m>(mover: &mut Mover<'_, 'm, '_>, walked: Walked<'m>) -> (Contacts<'m>, bool) {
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
    mover.plan.slips |= fallen.slips;
    fallen.contacts
}
