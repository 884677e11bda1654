//! Whether something in a grounded character's way is a floor, a step or a wall.
//!
//! The character rehearses it. A contact is a step if all three parts succeed, and a wall otherwise.
//!
//! ```text
//!                    .-.             1. Walk up to it, and note the height of the ground there.
//!            .-.    ( 3 )            2. Probe it for a walkable top, within `max_step_height`
//!           ( 1 )  2 '-'_______         of that ground.
//!     _______'-'__|                  3. Walk on by `min_step_width`, rolling over it.
//! ```
//!
//! Nothing here depends on where the substep began, so the answer is the same at any speed.

use super::footing::{Footing, base_on};
use super::probe::{find_top, is_ramp, ledge_top};
use crate::backend::{BodyKind, Surface};
use crate::geometry::pieces::PieceId;
use crate::math::{V3, level, unit};
use crate::shape::CharacterShape;
use crate::solver::{self, Landing, Roles, Walk};
use crate::surroundings::{Contact, Role, Surroundings, Top};
use crate::tolerance::{SIDEWAYS, STALLED};

const RESERVED_VERDICTS: usize = 256;

/// Memory for the roles that took a rehearsal to find. They last for one solve.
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
    pub verdicts: &'a mut Verdicts,
}

impl Roles for StepRules<'_, '_, '_> {
    #[inline]
    fn known(&self, contact: &Contact) -> Role {
        let (limits, tolerance, at) = (&self.around.limits, &self.around.tolerance, &contact.at);
        let is_walkable = at.normal.y >= limits.walkable;
        let is_below = at.point.y <= self.base() + tolerance.slop;
        if is_walkable && (at.on_face || is_below || self.is_underfoot(contact)) {
            return Role::Floor;
        }
        // The ground may rise by this much before the character gets there.
        let expected_rise = (self.walk.guess - self.walk.from.y).max(0.0);
        let is_low = at.point.y <= self.base() + expected_rise + limits.max_step + tolerance.slop;
        if !is_walkable && (at.normal.y < -SIDEWAYS || !(is_low || self.is_underfoot(contact))) {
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
            self.step(contact).map_or(Role::Wall, Role::Step)
        };
        self.verdicts.0.push(Verdict {
            piece: contact.piece,
            point: contact.at.point,
            role,
        });
    }

    fn may_lift(&self, contact: &Contact) -> bool {
        may_lift(self.around, contact)
    }
}

impl<'m> StepRules<'_, 'm, '_> {
    /// The height from which steps are measured, at the start of the substep.
    #[inline]
    fn base(&self) -> f32 {
        self.walk.from.y + self.footing.base
    }

    /// Whether the contact has only slid along the convex thing that the character stood on.
    #[inline]
    fn is_underfoot(&self, contact: &Contact) -> bool {
        let tolerance = &self.around.tolerance;
        let moved = contact.at.point - (self.walk.from + self.footing.offset);
        // Two points of a convex surface are each behind the other's tangent plane.
        moved.dot(&self.footing.contact_normal) <= tolerance.touch
            && moved.dot(&contact.at.normal) >= -tolerance.touch
            && moved.xz().norm() <= self.walk.motion.norm() + tolerance.probe
    }

    /// The top of `contact`, if it is a step.
    fn step(&self, contact: &Contact) -> Option<Top> {
        let (around, shape, limits) = (self.around, self.shape, &self.around.limits);
        if around.owner(contact.tag).kind == BodyKind::Character {
            return None;
        }
        // What it is on already needs only a top, and so does a step down.
        let is_underfoot = self.is_underfoot(contact);
        let rise = match (is_underfoot, self.footing.is_on_step()) {
            (true, true) => limits
                .max_step
                .max(self.walk.motion.norm() * limits.gradient),
            (true, false) => self.walk.motion.norm() * limits.gradient,
            (false, _) => 0.0,
        };
        let top = find_top(around, shape, contact, self.base(), rise);
        if top.is_some() || !is_steppable(around, contact) {
            return top.map(|(top, _)| top);
        }

        let (feet, base, contact) = self.walk_up_to(contact);
        let (top, point) = find_top(around, shape, &contact, base, limits.max_step)?;
        let inward = unit(-level(contact.at.normal))?;
        let mut over = Rehearsal {
            around,
            role: |other: &Contact| {
                let is_under_top =
                    (other.at.point - point).dot(&top.normal) <= around.tolerance.touch;
                if other.role == Role::Wall && is_under_top && other.at.normal.y >= -SIDEWAYS {
                    Role::Step(top)
                } else {
                    other.role
                }
            },
        };
        can_walk(around, shape, feet, inward, contact.gap, &mut over).then_some(top)
    }

    /// Solves the walk with every step a wall, but for the one that it is on.
    pub(super) fn solve_without_new_steps(&self) -> Option<Landing<'m>> {
        let stood_on = Top {
            height: self.walk.from.y + self.footing.offset.y,
            normal: self.footing.normal,
            base: self.base(),
        };
        let role = |contact: &Contact| match self.known(contact) {
            Role::Unjudged if self.footing.is_on_step() && self.is_underfoot(contact) => {
                Role::Step(stood_on)
            }
            Role::Unjudged => Role::Wall,
            role => role,
        };
        let around = self.around;
        solver::walk(
            around,
            self.shape,
            self.walk,
            &mut Rehearsal { around, role },
        )
    }

    /// Where the substep would end if `contact` were a wall: the feet, the height from which steps
    /// are measured there, and the contact as it is there.
    fn walk_up_to(&self, contact: &Contact) -> (V3, f32, Contact) {
        let there = self.solve_without_new_steps().and_then(|landing| {
            let support = landing.support.as_ref();
            let base = support.map_or(self.base(), |support| base_on(self.around, support));
            let same = landing.contacts.iter().find(|c| c.piece == contact.piece)?;
            Some((landing.feet, base, *same))
        });
        there.unwrap_or_else(|| {
            let gap = contact.gap - contact.at.normal.dot(&self.walk.motion);
            (self.walk.from, self.base(), Contact { gap, ..*contact })
        })
    }
}

/// Roles that a function gives at once, for a walk that is only tried or is off the ground.
pub(super) struct Rehearsal<'a, 'm, 'w, F> {
    pub around: &'a Surroundings<'m, 'w>,
    pub role: F,
}

impl<F: Fn(&Contact) -> Role> Roles for Rehearsal<'_, '_, '_, F> {
    #[inline]
    fn known(&self, contact: &Contact) -> Role {
        (self.role)(contact)
    }

    fn judge(&mut self, _: &Contact) {}

    fn may_lift(&self, contact: &Contact) -> bool {
        may_lift(self.around, contact)
    }
}

fn is_steppable(around: &Surroundings<'_, '_>, contact: &Contact) -> bool {
    let owner = around.owner(contact.tag);
    owner.kind != BodyKind::Character && owner.surface != Surface::NotSteppable
}

/// A crease must not be a way up something that may not be stepped on, or a step that was refused.
fn may_lift(around: &Surroundings<'_, '_>, contact: &Contact) -> bool {
    is_steppable(around, contact) && ledge_top(around, contact).is_none()
}

/// Whether the character can close `gap` along `direction`, and then go `min_step_width` farther.
/// It may slide along a side wall to do so.
fn can_walk(
    around: &Surroundings<'_, '_>,
    shape: &CharacterShape,
    mut from: V3,
    direction: V3,
    gap: f32,
    roles: &mut impl Roles,
) -> bool {
    let mut left = gap.max(0.0) + around.limits.min_width;
    while left > around.tolerance.touch {
        let length = left.min(around.limits.substep);
        let landing = solver::or_shorter(|share| {
            let walk = Walk {
                from,
                motion: direction * (length * share),
                guess: from.y,
                lowest: from.y,
                pushback: 0.0,
            };
            Some((solver::walk(around, shape, &walk, roles)?.feet, share))
        });
        let Some((feet, share)) = landing else {
            return false;
        };
        let gained = (feet - from).dot(&direction);
        if gained < STALLED * length * share {
            return false;
        }
        (from, left) = (feet, left - gained);
    }
    true
}
