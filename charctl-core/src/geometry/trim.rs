//! Cuts a huge triangle down to its part near the origin, in double precision, so that single
//! precision is enough for what is left.

use crate::math::{V3d, from_lanes, narrow, to_lanes, widen};

/// Calls `keep` with triangles that cover all of this one that is within `reach` of the origin, and
/// nothing outside it. Their corners are within `far` or `reach` of the origin along each axis.
#[inline]
pub(crate) fn trim(corners: [V3d; 3], reach: f64, far: f64, mut keep: impl FnMut([V3d; 3])) {
    match shrink(corners, reach) {
        Shrunk::Nothing => {}
        Shrunk::To(small) if small.iter().all(|corner| corner.amax() <= far) => keep(small),
        // A sliver stays long, however its edges are moved.
        Shrunk::To(_) => clip(corners, reach, &mut keep),
    }
}

enum Shrunk {
    Nothing,
    /// Not finite for a triangle with no area.
    To([V3d; 3]),
}

/// Moves each edge that is farther than `reach` in to that distance, and keeps its direction.
#[inline]
fn shrink([a, b, c]: [V3d; 3], reach: f64) -> Shrunk {
    let (ab, ac) = (b - a, c - a);
    let normal = ab.cross(&ac);
    let (height, area_squared) = (normal.dot(&a), normal.norm_squared());
    if height * height > reach * reach * area_squared {
        return Shrunk::Nothing;
    }
    // The origin's barycentric coordinates, and how much each changes over `reach`.
    let (lever, inverse) = (a.cross(&normal), area_squared.recip());
    let (v, w) = (lever.dot(&ac) * inverse, -lever.dot(&ab) * inverse);
    let weights = V3d::new(1.0 - v - w, v, w);
    // Where the cuts are need not be exact, and single precision takes the three roots at once.
    let squares = V3d::new((c - b).norm_squared(), ac.norm_squared(), ab.norm_squared());
    let most = widen(from_lanes(to_lanes(narrow(squares * inverse)).sqrt())) * reach;
    if (0..3).any(|i| weights[i] < -most[i]) {
        return Shrunk::Nothing;
    }
    let cut = (weights - most).map(|excess| excess.max(0.0));
    let size = 1.0 - cut.sum();
    if size <= 0.0 {
        return Shrunk::Nothing;
    }
    let first = a + ab * cut.y + ac * cut.z;
    Shrunk::To([first, first + ab * size, first + ac * size])
}

/// Cuts it by the six sides of the cube that reaches `reach` from the origin.
#[cold]
fn clip(corners: [V3d; 3], reach: f64, keep: &mut dyn FnMut([V3d; 3])) {
    let mut polygon = Polygon::new(corners);
    for axis in 0..3 {
        polygon = polygon.clipped(|p| reach + p[axis]);
        polygon = polygon.clipped(|p| reach - p[axis]);
    }
    for i in 2..polygon.len {
        keep([0, i - 1, i].map(|k| polygon.corners[k]));
    }
}

/// A triangle, and what is left of it after each of six cuts, which may each add a corner.
struct Polygon {
    corners: [V3d; 9],
    len: usize,
}

impl Polygon {
    fn new(triangle: [V3d; 3]) -> Self {
        let mut corners = [V3d::zeros(); 9];
        corners[..3].copy_from_slice(&triangle);
        Self { corners, len: 3 }
    }

    /// The part where `height`, a linear function, is not negative.
    fn clipped(&self, height: impl Fn(&V3d) -> f64) -> Self {
        let mut kept = Self { len: 0, ..*self };
        for i in 0..self.len {
            let (p, q) = (self.corners[i], self.corners[(i + 1) % self.len]);
            let (from, to) = (height(&p), height(&q));
            let crossing = (from * to < 0.0).then(|| p + (q - p) * (from / (from - to)));
            for corner in (from >= 0.0).then_some(p).into_iter().chain(crossing) {
                if let Some(slot) = kept.corners.get_mut(kept.len) {
                    *slot = corner;
                    kept.len += 1;
                }
            }
        }
        kept
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::simplex::{Simplex, Vertex};

    const REACH: f64 = 5.0;
    const FAR: f64 = 32.0;

    fn point(size: f64) -> impl Strategy<Value = V3d> {
        [-size..size, -size..size, -size..size].prop_map(V3d::from)
    }

    fn distance(from: V3d, corners: [V3d; 3]) -> f64 {
        let mut simplex = Simplex::default();
        for a in corners {
            simplex.push(Vertex { a, b: from });
        }
        simplex.reduce().norm()
    }

    proptest! {
        #[test]
        fn trimming_changes_no_distance_within_reach(
            [ab, ac] in [point(2000.0), point(2000.0)],
            width in prop_oneof![Just(0.0), 0.0..0.01, 0.0..1.0],
            [v, w] in [prop_oneof![0.0..0.005, 0.0..0.5], prop_oneof![0.0..0.005, 0.0..0.5]],
            near in point(4.0),
            from in point(1.0),
        ) {
            let ac = ab.lerp(&ac, width);
            let a = near - ab * v - ac * w;
            let (whole, mut kept) = ([a, a + ab, a + ac], Vec::new());
            trim(whole, REACH, FAR, |corners| kept.push(corners));

            let room = REACH - from.norm();
            let found = kept.iter().map(|&t| distance(from, t)).fold(room, f64::min);
            prop_assert!((found - distance(from, whole).min(room)).abs() < 1e-6);
            prop_assert!(kept.iter().flatten().all(|corner| corner.amax() <= FAR));
        }
    }
}
