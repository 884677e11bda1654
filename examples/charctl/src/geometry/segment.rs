//! Closest points between points, segments and triangles.

use glam::DVec3;

/// Under this squared sine, two directions are taken as parallel: their cross product is noise.
const PARALLEL: f64 = 1e-18;
/// How far outside a triangle a line may pass and still pierce it, so that seams have no cracks.
const SEAM: f64 = 1e-7;
/// Steps of a golden-section search: enough for a ten-millionth of the segment.
const SEARCH_STEPS: usize = 34;

/// A point on a segment, and a point on something else.
pub(super) type Pair = (DVec3, DVec3);

/// The straight line between two points, which may be the same.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// One end.
    pub a: DVec3,
    /// The other.
    pub b: DVec3,
}

impl Segment {
    /// From `a` to `b`.
    pub fn new(a: DVec3, b: DVec3) -> Self {
        Self { a, b }
    }

    /// The axis of a capsule that stands on `feet` along the unit vector `up`.
    pub fn axis(feet: DVec3, up: DVec3, radius: f64, height: f64) -> Self {
        Self::new(feet + up * radius, feet + up * (height - radius))
    }

    /// The point a share `t` of the way along.
    pub fn at(self, t: f64) -> DVec3 {
        self.a + (self.b - self.a) * t
    }

    pub(super) fn nearest(self, point: DVec3) -> DVec3 {
        let along = self.b - self.a;
        self.at(
            ((point - self.a).dot(along) / along.length_squared().max(f64::MIN_POSITIVE))
                .clamp(0.0, 1.0),
        )
    }

    /// The closest pair to a convex set, given that set's nearest point to any point.
    pub(super) fn closest_by_search(self, nearest: impl Fn(DVec3) -> DVec3) -> Pair {
        // The distance to a convex set is convex along a line, so it has one valley.
        const GOLDEN: f64 = 0.618_033_988_749_894_9;
        let pair = |t: f64| (self.at(t), nearest(self.at(t)));
        let (mut low, mut high) = (0.0, 1.0);
        let [mut left, mut right] = [1.0 - GOLDEN, GOLDEN].map(|t| (t, gap(pair(t))));
        for _ in 0..SEARCH_STEPS {
            if left.1 < right.1 {
                (high, right) = (right.0, left);
                let t = high - GOLDEN * (high - low);
                left = (t, gap(pair(t)));
            } else {
                (low, left) = (left.0, right);
                let t = low + GOLDEN * (high - low);
                right = (t, gap(pair(t)));
            }
        }
        closest([0.0, 1.0, left.0].map(pair))
    }

    /// The closest pair to another segment, unless that has an end of this one in it.
    fn closest_past_ends(self, other: Self) -> Pair {
        let (u, v) = (self.b - self.a, other.b - other.a);
        let across = u.cross(v);
        let skew = across.length_squared() > PARALLEL * u.length_squared() * v.length_squared();
        let t = if skew {
            (other.a - self.a).cross(v).dot(across) / across.length_squared()
        } else {
            0.0
        };
        let inner = self.at(t.clamp(0.0, 1.0));
        closest([
            (inner, other.nearest(inner)),
            (self.nearest(other.a), other.a),
            (self.nearest(other.b), other.b),
        ])
    }
}

/// Three corners, which may be in a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub(super) corners: [DVec3; 3],
    /// Of unit length, or zero if there is no area.
    pub(super) normal: DVec3,
}

impl Triangle {
    pub(super) fn new(corners: [DVec3; 3]) -> Self {
        let (u, v) = (corners[1] - corners[0], corners[2] - corners[0]);
        let has_area =
            u.cross(v).length_squared() > PARALLEL * u.length_squared() * v.length_squared();
        Self {
            corners,
            normal: if has_area {
                u.cross(v).normalize_or_zero()
            } else {
                DVec3::ZERO
            },
        }
    }

    /// The signed distance from its plane.
    pub(super) fn height(&self, point: DVec3) -> f64 {
        (point - self.corners[0]).dot(self.normal)
    }

    fn edges(&self) -> [Segment; 3] {
        let [a, b, c] = self.corners;
        [Segment::new(a, b), Segment::new(b, c), Segment::new(c, a)]
    }

    pub(super) fn nearest(&self, point: DVec3) -> DVec3 {
        let inside =
            |edge: &Segment| (edge.b - edge.a).cross(point - edge.a).dot(self.normal) >= 0.0;
        if self.normal != DVec3::ZERO && self.edges().iter().all(inside) {
            return point - self.normal * self.height(point);
        }
        closest(self.edges().map(|edge| (point, edge.nearest(point)))).1
    }

    /// Where `segment` goes through it.
    pub(super) fn piercing(&self, segment: Segment) -> Option<DVec3> {
        let (from, to) = (self.height(segment.a), self.height(segment.b));
        let point = (from * to < 0.0).then(|| segment.at(from / (from - to)))?;
        (self.nearest(point).distance(point) < SEAM).then_some(point)
    }

    pub(super) fn closest(&self, segment: Segment) -> Pair {
        if let Some(point) = self.piercing(segment) {
            return (point, point);
        }
        let ends = [segment.a, segment.b].map(|end| (end, self.nearest(end)));
        closest(
            ends.into_iter()
                .chain(self.edges().map(|edge| segment.closest_past_ends(edge))),
        )
    }
}

fn gap((a, b): Pair) -> f64 {
    a.distance_squared(b)
}

/// The closest of some pairs, and a pair that is infinitely far apart if there are none.
pub(super) fn closest(pairs: impl IntoIterator<Item = Pair>) -> Pair {
    let closer = |best: Pair, pair: Pair| if gap(pair) < gap(best) { pair } else { best };
    pairs
        .into_iter()
        .fold((DVec3::ZERO, DVec3::INFINITY), closer)
}
