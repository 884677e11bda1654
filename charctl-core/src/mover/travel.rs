//! Cuts a move into strides, and chooses how each is taken.

use super::project::Aim;
use super::sense::Near;
use super::stance::{Footing, FootingKind};
use super::steps::Role;
use super::walk::{Landing, Stride};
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
        let level = motion.xz().norm();
        let rises = motion.y > LEVEL * level;
        let motion = if level > UPRIGHT * motion.y.abs() {
            motion
        } else {
            V3::y() * motion.y
        };
        let began_grounded = self.footing.is_some();
        self.in_strides(motion, |mover, part| {
            let step = V3::new(part.x, 0.0, part.z);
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
            mover.walk(V3::new(part.x, 0.0, part.z), 0.0);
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

    /// Whether it is resting on the face that it stood on, so that standing needs no solving.
    #[inline]
    fn stands_firm(&mut self) -> bool {
        let Some(footing) = self
            .footing
            .filter(|footing| footing.kind == FootingKind::Face)
        else {
            return false;
        };
        self.sense(self.feet, self.size.glance);
        let holds = |near: &&Near| {
            near.role == Role::Floor
                && near.at.on_face
                && near.gap.abs() <= self.size.tolerance
                && self.owner(near).collider == footing.collider
        };
        let Some(holder) = self.buffers.near.iter().find(holds) else {
            return false;
        };
        self.footing =
            Some(self.footing_on(holder, self.feet, FootingKind::Face, holder.at.normal));
        true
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

    /// Rolling off a ledge lowers the feet by up to a radius, which must not add to the snap.
    #[inline]
    fn keeps_ground(&self, stride: &Stride, landing: &Landing, snap: f32, drop: f32) -> bool {
        let (Some(footing), Some(holder)) = (&stride.footing, landing.holder) else {
            return false;
        };
        let stood = stride.from.y + footing.offset.y;
        footing.kind == FootingKind::Face
            || stride.from.y - landing.feet.y <= drop + self.size.tolerance
            || stood - self.buffers.near[holder].at.point.y <= snap + self.size.touch
    }

    #[inline]
    fn arrive(&mut self, stride: &Stride, landing: &Landing) -> bool {
        self.feet = landing.feet;
        self.footing = landing
            .holder
            .map(|holder| self.footing_after(stride, &self.buffers.near[holder]));
        let on_step =
            |footing: &Option<Footing>| footing.is_some_and(|f| f.kind == FootingKind::Step);
        if self.footing.is_some() {
            self.plan.sliding = false;
            if on_step(&self.footing) || on_step(&stride.footing) {
                self.plan.stepped += landing.feet.y - stride.from.y;
            }
        }
        self.footing.is_some()
    }

    /// Rolling over the edge of a face, the surface is still that face, whatever the contact says.
    fn surface_normal(&self, stride: &Stride, holder: &Near) -> V3 {
        let is_its_edge = |before: &Footing| {
            let moved = holder.at.point - (stride.from + before.offset);
            moved.dot(&before.normal).abs() <= self.size.tolerance
                && self.scene.pieces.is_sharp(holder.piece)
        };
        stride
            .footing
            .filter(is_its_edge)
            .map_or(holder.at.normal, |before| before.normal)
    }

    #[inline(always)]
    fn footing_after(&self, stride: &Stride, holder: &Near) -> Footing {
        let before = stride.footing.as_ref();
        let on_step = before.filter(|before| before.kind == FootingKind::Step);
        let (kind, normal) = match (holder.role, on_step) {
            (Role::Step(top), _) => (FootingKind::Step, top.normal),
            _ if holder.at.on_face => (FootingKind::Face, holder.at.normal),
            (_, Some(before)) => (FootingKind::Step, before.normal),
            _ => (FootingKind::Bend, self.surface_normal(stride, holder)),
        };
        let mut footing = self.footing_on(holder, self.feet, kind, normal);
        if let (Role::Step(top), Some(before)) = (holder.role, before)
            && !top.is_ground
            && holder.at.normal.y < self.size.walkable
        {
            footing.base = footing.base.min(before.base + stride.from.y - self.feet.y);
        }
        footing
    }
}
