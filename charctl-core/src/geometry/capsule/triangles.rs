//! The axis against four triangles at a time.

use std::ops::{Add, Mul, Sub};

use wide::f32x4;

use super::{Axis, Proximity, TOUCHING};
use crate::math::{V3, V3d, from_lanes, narrow, to_lanes, widen};

/// A triangle narrower than this share of its length is only its edges: the test for being over
/// its face is unreliable, and no capsule can tell the difference.
const SLIVER: f32 = 1e-4;
/// Added to squared lengths before dividing, so that an edge of no length gives no NaN.
const NO_LENGTH: f32 = 1e-20;

/// Three corners, each as `[x, y, z, 0]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle(pub [f32x4; 3]);

impl Triangle {
    #[inline]
    pub(crate) fn new([a, b, c]: [V3; 3]) -> Self {
        Self([to_lanes(a), to_lanes(b), to_lanes(c)])
    }

    pub(crate) fn corners(&self) -> [V3; 3] {
        self.0.map(from_lanes)
    }

    /// For an axis that passes through it. The way out is along the normal even where an edge is
    /// nearer, because in a mesh the next triangle is beyond that edge.
    #[cold]
    fn way_out(&self, axis: &Axis, point: V3) -> Proximity {
        let [a, b, c] = self.corners().map(widen);
        let normal = (b - a).cross(&(c - a)).try_normalize(0.0);
        let normal = narrow(normal.unwrap_or_else(|| {
            let along = if b == a { c - a } else { b - a };
            along
                .cross(&V3d::y())
                .try_normalize(0.0)
                .unwrap_or_else(V3d::x)
        }));
        let side = normal.dot(&(axis.at(axis.length / 2.0) - point));
        let normal = if side < 0.0 || (side == 0.0 && normal.y < 0.0) {
            -normal
        } else {
            normal
        };
        Proximity {
            distance: normal.dot(&(axis.end_against(normal) - point)).min(0.0),
            normal,
            point,
            on_face: true,
        }
    }
}

/// Four vectors, a lane each.
#[derive(Clone, Copy, Debug)]
struct Lanes {
    x: f32x4,
    y: f32x4,
    z: f32x4,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    from: Lanes,
    along: Lanes,
    /// One over the squared length, and the same as seen from above.
    inverse: f32x4,
    level_inverse: f32x4,
}

/// Four triangles, with all that does not depend on the axis worked out.
#[derive(Clone, Debug)]
pub(crate) struct TrianglePack {
    low: Lanes,
    high: Lanes,
    edges: [Edge; 3],
    /// For each edge, a direction in the plane that points to the inside.
    inward: [Lanes; 3],
    normal: Lanes,
    /// One over the normal's Y, or zero for an upright face.
    normal_y_inverse: f32x4,
    has_face: f32x4,
    /// A bit for each lane that holds a triangle.
    used: u32,
}

impl TrianglePack {
    /// Packs one to four triangles.
    #[inline]
    pub(crate) fn new(triangles: &[Triangle]) -> Self {
        let lane = |i: usize| &triangles[i.min(triangles.len() - 1)].0;
        let corner = |k: usize| {
            let [x, y, z, _] = f32x4::transpose([lane(0)[k], lane(1)[k], lane(2)[k], lane(3)[k]]);
            Lanes { x, y, z }
        };
        let (a, b, c) = (corner(0), corner(1), corner(2));
        let edges = [Edge::new(a, b), Edge::new(b, c), Edge::new(c, a)];
        let area = exact_normals(a, b, c);
        let size = area.dot(area).sqrt();
        let normal = area * (f32x4::ONE / (size + NO_LENGTH));
        let over_longest = edges[0]
            .inverse
            .fast_min(edges[1].inverse)
            .fast_min(edges[2].inverse);
        let slopes = normal.y.abs().simd_gt(f32x4::splat(NO_LENGTH));
        Self {
            low: a.zip(b, f32x4::fast_min).zip(c, f32x4::fast_min),
            high: a.zip(b, f32x4::fast_max).zip(c, f32x4::fast_max),
            inward: [
                normal.cross(edges[0].along),
                normal.cross(edges[1].along),
                normal.cross(edges[2].along),
            ],
            edges,
            normal,
            normal_y_inverse: slopes & (f32x4::ONE / normal.y),
            has_face: (size * over_longest).simd_gt(f32x4::splat(SLIVER)),
            used: (1 << triangles.len()) - 1,
        }
    }

    /// Calls `found` with the lane of each of `triangles`, which were packed, that is within reach.
    #[inline]
    pub(crate) fn proximities(
        &self,
        triangles: &[Triangle],
        axis: &Axis,
        within: f32,
        mut found: impl FnMut(usize, Proximity),
    ) {
        let base = Lanes::splat(axis.base);
        let length = f32x4::splat(axis.length);
        let limit = f32x4::splat(within * within);
        let top = Lanes {
            y: base.y + length,
            ..base
        };
        let outside =
            (self.low - top).zip(base - self.high, |a, b| a.fast_max(b).fast_max(f32x4::ZERO));
        let candidates = outside.dot(outside).simd_le(limit).to_bitmask() & self.used;
        if candidates == 0 {
            return;
        }
        let (along, height) = self.nearest_to_plane(base, length);
        if (height * height).simd_le(limit).to_bitmask() & candidates == 0 {
            return;
        }

        let (mut point, mut squared) = self.edges[0].nearest(base, length);
        for edge in &self.edges[1..] {
            let (other, other_squared) = edge.nearest(base, length);
            let is_nearer = other_squared.simd_lt(squared);
            point = other.zip(point, |a, b| is_nearer.select(a, b));
            squared = squared.fast_min(other_squared);
        }
        let (on_plane, on_face) = self.over_face(base, along, height);
        point = on_plane.zip(point, |a, b| on_face.select(a, b));
        squared = on_face.select(height * height, squared);

        let mut near = squared.simd_le(limit).to_bitmask() & self.used;
        if near == 0 {
            return;
        }
        let distance = squared.sqrt();
        let offset = Lanes {
            y: point.y - clamp(point.y, length),
            ..point
        };
        let off_edge = offset * (-f32x4::ONE / distance);
        let off_face = self.normal * f32x4::ONE.copysign(height);
        let normal = off_face.zip(off_edge, |a, b| on_face.select(a, b));
        let point = point + base;
        while near != 0 {
            let i = near.trailing_zeros() as usize & 3;
            near &= near - 1;
            let distance = distance.as_array()[i];
            found(
                i,
                if distance > TOUCHING {
                    Proximity {
                        distance,
                        normal: normal.lane(i),
                        point: point.lane(i),
                        on_face: on_face.to_bitmask() & (1 << i) != 0,
                    }
                } else {
                    triangles[i].way_out(axis, point.lane(i))
                },
            );
        }
    }

    /// How far along the axis its point nearest the plane is, and that point's height above it.
    #[inline(always)]
    fn nearest_to_plane(&self, base: Lanes, length: f32x4) -> (f32x4, f32x4) {
        let base_height = self.normal.dot(base - self.edges[0].from);
        let along = clamp(-base_height * self.normal_y_inverse, length);
        (along, base_height + self.normal.y * along)
    }

    /// That point's foot on the plane, relative to `base`, and whether it is in the triangle.
    #[inline(always)]
    fn over_face(&self, base: Lanes, along: f32x4, height: f32x4) -> (Lanes, f32x4) {
        let on_axis = Lanes {
            y: base.y + along,
            ..base
        };
        let mut inside = self.has_face;
        for (edge, inward) in self.edges.iter().zip(&self.inward) {
            inside &= inward.dot(on_axis - edge.from).simd_ge(f32x4::ZERO);
        }
        let foot = self.normal * -height;
        (
            Lanes {
                y: foot.y + along,
                ..foot
            },
            inside,
        )
    }
}

impl Edge {
    #[inline(always)]
    fn new(from: Lanes, to: Lanes) -> Self {
        let along = to - from;
        let level = along.x * along.x + along.z * along.z + NO_LENGTH;
        Self {
            from,
            along,
            inverse: f32x4::ONE / (level + along.y * along.y),
            level_inverse: f32x4::ONE / level,
        }
    }

    /// The nearest point relative to `base`, and its squared distance, as in `to_segment`.
    #[inline(always)]
    fn nearest(&self, base: Lanes, length: f32x4) -> (Lanes, f32x4) {
        let (from, along) = (self.from - base, self.along);
        let level = -(from.x * along.x + from.z * along.z);
        let share = clamp(level * self.level_inverse, f32x4::ONE);
        let on_axis = clamp(from.y + along.y * share, length);
        let share = clamp(
            (level + (on_axis - from.y) * along.y) * self.inverse,
            f32x4::ONE,
        );
        let point = from + along * share;
        let rise = point.y - clamp(point.y, length);
        (point, point.x * point.x + point.z * point.z + rise * rise)
    }
}

/// The cross product of two edges. In single precision a long, thin triangle's would tilt enough to
/// be millimetres out at its far end.
#[inline(always)]
fn exact_normals(a: Lanes, b: Lanes, c: Lanes) -> Lanes {
    let [mut x, mut y, mut z] = [[0.0; 4]; 3];
    for i in 0..4 {
        let a = widen(a.lane(i));
        let normal = narrow((widen(b.lane(i)) - a).cross(&(widen(c.lane(i)) - a)));
        (x[i], y[i], z[i]) = (normal.x, normal.y, normal.z);
    }
    Lanes {
        x: x.into(),
        y: y.into(),
        z: z.into(),
    }
}

#[inline(always)]
fn clamp(value: f32x4, high: f32x4) -> f32x4 {
    value.fast_max(f32x4::ZERO).fast_min(high)
}

impl Lanes {
    #[inline(always)]
    fn splat(v: V3) -> Self {
        Self {
            x: f32x4::splat(v.x),
            y: f32x4::splat(v.y),
            z: f32x4::splat(v.z),
        }
    }

    #[inline(always)]
    fn lane(&self, i: usize) -> V3 {
        V3::new(
            self.x.as_array()[i],
            self.y.as_array()[i],
            self.z.as_array()[i],
        )
    }

    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        Self {
            x: f(self.x, other.x),
            y: f(self.y, other.y),
            z: f(self.z, other.z),
        }
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }
}

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }
}

impl Mul<f32x4> for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x4) -> Self {
        self.zip(self, |a, _| a * scale)
    }
}
