//! `perch_distance`: how far past an edge the character can stand.

use super::probe::ground_under;
use crate::math::{V3, level};
use crate::surroundings::{Contact, Role, Surroundings};

/// Whether `contact` is an edge that the axis is too far past to be held by it. With ground a step
/// below it never is, so that stairs can be stood on anywhere.
#[inline]
pub(super) fn overhangs(around: &Surroundings<'_, '_>, contact: &Contact) -> bool {
    let (limits, at) = (&around.limits, &contact.at);
    limits.perch.is_some_and(|most| {
        let to_axis = level(contact.feet - at.point);
        let start = contact.feet + V3::y() * limits.substep;
        let lowest = at.point.y - limits.max_step.max(limits.snap) - around.tolerance.touch;
        !at.on_face
            && !matches!(contact.role, Role::Wedge { .. })
            && at.normal.y > 0.0
            && to_axis.norm() > most
            && ground_under(around, start, around.tolerance.probe, lowest).is_none()
    })
}
