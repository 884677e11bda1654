//! Whether something in a grounded character's way is a floor, a step or a wall.
//!
//! A steep contact is a step if it has a walkable top within `max_step_height` of what the
//! character stands on, and the character can go `min_step_width` onto it. Otherwise it is a wall.

use super::footing::{Footing, FootingKind};
use super::probe::{find_top, is_ramp, slopes_past};
use crate::backend::{BodyKind, Surface};
use crate::geometry::pieces::PieceId;
use crate::math::{V3, level, unit};
use crate::shape::CharacterShape;
use crate::solver::{self, BySlope, Roles, Walk};
use crate::surroundings::{Contact, Role, Surroundings, Top};
use crate::tolerance::{SAME_WAY, SIDEWAYS, STALLED};

const RESERVED_VERDICTS: usize = 256;

/// Memory for the roles that took probes to find. They last for one solve.
pub(crate) struct Verdicts(Vec<Verdict>);

struct Verdict {
    piece: PieceId,
    point: V3,
    role: Role,
}

impl Verdicts {
    pub(crate) fn reserved() -> Self {
        Self(Vec::with_capacity(RESERVED_VERDICTS))
    }

    #[inline]
    pub(super) fn cleared(&mut self) -> &mut Self {
        self.0.clear();
        self
    }
}

/// The roles for one substep from the ground.
pub(super) struct StepRules<'a, 'm, 'w> {
    pub around: &'a Surroundings<'m, 'w>,
    pub shape: &'a CharacterShape,
    pub walk: &'a Walk,
    pub footing: &'a Footing,
    pub may_step: bool,
    pub verdicts: &'a mut Verdicts,
}

impl Roles for StepRules<'_, '_, '_> {
    #[inline]
    fn known(&self, contact: &Contact) -> Role {
        let (limits, tolerance, at) = (&self.around.limits, &self.around.tolerance, &contact.at);
        let rise = at.point.y - self.base();
        let is_low = rise <= limits.max_step + tolerance.slop;
        if at.normal.y >= limits.walkable {
            if at.on_face || rise <= tolerance.slop || (is_low && self.is_same_feature(contact)) {
                return Role::Floor;
            }
        } else if !is_low || at.normal.y < -SIDEWAYS {
            return Role::Wall;
        }
        // Triangles that share an edge give the same contact, and share its verdict.
        let verdict = self.verdicts.0.iter().find(|verdict| {
            verdict.piece == contact.piece || (verdict.point - at.point).norm() <= tolerance.touch
        });
        verdict.map_or(Role::Unjudged, |verdict| verdict.role)
    }

    fn judge(&mut self, contact: &Contact) {
        let is_walkable = contact.at.normal.y >= self.around.limits.walkable;
        let role = if is_walkable && is_ramp(self.around, &contact.at) {
            Role::Floor
        } else {
            self.legal_step(contact).map_or(Role::Wall, Role::Step)
        };
        self.verdicts.0.push(Verdict {
            piece: contact.piece,
            point: contact.at.point,
            role,
        });
    }
}

impl StepRules<'_, '_, '_> {
    /// The height from which steps are measured.
    #[inline]
    fn base(&self) -> f32 {
        self.walk.from.y + self.footing.base
    }

    /// Whether the contact has only slid along the convex thing that the character stood on.
    #[inline]
    fn is_same_feature(&self, contact: &Contact) -> bool {
        let tolerance = &self.around.tolerance;
        let moved = contact.at.point - (self.walk.from + self.footing.offset);
        moved.dot(&self.footing.contact_normal) <= tolerance.touch
            && moved.xz().norm() <= self.walk.motion.norm() + tolerance.probe
    }

    fn legal_step(&self, contact: &Contact) -> Option<Top> {
        let (around, shape, from) = (self.around, self.shape, self.walk.from);
        let (limits, slop, at) = (&around.limits, around.tolerance.slop, &contact.at);
        let (base, owner) = (self.base(), around.owner(contact.tag));
        let may_step = self.may_step && owner.surface != Surface::NotSteppable;
        let limit = base + if may_step { limits.max_step } else { 0.0 } + slop;
        if at.point.y > limit || owner.kind == BodyKind::Character {
            return None;
        }
        let inward = unit(-level(at.normal))?;
        // The step that it stands on had its width checked when it was mounted.
        if self.footing.kind == FootingKind::Step && self.is_same_feature(contact) {
            return find_top(around, shape, contact, inward, limit);
        }
        let needed = shape.way_to_edge(from, at.point, inward) + limits.min_width;
        if at.point.y > base + slop
            && (slopes_past(around, at, inward, limit)
                || self.is_walled(from + inward * needed, inward, limit))
        {
            return None;
        }
        let top = find_top(around, shape, contact, inward, limit)?;
        let is_down = top.height <= base + slop;
        (is_down || self.is_wide(inward, needed, top.height)).then_some(top)
    }

    /// Whether the character would be in a wall at `place`, even on top of the highest step. Most
    /// walls fail here, for one query and no probes.
    fn is_walled(&self, place: V3, inward: V3, limit: f32) -> bool {
        let bottom = self.shape.bottom_on(V3::new(place.x, limit, place.z));
        let (walkable, mut is_walled) = (self.around.limits.walkable, false);
        self.around.each_overlap(
            &bottom.grown(-self.around.tolerance.touch),
            |_, owner| owner.solid,
            &mut |_, at| {
                let faces_us = -at.normal.dot(&inward) > SAME_WAY * at.normal.xz().norm();
                is_walled |= faces_us && (-SIDEWAYS..walkable).contains(&at.normal.y);
            },
        );
        is_walled
    }

    /// Whether the character, lifted to `top`, has headroom and can go `needed` along `inward`. It
    /// may slide along a side wall to do so.
    fn is_wide(&self, inward: V3, needed: f32, top: f32) -> bool {
        let (around, shape, start) = (self.around, self.shape, self.walk.from);
        let lifted = (shape.height_on_level(top) + around.tolerance.slop).max(start.y);
        if !around.has_headroom(shape, start, lifted - start.y) {
            return false;
        }
        let (mut from, mut left) = (level(start) + V3::y() * lifted, needed);
        while left > around.tolerance.touch {
            let length = (2.0 * left).min(around.limits.substep);
            let trial = Walk {
                from,
                motion: inward * length,
                guess: from.y,
                lowest: from.y,
            };
            let Some(landing) = solver::walk(around, shape, &trial, &mut BySlope) else {
                return false;
            };
            let gained = (landing.feet - from).dot(&inward);
            (from, left) = (landing.feet, left - gained);
            if gained < STALLED * length {
                break;
            }
        }
        left <= around.tolerance.touch
    }
}
