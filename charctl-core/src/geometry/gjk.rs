//! The distance between two convex shapes, by GJK. It works in double precision, which costs
//! nothing in scalar code and keeps kilometre-wide shapes exact.

use nalgebra::Vector3;

use super::simplex::{Simplex, Vertex};
use super::{Support, epa};
use crate::math::{V3d, narrow};

/// The search ends when the distance is known to within this, in metres. A curved surface's
/// normal is only as good as the square root of it.
const DISTANCE_TOLERANCE: f64 = 1e-8;
/// Cores nearer than this, in metres, give no usable direction and count as overlapping.
const TOUCHING: f64 = 1e-7;
/// Polyhedra need under ten steps; curved shapes need more.
const MAX_STEPS: usize = 64;

/// How two convex shapes lie to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation {
    /// The gap in metres, or minus the depth if they overlap.
    pub distance: f32,
    /// The unit vector along which the first shape leaves the second soonest.
    pub normal: Vector3<f32>,
    /// The first shape's nearest (or deepest) point, in metres.
    pub point_a: Vector3<f32>,
    /// The second shape's nearest (or deepest) point, in metres.
    pub point_b: Vector3<f32>,
}

/// The distance or overlap between two shapes in one frame, radii included.
pub fn separation(a: &Support<'_>, b: &Support<'_>) -> Separation {
    let pair = |d: V3d| Vertex {
        a: a.core_point(d),
        b: b.core_point(-d),
    };
    let cores = closest(pair, &mut Simplex::default(), a.origin() - b.origin());
    cores.with_radii(a.radius(), b.radius())
}

/// [`Separation`] between the shapes' cores.
#[derive(Clone, Copy, Debug)]
pub(super) struct Closest {
    pub distance: f64,
    pub normal: V3d,
    pub points: Vertex,
}

impl Closest {
    pub(super) fn with_radii(&self, a: f32, b: f32) -> Separation {
        let (a, b) = (f64::from(a), f64::from(b));
        Separation {
            distance: (self.distance - a - b) as f32,
            normal: narrow(self.normal),
            point_a: narrow(self.points.a - self.normal * a),
            point_b: narrow(self.points.b + self.normal * b),
        }
    }
}

/// [`closest_within`] at any distance.
pub(super) fn closest(pair: impl Fn(V3d) -> Vertex, simplex: &mut Simplex, guess: V3d) -> Closest {
    match closest_within(pair, simplex, guess, f64::INFINITY) {
        Ok(found) | Err(found) => found,
    }
}

/// Finds the nearest points of two cores. `pair(d)` gives the first's farthest point along `d` and
/// the second's along `-d`. The search starts from `simplex` or, if that is empty, from `guess`, a
/// direction from the second to the first.
///
/// Gives up as soon as they are known to be over `limit` apart: `Err` then holds a lower bound.
#[inline]
pub(super) fn closest_within(
    pair: impl Fn(V3d) -> Vertex,
    simplex: &mut Simplex,
    guess: V3d,
    limit: f64,
) -> Result<Closest, Closest> {
    let (mut toward, mut distance) = if simplex.len == 0 {
        (
            guess.try_normalize(0.0).unwrap_or_else(V3d::y),
            f64::INFINITY,
        )
    } else {
        direction_and_length(simplex.reduce())
    };
    for _ in 0..MAX_STEPS {
        if distance <= TOUCHING {
            return Ok(epa::deepest(&pair, simplex));
        }
        let vertex = pair(-toward);
        let at_least = vertex.point().dot(&toward);
        if at_least > limit {
            return Err(Closest {
                distance: at_least,
                normal: toward,
                points: vertex,
            });
        }
        if distance - at_least <= DISTANCE_TOLERANCE {
            break;
        }
        simplex.push(vertex);
        let (next, shorter) = direction_and_length(simplex.reduce());
        // Rounding has taken over, or a shape is not finite.
        if shorter.is_nan() || shorter >= distance {
            break;
        }
        (toward, distance) = (next, shorter);
    }
    Ok(Closest {
        distance,
        normal: toward,
        points: simplex.witnesses(),
    })
}

#[inline]
fn direction_and_length(v: V3d) -> (V3d, f64) {
    let length = v.norm();
    (v * (1.0 / length), length)
}
