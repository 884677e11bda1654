//! Poses in double precision.

use nalgebra::{Isometry3, Translation3, UnitQuaternion};

use crate::geometry::Support;
use crate::math::{Affine, V3d, narrow, widen};

pub(super) type Pose = Isometry3<f64>;

pub(super) fn widen_pose(pose: &Isometry3<f32>) -> Pose {
    let rotation = UnitQuaternion::new_normalize(pose.rotation.into_inner().cast());
    Pose::from_parts(widen(pose.translation.vector).into(), rotation)
}

pub(super) fn narrow_pose(pose: &Pose) -> Isometry3<f32> {
    let rotation = UnitQuaternion::new_unchecked(pose.rotation.into_inner().cast());
    Isometry3::from_parts(narrow(pose.translation.vector).into(), rotation)
}

/// `point`, transformed by `pose`.
pub(super) fn place(pose: &Pose, point: V3d) -> V3d {
    pose.rotation * point + pose.translation.vector
}

/// `shape`, transformed by `pose`.
pub(super) fn moved<'w>(shape: &Support<'w>, pose: &Pose) -> Support<'w> {
    shape.clone().mapped(&Affine {
        linear: pose.rotation.to_rotation_matrix().into_inner(),
        shift: pose.translation.vector,
    })
}

/// `pose`, and then a shift.
pub(super) fn shifted(pose: &Pose, shift: V3d) -> Pose {
    Translation3::from(shift) * pose
}
