//! Whether something in a grounded character's way is a floor, a step or a wall.
//!
//! The character rehearses it. It is a wall if part 2 or 3 fails, and a step otherwise.
//!
//! ```text
//!                    .-.             1. Walk up to it, and note the height of the ground there.
//!            .-.    ( 3 )            2. Probe it for a walkable top, within `max_step_height`
//!           ( 1 )  2 '-'_______         of that ground.
//!     _______'-'__|                  3. Walk on by `min_step_width`, rolling over it.
//! ```
//!
//! Nothing here depends on where the substep began, so the answer is the same at any speed.

use super::footing::{Footing, FootingKind, base_on};
use super::probe::{find_top, is_ramp};
use super::rehearsal::{Rehearsal, can_walk, is_steppable, may_bear};
use crate::backend::BodyKind;
use crate::geometry::pieces::PieceId;
use crate::math::{V3, level};
use crate::shape::Figure;
use crate::solver::{self, Landing, Roles, Walk};
use crate::surroundings::{Contact, Role, Surroundings, Top};
use crate::tolerance::{SAME_CONTACT, SIDEWAYS};

/// A step of up to this many radii needs no width. A substep can pass right over its edge, so a test
/// would refuse it at some speeds only.
const LOW_STEP: f32 = 0.125;
/// How many times a face is looked at on the way to it, to find the part that is touched first.
const APPROACHES: usize = 3;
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
    pub shape: &'a Figure,
    pub walk: &'a Walk,
    pub footing: &'a Footing,
    pub verdicts: &'a mut Verdicts,
}

impl Roles for StepRules<'_, '_, '_> {
    #[inline]
    fn known(&self, contact: &Contact) -> Role {
        let (limits, tolerance, at) = (&self.around.limits, &self.around.tolerance, &contact.at);
        let is_walkable = at.normal.y >= limits.walkable;
        let (lowest, highest) = self.base_range();
        if is_walkable {
            if limits.pushes_characters && self.is_another_head(contact) {
                return Role::Wall;
            }
            // A face may have a lip, but that is no higher than the contact.
            let lip = match (at.on_face, self.shape.is_flat()) {
                (true, _) => limits.max_step,
                // A flat bottom meets every ripple of rough ground, and cannot slide round it.
                (false, true) => tolerance.touch,
                (false, false) => 0.0,
            };
            if at.point.y <= lowest + lip + tolerance.slop || self.is_underfoot(contact) {
                return Role::Floor;
            }
        } else if at.normal.y < -SIDEWAYS {
            return Role::Wall;
        }
        // Triangles that share an edge give the same contact, and share its verdict.
        let verdict = self.verdicts.0.iter().find(|verdict| {
            // A flat side's contact goes up a riser as the feet do, from one triangle to the next.
            let way = match verdict.role {
                Role::Step(top)
                    if self.shape.is_flat() && at.point.y <= top.height + tolerance.touch =>
                {
                    level(verdict.point - at.point)
                }
                _ => verdict.point - at.point,
            };
            verdict.piece == contact.piece || way.norm() <= tolerance.touch
        });
        // A verdict stands while the contact slides up a sloping edge, or the solver would cycle.
        if let Some(verdict) = verdict {
            return verdict.role;
        }
        let is_high = at.point.y > highest + limits.max_step + tolerance.slop;
        if is_high && !is_walkable && !self.is_underfoot(contact) {
            Role::Wall
        } else {
            Role::Unjudged
        }
    }

    fn judge(&mut self, contact: &Contact) {
        let role = self.role_of(contact);
        self.verdicts.0.push(Verdict {
            piece: contact.piece,
            point: contact.at.point,
            role,
        });
    }

    fn may_bear(&self, contact: &Contact) -> bool {
        may_bear(self.around, contact)
    }
}

impl<'m> StepRules<'_, 'm, '_> {
    /// The height from which steps are measured, at the start of the substep.
    #[inline]
    fn base(&self) -> f32 {
        self.walk.from.y + self.footing.base
    }

    /// The least and the most that the base is during the substep, if the ground goes on as it is.
    #[inline]
    fn base_range(&self) -> (f32, f32) {
        // On an edge the feet rise and fall, but the point that they stand on does not.
        let rise = if self.footing.is_on_step() {
            0.0
        } else {
            self.walk.guess - self.walk.from.y
        };
        let base = self.base();
        (base + rise.min(0.0), base + rise.max(0.0))
    }

    /// Whether a walkable contact is on top of an edge that no walkable ground leads up to.
    fn has_lip(&self, contact: &Contact) -> bool {
        let (around, walk) = (self.around, self.walk);
        if !contact.at.on_face {
            // Under a flat bottom, the side of a ramp looks like its foot. Only its height tells.
            let rise = contact.feet.y - contact.gap / contact.at.normal.y - walk.from.y;
            let most = (walk.motion.norm() + walk.pushback) * around.limits.gradient;
            let is_too_high = self.shape.is_flat() && rise > most + around.tolerance.touch;
            return is_too_high || !is_ramp(around, contact);
        }
        // A substep can pass right over a low edge, so close in on the face from its start.
        let way = walk.motion + V3::y() * (walk.guess - walk.from.y);
        let mut share = 0.0;
        (0..APPROACHES).all(|_| {
            let contacts = around.contacts_within(
                self.shape,
                walk.from + way * share,
                2.0 * around.limits.substep,
            );
            contacts
                .iter()
                .find(|c| c.piece == contact.piece)
                .is_some_and(|near @ Contact { at, gap, .. }| {
                    share = (share + (gap / -at.normal.dot(&way)).max(0.0)).min(1.0);
                    !at.on_face && !is_ramp(around, near)
                })
        })
    }

    /// A character that is pushed, however small, must not become a ramp.
    #[inline(never)]
    fn is_another_head(&self, contact: &Contact) -> bool {
        let owner = self.around.owner(contact.tag);
        owner.kind == BodyKind::Character && owner.collider != self.footing.collider
    }

    /// Whether the contact has only slid along the convex thing that the character stood on.
    #[inline]
    fn is_underfoot(&self, contact: &Contact) -> bool {
        let (walk, tolerance) = (self.walk, &self.around.tolerance);
        let range = walk.motion.norm() + self.shape.contact_drift();
        (self.footing).slides_to(&contact.at, walk.from, range, tolerance)
    }

    /// The role of a contact that only probes can tell.
    fn role_of(&self, contact: &Contact) -> Role {
        let (around, limits) = (self.around, &self.around.limits);
        let is_walkable = |contact: &Contact| contact.at.normal.y >= limits.walkable;
        if is_walkable(contact) && !self.has_lip(contact) {
            return Role::Floor;
        }
        if around.owner(contact.tag).kind == BodyKind::Character {
            return Role::Wall;
        }
        let (is_underfoot, (lowest, highest)) = (self.is_underfoot(contact), self.base_range());
        let along_edge = self.walk.motion.norm() * limits.gradient;
        let base = if is_underfoot { self.base() } else { lowest };
        // Refuse most walls now, without a rehearsal. The limit is generous, because on the way to
        // the contact the ground may rise, and the contact may slide down an edge.
        let slides = is_underfoot || !contact.at.on_face;
        let highest = highest + limits.max_step + if slides { along_edge } else { 0.0 };
        let top = find_top(around, self.shape, contact, base, highest).map(|(top, _)| top);
        if top.is_none() && !is_walkable(contact) {
            return Role::Wall;
        }
        // What it is on already needs only a top, and so does a step down.
        let rise = match (is_underfoot, self.footing.is_on_step()) {
            (true, true) => along_edge + limits.max_step,
            (true, false) => along_edge,
            (false, _) => 0.0,
        };
        if let Some(top) = top.filter(|top| top.height <= base + rise + around.tolerance.slop) {
            return Role::Step(top);
        }
        match self.walk_up_to(contact) {
            Some((_, _, first))
                if is_walkable(&first) && (first.at.on_face || is_ramp(around, &first)) =>
            {
                Role::Floor
            }
            Some((feet, base, first)) => self
                .mount(feet, base, &first)
                .map_or(Role::Wall, Role::Step),
            // No level move may leave a ripple that is far under a flat bottom.
            None => (top.filter(|top| self.needs_no_width(contact, top.height - base)))
                .filter(|top| top.height - base <= limits.max_step && is_steppable(around, contact))
                .map_or(Role::Wall, Role::Step),
        }
    }

    fn needs_no_width(&self, contact: &Contact, height: f32) -> bool {
        contact.at.normal.y >= self.around.limits.walkable
            && height <= LOW_STEP * self.shape.radius()
    }

    /// The top of `contact`, if feet at `feet` can get onto it from ground at `base`.
    fn mount(&self, feet: V3, base: f32, contact: &Contact) -> Option<Top> {
        let (around, shape) = (self.around, self.shape);
        is_steppable(around, contact).then_some(())?;
        let (top, point) = find_top(around, shape, contact, base, base + around.limits.max_step)?;
        if self.needs_no_width(contact, top.height - base) {
            return Some(top);
        }
        let inward = -contact.outward()?;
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
        can_walk(around, shape, feet, inward, &mut over).then_some(top)
    }

    /// Solves the walk with every step a wall, but for the edge that it is on.
    pub(super) fn solve_without_new_steps(&self) -> Option<Landing<'m>> {
        let stood_on = Top {
            height: self.walk.from.y + self.footing.offset.y,
            normal: self.footing.normal,
            base: self.base(),
        };
        let role = |contact: &Contact| match self.known(contact) {
            Role::Unjudged | Role::Step(_)
                if self.footing.kind != FootingKind::Wedge && self.is_underfoot(contact) =>
            {
                Role::Step(stood_on)
            }
            Role::Unjudged | Role::Step(_) => Role::Wall,
            role => role,
        };
        let around = self.around;
        solver::walk(
            around,
            self.shape,
            &Walk {
                // The contact that is being judged may be left behind another wall.
                margin: around.limits.substep,
                ..*self.walk
            },
            &mut Rehearsal { around, role },
        )
    }

    /// Where the substep would end if `contact` were a wall: the feet, the height from which steps
    /// are measured there, and the contact as it is there.
    fn walk_up_to(&self, contact: &Contact) -> Option<(V3, f32, Contact)> {
        let landing = self.solve_without_new_steps()?;
        let support = landing.support.as_ref();
        let base = support.map_or(self.base(), |support| base_on(self.around, support));
        let same = landing.contacts.iter().find(|c| c.piece == contact.piece);
        // From down there, a flat side may meet the same riser by another of its pieces.
        let is_flush = |other: &&Contact| {
            self.shape.is_flat()
                && other.gap <= self.around.tolerance.touch
                && other.at.normal.dot(&contact.at.normal) > SAME_CONTACT
        };
        let same = same.or_else(|| landing.contacts.iter().find(is_flush))?;
        Some((landing.feet, base, *same))
    }
}
