//! The axis against a box, in closed form.

use nalgebra::{Matrix3, Vector2};
use wide::f32x4;

use super::{Axis, Proximity, TOUCHING};
use crate::math::{Affine, V3, V3d, from_lanes, narrow, to_lanes, unit, widen};

/// A side is upright if the squared sine of its lean is under this, which is rounding.
const UPRIGHT: f32 = 1e-12;

/// A box as its six planes. They are measured from the frame's origin, not from the box's centre,
/// so that the faces near the character are exact however large the box is.
///
/// Vectors in the box's axes are held as `[x, y, z, 0]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuboid {
    /// The frame's X, Y and Z, in the box's axes.
    frame: [f32x4; 3],
    low: f32x4,
    high: f32x4,
}

/// A box with an axis along Y, measured from some point. In metres.
pub(crate) struct Upright {
    /// Its other two axes, as X and Z in the frame.
    pub axes: [Vector2<f32>; 2],
    /// Its least and greatest coordinates along those.
    pub low: Vector2<f32>,
    pub high: Vector2<f32>,
    pub bottom: f32,
    pub top: f32,
}

impl Upright {
    /// The point of its outline, or inside that, nearest to `point`.
    #[inline]
    pub(crate) fn clamp(&self, point: Vector2<f32>) -> Vector2<f32> {
        point.sup(&self.low).inf(&self.high)
    }
}

impl Cuboid {
    /// A point with the frame's own axes.
    pub(crate) const UNTURNED: Self = Self {
        frame: [
            f32x4::from_array([1.0, 0.0, 0.0, 0.0]),
            f32x4::from_array([0.0, 1.0, 0.0, 0.0]),
            f32x4::from_array([0.0, 0.0, 1.0, 0.0]),
        ],
        low: f32x4::ZERO,
        high: f32x4::ZERO,
    };

    /// The box as measured from `origin`, if it is upright.
    #[inline]
    pub(crate) fn upright(&self, origin: V3) -> Option<Upright> {
        let [x, up, z] = self.frame.map(from_lanes);
        let k = up.iamax();
        let (i, j) = ((k + 1) % 3, (k + 2) % 3);
        if up[i] * up[i] + up[j] * up[j] > UPRIGHT {
            return None;
        }
        let origin = self.vector_in(origin);
        let (low, high) = (
            from_lanes(self.low - origin),
            from_lanes(self.high - origin),
        );
        let (bottom, top) = if up[k] > 0.0 {
            (low[k], high[k])
        } else {
            (-high[k], -low[k])
        };
        Some(Upright {
            axes: [i, j].map(|axis| Vector2::new(x[axis], z[axis])),
            low: Vector2::new(low[i], low[j]),
            high: Vector2::new(high[i], high[j]),
            bottom,
            top,
        })
    }

    /// Its support function.
    #[inline]
    pub(crate) fn support(&self) -> impl Fn(V3d) -> V3d {
        let (axes, [low, high]) = (self.axes().cast::<f64>(), self.planes().map(widen));
        // The axes are square only to rounding, which over a huge box is millimetres.
        let corner_of = axes.transpose().try_inverse().unwrap_or(axes);
        move |d| {
            corner_of
                * low.zip_zip_map(
                    &high,
                    &corner_of.tr_mul(&d),
                    |l, h, d| if d < 0.0 { l } else { h },
                )
        }
    }

    #[inline(always)]
    pub(crate) fn new(half_extents: V3, pose: &Affine) -> Self {
        let frame = |i: usize| to_lanes(narrow(pose.linear.row(i).transpose()));
        let unsized_box = Self {
            frame: [frame(0), frame(1), frame(2)],
            low: f32x4::ZERO,
            high: f32x4::ZERO,
        };
        unsized_box.at(pose.linear.tr_mul(&pose.shift), half_extents)
    }

    /// Another box with the same axes, whose `centre` is measured along them.
    #[inline(always)]
    pub(crate) fn at(&self, centre: V3d, half_extents: V3) -> Self {
        let half = widen(half_extents.abs());
        Self {
            frame: self.frame,
            low: to_lanes(narrow(centre - half)),
            high: to_lanes(narrow(centre + half)),
        }
    }

    /// The box's axes, as columns.
    pub(crate) fn axes(&self) -> Matrix3<f32> {
        Matrix3::from_columns(&self.frame.map(from_lanes)).transpose()
    }

    /// Its least and greatest coordinates along its own axes.
    #[inline(always)]
    pub(crate) fn planes(&self) -> [V3; 2] {
        [from_lanes(self.low), from_lanes(self.high)]
    }

    /// Whether none of its faces has the frame-aligned box of this centre and half size outside it.
    #[inline(always)]
    pub(crate) fn may_touch(&self, centre: V3, half: V3, margin: f32) -> bool {
        let [x, y, z] = self.frame;
        let half = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z + margin;
        let centre = self.vector_in(centre);
        (self.low.simd_le(centre + half) & (centre - half).simd_le(self.high)).all()
    }

    #[inline(always)]
    pub(crate) fn proximity(&self, axis: &Axis, within: f32) -> Option<Proximity> {
        let (base, up) = (self.vector_in(axis.base), self.frame[1]);
        let top = base + up * axis.length;
        // The gap between the two bounding boxes, which for an upright box is the answer.
        let apart = (self.low - base.fast_max(top)).fast_max(base.fast_min(top) - self.high);
        let apart = apart.fast_max(f32x4::ZERO);
        if dot(apart, apart) > within * within {
            return None;
        }

        let (mut height, mut offset) = (0.0, self.excess(base));
        // Along an upright side all points are as near; rounding must not choose among them.
        let slope = dot(offset, up);
        if slope < 0.0 && slope * slope > UPRIGHT * dot(offset, offset) {
            height = self.nearest_height(base, axis.length);
            offset = self.excess(base + up * height);
        }
        let distance = dot(offset, offset).sqrt();
        if distance <= TOUCHING {
            return Some(self.way_out(axis, height));
        }
        let outside = offset.abs().simd_gt(f32x4::splat(TOUCHING)).to_bitmask();
        let [x, y, z] = self.frame;
        let [x, y, z, _] = f32x4::transpose([x * offset, y * offset, z * offset, f32x4::ZERO]);
        let offset = x + y + z;
        if distance > within || distance.is_nan() {
            return None;
        }
        Some(Proximity {
            distance,
            normal: from_lanes(offset / distance),
            point: axis.at(height) - from_lanes(offset),
            on_face: outside.is_power_of_two(),
        })
    }

    #[inline(always)]
    fn vector_in(&self, v: V3) -> f32x4 {
        self.frame[0] * v.x + self.frame[1] * v.y + self.frame[2] * v.z
    }

    /// How far `p` sticks out along each of the box's axes.
    #[inline(always)]
    fn excess(&self, p: f32x4) -> f32x4 {
        p - p.fast_max(self.low).fast_min(self.high)
    }

    /// The squared distance is convex along the axis, and its slope is straight between the places
    /// where the axis crosses the box's planes. So bracket the slope's zero, and interpolate. The
    /// slope must be negative at `base`.
    fn nearest_height(&self, base: f32x4, length: f32) -> f32 {
        let up = self.frame[1];
        let sample = |height: f32| (height, dot(self.excess(base + up * height), up));
        let (mut below, mut above) = (sample(0.0), sample(length));
        if above.1 < 0.0 {
            return length;
        }
        // A plane that the axis never crosses gives infinity or NaN, which is in no bracket.
        for planes in [self.low, self.high] {
            for &height in &((planes - base) / up).as_array()[..3] {
                if below.0 < height && height < above.0 {
                    let here = sample(height);
                    *(if here.1 < 0.0 { &mut below } else { &mut above }) = here;
                }
            }
        }
        below.0 + (above.0 - below.0) * (below.1 / (below.1 - above.1))
    }

    /// The shortest way out for an axis that is inside: by a face, or sideways past an edge.
    #[cold]
    fn way_out(&self, axis: &Axis, height: f32) -> Proximity {
        let (base, up) = (
            from_lanes(self.vector_in(axis.base)),
            from_lanes(self.frame[1]),
        );
        let [low, high] = self.planes();
        let faces = [V3::x(), V3::y(), V3::z()];
        let edges = faces.map(|edge| Some(edge.cross(&up)).filter(|n| n.norm() > TOUCHING));
        let directions = faces
            .into_iter()
            .chain(edges.into_iter().flatten().filter_map(unit));
        let mut best = (f32::INFINITY, V3::y());
        for normal in directions.flat_map(|n| [n, -n]) {
            let corner = low.zip_zip_map(&high, &normal, |l, h, n| if n < 0.0 { l } else { h });
            let depth = normal.dot(&(corner - base)) - (normal.dot(&up) * axis.length).min(0.0);
            if depth < best.0 {
                best = (depth, normal);
            }
        }
        let normal = self.axes() * best.1;
        Proximity {
            distance: -best.0,
            normal,
            point: axis.at(height) + normal * best.0,
            on_face: true,
        }
    }
}

#[inline(always)]
fn dot(a: f32x4, b: f32x4) -> f32 {
    let [x, y, z, _] = (a * b).to_array();
    x + y + z
}
