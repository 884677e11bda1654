//! The parts of an Avian world that characters read and write.

use avian3d::collider_tree::{ColliderTreeProxyKey, ColliderTrees, MovedProxies};
use avian3d::collision::collider::EnlargedAabb;
use avian3d::dynamics::integrator::VelocityIntegrationData;
use avian3d::parry::math::Pose;
use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::avatar::AvatarBody;
use crate::surface::Surfaces;

/// The queries are narrow, because a look-up pays for every component that it fetches.
#[derive(SystemParam)]
pub(crate) struct AvianWorld<'w, 's> {
    pub(super) trees: ResMut<'w, ColliderTrees>,
    pub(super) moved: ResMut<'w, MovedProxies>,
    pub(super) joints: Res<'w, JointGraph>,
    pub(super) gravity: Res<'w, Gravity>,
    pub(super) length_unit: Res<'w, PhysicsLengthUnit>,
    pub(super) restitution: Res<'w, DefaultRestitution>,
    time: Res<'w, Time<Physics>>,

    pub(super) poses: Query<'w, 's, (&'static mut Position, &'static mut Rotation)>,
    pub(super) avatars: Query<'w, 's, &'static mut AvatarBody>,

    pub(super) shapes: Query<'w, 's, (&'static mut Collider, Option<&'static Restitution>)>,
    pub(super) offsets: Query<'w, 's, &'static ColliderTransform>,
    pub(super) layers: Query<'w, 's, &'static CollisionLayers>,
    pub(super) leaves: Query<
        'w,
        's,
        (
            &'static mut ColliderAabb,
            &'static mut EnlargedAabb,
            Has<AvatarBody>,
        ),
    >,
    pub(super) keys: Query<'w, 's, &'static ColliderTreeProxyKey, Without<ColliderDisabled>>,
    pub(super) surfaces: Surfaces<'w, 's>,

    pub(super) kinds: Query<'w, 's, (&'static RigidBody, Has<RigidBodyDisabled>, Has<AvatarBody>)>,
    pub(super) motions: Query<
        'w,
        's,
        (
            &'static mut LinearVelocity,
            &'static mut AngularVelocity,
            &'static ComputedCenterOfMass,
        ),
    >,
    pub(super) masses: Query<
        'w,
        's,
        (
            &'static ComputedMass,
            &'static ComputedAngularInertia,
            Option<&'static mut VelocityIntegrationData>,
            Option<&'static LockedAxes>,
        ),
    >,
    pub(super) attached: Query<'w, 's, &'static RigidBodyColliders>,
    pub(super) sleepers: Query<'w, 's, (), With<Sleeping>>,
    pub(super) tracks: Query<'w, 's, &'static Track>,

    pub(super) commands: Commands<'w, 's>,
}

/// Where a kinematic body was after the last step. One that the game moves by its `Transform` has
/// no velocity.
#[derive(Component)]
pub(super) struct Track {
    pub pose: (Position, Rotation),
    pub has_moved: bool,
}

impl AvianWorld<'_, '_> {
    pub(crate) fn step_length(&self) -> Option<f32> {
        (!self.time.is_paused()).then(|| self.time.delta_secs())
    }

    #[inline]
    pub(super) fn pose(&self, entity: Entity) -> Option<Pose> {
        let (position, rotation) = self.poses.get(entity).ok()?;
        Some(Pose::from_parts(position.0, rotation.0))
    }

    /// The `Position` of a collider on a child entity is a step behind its body's.
    #[inline]
    pub(super) fn collider_pose(&self, collider: Entity, body: Option<Entity>) -> Option<Pose> {
        match body.filter(|&body| body != collider) {
            None => self.pose(collider),
            Some(body) => {
                let offset = self.offsets.get(collider).ok()?;
                Some(self.pose(body)? * Pose::from_parts(offset.translation, offset.rotation))
            }
        }
    }

    /// Writes only what differs, as a change wakes a body and costs the next step.
    pub(super) fn set_pose(&mut self, entity: Entity, pose: Pose) -> bool {
        self.poses
            .get_mut(entity)
            .is_ok_and(|(mut position, mut rotation)| {
                position.set_if_neq(Position(pose.translation))
                    | rotation.set_if_neq(Rotation(pose.rotation))
            })
    }

    /// Avian would notice a changed velocity only after the next step.
    pub(super) fn wake(&mut self, body: Entity) {
        if self.sleepers.contains(body) {
            self.commands.queue_silenced(WakeBody(body));
        }
    }
}
