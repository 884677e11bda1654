//! A box or a cylinder about its own centre and along its own axes, in double precision: all that
//! the triangle kernel needs to know of either.

use nalgebra::Vector2;

use crate::math::V3d;

/// Newton's method mostly needs three.
const MAX_STEPS: usize = 24;
/// It has converged when a step is under this share of the cylinder's radius.
const CONVERGED: f64 = 1e-7;

pub(super) trait Centred {
    /// Half the size of the box around it, in metres.
    fn half(&self) -> V3d;

    /// How far it reaches along `direction`, times that vector's length.
    fn extent(&self, direction: V3d) -> f64;

    /// Its farthest point along a unit vector. Parts of the vector under `square` count as none,
    /// and give the middle of the side that is farthest.
    fn farthest(&self, direction: V3d, square: f64) -> V3d;

    /// Half the size along X and Z of the corner, edge, side or end that faces a unit vector.
    fn half_widths(&self, direction: V3d, square: f64) -> Vector2<f64>;

    /// Its point nearest to `point`.
    fn nearest(&self, point: V3d) -> V3d;

    /// The share of `along` at which the segment that starts at `from` is nearest to it.
    fn nearest_along(&self, from: V3d, along: V3d) -> f64;

    /// Offers each direction, but for `up` and the face's normal, that may be the shortest way out
    /// of a triangle. They have any length and either sign.
    fn ways_out(&self, corners: &[V3d; 3], offer: impl FnMut(V3d));
}

pub(super) struct Block {
    pub half: V3d,
}

pub(super) struct Cylinder {
    pub radius: f64,
    pub half_height: f64,
}

#[inline]
fn end(direction: f64, half: f64, square: f64) -> f64 {
    if direction.abs() > square {
        half.copysign(direction)
    } else {
        0.0
    }
}

/// Unlike `f64::clamp`, it cannot panic, and takes NaN for `low`.
#[inline]
pub(super) fn between(value: f64, low: f64, high: f64) -> f64 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}

impl Centred for Block {
    #[inline]
    fn half(&self) -> V3d {
        self.half
    }

    #[inline]
    fn extent(&self, direction: V3d) -> f64 {
        self.half.dot(&direction.abs())
    }

    #[inline]
    fn farthest(&self, direction: V3d, square: f64) -> V3d {
        direction.zip_map(&self.half, |part, half| end(part, half, square))
    }

    #[inline]
    fn half_widths(&self, direction: V3d, square: f64) -> Vector2<f64> {
        let width = |part: f64, half| if part.abs() > square { 0.0 } else { half };
        direction.xz().zip_map(&self.half.xz(), width)
    }

    #[inline]
    fn nearest(&self, point: V3d) -> V3d {
        point.zip_map(&self.half, |at, half| between(at, -half, half))
    }

    /// The squared distance is convex along the segment, and its slope is straight between the
    /// places where the segment crosses the box's planes.
    #[inline]
    fn nearest_along(&self, from: V3d, along: V3d) -> f64 {
        let sample = |share: f64| {
            let point = from + along * share;
            (share, (point - self.nearest(point)).dot(&along))
        };
        let (mut before, mut after) = (sample(0.0), sample(1.0));
        if before.1 >= 0.0 {
            return 0.0;
        }
        if after.1 <= 0.0 {
            return 1.0;
        }
        // A plane that is never crossed gives infinity or NaN, which is in no bracket.
        for planes in [-self.half, self.half] {
            for &share in &(planes - from).component_div(&along) {
                if before.0 < share && share < after.0 {
                    let here = sample(share);
                    *(if here.1 < 0.0 {
                        &mut before
                    } else {
                        &mut after
                    }) = here;
                }
            }
        }
        before.0 + (after.0 - before.0) * (before.1 / (before.1 - after.1))
    }

    #[inline]
    fn ways_out(&self, &[a, b, c]: &[V3d; 3], mut offer: impl FnMut(V3d)) {
        offer(V3d::x());
        offer(V3d::z());
        for edge in [b - a, c - b, a - c] {
            offer(V3d::new(edge.z, 0.0, -edge.x));
            offer(V3d::new(0.0, edge.z, -edge.y));
            offer(V3d::new(edge.y, -edge.x, 0.0));
        }
    }
}

impl Centred for Cylinder {
    #[inline]
    fn half(&self) -> V3d {
        V3d::new(self.radius, self.half_height, self.radius)
    }

    #[inline]
    fn extent(&self, direction: V3d) -> f64 {
        self.radius * direction.xz().norm() + self.half_height * direction.y.abs()
    }

    #[inline]
    fn farthest(&self, direction: V3d, square: f64) -> V3d {
        let sine = direction.xz().norm();
        let scale = if sine > square {
            self.radius / sine
        } else {
            0.0
        };
        let height = end(direction.y, self.half_height, square);
        V3d::new(direction.x * scale, height, direction.z * scale)
    }

    #[inline]
    fn half_widths(&self, direction: V3d, square: f64) -> Vector2<f64> {
        let is_end = direction.xz().norm_squared() <= square * square;
        Vector2::repeat(if is_end { self.radius } else { 0.0 })
    }

    #[inline]
    fn nearest(&self, point: V3d) -> V3d {
        let level = point.xz().cap_magnitude(self.radius);
        let height = between(point.y, -self.half_height, self.half_height);
        V3d::new(level.x, height, level.y)
    }

    #[inline]
    fn nearest_along(&self, from: V3d, along: V3d) -> f64 {
        let (start, way) = (from.xz(), along.xz());
        let (run, radius) = (way.norm_squared(), self.radius);
        let by_axis = -start.dot(&way) / run;
        let inner = between(by_axis, 0.0, 1.0);
        let height = from.y + along.y * inner;
        if height.abs() <= self.half_height || along.y == 0.0 {
            return inner;
        }
        // The answer lies between there and where the segment comes level with the nearer end.
        let end = self.half_height.copysign(height);
        let outer = between((end - from.y) / along.y, 0.0, 1.0);
        if outer == inner || (start + way * outer).norm_squared() <= radius * radius || run == 0.0 {
            return outer;
        }
        // Over the end only the height counts, so it is no farther in than the rim.
        let room = radius * radius - (start + way * by_axis).norm_squared();
        let over_rim = by_axis + (room.max(0.0) / run).sqrt().copysign(outer - inner);
        let (mut low, mut high) = (inner.min(outer), inner.max(outer));
        let mut share = between(over_rim, low, high);
        let precision = (CONVERGED * radius).powi(2) / along.norm_squared();
        // Newton's method on the slope of the squared distance to the rim.
        for _ in 0..MAX_STEPS {
            let point = start + way * share;
            let inverse = 1.0 / point.norm();
            let (outside, outward) = (1.0 - radius * inverse, point.dot(&way));
            let slope = outside * outward + (from.y + along.y * share - end) * along.y;
            let bend = outside * run + (1.0 - outside) * (outward * inverse).powi(2);
            *(if slope < 0.0 { &mut low } else { &mut high }) = share;
            let next = between(share - slope / (bend + along.y * along.y), low, high);
            let step = next - std::mem::replace(&mut share, next);
            if step * step <= precision {
                break;
            }
        }
        share
    }

    #[inline]
    fn ways_out(&self, &[a, b, c]: &[V3d; 3], mut offer: impl FnMut(V3d)) {
        // A vertical segment on the axis itself has no other way out sideways.
        offer(V3d::x());
        for (from, edge) in [(a, b - a), (b, c - b), (c, a - c)] {
            offer(V3d::new(from.x, 0.0, from.z));
            offer(V3d::new(edge.z, 0.0, -edge.x));
            if let Some(direction) = self.way_past_rim(from, edge) {
                offer(direction);
            }
        }
    }
}

impl Cylinder {
    /// The shortest way off a sloping line by the nearer rim, if there is one.
    ///
    /// Seen along the line, the line is a point and the rim is an ellipse. The point's foot on the
    /// ellipse is the first root of a concave function of the tangent of its eccentric angle, so
    /// Newton's method comes to it from below.
    fn way_past_rim(&self, from: V3d, along: V3d) -> Option<V3d> {
        if along.y == 0.0 {
            return None;
        }
        let along = along.normalize();
        let aside = V3d::new(along.z, 0.0, -along.x).try_normalize(0.0)?;
        let upward = along.cross(&aside);
        let [aside, upward] = [aside, upward].map(|axis| axis * 1.0_f64.copysign(axis.dot(&from)));
        let (major, minor) = (self.radius, self.radius * along.y.abs());
        let offset = major * aside.dot(&from);
        let lift = minor * (upward.dot(&from) - self.half_height * upward.y.abs());
        let focal = major * major - minor * minor;
        let mut tangent = 0.0_f64;
        for _ in 0..MAX_STEPS {
            let cosine = 1.0 / (1.0 + tangent * tangent).sqrt();
            let rate = focal * cosine.powi(3) + lift;
            if rate <= 0.0 {
                return None;
            }
            let step = (offset - (focal * cosine + lift) * tangent) / rate;
            tangent += step;
            if step <= CONVERGED * (1.0 + tangent) {
                break;
            }
        }
        Some(aside * (minor * tangent) + upward * major)
    }
}
