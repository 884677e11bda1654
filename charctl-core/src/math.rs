//! Short names and small helpers that every layer uses.

use nalgebra::{Isometry3, Matrix3, Quaternion, UnitQuaternion, Vector3};
use wide::f32x4;

pub(crate) type V3 = Vector3<f32>;
pub(crate) type V3d = Vector3<f64>;

#[inline]
pub(crate) fn widen(v: V3) -> V3d {
    V3d::new(v.x.into(), v.y.into(), v.z.into())
}

#[inline]
pub(crate) fn narrow(v: V3d) -> V3 {
    V3::new(v.x as f32, v.y as f32, v.z as f32)
}

#[inline(always)]
pub(crate) fn to_lanes(v: V3) -> f32x4 {
    f32x4::from_array([v.x, v.y, v.z, 0.0])
}

#[inline(always)]
pub(crate) fn from_lanes(lanes: f32x4) -> V3 {
    let [x, y, z, _] = lanes.to_array();
    V3::new(x, y, z)
}

#[inline(always)]
pub(crate) fn is_finite(v: V3) -> bool {
    // Zero times infinity is NaN.
    (v.x * 0.0 + v.y * 0.0) + v.z * 0.0 == 0.0
}

/// As `a.max(b)`, in one instruction for five, but NaN in either gives `b`.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// As [`greater`], for `a.min(b)`.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// As `== V3::zeros()`, with one branch for three.
#[inline(always)]
pub(crate) fn is_zero(v: V3) -> bool {
    (v.x.to_bits() | v.y.to_bits() | v.z.to_bits()) << 1 == 0
}

/// The unit vector along `v`. Double precision keeps huge and tiny vectors from overflowing.
#[inline]
pub(crate) fn unit(v: V3) -> Option<V3> {
    widen(v).try_normalize(0.0).map(narrow)
}

/// The part of `v` across the unit vector `axis`.
#[inline]
pub(crate) fn across(v: V3, axis: V3) -> V3 {
    v - axis * v.dot(&axis)
}

/// The part of `v` across Y, which is `up` in a move's frame.
#[inline]
pub(crate) fn level(v: V3) -> V3 {
    V3::new(v.x, 0.0, v.z)
}

/// The unit vector along the part of `v` across the unit vector `axis`, unless `v` is all but along it.
pub(crate) fn heading(v: V3, axis: V3) -> Option<V3> {
    const LEAST_SINE: f32 = 1e-3;
    let level = across(unit(v)?, axis);
    // Once more, because the first result may be mostly rounding.
    unit(across(level, axis)).filter(|_| level.norm() > LEAST_SINE)
}

/// `v`, shortened to `limit` if it is longer.
#[inline]
pub(crate) fn capped(v: V3, limit: f32) -> V3 {
    if v.norm_squared() <= limit * limit {
        return v;
    }
    unit(v).map_or(v, |direction| direction * limit)
}

/// Some unit vector at right angles to `v`, which must not be zero.
pub(crate) fn perpendicular(v: V3d) -> V3d {
    v.cross(&V3d::ith(v.iamin(), 1.0)).normalize()
}

/// The shortest turn that takes Y to the unit vector `up`, found without trigonometry.
#[inline(always)]
pub(crate) fn turn_from_y(up: V3) -> UnitQuaternion<f32> {
    if up == V3::y() {
        return UnitQuaternion::identity();
    }
    tilt_from_y(up)
}

fn tilt_from_y(up: V3) -> UnitQuaternion<f32> {
    let up = widen(up);
    let sine_squared = up.x * up.x + up.z * up.z;
    // Near -Y, 1 + y has lost its digits; the other form has not.
    let w = if up.y > 0.0 {
        1.0 + up.y
    } else {
        sine_squared / (1.0 - up.y)
    };
    let turn = UnitQuaternion::try_new(Quaternion::new(w, up.z, 0.0, -up.x), 0.0);
    turn.map_or(
        UnitQuaternion::new_unchecked(Quaternion::new(0.0, 1.0, 0.0, 0.0)),
        |q| q.cast(),
    )
}

/// The turn that takes Y to `up` and -Z to `facing`, which are unit vectors at right angles.
pub(crate) fn turn_to(up: V3, facing: V3) -> UnitQuaternion<f32> {
    let tilt = (up != V3::y()).then(|| turn_from_y(up));
    let local = tilt.map_or(facing, |tilt| tilt.inverse() * facing);
    // Near +Z, 1 - z has lost its digits; the other form has not.
    let (w, y) = if local.z < 0.0 {
        (1.0 - local.z, -local.x)
    } else {
        (local.x, -1.0 - local.z)
    };
    let turn = UnitQuaternion::new_normalize(Quaternion::new(w, 0.0, y, 0.0));
    tilt.map_or(turn, |tilt| tilt * turn)
}

/// `v`, turned by `angle` about the unit vector `axis`.
pub(crate) fn spun(v: V3, axis: V3, angle: f32) -> V3 {
    let (sine, cosine) = libm::sincosf(angle);
    v + across(v, axis) * (cosine - 1.0) + axis.cross(&v) * sine
}

/// The angle about the unit vector `axis` from one direction across it to another, in radians.
pub(crate) fn angle_about(axis: V3, from: V3, to: V3) -> f32 {
    libm::atan2f(from.cross(&to).dot(&axis), from.dot(&to))
}

/// How far `rotation` turns about the unit vector `axis`, in radians. Any tilt is left out.
pub(crate) fn turn_about(rotation: &UnitQuaternion<f32>, axis: V3) -> f32 {
    2.0 * libm::atan2f(
        rotation.imag().dot(&axis) * rotation.w.signum(),
        rotation.w.abs(),
    )
}

/// A rotation as a matrix that is orthogonal to double precision, as a 10 km floor needs.
#[inline(always)]
pub(crate) fn matrix(rotation: &UnitQuaternion<f32>) -> Matrix3<f64> {
    if rotation.imag() == V3::zeros() {
        return Matrix3::identity();
    }
    let [x, y, z, w] = [rotation.i, rotation.j, rotation.k, rotation.w].map(f64::from);
    let s = 2.0 / (x * x + y * y + z * z + w * w);
    Matrix3::new(
        1.0 - s * (y * y + z * z),
        s * (x * y - z * w),
        s * (x * z + y * w),
        s * (x * y + z * w),
        1.0 - s * (x * x + z * z),
        s * (y * z - x * w),
        s * (x * z - y * w),
        s * (y * z + x * w),
        1.0 - s * (x * x + y * y),
    )
}

/// A linear map and then a shift, in double precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Affine {
    pub linear: Matrix3<f64>,
    pub shift: V3d,
}

impl Affine {
    #[inline]
    pub(crate) fn of(pose: &Isometry3<f32>) -> Self {
        Self {
            linear: matrix(&pose.rotation),
            shift: widen(pose.translation.vector),
        }
    }

    #[inline]
    pub(crate) fn apply(&self, point: V3d) -> V3d {
        self.linear * point + self.shift
    }

    /// The inverse of [`Self::apply`], for a rigid map.
    #[inline]
    pub(crate) fn undo(&self, point: V3d) -> V3d {
        self.linear.tr_mul(&(point - self.shift))
    }

    /// `inner` first, then `self`.
    #[inline]
    pub(crate) fn after(&self, inner: &Self) -> Self {
        Self {
            linear: self.linear * inner.linear,
            shift: self.apply(inner.shift),
        }
    }
}
