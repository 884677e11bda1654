//! Bevy's vectors and entities, to and from the core's.

use bevy::prelude::*;
use charctl_core::backend::{BodyId, ColliderId, Types};

/// Makes the core speak in `Vec3` and `Entity`, on either engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bevy {}

impl Types for Bevy {
    type Vector = Vec3;
    type Body = Entity;
    type Collider = Entity;

    #[inline]
    fn body(id: BodyId) -> Entity {
        entity(id.0)
    }

    #[inline]
    fn body_id(body: Entity) -> BodyId {
        BodyId(body.to_bits())
    }

    #[inline]
    fn collider(id: ColliderId) -> Entity {
        entity(id.0)
    }

    #[inline]
    fn collider_id(collider: Entity) -> ColliderId {
        ColliderId(collider.to_bits())
    }
}

/// What a game put into the engine by hand has no entity, and gets the placeholder.
#[inline]
pub(crate) fn entity(bits: u64) -> Entity {
    Entity::try_from_bits(bits).unwrap_or(Entity::PLACEHOLDER)
}
