//! `perch_distance`: how far past an edge the character can stand.

use super::probe::ground_under;
use crate::surroundings::{Contact, Role, Surroundings};

/// Whether `contact` is an edge that the axis is too far past to be held by it. With ground a step
/// below it never is, so that stairs can be stood on anywhere.
#[inline]
pub(super) fn overhangs(around: &Surroundings<'_, '_>, contact: &Contact) -> bool {
    let (limits, at) = (&around.limits, &contact.at);
    limits.perch.is_some_and(|most| {
        let to_axis = at.normal * at.distance;
        let lowest = at.point.y - limits.max_step.max(limits.snap) - around.tolerance.touch;
        !at.on_face
            && !matches!(contact.role, Role::Wedge { .. })
            && at.normal.y > 0.0
            && to_axis.xz().norm() > most
            && ground_under(around, at.point + to_axis, around.tolerance.probe, lowest).is_none()
    })
}
