//! Keeps a character out of Avian's solver while nothing carries it.
//!
//! Every substep integrates every solver body, which for a crowd costs a third of a tick. Contacts
//! and joints take a body that has none as standing still, and in a step this one does.

use avian3d::dynamics::solver::solver_body::{SolverBodies, SolverBodyIndex};
use avian3d::prelude::*;
use bevy::prelude::*;

use super::avatar::AvatarBody;

pub(super) fn take_out_still(
    characters: Query<(Entity, &LinearVelocity), (With<AvatarBody>, With<SolverBodyIndex>)>,
    mut indices: Query<&mut SolverBodyIndex>,
    mut bodies: ResMut<SolverBodies>,
    mut commands: Commands,
) {
    for (entity, velocity) in &characters {
        if velocity.0 == Vec3::ZERO
            && let Ok(&index) = indices.get(entity)
            && bodies.get_entity(index) == Some(entity)
        {
            let last = bodies.swap_remove(index);
            if let Some(mut last) = last.and_then(|last| indices.get_mut(last).ok()) {
                *last = index;
            }
            commands.entity(entity).try_remove::<SolverBodyIndex>();
        }
    }
}

pub(super) fn put_back_carried(
    characters: Query<
        (Entity, &LinearVelocity),
        (
            With<AvatarBody>,
            Without<SolverBodyIndex>,
            Without<RigidBodyDisabled>,
        ),
    >,
    mut commands: Commands,
) {
    for (entity, velocity) in &characters {
        if velocity.0 != Vec3::ZERO {
            // Avian makes a solver body when this is inserted.
            commands.entity(entity).try_insert(RigidBody::Kinematic);
        }
    }
}
