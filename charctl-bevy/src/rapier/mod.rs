//! Characters on bevy_rapier.

mod backend;
pub mod capture;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::plugin::{RapierTransformPropagateSet, systems};
use bevy_rapier3d::prelude::*;

pub(crate) use self::backend::{RapierBackend, RapierWorld};
use crate::engine::{Engine, Phases};
use crate::{CharacterState, CharctlSystems};

pub(crate) const ENGINE: Engine = Engine {
    plugin: "RapierPhysicsPlugin",
    phases: || Phases {
        first: PhysicsSet::SyncBackend.intern(),
        sync: PhysicsSet::SyncBackend.intern(),
        propagate: RapierTransformPropagateSet.intern(),
        read_poses: systems::init_rigid_bodies.into_system_set().intern(),
        step: PhysicsSet::StepSimulation.intern(),
        writeback: PhysicsSet::Writeback.intern(),
    },
    equip: |entity| {
        // Adopting the collider gives it its shape.
        let scale = ColliderScale::Absolute(Vec3::ONE);
        entity.try_insert((
            RigidBody::KinematicVelocityBased,
            Collider::default(),
            scale,
        ));
        entity.queue_silenced(remake_colliders);
    },
    install: |schedules, stepping, moving| {
        schedules.add_systems(stepping, open_sensors.before(PhysicsSet::SyncBackend));
        schedules.add_systems(moving, copy_shapes.in_set(CharctlSystems::Publish));
    },
};

/// bevy_rapier puts a collider on a body only as it makes the collider. This has it make those of
/// `body` and its descendants again.
fn remake_colliders(mut body: EntityWorldMut) {
    let mut waiting = vec![body.id()];
    body.world_scope(|world| {
        while let Some(next) = waiting.pop() {
            let children = world.get::<Children>(next).into_iter().flatten();
            waiting.extend(children.filter(|&&child| world.get::<RigidBody>(child).is_none()));
            if let Ok(mut entity) = world.get_entity_mut(next) {
                entity.remove::<RapierColliderHandle>();
            }
        }
    });
}

/// Rapier pairs a kinematic body with a fixed sensor only if one of the two asks. If the character
/// did, it would be paired with all the ground too, at several times the cost of a move.
fn open_sensors(
    sensors: Query<Entity, (Added<Sensor>, Without<ActiveCollisionTypes>)>,
    mut commands: Commands,
) {
    let kinematic =
        ActiveCollisionTypes::KINEMATIC_STATIC | ActiveCollisionTypes::KINEMATIC_KINEMATIC;
    for sensor in &sensors {
        commands
            .entity(sensor)
            .try_insert(ActiveCollisionTypes::default() | kinematic);
    }
}

/// Keeps a character's `Collider` the shape that its moves have given it in the engine.
fn copy_shapes(
    mut characters: Query<(&mut Collider, &RapierColliderHandle), With<CharacterState>>,
    context: Single<&RapierContextColliders, With<DefaultRapierContext>>,
) {
    for (mut collider, handle) in &mut characters {
        if let Some(shape) = context
            .colliders
            .get(handle.0)
            .map(|own| own.shared_shape())
            && !Arc::ptr_eq(&shape.0, &collider.raw.0)
        {
            *collider.bypass_change_detection() = shape.clone().into();
        }
    }
}
