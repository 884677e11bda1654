//! A prism against a triangle: in closed form over its face, and by GJK elsewhere.

use super::convex::to_convex;
use super::footprint::Prism;
use crate::geometry::capsule::Proximity;
use crate::math::{V3, V3d, narrow, widen};

pub(crate) fn to_triangle(prism: &Prism, corners: [V3; 3], within: f32) -> Option<Proximity> {
    let [a, b, c] = corners.map(widen);
    if let Some(normal) = (b - a).cross(&(c - a)).try_normalize(0.0) {
        let centre = widen(prism.base) + V3d::y() * f64::from(prism.height / 2.0);
        let side = normal * 1.0_f64.copysign(normal.dot(&(centre - a)));
        let plane = prism.to_half_space(narrow(side), side.dot(&a) as f32);
        if plane.distance > within {
            return None;
        }
        // An overlap that is nearer to an edge than it is deep may have a shorter way out.
        let margin = f64::from(-plane.distance).max(0.0);
        let is_inside = |from: V3d, to: V3d| {
            let inward = normal.cross(&(to - from));
            let depth = inward.dot(&(widen(plane.point) - from));
            depth >= 0.0 && depth * depth >= margin * margin * inward.norm_squared()
        };
        if is_inside(a, b) && is_inside(b, c) && is_inside(c, a) {
            return Some(plane);
        }
    }
    let support = |d: V3d| {
        let farther = |p: V3d, q: V3d| if q.dot(&d) > p.dot(&d) { q } else { p };
        farther(farther(a, b), c)
    };
    to_convex(prism, support, (a + b + c) / 3.0, within)
}
