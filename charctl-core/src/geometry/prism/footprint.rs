//! A flat shape: its outline from above, and that standing on its feet.

use nalgebra::Vector2;

use crate::geometry::capsule::Proximity;
use crate::math::{V3, V3d, widen};

/// X and Z.
pub(crate) type V2 = Vector2<f32>;

/// A unit normal with less than this along a side is square to it.
pub(super) const SQUARE: f32 = 2e-5;

/// Centred on the axis. In metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Footprint {
    Disc {
        radius: f32,
    },
    /// Half its size across and along the unit vector `facing`.
    Rectangle {
        half: V2,
        facing: V2,
    },
}

/// A rectangle's two axes: to its right, and ahead.
#[inline]
pub(super) fn axes(facing: V2) -> [V2; 2] {
    [V2::new(-facing.y, facing.x), facing]
}

impl Footprint {
    /// How far it reaches along `direction`, times that vector's length.
    #[inline]
    pub(crate) fn extent(&self, direction: V2) -> f32 {
        match *self {
            Self::Disc { radius } => radius * direction.norm(),
            Self::Rectangle { half, facing } => {
                let [right, ahead] = axes(facing);
                half.x * right.dot(&direction).abs() + half.y * ahead.dot(&direction).abs()
            }
        }
    }

    /// The radius of the circle around it.
    #[inline]
    pub(crate) fn outer_radius(&self) -> f32 {
        match *self {
            Self::Disc { radius } => radius,
            Self::Rectangle { half, .. } => half.norm(),
        }
    }

    /// Its farthest point along the level part of a unit vector. Of a whole side it is the middle.
    #[inline]
    pub(super) fn farthest(&self, direction: V2) -> V2 {
        match *self {
            Self::Disc { radius } => (direction.try_normalize(SQUARE)).unwrap_or_default() * radius,
            Self::Rectangle { half, facing } => {
                let along = |axis: V2, half: f32| match axis.dot(&direction) {
                    share if share.abs() > SQUARE => axis * half.copysign(share),
                    _ => V2::zeros(),
                };
                let [right, ahead] = axes(facing);
                along(right, half.x) + along(ahead, half.y)
            }
        }
    }

    /// Its point nearest to `point`.
    #[inline]
    pub(crate) fn nearest(&self, point: V2) -> V2 {
        match *self {
            Self::Disc { radius } => point.cap_magnitude(radius),
            Self::Rectangle { half, facing } => {
                let along = |axis: V2, half: f32| axis * axis.dot(&point).max(-half).min(half);
                let [right, ahead] = axes(facing);
                along(right, half.x) + along(ahead, half.y)
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Prism {
    /// The middle of its bottom.
    pub base: V3,
    pub height: f32,
    pub footprint: Footprint,
}

impl Prism {
    /// The least and the greatest corner of the box around it.
    #[inline]
    pub(crate) fn corners(&self) -> [V3; 2] {
        let [x, z] = [V2::x(), V2::y()].map(|axis| self.footprint.extent(axis));
        [
            self.base - V3::new(x, 0.0, z),
            self.base + V3::new(x, self.height, z),
        ]
    }

    /// Its point nearest to `point`.
    #[inline]
    pub(crate) fn nearest(&self, point: V3) -> V3 {
        let offset = point - self.base;
        let level = self.footprint.nearest(offset.xz());
        self.base + V3::new(level.x, offset.y.max(0.0).min(self.height), level.y)
    }

    /// Its farthest point against the unit vector `normal`, chosen as the module says.
    #[inline]
    pub(super) fn point_against(&self, normal: V3) -> V3 {
        let level = self.footprint.farthest(-normal.xz());
        let height = if normal.y > SQUARE { 0.0 } else { self.height };
        self.base + V3::new(level.x, height, level.y)
    }

    /// Its exact support function.
    #[inline]
    pub(super) fn support(&self, d: V3d) -> V3d {
        let level = Vector2::new(d.x, d.z);
        let level = match self.footprint {
            Footprint::Disc { radius } => {
                level.try_normalize(0.0).unwrap_or_default() * f64::from(radius)
            }
            Footprint::Rectangle { half, facing } => {
                let along = |axis: V2, half: f32| {
                    let axis = axis.cast::<f64>();
                    axis * f64::from(half).copysign(axis.dot(&level))
                };
                let [right, ahead] = axes(facing);
                along(right, half.x) + along(ahead, half.y)
            }
        };
        let height = if d.y > 0.0 { self.height } else { 0.0 };
        widen(self.base) + V3d::new(level.x, height.into(), level.y)
    }

    /// The distance to the half-space `normal · x <= offset`.
    #[inline]
    pub(crate) fn to_half_space(self, normal: V3, offset: f32) -> Proximity {
        let lowest = normal.dot(&self.base) + (normal.y * self.height).min(0.0)
            - self.footprint.extent(normal.xz());
        let point = self.point_against(normal);
        Proximity {
            distance: lowest - offset,
            normal,
            point: point - normal * (normal.dot(&point) - offset),
            on_face: true,
        }
    }
}
