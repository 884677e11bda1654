//! Gathering for a backend that wraps this one, and has its own ids.

use charctl_core::backend::{Avatar, BodyId, ColliderInfo, Gather, Query, Types};
use rapier3d::prelude::*;

use crate::{Rapier, Sets};

/// The ids that a wrapping backend has in place of Rapier's handles, such as an ECS's entities.
pub trait Names {
    /// The query's asker, by the ids of its Rapier handles.
    fn asker(&self, query: &Query<'_>) -> Avatar;

    /// The wrapper's id for one of `bodies`.
    fn body(&self, body: RigidBodyHandle, bodies: &RigidBodySet) -> BodyId;

    /// Gives a collider the wrapper's id, and any surface. Its `body` is already the wrapper's.
    fn describe(&self, info: &mut ColliderInfo);
}

/// Rapier's own ids.
pub(crate) struct Handles;

impl Names for Handles {
    #[inline(always)]
    fn asker(&self, query: &Query<'_>) -> Avatar {
        query.asker()
    }

    #[inline(always)]
    fn body(&self, body: RigidBodyHandle, _: &RigidBodySet) -> BodyId {
        Rapier::body_id(body)
    }

    #[inline(always)]
    fn describe(&self, _: &mut ColliderInfo) {}
}

impl Sets<'_> {
    /// As [`Backend::gather`](charctl_core::Backend::gather), for a query and an answer in other ids.
    #[inline]
    pub fn gather_as<'w>(
        &'w self,
        names: &impl Names,
        query: &Query<'_>,
        out: &mut Gather<'_, 'w>,
    ) {
        self.reader().gather(self.impulse_joints, query, names, out);
    }
}
