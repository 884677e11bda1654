//! The world with the characters in it that have no body, for the pushes and the hold of a move
//! that has been made.

use nalgebra::Vector3;

use crate::CharacterShape;
use crate::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyKind, BodyState, Bounds, ColliderId, ColliderInfo,
    Gather, Placement, Query, Types,
};
use crate::geometry::Shape;
use crate::math::V3;

/// A character with no body, where its move ended.
#[derive(Debug)]
pub(super) struct Companion {
    pub avatar: Avatar,
    pub placement: Placement,
    pub bounds: Bounds,
}

pub(super) struct InCompany<'a, B> {
    pub world: &'a mut B,
    pub company: &'a [Companion],
}

impl<T: Types, B: Backend<T>> Backend<T> for InCompany<'_, B> {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        self.world.gather(query, out);
        for other in self.company {
            if other.bounds.touches(&query.fixed_bounds()) {
                hand_over(out, other.avatar, &other.placement);
            }
        }
    }

    fn body(&self, body: BodyId) -> Option<BodyState> {
        if !body.is_stand_in() {
            return self.world.body(body);
        }
        let other = self
            .company
            .iter()
            .find(|other| other.avatar.body == body)?;
        Some(body_at(&other.placement))
    }

    fn change_body(&mut self, body: BodyId, change: &BodyChange) {
        self.world.change_body(body, change);
    }

    fn gravity(&self) -> Vector3<f32> {
        self.world.gravity()
    }

    fn length_unit(&self) -> f32 {
        self.world.length_unit()
    }

    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        body.is_stand_in() || self.world.has_solid(body, collider)
    }

    fn is_avatar_enabled(&self, avatar: Avatar) -> bool {
        avatar.is_enabled(&*self.world)
    }

    fn each_joined(&self, body: BodyId, visit: &mut dyn FnMut(BodyId)) {
        self.world.each_joined(body, visit);
    }
}

/// The body that a character would have.
#[inline]
pub(super) fn body_at(placement: &Placement) -> BodyState {
    BodyState {
        velocity: placement.carried_at,
        ..BodyState::new(BodyKind::Character, placement.pose)
    }
}

/// Gathers the collider that a character would have.
#[inline(never)]
pub(super) fn hand_over(out: &mut Gather<'_, '_>, avatar: Avatar, placement: &Placement) {
    let Placement {
        half_height,
        radius,
        half_length,
        ..
    } = *placement;
    let shape = match placement.shape {
        CharacterShape::Capsule => Shape::Capsule {
            half_height,
            radius,
        },
        CharacterShape::Cylinder => Shape::Cylinder {
            half_height,
            radius,
        },
        CharacterShape::Box => Shape::Cuboid {
            half_extents: V3::new(radius, half_height, half_length),
        },
    };
    let info = ColliderInfo::new(avatar.collider, Some(avatar.body), placement.pose);
    out.collider(&info).convex(0, shape);
}
