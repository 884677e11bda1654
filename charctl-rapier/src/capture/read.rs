//! What capture reads of a Rapier world.

use charctl_core::backend::{BodyId, BodyState, Bounds, ColliderId, ColliderInfo, Gather, Types};
use charctl_core::capture::{ColliderState, Inertia, Motion};
use charctl_core::nalgebra::Matrix3;
use charctl_parry::add_collider;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use crate::{Rapier, pending};

#[inline]
pub(super) fn motion(
    bodies: &RigidBodySet,
    id: BodyId,
    state: BodyState,
    (gravity, seconds): (Vector, f32),
) -> Option<Motion> {
    let body = bodies.get(Rapier::body(id))?;
    let mut motion = Motion::new(state);
    if body.is_dynamic() && !is_asleep(body) {
        let give = body.mass_properties().effective_inv_mass;
        let fall = Vector::select(
            give.cmpgt(Vector::ZERO),
            gravity * body.gravity_scale(),
            Vector::ZERO,
        );
        motion.acceleration = (fall + body.user_force() * give).into();
    } else if body.body_type() == RigidBodyType::KinematicPositionBased && seconds > 0.0 {
        let (from, to, centre) = (
            body.position(),
            body.next_position(),
            body.local_center_of_mass(),
        );
        motion.state.velocity = ((to * centre - from * centre) / seconds).into();
        let turn = to.rotation * from.rotation.inverse();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        motion.state.spin = (turn.to_scaled_axis() / seconds).into();
    }
    Some(motion)
}

#[inline]
pub(super) fn is_asleep(body: &RigidBody) -> bool {
    body.is_sleeping() || !body.is_enabled()
}

pub(super) fn inertia(bodies: &RigidBodySet, id: BodyId) -> Option<Inertia> {
    let body = bodies.get(Rapier::body(id))?;
    let properties = body.mass_properties();
    let (turned, m) = (
        properties.local_mprops.transform_by(body.position()),
        properties.effective_world_inv_inertia,
    );
    let mut inertia = Inertia::default();
    inertia.tensor =
        Matrix3::from_column_slice(&turned.reconstruct_inertia_matrix().to_cols_array());
    inertia.inverse_tensor = Matrix3::new(
        m.m11, m.m12, m.m13, m.m12, m.m22, m.m23, m.m13, m.m23, m.m33,
    );
    inertia.inverse_mass = properties.effective_inv_mass.into();
    Some(inertia)
}

#[inline]
fn pose(bodies: &RigidBodySet, collider: &Collider) -> Pose {
    pending::pose(
        collider,
        collider.parent().and_then(|body| bodies.get(body)),
    )
}

#[inline]
pub(super) fn collider(
    bodies: &RigidBodySet,
    colliders: &ColliderSet,
    parameters: &IntegrationParameters,
    id: ColliderId,
) -> Option<ColliderState> {
    let collider = colliders.get(Rapier::collider(id))?;
    let mut state = ColliderState::new(
        collider.parent().map(Rapier::body_id),
        pose(bodies, collider).into(),
    );
    state.skin = collider.contact_skin();
    let body = collider.parent().and_then(|body| bodies.get(body));
    state.solid = is_solid(collider) && body.is_none_or(RigidBody::is_enabled);
    state.margin =
        parameters.prediction_distance() + body.map_or(0.0, RigidBody::soft_ccd_prediction);
    Some(state)
}

pub(super) fn collider_bounds(
    bodies: &RigidBodySet,
    colliders: &ColliderSet,
    id: ColliderId,
) -> Option<Bounds> {
    let collider = colliders.get(Rapier::collider(id))?;
    Some(bounds(
        collider.shape().compute_aabb(&pose(bodies, collider)),
    ))
}

pub(super) fn body_bounds(
    bodies: &RigidBodySet,
    colliders: &ColliderSet,
    id: BodyId,
) -> Option<Bounds> {
    let boxes = solids(bodies, colliders, id)
        .map(|(_, collider, offset)| collider.shape().compute_aabb(offset));
    boxes.reduce(|a, b| a.merged(&b)).map(bounds)
}

pub(super) fn gather_body<'w>(
    bodies: &'w RigidBodySet,
    colliders: &'w ColliderSet,
    id: BodyId,
    out: &mut Gather<'_, 'w>,
) {
    for (handle, collider, offset) in solids(bodies, colliders, id) {
        let info = ColliderInfo::new(Rapier::collider_id(handle), None, (*offset).into());
        add_collider(out, &info, collider.shared_shape());
    }
}

/// A body's solid colliders, each with its pose in the body's frame.
fn solids<'w>(
    bodies: &'w RigidBodySet,
    colliders: &'w ColliderSet,
    id: BodyId,
) -> impl Iterator<Item = (ColliderHandle, &'w Collider, &'w Pose)> {
    let handles = bodies
        .get(Rapier::body(id))
        .into_iter()
        .flat_map(RigidBody::colliders);
    handles.filter_map(|&handle| {
        let collider = colliders
            .get(handle)
            .filter(|collider| is_solid(collider))?;
        Some((handle, collider, collider.position_wrt_parent()?))
    })
}

#[inline]
fn is_solid(collider: &Collider) -> bool {
    collider.is_enabled() && !collider.is_sensor()
}

fn bounds(aabb: Aabb) -> Bounds {
    Bounds {
        min: aabb.mins.into(),
        max: aabb.maxs.into(),
    }
}
