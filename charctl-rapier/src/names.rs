//! Gathering for a backend that wraps this one, and has its own ids.

use charctl_core::backend::{
    Avatar, BodyId, ColliderId, ColliderInfo, Gather, Query, Shortlist, Types,
};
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

    /// The wrapper's id for a collider, if [`handle`](Self::handle) leads back from it.
    #[inline(always)]
    fn sole_id(&self, handle: ColliderHandle, _user_data: u128) -> Option<ColliderId> {
        Some(Rapier::collider_id(handle))
    }

    /// The collider that [`sole_id`](Self::sole_id) gave this id.
    #[inline(always)]
    fn handle(&self, collider: ColliderId) -> ColliderHandle {
        Rapier::collider(collider)
    }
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

    /// As [`Backend::shortlist`](charctl_core::Backend::shortlist), in other ids. There is no list
    /// if a collider for it has no id of its own.
    pub fn shortlist_as(&self, names: &impl Names, list: &mut Shortlist) -> bool {
        self.reader().shortlist(names, list)
    }
}
