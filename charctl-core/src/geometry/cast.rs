//! Sweeping one convex shape against another.

use nalgebra::Vector3;

use super::Support;
use super::gjk::closest;
use super::simplex::{Simplex, Vertex};
use crate::math::{V3d, narrow, widen};

/// A sweep stops this far short, in metres, where the normal is still well defined.
const STANDOFF: f64 = 2e-6;
/// Only a path that grazes a curved surface needs more than a few.
const MAX_STEPS: usize = 48;

/// Where a sweep first touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The share of the motion that was free, from 0 to 1.
    pub fraction: f32,
    /// The unit normal of the shape that was hit.
    pub normal: Vector3<f32>,
    /// The point that was hit, in metres.
    pub point: Vector3<f32>,
}

/// Moves `a` by `motion` (metres) and finds where it first touches `b`. Shapes that start in touch
/// hit at 0. To cast a ray, sweep a [`Shape::Point`](super::Shape::Point).
///
/// The distance is convex along the path, so Newton's method never overshoots. If it does not
/// converge it stops short: it never reports a miss that it has not proved.
pub fn cast(a: &Support<'_>, motion: Vector3<f32>, b: &Support<'_>) -> Option<CastHit> {
    let motion = widen(motion);
    let radii = f64::from(a.radius()) + f64::from(b.radius());
    let mut simplex = Simplex::default();
    let mut fraction = 0.0;
    let mut steps = 0;
    loop {
        let offset = motion * fraction;
        let pair = |d: V3d| Vertex {
            a: a.core_point(d) + offset,
            b: b.core_point(-d),
        };
        let found = closest(pair, &mut simplex, a.origin() + offset - b.origin());
        let gap = found.distance - radii;
        if gap <= 2.0 * STANDOFF || steps == MAX_STEPS {
            return Some(CastHit {
                fraction: fraction as f32,
                normal: narrow(found.normal),
                point: narrow(found.points.b + found.normal * f64::from(b.radius())),
            });
        }
        let closing = -found.normal.dot(&motion);
        let advance = (gap - STANDOFF) / closing;
        if !(closing > 0.0 && fraction + advance <= 1.0) {
            return None;
        }
        for vertex in &mut simplex.vertices {
            vertex.a += motion * advance;
        }
        fraction += advance;
        steps += 1;
    }
}
