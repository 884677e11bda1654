//! A prism against any convex shape, by GJK.

use super::footprint::Prism;
use crate::geometry::capsule::Proximity;
use crate::geometry::gjk::{closest, closest_within};
use crate::geometry::simplex::{Simplex, Vertex};
use crate::math::{V3d, narrow, widen};

/// The contact is looked at from this many times the prism's size away, along the normal. From
/// there the nearest point of the piece is on the part that touches.
const VIEW: f64 = 30.0;
/// A point within this share of the prism's size of the contact is part of it.
const PART_OF_CONTACT: f32 = 1e-3;

/// The distance to the shape whose support function is `support`, and which lies about `origin`.
pub(crate) fn to_convex(
    prism: &Prism,
    support: impl Fn(V3d) -> V3d,
    origin: V3d,
    within: f32,
) -> Option<Proximity> {
    let pair = |d: V3d| Vertex {
        a: prism.support(d),
        b: support(-d),
    };
    let guess = widen(prism.base) + V3d::y() * f64::from(prism.height / 2.0) - origin;
    // An overlap has no lower bound until its depth is found.
    let found =
        closest_within(pair, &mut Simplex::default(), guess, within.max(0.0).into()).ok()?;
    let (distance, normal) = (found.distance as f32, narrow(found.normal));
    if distance.is_nan() || distance > within {
        return None;
    }
    let size = prism.height.min(prism.footprint.outer_radius());
    let eye = widen(prism.point_against(normal))
        + found.normal * (VIEW * f64::from(prism.height.max(size)));
    let mut simplex = Simplex::default();
    let seen = closest(
        |d| Vertex {
            a: eye,
            b: support(-d),
        },
        &mut simplex,
        found.normal,
    );
    let point = narrow(seen.points.b);
    let on_prism = point + normal * distance;
    let is_part = (prism.nearest(on_prism) - on_prism).norm() <= PART_OF_CONTACT * size
        && (found.points.b - seen.points.b).dot(&found.normal) <= f64::from(PART_OF_CONTACT * size);
    let [p, q, r, _] = simplex.vertices.map(|vertex| vertex.b);
    Some(Proximity {
        distance,
        normal,
        point: if is_part {
            point
        } else {
            narrow(found.points.b)
        },
        on_face: is_part && simplex.len == 3 && p != q && q != r && r != p,
    })
}
