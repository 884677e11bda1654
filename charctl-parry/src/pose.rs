//! parry's poses, as the core's.

use charctl_core::nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use parry3d::math::Pose;

/// The same pose. parry's own conversion normalises the rotation again, which a move has no time for.
#[inline(always)]
pub fn isometry(pose: &Pose) -> Isometry3<f32> {
    let rotation = UnitQuaternion::new_unchecked(Quaternion::from(pose.rotation.to_array()));
    Isometry3::from_parts(pose.translation.to_array().into(), rotation)
}
