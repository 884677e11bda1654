//! Walks whose roles are settled beforehand, so that they judge nothing.

use super::probe::ledge_top;
use crate::backend::{BodyKind, Surface};
use crate::math::V3;
use crate::shape::Figure;
use crate::solver::{self, Roles, Walk};
use crate::surroundings::{Contact, Role, Surroundings};
use crate::tolerance::STALLED;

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

    fn may_bear(&self, contact: &Contact) -> bool {
        may_bear(self.around, contact)
    }
}

pub(super) fn is_steppable(around: &Surroundings<'_, '_>, contact: &Contact) -> bool {
    let owner = around.owner(contact.tag);
    owner.kind != BodyKind::Character && owner.surface != Surface::NotSteppable
}

/// A crease must not be a way up something that may not be stepped on, or a step that was refused.
pub(super) fn may_bear(around: &Surroundings<'_, '_>, contact: &Contact) -> bool {
    is_steppable(around, contact) && ledge_top(around, contact).is_none()
}

/// Whether the character can go `min_step_width` along `direction`. It may slide along a side wall
/// to do so.
pub(super) fn can_walk(
    around: &Surroundings<'_, '_>,
    shape: &Figure,
    mut from: V3,
    direction: V3,
    roles: &mut impl Roles,
) -> bool {
    let mut left = around.limits.min_width;
    while left > around.tolerance.touch {
        let length = left.min(around.limits.substep);
        let landing = solver::or_shorter(|share| {
            let walk = Walk {
                from,
                motion: direction * (length * share),
                guess: from.y,
                lowest: from.y,
                pushback: 2.0 * around.tolerance.slop,
                margin: around.tolerance.contact_margin,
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
