//! Steep contacts that between them hold the character as a floor would.
//!
//! ```text
//!     \     /      Neither side can be stood on. But their normals add up to one that points
//!      \ O /       straight up from the crease, and their gaps add up to the gap along it. If
//!       \ /        that normal is walkable, the two are a floor.
//!        V
//! ```

use crate::geometry::capsule::Proximity;
use crate::geometry::planes::Planes;
use crate::math::{V3, unit};
use crate::surroundings::{Contact, Role, Surroundings};
use crate::tolerance::{NO_HEADING, SIDEWAYS};

/// The floor that two walls make, if their crease is walkable and gravity presses into both.
#[inline]
pub(super) fn crease_floor(
    around: &Surroundings<'_, '_>,
    a: &Contact,
    b: &Contact,
) -> Option<Contact> {
    let (first, second) = (a.at.normal, b.at.normal);
    // The weights that bring the sum of the two normals nearest to `up`.
    let cosine = first.dot(&second);
    let weights = [first.y - cosine * second.y, second.y - cosine * first.y];
    let walkable = around.limits.walkable;
    if weights[0] <= 0.0 || weights[1] <= 0.0 || first.y >= walkable || second.y >= walkable {
        return None;
    }
    let sum = first * weights[0] + second * weights[1];
    let length = sum.norm();
    // Between sides that are all but upright, a tiny gap would stand for a long fall.
    let is_floor = length > SIDEWAYS * (weights[0] + weights[1]) && sum.y >= walkable * length;
    // Raise it a little. Otherwise rounding would leave no room between the sides.
    let gap = (a.gap * weights[0] + b.gap * weights[1]) / length - around.tolerance.slop / 2.0;
    let lower = if a.at.point.y <= b.at.point.y { a } else { b };
    is_floor.then(|| wedge(lower, sum / length, gap))
}

/// The floor that any number of `touching` contacts make, if they let the character slide no more
/// steeply than walkable ground would.
pub(crate) fn wedge_floor<'c>(
    around: &Surroundings<'_, '_>,
    touching: impl Iterator<Item = &'c Contact> + Clone,
) -> Option<Contact> {
    let mut planes = Planes::default();
    for contact in touching.clone() {
        planes.push(contact.at.normal, 0.0);
    }
    let slide = planes.nearest(-V3::y(), NO_HEADING)?;
    let normal = unit(slide + V3::y()).filter(|normal| normal.y >= around.limits.walkable)?;
    let lowest = touching.min_by(|a, b| a.at.point.y.total_cmp(&b.at.point.y))?;
    Some(wedge(lowest, normal, 0.0))
}

/// Whether a nearer contact's tangent plane hides this one, as a face hides the edge of its seam.
/// Its normal then says nothing of the surface.
pub(crate) fn is_hidden(
    around: &Surroundings<'_, '_>,
    contact: &Contact,
    contacts: &[Contact],
) -> bool {
    let slop = around.tolerance.slop;
    !contact.at.on_face
        && contacts.iter().any(|Contact { at, .. }| {
            at.distance < contact.at.distance - slop
                && (contact.at.point - at.point).dot(&at.normal) <= slop
        })
}

/// The contact with a floor of this `normal`, which `side` helps to make.
pub(crate) fn wedge(side: &Contact, normal: V3, gap: f32) -> Contact {
    // The floor touches the character lower down than the sides do.
    let base = side.at.point.y + (side.at.normal.y - normal.y) * side.at.distance;
    Contact {
        at: Proximity {
            normal,
            on_face: false,
            ..side.at
        },
        gap,
        role: Role::Wedge { base },
        ..*side
    }
}
