//! Distances from an upright capsule's axis to one piece: the kernels that a move spends its time
//! in. The frame is the character's, so the axis always runs along Y.

mod convex;
mod cuboid;
mod segment;
mod triangles;
#[cfg(test)]
mod twin;

pub(crate) use convex::Convex;
pub(crate) use cuboid::{Cuboid, Upright};
pub(crate) use segment::to_segment;
pub(crate) use triangles::{Triangle, TrianglePack};

use crate::math::V3;

/// Nearer than this, in metres, the direction to a piece is rounding noise.
const TOUCHING: f32 = 1e-6;

/// The segment from `base` up by `length`, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axis {
    pub base: V3,
    pub length: f32,
}

impl Axis {
    #[inline]
    pub(crate) fn point(base: V3) -> Self {
        Self { base, length: 0.0 }
    }

    #[inline]
    pub(crate) fn at(&self, height: f32) -> V3 {
        V3::new(self.base.x, self.base.y + height, self.base.z)
    }

    /// Its point nearest to `point`.
    #[inline]
    pub(crate) fn nearest(&self, point: V3) -> V3 {
        self.at((point.y - self.base.y).max(0.0).min(self.length))
    }

    /// The end that lies farther against `normal`.
    #[inline]
    pub(crate) fn end_against(&self, normal: V3) -> V3 {
        self.at(if normal.y < 0.0 { self.length } else { 0.0 })
    }
}

/// A piece's point nearest to an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Proximity {
    /// From the axis to the piece, in metres; minus the depth if the axis is inside.
    pub distance: f32,
    /// From the piece toward the axis.
    pub normal: V3,
    pub point: V3,
    /// The point is inside a flat face, so the normal is the surface's own.
    pub on_face: bool,
}

impl Proximity {
    /// The same, for the piece grown by `radius`.
    #[inline]
    pub(crate) fn rounded(mut self, radius: f32) -> Self {
        self.distance -= radius;
        self.point += self.normal * radius;
        self
    }
}

/// The distance to the half-space `normal · x <= offset`.
#[inline]
pub(crate) fn to_half_space(axis: &Axis, normal: V3, offset: f32) -> Proximity {
    let end = axis.end_against(normal);
    let distance = normal.dot(&end) - offset;
    Proximity {
        distance,
        normal,
        point: end - normal * distance,
        on_face: true,
    }
}
