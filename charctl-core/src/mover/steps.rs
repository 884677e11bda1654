//! Whether something in the way is a floor, a legal step or a wall.
//!
//! The contact normal cannot tell: the nose of a stair and a steep slope give the same one. So a
//! small ball, the probe, feels the surface just beyond the contact. That needs no knowledge of how
//! pieces join, and works alike on boxes, meshes, hulls and curves.

use super::Mover;
use super::fall::BEARING;
use super::sense::Near;
use super::stance::{Footing, FootingKind};
use super::walk::{Stride, level};
use crate::backend::{BodyKind, Owner, Surface};
use crate::geometry::capsule::{Axis, Proximity};
use crate::geometry::pieces::PieceId;
use crate::math::{V3, unit};

/// How many places along a bevel or a curve are felt for its top.
const MAX_SAMPLES: usize = 4;
/// A contact that moved no more than this many strides is still on the same feature.
const SAME_FEATURE: f32 = 1.5;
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

/// What the probe felt.
enum Felt {
    /// Something stands higher than where it started.
    Blocked,
    Nothing,
    Surface(Proximity),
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

    #[inline]
    fn is_same_feature(&self, stride: &Stride, footing: &Footing, near: &Near) -> bool {
        let moved = (near.at.point - (stride.from + footing.offset)).xz().norm();
        let may_be_kerb = footing.kind == FootingKind::Face && !self.is_steppable(near);
        !may_be_kerb && moved <= SAME_FEATURE * stride.step.norm() + self.size.probe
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
        if near.at.on_face || near.at.normal.y < BEARING || is_character {
            return None;
        }
        match self.feel_beside(near.at.point, unit(-level(near.at.normal))?) {
            Felt::Surface(top) if top.normal.y >= self.size.walkable => Some(top.normal),
            _ => None,
        }
    }

    /// Whether a walkable surface leads up to the contact from the character's side.
    fn is_ramp(&mut self, near: &Near) -> bool {
        unit(level(near.at.normal)).is_none_or(|outward| {
            matches!(self.feel_beside(near.at.point, outward), Felt::Surface(s) if s.normal.y >= self.size.walkable)
        })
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
        let top = self.find_top(near, inward, limit)?;
        let is_on_it =
            footing.kind == FootingKind::Step && self.is_same_feature(stride, footing, near);
        (!climbs || is_on_it || self.is_wide(stride, near, inward, top.height)).then_some(top)
    }

    /// Follows the obstacle inward to where it stops being steep, if that is under `limit`.
    fn find_top(&mut self, near: &Near, inward: V3, limit: f32) -> Option<Top> {
        let (contact, size) = (near.at.point, self.size);
        let ridge = |height: f32| Top {
            height,
            normal: V3::y(),
            is_ground: false,
        };
        if !near.at.on_face && near.at.normal.y >= BEARING {
            match self.feel_beside(contact, inward) {
                Felt::Surface(top) if top.normal.y >= size.walkable => {
                    return Some(Top {
                        height: contact.y,
                        normal: top.normal,
                        is_ground: true,
                    });
                }
                Felt::Nothing => return Some(ridge(contact.y)),
                _ => {}
            }
        }
        let range = self.reach + size.lookahead - near.at.distance * near.at.normal.xz().norm();
        let mut side = near.at;
        for _ in 0..MAX_SAMPLES {
            // Just past where this side would reach the limit.
            let run = (limit - side.point.y) * side.normal.y.max(0.0) / -side.normal.dot(&inward);
            let ahead = (side.point - contact).dot(&inward) + run + size.probe;
            match self.feel(
                contact,
                inward,
                ahead.min(range),
                limit,
                side.point.y - size.probe,
            ) {
                Felt::Blocked => return None,
                Felt::Nothing => return Some(ridge(limit)),
                Felt::Surface(top) if top.normal.y >= size.walkable => {
                    return Some(Top {
                        height: top.point.y,
                        normal: top.normal,
                        is_ground: false,
                    });
                }
                Felt::Surface(far) if far.normal.dot(&inward) >= 0.0 => return Some(ridge(limit)),
                Felt::Surface(_) if ahead >= range => return None,
                Felt::Surface(steep) => side = steep,
            }
        }
        None
    }

    /// Feels right beside `point`, over the heights that a walkable surface through it could have.
    fn feel_beside(&mut self, point: V3, direction: V3) -> Felt {
        let probe = self.size.probe;
        let span = probe * (1.5 * self.size.gradient).min(8.0) + self.size.touch;
        self.feel(point, direction, probe, point.y + span, point.y - span)
    }

    /// Passes the probe over `point` with its bottom at `high`, to `ahead` along `direction`, and
    /// there lowers it to `low`. The pass finds walls that a hollow mesh would hide.
    fn feel(&mut self, point: V3, direction: V3, ahead: f32, high: f32, low: f32) -> Felt {
        let radius = self.size.probe / 2.0;
        let is_solid = |_, owner: &Owner| owner.solid;
        let start = level(point - direction * self.size.probe)
            + V3::y() * (high + radius + self.size.tolerance);
        let pass = direction * (ahead + self.size.probe);
        if self
            .sweep(Axis::point(start), radius, pass, is_solid)
            .is_some()
        {
            return Felt::Blocked;
        }
        let found = self.sweep(
            Axis::point(start + pass),
            radius,
            V3::y() * (low - high),
            is_solid,
        );
        found.map_or(Felt::Nothing, |(_, _, at)| Felt::Surface(at))
    }

    /// Whether the capsule, lifted to `top`, has headroom and can go `min_step_width` past where it
    /// first touches. It may slide along a side wall to do so.
    fn is_wide(&mut self, stride: &Stride, near: &Near, inward: V3, top: f32) -> bool {
        let size = self.size;
        let below_centre = (stride.from.y + size.radius - near.at.point.y).max(0.0);
        let touches_from = (self.reach * self.reach - below_centre * below_centre)
            .max(0.0)
            .sqrt();
        let to_touch = ((near.at.point - stride.from).dot(&inward) - touches_from).max(0.0);
        let lifted = (top + self.reach - size.radius + size.tolerance).max(stride.from.y);

        let buffers = &mut *self.buffers;
        std::mem::swap(&mut buffers.near, &mut buffers.spare);
        let sensed = self.sensed.take();
        let is_wide = self.has_headroom(stride.from, lifted - stride.from.y)
            && self.can_go(
                level(stride.from) + V3::y() * lifted,
                inward,
                to_touch + size.min_width,
            );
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
