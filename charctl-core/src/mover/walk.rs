//! The solver for the level part of a stride: floors set the height, and walls the place.

use super::Mover;
use super::fall::BEARING;
use super::sense::{Active, Near};
use super::stance::{Footing, FootingKind};
use super::steps::Role;
use crate::geometry::planes::Planes;
use crate::math::{V3, capped};

/// Tries besides those spent on hopping up a step or down to the ground.
const MAX_CORRECTIONS: usize = 12;
/// A wall that faces across `up` by less than this cannot be left by a level move.
const LEAST_LEVEL: f32 = 1e-3;
/// The least Y taken for a holder's normal, as a nose's gradient has no bound.
const LEAST_BEARING: f32 = 0.1;
/// Sliding around a curve lengthens a stride by up to this share, which is then taken back.
const STRETCH: f32 = 0.1;
/// Normals within about 25° face the same way.
pub(super) const SAME_WAY: f32 = 0.9;

/// The level part of a stride.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    pub from: V3,
    pub step: V3,
    /// The feet look for ground down to this height, and stay there if they find none.
    pub lowest: f32,
    pub footing: Option<Footing>,
    pub may_step: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    pub feet: V3,
    /// What it rests on, as an index into what was sensed.
    pub holder: Option<usize>,
}

#[inline]
pub(super) fn level(v: V3) -> V3 {
    V3::new(v.x, 0.0, v.z)
}

impl Mover<'_, '_> {
    /// Where a stride ends: the free place nearest its target, at the least height that frees it.
    /// What it last sensed is the result.
    pub(super) fn land(&mut self, stride: &Stride) -> Option<Landing> {
        if stride.footing.is_some() {
            self.buffers.verdicts.clear();
        }
        let size = self.size;
        let mut target = stride.from + stride.step;
        let mut feet = V3::new(target.x, self.expected_height(stride), target.z);
        let (mut walls, mut look) = (Active::default(), size.glance);
        let mut corrections = 0;
        let most = MAX_CORRECTIONS + (size.climb / size.stride) as usize;
        while corrections < most && !self.is_spent() {
            self.sense(feet, look);
            let open = (feet.y - look).max(stride.lowest);
            let (height, holder) = self.find_holder(stride, &walls, feet, open)?;
            let is_sinking = holder.is_none() && open > stride.lowest;
            // Going on into walls that cannot be slid out of could pass through them.
            let is_buried =
                |near: &Near| near.gap < -size.stride / 2.0 && walls.contains(near.piece);
            if !walls.is_empty() && self.buffers.near.iter().any(is_buried) {
                return None;
            }
            self.find_wall(&mut walls, feet, height);

            let mut next = V3::new(feet.x, height, feet.z);
            if !walls.is_empty() {
                match self.slide(stride, &mut target, &walls, feet, height, holder) {
                    Some(place) => next = self.on_floors(place, feet, open),
                    // Lower down there may be room.
                    None if is_sinking => {}
                    None => return None,
                }
            }
            if stride.step == V3::zeros() && (next - feet).norm() <= size.tolerance {
                next = feet;
            }
            if !is_sinking && self.is_settled(next - feet, look, holder, &walls) {
                return self.accept(stride, feet, next, holder);
            }
            corrections += usize::from(!is_sinking || next.y >= feet.y);
            (feet, look) = (next, size.stride);
        }
        None
    }

    /// The height at the target if the ground goes on as it is, so that one look mostly suffices.
    #[inline]
    fn expected_height(&self, stride: &Stride) -> f32 {
        let Some(footing) = &stride.footing else {
            return stride.from.y;
        };
        let normal = footing.contact_normal;
        let outward = normal.dot(&stride.step);
        let rise = if footing.kind == FootingKind::Wedge {
            0.0
        } else if footing.kind != FootingKind::Step {
            -outward / normal.y.max(LEAST_BEARING)
        } else {
            let sine = normal.xz().norm();
            let out = self.reach * sine
                + if sine > LEAST_LEVEL {
                    outward / sine
                } else {
                    0.0
                };
            let room = self.reach * self.reach - out * out;
            if room > 0.0 && outward != 0.0 {
                room.sqrt() - self.reach * normal.y
            } else {
                0.0
            }
        };
        (stride.from.y + rise.max(-self.size.stride).min(self.size.stride)).max(stride.lowest)
    }

    /// The height of feet above `place` that rest on `near`, which was sensed from `sensed`.
    #[inline]
    pub(super) fn rest_height(&self, near: &Near, sensed: V3, place: V3) -> Option<f32> {
        let normal = near.at.normal;
        let on_plane = || sensed.y - (near.gap + normal.dot(&level(place - sensed))) / normal.y;
        if normal.y >= self.size.walkable {
            return Some(on_plane());
        }
        // A steep tangent plane would throw the capsule up; the round bottom on a point is exact.
        let reach = near.at.distance - near.gap;
        let room = reach * reach - (place - near.at.point).xz().norm_squared();
        let on_point = |height: f32| (room > 0.0).then(|| height + room.sqrt() - self.size.radius);
        match near.role {
            Role::Step(top) if near.at.on_face || normal.y < BEARING => {
                let on_side = (normal.y > 0.0).then(on_plane);
                on_point(top.height)
                    .into_iter()
                    .chain(on_side)
                    .reduce(f32::min)
            }
            _ => on_point(near.at.point.y),
        }
    }

    /// The least height from `open` up that floors and legal steps allow, and which of them sets
    /// it. Fails if the axis is inside something.
    #[inline]
    fn find_holder(
        &mut self,
        stride: &Stride,
        walls: &Active,
        feet: V3,
        open: f32,
    ) -> Option<(f32, Option<usize>)> {
        let mut any_unjudged = false;
        for index in 0..self.buffers.near.len() {
            let near = &self.buffers.near[index];
            if near.gap <= -self.reach {
                return None;
            }
            let role = match self.plain_role(stride, near) {
                // A wall that has been slid out of is no longer run into, and would be forgotten.
                Role::Unjudged if walls.contains(near.piece) => Role::Wall,
                role => role,
            };
            any_unjudged |= role == Role::Unjudged;
            self.buffers.near[index].role = role;
        }
        loop {
            let (height, holder) = self.highest_floor(feet, feet, open);
            // Judging takes probes, so only what is really run into is judged.
            let run_into =
                |near: &Near| near.role == Role::Unjudged && !self.is_behind_a_wall(near);
            let Some(index) = any_unjudged
                .then(|| self.deepest(feet, height, run_into))
                .flatten()
            else {
                return Some((height, holder));
            };
            self.judge(stride, index);
            if self.is_spent() {
                return None;
            }
        }
    }

    /// Whether a deeper wall faces the same way, so that sliding out of that may leave this too.
    fn is_behind_a_wall(&self, near: &Near) -> bool {
        let is_deeper = |wall: &&Near| wall.gap < near.gap.min(-self.size.tolerance);
        let mut walls = self
            .buffers
            .near
            .iter()
            .filter(|wall| wall.role == Role::Wall)
            .filter(is_deeper);
        walls.any(|wall| wall.at.normal.dot(&near.at.normal) > SAME_WAY)
    }

    #[inline]
    fn highest_floor(&self, sensed: V3, place: V3, open: f32) -> (f32, Option<usize>) {
        let tolerance = self.size.tolerance;
        let (mut best, mut holder, mut height) = (open - tolerance, None, open);
        for (index, near) in self.buffers.near.iter().enumerate() {
            if matches!(near.role, Role::Floor | Role::Step(_))
                && let Some(rest) = self.rest_height(near, sensed, place)
            {
                // It lifts by hops, so that a ceiling is met and not skipped.
                let rest = rest.min(sensed.y + self.size.stride);
                // A face wins a tie with the edge beside it.
                let rank = rest
                    + if near.at.on_face {
                        tolerance / 2.0
                    } else {
                        0.0
                    };
                if rank > best {
                    (best, holder, height) = (rank, Some(index), rest.max(open));
                }
            }
        }
        (height, holder)
    }

    #[inline]
    fn on_floors(&self, place: V3, sensed: V3, open: f32) -> V3 {
        V3::new(place.x, self.highest_floor(sensed, place, open).0, place.z)
    }

    /// The `chosen` piece that the capsule is surely deepest in, with its feet at `height`.
    #[inline]
    fn deepest(&self, sensed: V3, height: f32, chosen: impl Fn(&Near) -> bool) -> Option<usize> {
        let axis = self.axis(V3::new(sensed.x, height, sensed.z));
        let mut deepest = (-self.size.tolerance, None);
        for (index, near) in self
            .buffers
            .near
            .iter()
            .enumerate()
            .filter(|(_, near)| chosen(near))
        {
            let Near { at, gap, .. } = near;
            // The nearest point is in the piece, so the distance to it never invents an overlap, as
            // the tangent plane of a seam would.
            let change = if at.distance > 0.0 {
                (axis.nearest(at.point) - at.point).norm() - at.distance
            } else {
                at.normal.y * (height - sensed.y)
            };
            if gap + change < deepest.0 {
                deepest = (gap + change, Some(index));
            }
        }
        deepest.1
    }

    #[inline]
    fn find_wall(&self, walls: &mut Active, feet: V3, height: f32) {
        let is_new = |near: &Near| near.role == Role::Wall && !walls.contains(near.piece);
        if let Some(index) = self.deepest(feet, height, is_new) {
            walls.add(self.buffers.near[index].piece);
        }
    }

    /// The place nearest `target` that the walls allow, if the height follows the holder's slope.
    fn slide(
        &self,
        stride: &Stride,
        target: &mut V3,
        walls: &Active,
        feet: V3,
        height: f32,
        holder: Option<usize>,
    ) -> Option<V3> {
        let tolerance = self.size.tolerance;
        let slope = holder.map_or(V3::zeros(), |index| {
            let normal = self.buffers.near[index].at.normal;
            -level(normal) / normal.y.max(LEAST_BEARING)
        });
        let mut planes = Planes::default();
        for near in self
            .buffers
            .near
            .iter()
            .filter(|n| n.role == Role::Wall && walls.contains(n.piece))
        {
            let normal = level(near.at.normal) + slope * near.at.normal.y;
            let shortfall = -(near.gap + near.at.normal.y * (height - feet.y));
            let length = normal.norm();
            if length > LEAST_LEVEL {
                planes.push(normal / length, (normal.dot(&feet) + shortfall) / length);
            } else if shortfall > tolerance {
                return None;
            }
        }
        let slid = level(planes.nearest(*target, tolerance / 2.0)? - stride.from);
        // Never farther than was asked. A wall that was inside the tolerance may still push back.
        let asked = stride.step.norm();
        let longest = asked + asked.min(2.0 * tolerance);
        let allowed = capped(slid, longest);
        if slid.norm() <= longest * (1.0 + STRETCH) {
            *target += (allowed - slid) * 2.0;
        }
        Some(stride.from + allowed)
    }

    /// Whether moving by `motion` from where was sensed needs no other look. Tangent planes bound
    /// each gap from below, and a short enough move keeps the holder and the walls in touch.
    #[inline]
    fn is_settled(&self, motion: V3, look: f32, holder: Option<usize>, walls: &Active) -> bool {
        let tolerance = self.size.tolerance;
        let short = self.reach * tolerance;
        let is_along = |index: usize| {
            let into = self.buffers.near[index].at.normal.dot(&motion);
            motion.norm_squared() - into * into <= short
        };
        motion.norm_squared() <= look * look
            && holder.is_none_or(is_along)
            && (walls.is_empty() || motion.norm_squared() <= short)
            && self
                .buffers
                .near
                .iter()
                .all(|near| near.gap + near.at.normal.dot(&motion) >= -tolerance)
    }

    #[inline]
    fn accept(
        &mut self,
        stride: &Stride,
        sensed: V3,
        feet: V3,
        holder: Option<usize>,
    ) -> Option<Landing> {
        let moved = feet - stride.from;
        let goes_back = moved.dot(&stride.step) < -4.0 * self.size.tolerance * stride.step.norm();
        if goes_back || moved.y > self.size.climb {
            return None;
        }
        if feet != sensed {
            self.sensed = None;
            for near in &mut self.buffers.near {
                near.gap += near.at.normal.dot(&(feet - sensed));
            }
        }
        Some(Landing { feet, holder })
    }
}
