//! The axis against a box, in closed form.

use nalgebra::Matrix3;

use super::{Axis, Proximity, TOUCHING};
use crate::math::{Affine, V3, narrow, unit, widen};

/// A box as its six planes. They are measured from the frame's origin, not from the box's centre,
/// so that the faces near the character are exact however large the box is.
#[derive(Clone, Debug)]
pub(crate) struct Cuboid {
    /// The box's axes, as columns.
    pub axes: Matrix3<f32>,
    pub low: V3,
    pub high: V3,
}

impl Cuboid {
    #[inline]
    pub(crate) fn new(half_extents: V3, pose: &Affine) -> Self {
        let (centre, half) = (pose.linear.tr_mul(&pose.shift), widen(half_extents.abs()));
        Self {
            axes: pose.linear.cast(),
            low: narrow(centre - half),
            high: narrow(centre + half),
        }
    }

    /// How far `p`, in the box's axes, sticks out along each.
    #[inline]
    fn excess(&self, p: V3) -> V3 {
        let past = |i: usize| {
            let (under, over) = (p[i] - self.low[i], p[i] - self.high[i]);
            if under < 0.0 {
                under
            } else if over > 0.0 {
                over
            } else {
                0.0
            }
        };
        V3::new(past(0), past(1), past(2))
    }

    #[inline]
    pub(crate) fn proximity(&self, axis: &Axis, within: f32) -> Option<Proximity> {
        let base = self.axes.tr_mul(&axis.base);
        let up = self.axes.row(1).transpose();
        let height = self.nearest_height(base, up, axis.length);
        let offset = self.excess(base + up * height);
        let squared = offset.norm_squared();
        if squared > within * within {
            return None;
        }
        let distance = squared.sqrt();
        if distance <= TOUCHING {
            return Some(self.way_out(axis, base, up, height));
        }
        let outside = offset.iter().filter(|x| x.abs() > TOUCHING).count();
        let offset = self.axes * offset;
        Some(Proximity {
            distance,
            normal: offset * (1.0 / distance),
            point: axis.at(height) - offset,
            on_face: outside == 1,
        })
    }

    /// The squared distance is convex along the axis, and its slope is straight between the places
    /// where the axis crosses the box's planes. So bracket the slope's zero, and interpolate.
    #[inline]
    fn nearest_height(&self, base: V3, up: V3, length: f32) -> f32 {
        let sample = |height: f32| (height, self.excess(base + up * height).dot(&up));
        let mut below = sample(0.0);
        if below.1 >= 0.0 {
            return 0.0;
        }
        let mut above = sample(length);
        if above.1 < 0.0 {
            return length;
        }
        for i in (0..3).filter(|&i| up[i] != 0.0) {
            for plane in [self.low[i], self.high[i]] {
                let height = (plane - base[i]) / up[i];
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
    fn way_out(&self, axis: &Axis, base: V3, up: V3, height: f32) -> Proximity {
        let faces = [V3::x(), V3::y(), V3::z()];
        let edges = faces.map(|edge| Some(edge.cross(&up)).filter(|n| n.norm() > TOUCHING));
        let directions = faces
            .into_iter()
            .chain(edges.into_iter().flatten().filter_map(unit));
        let mut best = (f32::INFINITY, V3::y());
        for normal in directions.flat_map(|n| [n, -n]) {
            let corner =
                self.low
                    .zip_zip_map(&self.high, &normal, |l, h, n| if n < 0.0 { l } else { h });
            let depth = normal.dot(&(corner - base)) - (normal.dot(&up) * axis.length).min(0.0);
            if depth < best.0 {
                best = (depth, normal);
            }
        }
        let normal = self.axes * best.1;
        Proximity {
            distance: -best.0,
            normal,
            point: axis.at(height) + normal * best.0,
            on_face: true,
        }
    }
}
