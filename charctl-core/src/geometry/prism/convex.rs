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
/// Each look passes at least one edge of the piece's face.
const MAX_LOOKS: usize = 4;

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
    let (view, tolerance) = (VIEW * f64::from(prism.height), PART_OF_CONTACT * size);
    // Look from the preferred point of the prism. If that misses the contact, go toward a point that
    // is known to be in it, as far as where the piece begins.
    let mut from = widen(prism.point_against(normal));
    for look in 0..MAX_LOOKS {
        let (eye, mut simplex) = (from + found.normal * view, Simplex::default());
        let pair = |d: V3d| Vertex {
            a: eye,
            b: support(-d),
        };
        let seen = closest(pair, &mut simplex, found.normal).points.b;
        let on_prism = narrow(seen) + normal * distance;
        if (prism.nearest(on_prism) - on_prism).norm() <= tolerance
            && (found.points.b - seen).dot(&found.normal) <= f64::from(tolerance)
        {
            let [p, q, r, _] = simplex.vertices.map(|vertex| vertex.b);
            return Some(Proximity {
                distance,
                normal,
                point: narrow(seen),
                on_face: look == 0 && simplex.len == 3 && p != q && q != r && r != p,
            });
        }
        let (way, offset) = (found.points.a - from, seen - from);
        let aside = offset - found.normal * offset.dot(&found.normal);
        let share = aside.norm_squared() / aside.dot(&way);
        if !(share > 0.0 && share < 1.0) {
            break;
        }
        from += way * share;
    }
    Some(Proximity {
        distance,
        normal,
        point: narrow(found.points.b),
        on_face: false,
    })
}
