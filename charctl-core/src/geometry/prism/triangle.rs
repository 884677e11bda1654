//! A prism against a triangle, or a segment as a triangle with no area.
//!
//! 1. Most triangles are out of range of their plane, or the prism is over their face.
//! 2. Otherwise the nearest point is on an edge. The distance is convex over the triangle's plane,
//!    so only the edges that have the plane's nearest point outside them need a look.
//! 3. If they overlap, the shortest way out is one of a few separating axes.
//! 4. Where flat parts meet, the contact point is chosen as the module says.

use super::centred::{Block, Centred, Cylinder, between};
use super::footprint::{Footprint, Prism, axes};
use crate::geometry::capsule::Proximity;
use crate::math::{V3, V3d, narrow, widen};

const SQUARE: f64 = super::footprint::SQUARE as f64;
/// Nearer than this, in metres, the direction between the nearest points is rounding noise.
const TOUCHING: f64 = 1e-7;
/// A later way out must be shorter by this, in metres, so that a face wins a tie with its edges.
const TIE: f64 = 1e-6;
/// Beside a side, the contact point is the one nearest to a point this many heights up.
const FAR_ABOVE: f64 = 15.0;

#[inline(never)]
pub(crate) fn to_triangle(prism: &Prism, corners: [V3; 3], within: f32) -> Option<Proximity> {
    let half_height = f64::from(prism.height) / 2.0;
    let centre = widen(prism.base) + V3d::y() * half_height;
    let corners = corners.map(|corner| widen(corner) - centre);
    let found = match prism.footprint {
        Footprint::Disc { radius } => {
            let radius = radius.into();
            let cylinder = Cylinder {
                radius,
                half_height,
            };
            Pair::new(&cylinder, corners).measure(within.into())?
        }
        Footprint::Rectangle { half, facing } => {
            let [x, z] = axes(facing).map(|axis| axis.cast::<f64>());
            let half = V3d::new(half.x.into(), half_height, half.y.into());
            let inward = |v: V3d| V3d::new(x.dot(&v.xz()), v.y, z.dot(&v.xz()));
            // The facing is of unit length only to single precision.
            let scale = 2.0 - z.norm_squared();
            let outward = |v: V3d| {
                let level = (x * v.x + z * v.z) * scale;
                V3d::new(level.x, v.y, level.y)
            };
            let found = Pair::new(&Block { half }, corners.map(inward)).measure(within.into())?;
            Found {
                normal: outward(found.normal),
                point: outward(found.point),
                ..found
            }
        }
    };
    Some(Proximity {
        distance: found.distance as f32,
        normal: narrow(found.normal),
        point: narrow(found.point + centre),
        on_face: found.on_face,
    })
}

/// A [`Proximity`] in the prism's own frame.
struct Found {
    distance: f64,
    normal: V3d,
    point: V3d,
    on_face: bool,
}

struct Pair<'a, P> {
    prism: &'a P,
    corners: [V3d; 3],
    edges: [V3d; 3],
    /// The face's normal, as long as twice its area.
    area: V3d,
}

impl<'a, P: Centred> Pair<'a, P> {
    #[inline(always)]
    fn new(prism: &'a P, corners: [V3d; 3]) -> Self {
        let [a, b, c] = corners;
        Self {
            prism,
            corners,
            edges: [b - a, c - b, a - c],
            area: (b - a).cross(&(c - a)),
        }
    }

    #[inline(always)]
    fn measure(&self, within: f64) -> Option<Found> {
        let face = self.face();
        if face.as_ref().is_some_and(|face| face.distance > within) || self.is_beside(within) {
            return None;
        }
        // An overlap that is nearer to an edge than it is deep may have a shorter way out.
        // Past a ridge, the plane may cut a long prism that is clear of the triangle itself.
        let is_over = |face: &Found| {
            self.contains(face.point, -face.distance)
                && (face.distance >= 0.0 || self.contains(self.on_plane(face), 0.0))
        };
        if face.as_ref().is_some_and(is_over) {
            return face;
        }
        let witness = self.witness(face.as_ref());
        let offset = self.prism.nearest(witness) - witness;
        let distance = offset.norm();
        let (distance, normal, witness) = if distance <= TOUCHING {
            let (distance, normal) = self.way_out(face.as_ref());
            (distance, normal, None)
        } else {
            (distance, offset / distance, Some(witness))
        };
        if distance.is_nan() || distance > within {
            return None;
        }
        if let Some(face) = face
            && face.distance >= distance - TIE
            && self.contains(face.point, 0.0)
        {
            return Some(face);
        }
        let point = (self.flush_point(distance, normal).or(witness))
            .unwrap_or_else(|| self.witness_after(normal * (distance - self.tolerance())));
        Some(Found {
            distance,
            normal,
            point,
            on_face: false,
        })
    }

    /// How far a point may be off a flat part and still be on it, in metres.
    #[inline]
    fn tolerance(&self) -> f64 {
        SQUARE * self.prism.half().x
    }

    /// The contact with the face's whole plane.
    #[inline(always)]
    fn face(&self) -> Option<Found> {
        let size = self.area.norm();
        if size == 0.0 {
            return None;
        }
        let normal = self.area * (1.0 / size).copysign(-self.area.dot(&self.corners[0]));
        let offset = normal.dot(&self.corners[0]);
        let point = self.point_against(normal);
        Some(Found {
            distance: -self.prism.extent(normal) - offset,
            normal,
            point: point - normal * (normal.dot(&point) - offset),
            on_face: true,
        })
    }

    /// The prism's farthest point against `normal`: of an end the middle, and of a side the top.
    #[inline(always)]
    fn point_against(&self, normal: V3d) -> V3d {
        let mut point = self.prism.farthest(-normal, SQUARE);
        if normal.y.abs() <= SQUARE {
            point.y = self.prism.half().y;
        }
        point
    }

    /// Whether, seen from above, one of its edges keeps the triangle out of range.
    #[inline(always)]
    fn is_beside(&self, within: f64) -> bool {
        let side = 1.0_f64.copysign(self.area.y);
        (0..3).any(|i| {
            let inward = V3d::new(self.edges[i].z, 0.0, -self.edges[i].x) * side;
            let gap = inward.dot(&self.corners[i]) - self.prism.extent(inward);
            gap > 0.0 && gap * gap > within * within.abs() * inward.xz().norm_squared()
        })
    }

    /// How far inside an edge `point` is, times the length of the vector that comes with it.
    #[inline(always)]
    fn depth_in(&self, edge: usize, point: V3d) -> (f64, V3d) {
        let inward = self.area.cross(&self.edges[edge]);
        (inward.dot(&(point - self.corners[edge])), inward)
    }

    /// Whether `point` is over the face, by `margin` if that is positive.
    #[inline(always)]
    fn contains(&self, point: V3d, margin: f64) -> bool {
        (0..3).all(|edge| {
            let (depth, inward) = self.depth_in(edge, point);
            depth >= 0.0
                && (margin <= 0.0 || depth * depth >= margin * margin * inward.norm_squared())
        })
    }

    /// A point of the face's plane that is nearest to the prism, or inside it.
    #[inline(always)]
    fn on_plane(&self, face: &Found) -> V3d {
        let lowest = self.prism.farthest(-face.normal, 0.0);
        if face.distance >= 0.0 {
            lowest - face.normal * face.distance
        } else {
            lowest * (1.0 + face.distance / self.prism.extent(face.normal))
        }
    }

    /// A point of the triangle that is nearest to the prism, or inside it.
    #[inline]
    fn witness(&self, face: Option<&Found>) -> V3d {
        let on_plane = face.map(|face| self.on_plane(face));
        let mut best = (f64::INFINITY, on_plane.unwrap_or(self.corners[0]));
        for edge in 0..3 {
            if on_plane.is_none_or(|point| self.depth_in(edge, point).0 < 0.0) {
                let (from, along) = (self.corners[edge], self.edges[edge]);
                let point = from + along * self.prism.nearest_along(from, along);
                let squared = (self.prism.nearest(point) - point).norm_squared();
                if squared < best.0 {
                    best = (squared, point);
                }
            }
        }
        best.1
    }

    /// The point of the triangle that would be nearest if it were moved by `shift`.
    #[inline(never)]
    fn witness_after(&self, shift: V3d) -> V3d {
        let moved = Self {
            corners: self.corners.map(|corner| corner + shift),
            ..*self
        };
        moved.witness(moved.face().as_ref()) - shift
    }

    /// Minus the depth of an overlap, and the way out.
    #[inline(never)]
    fn way_out(&self, face: Option<&Found>) -> (f64, V3d) {
        let mut best = face.map_or((-f64::MAX, V3d::y()), |face| (face.distance, face.normal));
        let mut offer = |axis: V3d| {
            let [a, b, c] = self.corners.map(|corner| corner.dot(&axis));
            let (ahead, behind) = (between(a, f64::MIN, b), -between(a, b, f64::MAX));
            let (ahead, behind) = (between(ahead, f64::MIN, c), between(behind, f64::MIN, -c));
            let (apart, sign) = if behind >= ahead {
                (behind, 1.0)
            } else {
                (ahead, -1.0)
            };
            // An axis of no length gives NaN, which is never better.
            let inverse = 1.0 / axis.norm();
            let distance = (apart - self.prism.extent(axis)) * inverse;
            if distance > best.0 + TIE {
                best = (distance, axis * (sign * inverse));
            }
        };
        offer(V3d::y());
        self.prism.ways_out(&self.corners, offer);
        best
    }

    /// The preferred contact point, if edges of the triangle lie against a flat or straight part of
    /// the prism.
    #[inline]
    fn flush_point(&self, distance: f64, normal: V3d) -> Option<V3d> {
        let (widths, half) = (self.prism.half_widths(normal, SQUARE), self.prism.half());
        let middle = self.prism.farthest(-normal, SQUARE) - normal * distance;
        // That part as a rectangle, which may have no width.
        let (axis, length, width, preferred) = if normal.y.abs() <= SQUARE {
            let above = V3d::y() * (2.0 * FAR_ABOVE * half.y);
            (V3d::y(), half.y, widths.max(), middle + above)
        } else if widths.x > 0.0 {
            (V3d::x(), widths.x, widths.y, middle)
        } else if widths.y > 0.0 {
            (V3d::z(), widths.y, 0.0, middle)
        } else {
            return None;
        };
        let tolerance = self.tolerance();
        let sides = [(axis, length), (normal.cross(&axis), width)];
        let mut best = (f64::INFINITY, None);
        for (&from, &along) in self.corners.iter().zip(&self.edges) {
            let squared = along.norm_squared();
            if normal.dot(&along).powi(2) > SQUARE * SQUARE * squared {
                continue;
            }
            let (mut low, mut high) = (0.0, 1.0);
            for (axis, half) in sides {
                let (start, rate) = (axis.dot(&(from - middle)), axis.dot(&along));
                if rate * rate > SQUARE * SQUARE * squared {
                    let (centre, spread) = (-start / rate, half / rate.abs());
                    (low, high) = (
                        between(centre - spread, low, high),
                        between(centre + spread, low, high),
                    );
                }
            }
            let point = from + along * between((preferred - from).dot(&along) / squared, low, high);
            let on_prism = point + normal * distance;
            let is_part = (self.prism.nearest(on_prism) - on_prism).norm_squared()
                <= tolerance * tolerance
                && normal.dot(&(point - middle)).abs() <= tolerance + SQUARE * length;
            let rank = (point - preferred).norm_squared();
            if is_part && rank < best.0 {
                best = (rank, Some(point));
            }
        }
        best.1
    }
}
