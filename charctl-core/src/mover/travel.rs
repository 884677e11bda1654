//! Cuts a move into strides, and chooses how each is taken.

use super::project::Aim;
use super::stance::FootingKind;
use super::walk::{Stride, level};
use super::{Mover, Stop};
use crate::math::V3;

/// A rise under this share of the level part is rounding in a level move, not a jump.
const LEVEL: f32 = 1e-3;
/// A level part under this share of the rest is rounding in a move along `up`.
const UPRIGHT: f32 = 1e-6;
/// Strides shorten on steep ground, down to this share.
const LEAST_STRIDE: f32 = 0.1;
/// Whether to take steps, and what share of the stride, each tried if the last had no answer.
const ATTEMPTS: [(bool, f32); 4] = [(true, 1.0), (false, 1.0), (true, 0.25), (false, 0.25)];

impl Mover<'_, '_> {
    /// The character's own move.
    pub(super) fn travel(&mut self, motion: V3) -> Result<(), Stop> {
        let across = motion.xz().norm();
        let rises = motion.y > LEVEL * across;
        let motion = if across > UPRIGHT * motion.y.abs() {
            motion
        } else {
            V3::y() * motion.y
        };
        let began_grounded = self.footing.is_some();
        self.in_strides(motion, |mover, part| {
            let step = level(part);
            if rises {
                (mover.footing, mover.plan.stance.catch_height) = (None, None);
                // Rising first means that a ramp lifts only by what the jump has not.
                mover.slide_vertically(part.y, Aim::Rise);
                mover.note_touches();
                mover.walk(step, 0.0);
            } else {
                mover.descend(step, (-part.y).max(0.0), began_grounded);
            }
            mover.note_touches();
        })
    }

    /// A move that neither takes steps nor follows the ground, and keeps the footing as it is.
    pub(super) fn drift(&mut self, motion: V3) -> Result<(), Stop> {
        self.in_strides(motion, |mover, part| {
            let footing = mover.footing.take();
            mover.slide_vertically(part.y, if part.y > 0.0 { Aim::Rise } else { Aim::Fall });
            mover.walk(level(part), 0.0);
            mover.footing = footing;
        })
    }

    #[inline]
    fn in_strides(&mut self, motion: V3, mut take: impl FnMut(&mut Self, V3)) -> Result<(), Stop> {
        let (level, vertical) = (motion.xz().norm(), motion.y.abs());
        let mut left = 1.0;
        while left > 0.0 {
            let flatness = self
                .footing
                .map_or(1.0, |footing| footing.normal.y.max(LEAST_STRIDE));
            let length = (level / flatness).max(vertical) * left;
            // Equal strides, so that the last is no sliver.
            let share = if length > self.size.stride {
                left / (length / self.size.stride).ceil()
            } else {
                left
            };
            self.cover(motion * share, motion * left)?;
            let start = self.feet;
            take(self, motion * share);
            self.note_sensors();
            left -= share;
            // Every later stride would be blocked in the same way.
            if (self.feet - start).norm() <= self.size.tolerance {
                break;
            }
        }
        Ok(())
    }

    /// A stride that does not rise.
    #[inline]
    fn descend(&mut self, step: V3, drop: f32, began_grounded: bool) {
        let (from, footing) = (self.feet, self.footing);
        let catch_height = self.plan.stance.catch_height.take();
        if (step == V3::zeros() && self.stands_firm()) || self.walk(step, drop) {
            return;
        }
        self.note_touches();
        let step_height = footing.map(|footing| footing.base + self.size.max_step);
        let highest = step_height.or(catch_height).map(|height| from.y + height);
        self.highest_ledge = highest.map_or(f32::INFINITY, |height| height + self.size.tolerance);

        let walked = self.feet;
        // A ledge that is caught near the equator would be lost within the solver's tolerance.
        self.footing = footing.and_then(|_| self.ground_below());
        if self.footing.is_none() {
            self.fall(drop);
        }
        // A move from the ground goes no farther than was asked. A slide can start with the next.
        let asked = step.norm();
        let is_far = (self.feet - from).xz().norm() > asked + asked.min(2.0 * self.size.tolerance);
        if began_grounded && is_far {
            self.feet = walked;
            self.fall(0.0);
        }

        self.highest_ledge = f32::INFINITY;
        let left = highest.map(|height| height - self.feet.y);
        self.plan.stance.catch_height =
            left.filter(|&left| self.footing.is_none() && left < self.size.radius);
    }

    /// Goes `step` across `up` and lets the height follow. Returns whether it ends on the ground.
    pub(super) fn walk(&mut self, step: V3, drop: f32) -> bool {
        let (from, footing) = (self.feet, self.footing);
        let snap = if self.request.snaps {
            self.size.snap
        } else {
            0.0
        };
        for (may_step, share) in ATTEMPTS {
            let mut stride = Stride {
                from,
                step: step * share,
                lowest: from.y,
                footing,
                may_step,
            };
            if footing.is_some() {
                stride.lowest = from.y - snap.max(drop);
                if let Some(landing) = self.land(&stride)
                    && self.keeps_ground(&stride, &landing, snap, drop)
                {
                    return self.arrive(&stride, &landing);
                }
                stride.lowest = from.y;
            }
            if let Some(landing) = self.land(&stride) {
                return self.arrive(&stride, &landing);
            }
        }
        self.sense(from, self.size.glance);
        // A wedge holds only while falling does not get out of it.
        footing.is_some_and(|footing| footing.kind != FootingKind::Wedge)
    }
}
