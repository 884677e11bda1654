//! Whether something in the way is a floor, a legal step or a wall.
//!
//! The contact normal cannot tell: the nose of a stair and a steep slope give the same one. So a
//! small ball, the probe, feels the surface just beyond the contact. That needs no knowledge of how
//! pieces join, and works alike on boxes, meshes, hulls and curves.

use super::Mover;
use super::fall::BEARING;
use super::sense::Near;
use super::stance::{Footing, FootingKind};
use super::walk::{SAME_WAY, Stride, level};
use crate::backend::{BodyKind, Owner, Surface};
use crate::geometry::capsule::{Axis, Proximity};
use crate::geometry::pieces::PieceId;
use crate::math::{V3, unit};

/// How many places along a bevel or a curve are felt for its top.
const MAX_SAMPLES: usize = 4;
/// The probe feels at most this many times as far up and down as it does along.
const MAX_SPAN: f32 = 8.0;

/// A trial stride that gains less than this share of its length has met the back of the step.
const STALLED: f32 = 0.1;

/// What a piece is to the present stride.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Floor,
    Step(Top),
    Wall,
    /// It would take probes to tell.
    Unjudged,
}

/// The top of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Top {
    pub height: f32,
    pub normal: V3,
    /// The contact is on the edge of a walkable face, not on a bevel or a ridge.
    pub is_ground: bool,
}

/// A role that took probes to find, kept for the stride.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    piece: PieceId,
    point: V3,
    role: Role,
}

impl Mover<'_, '_> {
    /// The role that can be told without probes.
    #[inline]
    pub(super) fn plain_role(&self, stride: &Stride, near: &Near) -> Role {
        let is_walkable = near.at.normal.y >= self.size.walkable;
        let Some(footing) = &stride.footing else {
            return if is_walkable { Role::Floor } else { Role::Wall };
        };
        let tolerance = self.size.tolerance;
        let rise = near.at.point.y - (stride.from.y + footing.base);
        let is_low = rise <= self.size.max_step + tolerance;
        if is_walkable {
            if near.at.on_face
                || rise <= tolerance
                || (is_low && self.is_same_feature(stride, footing, near))
            {
                return Role::Floor;
            }
        } else if !is_low || near.at.normal.y < -BEARING {
            return Role::Wall;
        }
        let verdict = self
            .buffers
            .verdicts
            .iter()
            .find(|verdict| self.covers(verdict, near));
        verdict.map_or(Role::Unjudged, |verdict| verdict.role)
    }

    /// Whether the contact has only slid along the convex thing that the character stood on.
    #[inline]
    fn is_same_feature(&self, stride: &Stride, footing: &Footing, near: &Near) -> bool {
        let moved = near.at.point - (stride.from + footing.offset);
        moved.dot(&footing.contact_normal) <= self.size.touch
            && moved.xz().norm() <= stride.step.norm() + self.size.probe
    }

    /// Triangles that share an edge give the same contact, and share its verdict.
    #[inline]
    fn covers(&self, verdict: &Verdict, near: &Near) -> bool {
        verdict.piece == near.piece || (verdict.point - near.at.point).norm() <= self.size.touch
    }

    fn is_steppable(&self, near: &Near) -> bool {
        let owner = self.owner(near);
        owner.kind != BodyKind::Character && owner.surface != Surface::NotSteppable
    }

    /// Finds the role of the sensed piece at `index`.
    pub(super) fn judge(&mut self, stride: &Stride, index: usize) {
        let near = self.buffers.near[index];
        let role = if near.at.normal.y >= self.size.walkable && self.is_ramp(&near) {
            Role::Floor
        } else {
            self.legal_step(stride, &near)
                .map_or(Role::Wall, Role::Step)
        };
        let verdict = Verdict {
            piece: near.piece,
            point: near.at.point,
            role,
        };
        self.buffers.verdicts.push(verdict);
        for index in 0..self.buffers.near.len() {
            let near = &self.buffers.near[index];
            if near.role == Role::Unjudged && self.covers(&verdict, near) {
                self.buffers.near[index].role = role;
            }
        }
    }

    /// The normal of the walkable top that `near` is an edge of, if it is one.
    pub(super) fn ledge_top(&mut self, near: &Near) -> Option<V3> {
        let is_character = self.owner(near).kind == BodyKind::Character;
        let is_out_of_reach = near.at.point.y > self.highest_ledge;
        if near.at.on_face || near.at.normal.y < BEARING || is_character || is_out_of_reach {
            return None;
        }
        self.walkable_beside(near.at.point, unit(-level(near.at.normal))?)
    }

    /// Whether a walkable surface leads up to the contact from the character's side.
    fn is_ramp(&mut self, near: &Near) -> bool {
        let outward = unit(level(near.at.normal));
        outward.is_none_or(|outward| self.walkable_beside(near.at.point, outward).is_some())
    }

    fn legal_step(&mut self, stride: &Stride, near: &Near) -> Option<Top> {
        let footing = stride.footing.as_ref()?;
        let base = stride.from.y + footing.base;
        let climbs = near.at.point.y > base + self.size.tolerance;
        let allowed = stride.may_step && self.is_steppable(near);
        let limit = base + if allowed { self.size.max_step } else { 0.0 } + self.size.tolerance;
        if near.at.point.y > limit || self.owner(near).kind == BodyKind::Character {
            return None;
        }
        let inward = unit(-level(near.at.normal))?;
        let is_on_it =
            footing.kind == FootingKind::Step && self.is_same_feature(stride, footing, near);
        if is_on_it {
            return self.find_top(near, inward, limit);
        }
        let needed = self.way_to_touch(stride, near, inward) + self.size.min_width;
        let ahead = stride.from + inward * needed;
        if climbs
            && (self.slopes_past(&near.at, inward, limit) || self.is_walled(ahead, inward, limit))
        {
            return None;
        }
        // A low contact may still be the side of something higher.
        let top = self.find_top(near, inward, limit)?;
        let is_down = top.height <= base + self.size.tolerance;
        (is_down || self.is_wide(stride.from, inward, needed, top.height)).then_some(top)
    }

    /// How far the capsule has to go along `inward` before it first touches.
    fn way_to_touch(&self, stride: &Stride, near: &Near, inward: V3) -> f32 {
        let below_centre = (stride.from.y + self.size.radius - near.at.point.y).max(0.0);
        let touches_from = (self.reach * self.reach - below_centre * below_centre)
            .max(0.0)
            .sqrt();
        ((near.at.point - stride.from).dot(&inward) - touches_from).max(0.0)
    }

    /// Whether a steep face carries on as it is to above `limit`, which two short looks can tell.
    fn slopes_past(&mut self, contact: &Proximity, inward: V3, limit: f32) -> bool {
        let (probe, walkable) = (self.size.probe, self.size.walkable);
        let run = contact.normal.y / contact.normal.xz().norm();
        let uphill = (V3::y() + inward * run) * (limit + 2.0 * probe - contact.point.y);
        // Halfway as well, as the bevels of a steep stair may line up.
        contact.on_face
            && contact.normal.y > BEARING
            && [1.0, 0.5].into_iter().all(|share| {
                let beside = Axis::point(contact.point + uphill * share + contact.normal * probe);
                self.nearest(&beside, 2.0 * probe, |_, owner| owner.solid)
                    .is_some_and(|at| {
                        at.on_face
                            && at.normal.y < walkable
                            && at.normal.dot(&contact.normal) > SAME_WAY
                    })
            })
    }

    /// Whether the round bottom would be in a wall at `place` even on top of the highest step. Most
    /// walls fail here, for one look at the pieces and no probes.
    fn is_walled(&mut self, place: V3, inward: V3, limit: f32) -> bool {
        let centre = Axis::point(level(place) + V3::y() * (limit + self.reach));
        let (walkable, mut is_walled) = (self.size.walkable, false);
        self.each_near(
            &centre,
            self.reach - self.size.touch,
            |_, owner| owner.solid,
            &mut |_, at| {
                let faces_us = -at.normal.dot(&inward) > SAME_WAY * at.normal.xz().norm();
                is_walled |= faces_us && (-BEARING..walkable).contains(&at.normal.y);
            },
        );
        is_walled
    }

    /// Where the obstacle stops being steep, if that is under `limit`.
    fn find_top(&mut self, near: &Near, inward: V3, limit: f32) -> Option<Top> {
        match self.ledge_top(near) {
            Some(normal) => Some(Top {
                height: near.at.point.y,
                normal,
                is_ground: true,
            }),
            None => self.find_rest(near, inward, limit).map(|rest| Top {
                height: rest.point.y,
                normal: rest.normal,
                is_ground: false,
            }),
        }
    }

    /// Looks inward of the contact for a place where a ball rests as on walkable ground: the top of
    /// a riser, a bevel, a pipe or a ridge. A steep slope or a leaning pole has none.
    fn find_rest(&mut self, near: &Near, inward: V3, limit: f32) -> Option<Proximity> {
        let (contact, size) = (near.at, self.size);
        let radius = size.radius / 2.0;
        let is_solid = |_, owner: &Owner| owner.solid;
        let over = level(contact.point) + V3::y() * (limit + radius + size.tolerance);
        let ball = |ahead: f32| Axis::point(over + inward * ahead);

        // The ball comes in over the limit, so whatever is higher stops it.
        let mut before = -radius - size.probe;
        // It stays within what was gathered, or the answer would depend on the frame's heading.
        let from_axis = contact.distance * contact.normal.xz().norm();
        let mut beyond = self.reach + size.lookahead - radius - from_axis;
        let pass = inward * (beyond - before);
        if let Some((share, tag, at)) = self.sweep(ball(before), radius, pass, is_solid) {
            // A plane or a convex solid that is still steep up there is steep all the way.
            let is_same = is_in_plane(&at, &contact, size.touch)
                || (tag == near.tag && !self.scene.pieces.is_triangle(near.piece));
            if is_same && at.normal.y < size.walkable {
                return None;
            }
            beyond = before + (beyond - before) * share - size.probe;
        }

        // A ball that rests on an edge hangs below it.
        let lowest = contact.point.y - size.probe;
        let drop = V3::y() * (lowest - radius * (1.0 - size.walkable) - limit);
        let mut ahead = beyond.min(0.0);
        for _ in 0..MAX_SAMPLES {
            if ahead < before {
                return None;
            }
            let rest = self
                .sweep(ball(ahead), radius, drop, is_solid)
                .map(|(_, _, at)| at);
            match rest.filter(|at| at.point.y >= lowest) {
                Some(at) if at.normal.y >= size.walkable => {
                    return (at.point.y <= limit).then_some(at);
                }
                Some(at) if at.normal.dot(&inward) < 0.0 => before = ahead,
                None if ahead < 0.0 => before = ahead,
                _ => beyond = ahead,
            }
            ahead = (before + beyond) / 2.0;
        }
        None
    }

    /// The walkable surface that carries on from `point` toward `direction`, if there is one.
    fn walkable_beside(&mut self, point: V3, direction: V3) -> Option<V3> {
        let size = self.size;
        let (radius, is_solid) = (size.probe / 2.0, |_, owner: &Owner| owner.solid);
        let span = size.probe * (1.5 * size.gradient).min(MAX_SPAN) + size.touch;
        let over = point + V3::y() * (span + radius);
        // Passing over the point first finds a wall that a hollow mesh would hide.
        let [from, to] =
            [-size.probe, size.probe].map(|ahead| Axis::point(over + direction * ahead));
        if self
            .sweep(from, radius, to.base - from.base, is_solid)
            .is_some()
        {
            return None;
        }
        let (_, _, at) = self.sweep(to, radius, V3::y() * (-2.0 * span), is_solid)?;
        (at.normal.y >= size.walkable).then_some(at.normal)
    }

    /// Whether the capsule, lifted from `from` to `top`, has headroom and can go `needed` along
    /// `inward`. It may slide along a side wall to do so.
    fn is_wide(&mut self, from: V3, inward: V3, needed: f32, top: f32) -> bool {
        let lifted = (top + self.reach - self.size.radius + self.size.tolerance).max(from.y);
        let buffers = &mut *self.buffers;
        std::mem::swap(&mut buffers.near, &mut buffers.spare);
        let sensed = self.sensed.take();
        let is_wide = self.has_headroom(from, lifted - from.y)
            && self.can_go(level(from) + V3::y() * lifted, inward, needed);
        let buffers = &mut *self.buffers;
        std::mem::swap(&mut buffers.near, &mut buffers.spare);
        self.sensed = sensed;
        is_wide
    }

    fn can_go(&mut self, mut from: V3, direction: V3, distance: f32) -> bool {
        let mut left = distance;
        while left > self.size.touch {
            let length = (2.0 * left).min(self.size.stride);
            let step = direction * length;
            let trial = Stride {
                from,
                step,
                lowest: from.y,
                footing: None,
                may_step: false,
            };
            let Some(landing) = self.land(&trial) else {
                return false;
            };
            let gained = (landing.feet - from).dot(&direction);
            (from, left) = (landing.feet, left - gained);
            if gained < STALLED * length {
                break;
            }
        }
        left <= self.size.touch
    }
}

/// Whether two contacts lie on one plane.
fn is_in_plane(a: &Proximity, b: &Proximity, tolerance: f32) -> bool {
    [a.normal, b.normal]
        .iter()
        .all(|normal| normal.dot(&(a.point - b.point)).abs() <= tolerance)
}
