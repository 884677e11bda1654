//! Feels the surface beyond a contact with a small ball, the probe.
//!
//! The edge of a stair and a steep slope give the same contact normal, so the contact alone cannot
//! tell them apart. Probing needs no knowledge of how pieces join, and works alike on boxes,
//! meshes, hulls and curves.

use crate::backend::BodyKind;
use crate::geometry::capsule::Proximity;
use crate::math::{V3, level, unit};
use crate::shape::{CharacterShape, Volume};
use crate::surroundings::{Contact, Hit, Surroundings, Top};
use crate::tolerance::{SAME_WAY, SIDEWAYS, Tolerance};

/// How many places along a bevel or a curve are probed for its top.
const MAX_SAMPLES: usize = 4;
/// The probe reaches at most this many times as far up and down as it does along.
const MAX_SPAN: f32 = 8.0;

/// The normal of the walkable top that `contact` is an edge of, if it is one.
pub(super) fn ledge_top(around: &Surroundings<'_, '_>, contact: &Contact) -> Option<V3> {
    let at = &contact.at;
    let is_character = around.owner(contact.tag).kind == BodyKind::Character;
    if at.on_face || at.normal.y < SIDEWAYS || is_character {
        return None;
    }
    walkable_beside(around, at.point, unit(-level(at.normal))?)
}

/// Whether a walkable surface leads up to the contact from the character's side.
pub(super) fn is_ramp(around: &Surroundings<'_, '_>, at: &Proximity) -> bool {
    let outward = unit(level(at.normal));
    outward.is_none_or(|outward| walkable_beside(around, at.point, outward).is_some())
}

/// Whether a steep face carries on as it is to above `limit`.
pub(super) fn slopes_past(
    around: &Surroundings<'_, '_>,
    contact: &Proximity,
    inward: V3,
    limit: f32,
) -> bool {
    let probe = around.tolerance.probe;
    let run = contact.normal.y / contact.normal.xz().norm();
    let uphill = (V3::y() + inward * run) * (limit + 2.0 * probe - contact.point.y);
    let is_same_slope = |share: f32| {
        let beside = contact.point + uphill * share + contact.normal * probe;
        let nearest = around.nearest(&Volume::ball(beside, 2.0 * probe));
        nearest.is_some_and(|at| {
            at.on_face
                && at.normal.y < around.limits.walkable
                && at.normal.dot(&contact.normal) > SAME_WAY
        })
    };
    // Look halfway as well, because the bevels of a steep stair may line up.
    contact.on_face && contact.normal.y > SIDEWAYS && [1.0, 0.5].into_iter().all(is_same_slope)
}

/// Where the obstacle stops being steep, if that is under `limit`.
pub(super) fn find_top(
    around: &Surroundings<'_, '_>,
    shape: &CharacterShape,
    contact: &Contact,
    inward: V3,
    limit: f32,
) -> Option<Top> {
    match ledge_top(around, contact) {
        Some(normal) => Some(Top {
            height: contact.at.point.y,
            normal,
            is_ground: true,
        }),
        None => find_rest(around, shape, contact, inward, limit).map(|rest| Top {
            height: rest.point.y,
            normal: rest.normal,
            is_ground: false,
        }),
    }
}

/// Looks inward of the contact for a place where a ball rests as on walkable ground: the top of a
/// riser, a bevel, a pipe or a ridge. A steep slope or a leaning pole has none.
fn find_rest(
    around: &Surroundings<'_, '_>,
    shape: &CharacterShape,
    contact: &Contact,
    inward: V3,
    limit: f32,
) -> Option<Proximity> {
    let (from, walkable) = (contact.at, around.limits.walkable);
    let Tolerance {
        slop, touch, probe, ..
    } = around.tolerance;
    let radius = shape.radius() / 2.0;
    let over = level(from.point) + V3::y() * (limit + radius + slop);
    let ball = |ahead: f32| Volume::ball(over + inward * ahead, radius);

    // The ball comes in over the limit, so whatever is higher stops it.
    let mut before = -radius - probe;
    // Stay within what was gathered. Otherwise the answer would depend on the frame's heading.
    let from_axis = from.distance * from.normal.xz().norm();
    let mut beyond = shape.reach() + around.limits.lookahead - radius - from_axis;
    if let Some(Hit { share, tag, at }) = around.sweep(&ball(before), inward * (beyond - before)) {
        // A plane or a convex solid that is still steep up there is steep all the way.
        let is_same = is_in_plane(&at, &from, touch)
            || (tag == contact.tag && !around.pieces().is_triangle(contact.piece));
        if is_same && at.normal.y < walkable {
            return None;
        }
        beyond = before + (beyond - before) * share - probe;
    }

    // On an edge the probe's lowest point is below the contact, so cast that much farther.
    let lowest = from.point.y - probe;
    let drop = V3::y() * (lowest - radius * (1.0 - walkable) - limit);
    let mut ahead = beyond.min(0.0);
    for _ in 0..MAX_SAMPLES {
        if ahead < before {
            return None;
        }
        let rest = around.sweep(&ball(ahead), drop).map(|hit| hit.at);
        match rest.filter(|at| at.point.y >= lowest) {
            Some(at) if at.normal.y >= walkable => return (at.point.y <= limit).then_some(at),
            Some(at) if at.normal.dot(&inward) < 0.0 => before = ahead,
            None if ahead < 0.0 => before = ahead,
            _ => beyond = ahead,
        }
        ahead = (before + beyond) / 2.0;
    }
    None
}

/// The normal of the walkable surface that carries on from `point` toward `direction`, if any.
fn walkable_beside(around: &Surroundings<'_, '_>, point: V3, direction: V3) -> Option<V3> {
    let Tolerance { touch, probe, .. } = around.tolerance;
    let radius = probe / 2.0;
    let span = probe * (1.5 * around.limits.gradient).min(MAX_SPAN) + touch;
    let over = point + V3::y() * (span + radius);
    // Pass over the point first. Otherwise the probe could start inside a hollow mesh's wall.
    let [from, to] = [-probe, probe].map(|ahead| over + direction * ahead);
    if around
        .sweep(&Volume::ball(from, radius), to - from)
        .is_some()
    {
        return None;
    }
    let hit = around.sweep(&Volume::ball(to, radius), V3::y() * (-2.0 * span))?;
    (hit.at.normal.y >= around.limits.walkable).then_some(hit.at.normal)
}

/// Whether two contacts lie on one plane.
fn is_in_plane(a: &Proximity, b: &Proximity, tolerance: f32) -> bool {
    [a.normal, b.normal]
        .iter()
        .all(|normal| normal.dot(&(a.point - b.point)).abs() <= tolerance)
}
