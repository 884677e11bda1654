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
        !at.on_face
            && !matches!(contact.role, Role::Wedge { .. })
            && at.normal.y > 0.0
            && to_axis.norm() > most
            && !has_stairs_below(around, contact, to_axis)
    })
}

/// Whether there is ground under the axis that is a step below the edge, or below a tread between.
/// A round bottom rolls so far off an edge that the axis may be past the whole of the next tread.
fn has_stairs_below(around: &Surroundings<'_, '_>, contact: &Contact, to_axis: V3) -> bool {
    let (limits, tolerance) = (&around.limits, &around.tolerance);
    let axis = contact.feet + V3::y() * limits.substep;
    let step_below = |start: V3, height: f32| {
        let lowest = height - limits.max_step.max(limits.snap) - tolerance.touch;
        // Stay within what was gathered.
        let lowest = lowest.max(contact.feet.y - limits.depth);
        ground_under(around, start, tolerance.probe, [lowest, start.y]).map(|ground| ground.point.y)
    };
    let edge = contact.at.point.y;
    let by_a_tread = || step_below(axis, step_below(axis - to_axis / 2.0, edge)?);
    step_below(axis, edge).or_else(by_a_tread).is_some()
}
