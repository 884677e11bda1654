//! Rapier's vectors and handles, to and from the core's.

use charctl_core::backend::{BodyId, ColliderId, Types};
use charctl_core::nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use rapier3d::prelude::{ColliderHandle, Pose, RigidBodyHandle, Vector};

/// Makes the core speak in Rapier's vectors and handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rapier {}

impl Types for Rapier {
    type Vector = Vector;
    type Body = RigidBodyHandle;
    type Collider = ColliderHandle;

    #[inline]
    fn body(id: BodyId) -> RigidBodyHandle {
        RigidBodyHandle::from_raw_parts(id.0 as u32, (id.0 >> 32) as u32)
    }

    #[inline]
    fn body_id(body: RigidBodyHandle) -> BodyId {
        BodyId(pack(body.into_raw_parts()))
    }

    #[inline]
    fn collider(id: ColliderId) -> ColliderHandle {
        ColliderHandle::from_raw_parts(id.0 as u32, (id.0 >> 32) as u32)
    }

    #[inline]
    fn collider_id(collider: ColliderHandle) -> ColliderId {
        ColliderId(pack(collider.into_raw_parts()))
    }
}

/// Rapier's own conversion normalises the rotation again, which a move has no time for.
#[inline(always)]
pub(crate) fn isometry(pose: &Pose) -> Isometry3<f32> {
    let rotation = UnitQuaternion::new_unchecked(Quaternion::from(pose.rotation.to_array()));
    Isometry3::from_parts(pose.translation.to_array().into(), rotation)
}

/// The generation keeps an id from naming whatever reuses its slot.
#[inline]
fn pack((index, generation): (u32, u32)) -> u64 {
    u64::from(generation) << 32 | u64::from(index)
}
