//! A convex shape, rounded, scaled and placed, as a support function.

use nalgebra::{Isometry3, Matrix3, Vector3};

use super::Shape;
use crate::math::{Affine, V3d, narrow, widen};

/// A convex [`Shape`] that answers one question: which point is farthest along a direction?
///
/// Every query in this module runs on it. It never allocates.
///
/// ```
/// use charctl_core::geometry::{Shape, Support};
/// use charctl_core::nalgebra::Vector3;
///
/// let pill = Support::new(Shape::Capsule { half_height: 0.5, radius: 0.25 });
/// assert_eq!(pill.point(Vector3::y()), Vector3::new(0.0, 0.75, 0.0));
///
/// let core = pill.excluding_radius();
/// assert_eq!(core.point(Vector3::y()), Vector3::new(0.0, 0.5, 0.0));
/// assert_eq!(core.convex_radius(), 0.25);
/// ```
#[derive(Clone, Debug)]
pub struct Support<'a> {
    pub(crate) shape: Shape<'a>,
    /// From the shape's frame to the frame of the queries.
    pub(crate) transform: Option<Affine>,
    /// The scale factor, or `None` if it differs between axes, so that spheres are ellipsoids.
    uniform_scale: Option<f32>,
    rounding: f32,
    excludes_radius: bool,
    extra_radius: f32,
}

impl<'a> From<Shape<'a>> for Support<'a> {
    #[inline]
    fn from(shape: Shape<'a>) -> Self {
        Self::new(shape)
    }
}

impl<'a> Support<'a> {
    /// The shape as it is, in its own frame.
    #[inline]
    pub fn new(shape: Shape<'a>) -> Self {
        Self {
            shape,
            transform: None,
            uniform_scale: Some(1.0),
            rounding: 0.0,
            excludes_radius: false,
            extra_radius: 0.0,
        }
    }

    /// Grows the shape by `radius` metres all round, before any scale. This adds to its convex
    /// radius.
    #[must_use]
    #[inline]
    pub fn rounded(mut self, radius: f32) -> Self {
        self.rounding += radius;
        self
    }

    /// Leaves the convex radius out of [`Self::point`]; [`Self::convex_radius`] then reports it.
    #[must_use]
    pub fn excluding_radius(mut self) -> Self {
        self.excludes_radius = true;
        self
    }

    /// Adds `radius` metres along the direction of each query. It is never scaled or left out.
    #[must_use]
    pub fn with_extra_radius(mut self, radius: f32) -> Self {
        self.extra_radius += radius;
        self
    }

    /// Scales it by a factor along each axis of its present frame. A negative factor mirrors.
    #[must_use]
    pub fn scaled(mut self, scale: Vector3<f32>) -> Self {
        let size = scale.abs();
        let is_uniform = size.x == size.y && size.x == size.z;
        self.uniform_scale = self
            .uniform_scale
            .filter(|_| is_uniform)
            .map(|s| s * size.x);
        self.mapped(&Affine {
            linear: Matrix3::from_diagonal(&widen(scale)),
            shift: V3d::zeros(),
        })
    }

    /// Moves it by `pose` (metres), as into another shape's frame.
    #[must_use]
    pub fn transformed(self, pose: &Isometry3<f32>) -> Self {
        self.mapped(&Affine::of(pose))
    }

    /// The farthest point along `direction`, of any length, in metres.
    pub fn point(&self, direction: Vector3<f32>) -> Vector3<f32> {
        let d = widen(direction).try_normalize(0.0).unwrap_or_else(V3d::x);
        narrow(self.core_point(d) + d * f64::from(self.radius() - self.convex_radius()))
    }

    /// The radius in metres that [`Self::point`] leaves out. It is 0 unless
    /// [`Self::excluding_radius`] was called, and under a scale that differs between axes, where
    /// the rounding is no longer a sphere's and stays in the point.
    pub fn convex_radius(&self) -> f32 {
        if self.excludes_radius {
            self.round_radius()
        } else {
            0.0
        }
    }

    #[inline]
    pub(crate) fn mapped(mut self, outer: &Affine) -> Self {
        self.transform = Some(self.transform.map_or(*outer, |inner| outer.after(&inner)));
        self
    }

    #[inline]
    fn round_radius(&self) -> f32 {
        (self.shape.radius() + self.rounding) * self.uniform_scale.unwrap_or(0.0)
    }

    /// How far the whole shape reaches past [`Self::core_point`].
    #[inline]
    pub(crate) fn radius(&self) -> f32 {
        self.round_radius() + self.extra_radius
    }

    /// Whether its transform keeps lengths.
    #[inline]
    pub(crate) fn is_rigid(&self) -> bool {
        self.uniform_scale == Some(1.0)
    }

    /// Where the shape's own origin is.
    #[inline]
    pub(crate) fn origin(&self) -> V3d {
        self.transform.map_or_else(V3d::zeros, |t| t.shift)
    }

    /// The farthest point along `d` of what is left without [`Self::radius`].
    #[inline]
    pub(crate) fn core_point(&self, d: V3d) -> V3d {
        let transform = self.transform.as_ref();
        let d = transform.map_or(d, |transform| transform.linear.tr_mul(&d));
        let mut point = self.shape.core_point(d);
        let Some(transform) = transform else {
            return point;
        };
        if self.uniform_scale.is_none() {
            let radius = f64::from(self.shape.radius() + self.rounding);
            point += d.try_normalize(0.0).unwrap_or_else(V3d::x) * radius;
        }
        transform.apply(point)
    }
}
