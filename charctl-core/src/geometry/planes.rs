//! The nearest point that a few planes allow: what turns blocked motion into a slide.

use crate::math::V3;

/// More walls than this never touch a capsule at once in a way that matters.
pub(crate) const MAX_PLANES: usize = 8;
/// Below this squared sine, two directions count as parallel.
const PARALLEL: f32 = 1e-7;

/// The points `x` with `normal · x >= offset`. The normal is a unit vector.
#[derive(Clone, Copy, Debug, Default)]
struct Plane {
    normal: V3,
    offset: f32,
}

impl Plane {
    #[inline]
    fn shortfall(&self, x: V3) -> f32 {
        self.offset - self.normal.dot(&x)
    }
}

/// An intersection of half-spaces.
#[derive(Clone, Debug, Default)]
pub(crate) struct Planes {
    planes: [Plane; MAX_PLANES],
    len: usize,
}

impl Planes {
    /// Keeps only the points with `normal · x >= offset`.
    #[inline]
    pub(crate) fn push(&mut self, normal: V3, offset: f32) {
        if let Some(slot) = self.planes.get_mut(self.len) {
            *slot = Plane { normal, offset };
            self.len += 1;
        }
    }

    /// The allowed point nearest `target`, or `None` if there is none.
    ///
    /// If the best point for the planes so far breaks the next, the new best lies on that plane.
    /// The same argument within the plane gives a line, and within the line a point.
    pub(crate) fn nearest(&self, target: V3, tolerance: f32) -> Option<V3> {
        let planes = &self.planes[..self.len];
        let mut x = target;
        for (i, first) in planes.iter().enumerate() {
            if first.shortfall(x) <= tolerance {
                continue;
            }
            let on_plane = target + first.normal * first.shortfall(target);
            x = on_plane;
            for (j, second) in planes[..i].iter().enumerate() {
                if second.shortfall(x) <= tolerance {
                    continue;
                }
                let inward = second.normal - first.normal * first.normal.dot(&second.normal);
                // Between parallel planes this is only rounding, and points anywhere.
                if inward.norm_squared() <= PARALLEL {
                    return None;
                }
                x = step_onto(second, on_plane, inward)?;
                let crease = first.normal.cross(&second.normal).normalize();
                for third in &planes[..j] {
                    if third.shortfall(x) > tolerance {
                        x = step_onto(third, x, crease)?;
                    }
                }
                if planes[..j].iter().any(|p| p.shortfall(x) > 2.0 * tolerance) {
                    return None;
                }
            }
        }
        Some(x)
    }
}

/// Where the line through `from` along `direction` meets `plane`.
fn step_onto(plane: &Plane, from: V3, direction: V3) -> Option<V3> {
    let rate = plane.normal.dot(&direction);
    let crosses = rate * rate > PARALLEL * direction.norm_squared();
    crosses.then(|| from + direction * (plane.shortfall(from) / rate))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nearest(planes: &[([f32; 3], f32)], target: [f32; 3]) -> Option<V3> {
        let mut set = Planes::default();
        for &(normal, offset) in planes {
            set.push(V3::from(normal).normalize(), offset);
        }
        set.nearest(target.into(), 1e-6)
    }

    #[test]
    fn lands_on_a_face_a_crease_or_a_corner() {
        let corner = [([1., 0., 0.], 0.), ([0., 1., 0.], 0.), ([0., 0., 1.], 0.)];
        assert_eq!(nearest(&corner, [-1., 2., 3.]), Some(V3::new(0., 2., 3.)));
        assert_eq!(nearest(&corner, [-1., -2., 3.]), Some(V3::new(0., 0., 3.)));
        assert_eq!(nearest(&corner, [-1., -2., -3.]), Some(V3::zeros()));
    }

    #[test]
    fn lets_go_of_a_plane_that_a_later_one_makes_needless() {
        let found = nearest(&[([1., 0., 1.], 0.1), ([1., 0., 0.], 1.)], [0.; 3]);
        assert_eq!(found, Some(V3::x()));
    }

    #[test]
    fn planes_that_face_each_other_but_for_rounding_allow_nothing() {
        for step in 0..1000 {
            let [x, z] = [step as f32 * 0.013, 1.0];
            let planes = [([x, 0., z], 0.01), ([-3. * x, 0., -3. * z], 0.01)];
            assert_eq!(nearest(&planes, [0.; 3]), None, "at {x}");
        }
    }

    #[test]
    fn facing_planes_with_no_room_allow_nothing() {
        assert_eq!(
            nearest(&[([1., 0., 0.], 1.), ([-1., 0., 0.], 1.)], [0.; 3]),
            None
        );
    }
}
