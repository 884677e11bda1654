//! The systems around Avian's step that the backend relies on.

use avian3d::collider_tree::ColliderTreeProxyKey;
use avian3d::dynamics::integrator::VelocityIntegrationData;
use avian3d::dynamics::solver::solver_body::SolverBodyIndex;
use avian3d::prelude::*;
use bevy::prelude::*;

use super::avatar::AvatarBody;
use super::world::{AvianWorld, Track};
use crate::life::Equipped;
use crate::tick::Progress;

/// Whether a character is about to look for the ground that it has been put on.
pub(super) fn is_anyone_boarding(characters: Query<Option<&Progress>, With<Equipped>>) -> bool {
    (characters.iter()).any(|progress| progress.is_none_or(|progress| progress.is_teleported))
}

/// A character's size is its config's. The scale of its `Transform` is for its model.
pub(super) fn undo_scale(mut characters: Query<(&mut Collider, &AvatarBody)>) {
    for (mut collider, body) in &mut characters {
        if let Some(outline) = body.outline.filter(|_| collider.scale() != Vec3::ONE) {
            *collider = outline.collider();
        }
    }
}

/// Avian clears forces after each step, and would keep adding them up on a body that sleeps.
pub(super) fn apply_weights(
    characters: Query<&AvatarBody>,
    mut bodies: Query<
        (
            &RigidBody,
            &Rotation,
            &ComputedMass,
            &ComputedAngularInertia,
            &mut VelocityIntegrationData,
        ),
        With<SolverBodyIndex>,
    >,
) {
    for weight in characters.iter().filter_map(|character| character.weight) {
        if let Ok((RigidBody::Dynamic, rotation, mass, inertia, mut pending)) =
            bodies.get_mut(weight.body)
        {
            pending.apply_linear_acceleration(weight.force * mass.inverse());
            pending
                .apply_angular_acceleration(inertia.rotated(rotation.0).inverse() * weight.torque);
        }
    }
}

/// A step leaves the colliders on a body's children where the body was before it.
pub(super) fn show_children(
    children: Query<(Entity, &ColliderOf, &ColliderTreeProxyKey), Without<RigidBody>>,
    mut world: AvianWorld,
) {
    for (collider, of, _) in children.iter().filter(|(.., key)| !key.is_static()) {
        world.show(collider, of.body);
    }
}

pub(super) fn track_kinematic_bodies(
    mut bodies: Query<
        (Entity, &RigidBody, &Position, &Rotation, Option<&mut Track>),
        (
            Or<(With<SolverBodyIndex>, With<Track>)>,
            Without<AvatarBody>,
        ),
    >,
    mut commands: Commands,
) {
    for (entity, kind, &position, &rotation, track) in &mut bodies {
        let pose = (position, rotation);
        match track {
            Some(mut track) => {
                *track = Track {
                    pose,
                    has_moved: kind.is_kinematic() && pose != track.pose,
                }
            }
            None if kind.is_kinematic() => {
                _ = commands.entity(entity).try_insert(Track {
                    pose,
                    has_moved: false,
                })
            }
            None => {}
        }
    }
}
