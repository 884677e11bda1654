//! Rapier's vectors and handles, to and from the core's.

use charctl_core::backend::{BodyId, ColliderId, Types};
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle, Vector};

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

/// The generation keeps an id from naming whatever reuses its slot.
#[inline]
fn pack((index, generation): (u32, u32)) -> u64 {
    u64::from(generation) << 32 | u64::from(index)
}
