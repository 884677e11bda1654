//! Tells a character's body and collider from the game's.
//!
//! `user_data` is the game's, and a character may have any shape. So each carries a mark in a
//! setting that has no effect on it. The marks are saved with the world. Never change them.

use rapier3d::prelude::*;

/// A character's `gravity_scale`. It is nearly 1, in case the game makes the body dynamic.
const BODY_MARK: f32 = f32::from_bits(0x3f80_0c71);
/// The same, for an adopted body, whose origin is at the feet.
const ADOPTED_MARK: f32 = f32::from_bits(0x3f80_0c72);

/// The same, for the fixed body that a weight is tied to where a character has no body.
const PEG_MARK: f32 = f32::from_bits(0x3f80_0c73);

/// A character's solver groups. It is a member of none, so the solver leaves it alone: any contact
/// would give it infinite mass. The filter then decides nothing, and is the mark.
const COLLIDER_MARK: InteractionGroups =
    InteractionGroups::none().with_filter(Group::from_bits_retain(u32::from_be_bytes(*b"char")));

pub(crate) fn mark(body: &mut RigidBody, collider: &mut Collider) {
    body.set_gravity_scale(BODY_MARK, false);
    collider.set_solver_groups(COLLIDER_MARK);
}

pub(crate) fn mark_adopted(body: &mut RigidBody, collider: &mut Collider) {
    mark(body, collider);
    body.set_gravity_scale(ADOPTED_MARK, false);
}

pub(crate) fn peg() -> RigidBodyBuilder {
    RigidBodyBuilder::fixed().gravity_scale(PEG_MARK)
}

pub(crate) fn is_peg(body: &RigidBody) -> bool {
    body.is_fixed() && body.gravity_scale() == PEG_MARK
}

/// Whether a character's body was adopted.
#[inline]
pub(crate) fn is_adopted(body: &RigidBody, colliders: &ColliderSet) -> bool {
    let is_raised = |collider: &Collider| {
        is_marked(collider)
            && collider
                .position_wrt_parent()
                .is_some_and(|offset| offset.translation.y > 0.0)
    };
    match body.gravity_scale() {
        BODY_MARK => false,
        ADOPTED_MARK => true,
        _ => (body.colliders().iter()).any(|&handle| colliders.get(handle).is_some_and(is_raised)),
    }
}

/// True only of a character's own collider. It is false too if the game has set the solver groups.
#[inline]
pub(crate) fn is_marked(collider: &Collider) -> bool {
    collider.solver_groups() == COLLIDER_MARK
}

#[inline]
pub(crate) fn is_character(body: &RigidBody, colliders: &ColliderSet) -> bool {
    let first = || colliders.get(*body.colliders().first()?);
    matches!(body.gravity_scale(), BODY_MARK | ADOPTED_MARK)
        || first().is_some_and(|first| is_marked(first) || is_from_first_release(body, first))
}

/// The first release made no marks. Loading a snapshot only reads the world, so it cannot add them.
pub(crate) fn is_from_first_release(body: &RigidBody, collider: &Collider) -> bool {
    collider.solver_groups() == InteractionGroups::none()
        && body.body_type() == RigidBodyType::KinematicVelocityBased
        && collider.shape().as_capsule().is_some()
        && collider.density() == 0.0
}
