//! The height at which a contact holds the character.

use crate::math::{V3, level};
use crate::shape::Figure;
use crate::surroundings::{Contact, Role};
use crate::tolerance::SIDEWAYS;

/// The height of feet above `place` that rest on `contact`, which was measured from `feet`.
#[inline]
pub(super) fn rest_height(
    shape: &Figure,
    walkable: f32,
    contact: &Contact,
    feet: V3,
    place: V3,
) -> Option<f32> {
    let Contact { at, gap, .. } = contact;
    let on_plane = || feet.y - (gap + at.normal.dot(&level(place - feet))) / at.normal.y;
    if at.normal.y >= walkable {
        return Some(on_plane());
    }
    // A steep tangent plane would throw the character up. Resting on the point itself is exact.
    let on_point = |height: f32| {
        let point = V3::new(at.point.x, height, at.point.z);
        shape.height_on_point(place, point, at.distance - gap)
    };
    match contact.role {
        // On the side of a step, the contact point slides up as far as the top.
        Role::Step(top) if at.on_face || at.normal.y < SIDEWAYS => {
            let on_side = (at.normal.y > 0.0).then(on_plane);
            let on_top = on_point(top.height);
            on_top.into_iter().chain(on_side).reduce(f32::min)
        }
        _ => on_point(at.point.y),
    }
}
