//! Questions to the gathered pieces: the nearest one, a ray, a sweep, and headroom.

use super::contacts::Contact;
use super::convoy::is_immovable;
use super::gathered::Surroundings;
use crate::backend::{BodyKind, Owner};
use crate::geometry::CastHit;
use crate::geometry::capsule::Proximity;
use crate::geometry::pieces::Tag;
use crate::math::V3;
use crate::shape::{Figure, Volume};

/// Only a sweep that grazes an edge needs more than a few.
const MAX_SWEEP_STEPS: usize = 24;

/// Where a sweep stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// The share of the motion that is free.
    pub share: f32,
    pub tag: Tag,
    pub at: Proximity,
}

pub(crate) fn is_solid(_: usize, owner: &Owner) -> bool {
    owner.solid
}

impl Surroundings<'_, '_> {
    /// The obstacle that is deepest in `volume`.
    pub(crate) fn nearest(&self, volume: &Volume) -> Option<Proximity> {
        self.nearest_of(volume, is_solid)
    }

    /// As [`Self::nearest`], with whose it is.
    pub(crate) fn nearest_piece(&self, volume: &Volume) -> Option<(Tag, Proximity)> {
        self.deepest(volume, is_solid)
    }

    /// As [`Self::nearest`], among the pieces whose owner is `wanted`, whether or not they block.
    pub(crate) fn nearest_of(
        &self,
        volume: &Volume,
        wanted: impl Fn(usize, &Owner) -> bool,
    ) -> Option<Proximity> {
        self.deepest(volume, wanted).map(|(_, at)| at)
    }

    #[inline]
    fn deepest(
        &self,
        volume: &Volume,
        wanted: impl Fn(usize, &Owner) -> bool,
    ) -> Option<(Tag, Proximity)> {
        let mut nearest: Option<(Tag, Proximity)> = None;
        self.each_overlap(volume, wanted, &mut |tag, at| {
            if nearest.is_none_or(|(_, best)| at.distance < best.distance) {
                nearest = Some((tag, at));
            }
        });
        nearest
    }

    /// A `contact` with an edge under a flat bottom or over a flat top, as one beside the shape.
    pub(crate) fn beside(&self, shape: &Figure, contact: &Contact) -> Option<Proximity> {
        self.spend(self.pieces().len());
        let (volume, mut deep) = (shape.drawn_out(contact.feet, contact.at.normal), None);
        let is_its_owner = |owner| owner == contact.tag.owner;
        volume.overlaps(self.pieces(), is_its_owner, |piece, _, at| {
            if piece == contact.piece {
                deep = Some(at);
            }
        });
        shape.beside(&contact.at, &deep?, contact.feet)
    }

    /// The first piece on the straight path from `origin` by `motion`, and its owner.
    pub(crate) fn ray(&self, origin: V3, motion: V3) -> Option<(&Owner, CastHit)> {
        let pieces = self.pieces().iter();
        pieces
            .filter_map(|(tag, piece)| Some((self.owner(tag), piece.ray(origin, motion)?)))
            .min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction))
    }

    /// The first obstacle that `volume` meets as it moves by `motion`.
    pub(crate) fn sweep(&self, volume: &Volume, motion: V3) -> Option<Hit> {
        self.sweep_against(volume, motion, is_solid)
    }

    /// As [`Self::sweep`], against the pieces whose owner is `wanted`.
    ///
    /// Each iteration advances as far as every piece's tangent plane allows, so it never
    /// overshoots. If it does not converge, it stops short.
    pub(crate) fn sweep_against(
        &self,
        volume: &Volume,
        motion: V3,
        wanted: impl Fn(usize, &Owner) -> bool,
    ) -> Option<Hit> {
        let (length, radius) = (motion.norm(), volume.radius());
        let mut share = 0.0;
        for step in 1.. {
            let in_range = volume.shifted(motion * share).grown(length * (1.0 - share));
            let mut free = f32::INFINITY;
            let mut nearest: Option<(Tag, Proximity)> = None;
            self.each_overlap(&in_range, &wanted, &mut |tag, at| {
                let closing = -at.normal.dot(&motion);
                if volume.is_deep_in(&at) {
                    free = free.min(0.0);
                } else if closing > 0.0 {
                    free = free.min((at.distance - radius) / closing);
                } else {
                    return;
                }
                if nearest.is_none_or(|(_, best)| at.distance < best.distance) {
                    nearest = Some((tag, at));
                }
            });
            let (tag, at) = nearest.filter(|_| share + free <= 1.0)?;
            if at.distance <= radius + self.tolerance.slop || step == MAX_SWEEP_STEPS {
                return Some(Hit { share, tag, at });
            }
            share += free;
        }
        None
    }

    /// As [`Self::sweep_against`], but it goes on until it converges, as it must over a floor of
    /// many seams.
    pub(crate) fn sweep_fully(
        &self,
        volume: &Volume,
        motion: V3,
        wanted: impl Fn(usize, &Owner) -> bool,
    ) -> Option<Hit> {
        let mut done = 0.0;
        loop {
            let rest = motion * (1.0 - done);
            let mut hit = self.sweep_against(&volume.shifted(motion * done), rest, &wanted)?;
            hit.share = done + hit.share * (1.0 - done);
            let is_touching = hit.at.distance <= volume.radius() + self.tolerance.slop;
            if is_touching || hit.share <= done || self.is_spent() {
                return Some(hit);
            }
            done = hit.share;
        }
    }

    /// The share of `motion` that a character's `centre` can go and stay on its side of every fixed
    /// or kinematic obstacle. It comes no nearer to one than `clearance`, or than it is already. A
    /// centre has no side of a solid that it is inside, or of those that move with that one.
    pub(crate) fn share_on_this_side(&self, centre: V3, clearance: f32, motion: V3) -> f32 {
        let share_among = |is_kept: &dyn Fn(&Owner) -> bool| {
            let is_wall = |_, owner: &Owner| owner.solid && is_immovable(owner) && is_kept(owner);
            let clearance = match self.deepest(&Volume::ball(centre, clearance), is_wall) {
                Some((tag, at)) if at.distance <= 0.0 => return Err(self.owner(tag)),
                nearest => nearest.map_or(clearance, |(_, at)| at.distance),
            };
            let hit = self.sweep_against(&Volume::ball(centre, clearance), motion, is_wall);
            Ok(hit.map_or(1.0, |hit| hit.share))
        };
        let is_fixed = |owner: &Owner| owner.kind == BodyKind::Fixed;
        let is_apart = |a: &Owner, b: &Owner| a.body != b.body && a.velocity != b.velocity;
        share_among(&|_| true)
            .or_else(|inside| share_among(&|owner| is_fixed(owner) || is_apart(owner, inside)))
            .or_else(|_| share_among(&is_fixed))
            .unwrap_or(1.0)
    }

    /// Whether all of `motion` keeps the centre of a character at `feet` on its side.
    pub(crate) fn keeps_its_side(&self, shape: &Figure, feet: V3, motion: V3) -> bool {
        self.share_on_this_side(shape.centre(feet), self.tolerance.probe, motion) == 1.0
    }

    /// Whether the head of a character at `feet` can go up by `rise`.
    pub(crate) fn has_headroom(&self, shape: &Figure, feet: V3, rise: f32) -> bool {
        if rise <= 0.0 {
            return true;
        }
        let path = shape.head_path(feet, rise).grown(-self.tolerance.touch);
        let Some(overhead) = self.nearest(&path) else {
            return true;
        };
        // A wall that is inside the skin already is no reason to stay down.
        let tightest = self.nearest(&shape.padded(feet));
        let least = tightest.map_or(shape.reach(), |at| at.distance.max(shape.rounding()));
        overhead.distance >= least - self.tolerance.slop
    }
}
