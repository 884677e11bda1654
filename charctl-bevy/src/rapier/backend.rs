//! The Rapier backend, with entities in place of handles.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::prelude::{ColliderHandle, RigidBodyHandle, RigidBodySet, SoftBodySet};
use charctl_core::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyState, ColliderId, ColliderInfo, Gather, Placement,
    Press, Query as Search, Shortlist, Types,
};
use charctl_rapier::{Names, Rapier, Sets};
use nalgebra::Vector3;

use crate::surface::{self, Surfaces};
use crate::types::entity;
use crate::{Bevy, CharacterShape};

#[derive(SystemParam)]
pub(crate) struct RapierWorld<'w, 's> {
    context: Single<
        'w,
        's,
        (
            &'static mut RapierContextSimulation,
            &'static mut RapierRigidBodySet,
            &'static mut RapierContextColliders,
            &'static mut RapierContextJoints,
            &'static RapierConfiguration,
        ),
        With<DefaultRapierContext>,
    >,
    mode: Res<'w, TimestepMode>,
    handles: Handles<'w, 's>,
    commands: Commands<'w, 's>,
}

/// bevy_rapier takes no notice of `Disabled`, so neither do these.
#[derive(SystemParam)]
struct Handles<'w, 's> {
    bodies: Query<'w, 's, &'static RapierRigidBodyHandle, Allow<Disabled>>,
    soft_bodies: Query<'w, 's, &'static RapierSoftBodyHandle, Allow<Disabled>>,
    colliders: Query<'w, 's, &'static RapierColliderHandle, Allow<Disabled>>,
    with_velocity: Query<'w, 's, (), With<Velocity>>,
    surfaces: Surfaces<'w, 's>,
}

pub(crate) struct RapierBackend<'a, 'w, 's> {
    sets: Sets<'a>,
    handles: &'a Handles<'w, 's>,
    commands: &'a mut Commands<'w, 's>,
}

impl<'w, 's> RapierWorld<'w, 's> {
    pub(crate) fn backend(&mut self) -> RapierBackend<'_, 'w, 's> {
        let (simulation, bodies, colliders, joints, config) = &mut *self.context;
        let (simulation, bodies, joints) = (&mut **simulation, &mut **bodies, &mut **joints);
        let sets = Sets {
            gravity: config.gravity,
            integration_parameters: &simulation.integration_parameters,
            islands: &mut simulation.islands,
            broad_phase: &mut simulation.broad_phase,
            bodies: &mut bodies.bodies,
            colliders: &mut colliders.colliders,
            impulse_joints: &mut joints.impulse_joints,
            multibody_joints: &mut joints.multibody_joints,
            soft_bodies: &mut bodies.soft_bodies,
        };
        RapierBackend {
            sets,
            handles: &self.handles,
            commands: &mut self.commands,
        }
    }

    pub(crate) fn step_length(&self) -> Option<f32> {
        let (simulation, .., config) = &*self.context;
        config.physics_pipeline_active.then(|| match *self.mode {
            TimestepMode::Interpolated {
                dt,
                time_scale,
                substeps,
            } => dt * time_scale * (simulation.step_stats().num_steps / substeps.max(1)) as f32,
            _ => simulation.integration_parameters.dt,
        })
    }
}

impl Handles<'_, '_> {
    #[inline]
    fn body(&self, id: BodyId, soft_bodies: &SoftBodySet) -> RigidBodyHandle {
        let entity = Bevy::body(id);
        let soft = || {
            Some(
                soft_bodies
                    .get(self.soft_bodies.get(entity).ok()?.0)?
                    .root_body(),
            )
        };
        let rigid = self.bodies.get(entity).ok().map(|handle| handle.0);
        rigid.or_else(soft).unwrap_or(RigidBodyHandle::invalid())
    }

    #[inline]
    fn collider(&self, id: ColliderId) -> ColliderId {
        let handle = self.colliders.get(Bevy::collider(id));
        Rapier::collider_id(handle.map_or(ColliderHandle::invalid(), |handle| handle.0))
    }
}

impl RapierBackend<'_, '_, '_> {
    #[inline]
    fn body_in_rapier(&self, id: BodyId) -> BodyId {
        Rapier::body_id(self.handles.body(id, self.sets.soft_bodies))
    }

    #[inline]
    fn avatar_in_rapier(&self, avatar: Avatar) -> Avatar {
        if avatar.number().is_some() {
            return avatar;
        }
        Avatar::new(
            self.body_in_rapier(avatar.body),
            self.handles.collider(avatar.collider),
        )
    }
}

impl Names for RapierBackend<'_, '_, '_> {
    #[inline]
    fn asker(&self, query: &Search<'_>) -> Avatar {
        self.avatar_in_rapier(query.asker())
    }

    #[inline]
    fn body(&self, body: RigidBodyHandle, bodies: &RigidBodySet) -> BodyId {
        Bevy::body_id(entity(
            bodies.get(body).map_or(0, |body| body.user_data as u64),
        ))
    }

    #[inline]
    fn describe(&self, info: &mut ColliderInfo) {
        info.id = Bevy::collider_id(entity(info.user_data as u64));
        surface::describe(&self.handles.surfaces, info);
    }

    /// A soft body's colliders share an entity, and those that were made by hand have none.
    #[inline]
    fn sole_id(&self, handle: ColliderHandle, user_data: u128) -> Option<ColliderId> {
        let id = Bevy::collider_id(entity(user_data as u64));
        (self.handle(id) == handle).then_some(id)
    }

    #[inline]
    fn handle(&self, collider: ColliderId) -> ColliderHandle {
        Rapier::collider(self.handles.collider(collider))
    }
}

#[warn(clippy::missing_trait_methods)]
impl Backend<Bevy> for RapierBackend<'_, '_, '_> {
    fn gather<'w>(&'w self, query: &Search<'_>, out: &mut Gather<'_, 'w>) {
        self.sets.gather_as(self, query, out);
    }

    fn shortlist(&self, list: &mut Shortlist) -> bool {
        self.sets.shortlist_as(self, list)
    }

    #[inline]
    fn body(&self, body: BodyId) -> Option<BodyState> {
        self.sets.body(self.body_in_rapier(body))
    }

    fn change_body(&mut self, id: BodyId, change: &BodyChange) {
        let (entity, handle) = (Bevy::body(id), self.body_in_rapier(id));
        self.sets.change_body(handle, change);
        // Before its next step, bevy_rapier would put the component's old value back.
        if self.handles.with_velocity.contains(entity)
            && let Some(body) = self.sets.bodies.get(Rapier::body(handle))
        {
            let velocity = Velocity {
                linear: body.linvel(),
                angular: body.angvel(),
            };
            self.commands.entity(entity).try_insert(velocity);
        }
    }

    fn gravity(&self) -> Vector3<f32> {
        self.sets.gravity()
    }

    fn length_unit(&self) -> f32 {
        self.sets.length_unit()
    }

    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        self.sets
            .has_solid(self.body_in_rapier(body), self.handles.collider(collider))
    }

    fn may_hide_velocity(&self, body: BodyId) -> bool {
        self.sets.may_hide_velocity(self.body_in_rapier(body))
    }

    /// bevy_rapier must make every body, so a character that has no entity gets none.
    fn insert_avatar(&mut self, _: &Placement, _: Option<Avatar>) -> Avatar {
        Avatar::NONE
    }

    fn adopt_avatar(&mut self, avatar: Avatar, placement: &Placement) -> bool {
        let own = self.avatar_in_rapier(avatar);
        // The handles of an entity in another context would name something else here.
        Names::body(self, Rapier::body(own.body), self.sets.bodies) == avatar.body
            && self.sets.adopt_avatar(own, placement)
    }

    fn has_shape(&self, shape: CharacterShape) -> bool {
        self.sets.has_shape(shape)
    }

    fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
        self.sets
            .place_avatar(self.avatar_in_rapier(avatar), placement);
    }

    fn set_press(&mut self, avatar: Avatar, press: Option<&Press>) {
        self.sets.set_press(self.avatar_in_rapier(avatar), press);
    }

    fn press(&self, avatar: Avatar) -> Option<Press> {
        self.sets.press(self.avatar_in_rapier(avatar))
    }

    /// The handles go too, or a body that the game inserts at once would keep a character's settings.
    fn remove_avatar(&mut self, avatar: Avatar) {
        self.commands
            .entity(Bevy::body(avatar.body))
            .try_remove::<(RigidBody, Collider, ColliderScale, RapierRigidBodyHandle)>()
            .queue_silenced(super::remake_colliders);
    }

    fn has_avatar(&self, avatar: Avatar) -> bool {
        avatar == Avatar::NONE || self.sets.has_avatar(self.avatar_in_rapier(avatar))
    }

    fn is_avatar_enabled(&self, avatar: Avatar) -> bool {
        avatar == Avatar::NONE || self.sets.is_avatar_enabled(self.avatar_in_rapier(avatar))
    }

    fn avatar_size(&self, avatar: Avatar) -> Option<Vector3<f32>> {
        self.sets.avatar_size(self.avatar_in_rapier(avatar))
    }

    fn refresh(&mut self) {
        self.sets.refresh();
    }

    fn refresh_for_first_move(&mut self, avatar: Avatar) {
        self.sets
            .refresh_for_first_move(self.avatar_in_rapier(avatar));
    }

    fn refresh_for_teleport(&mut self) {
        self.sets.refresh_for_teleport();
    }

    fn set_weight(
        &mut self,
        avatar: Avatar,
        body: BodyId,
        force: Vector3<f32>,
        torque: Vector3<f32>,
    ) -> bool {
        let (avatar, body) = (self.avatar_in_rapier(avatar), self.body_in_rapier(body));
        self.sets.set_weight(avatar, body, force, torque)
    }

    fn has_weight(&self, avatar: Avatar, body: BodyId) -> bool {
        self.sets
            .has_weight(self.avatar_in_rapier(avatar), self.body_in_rapier(body))
    }

    fn each_joined(&self, body: BodyId, visit: &mut dyn FnMut(BodyId)) {
        self.sets
            .each_joined(self.body_in_rapier(body), &mut |other| {
                visit(Names::body(self, Rapier::body(other), self.sets.bodies));
            });
    }

    fn take_blow(&mut self, avatar: Avatar) -> Option<(f32, Vector3<f32>)> {
        if self.sets.impulse_joints.is_empty() {
            return None;
        }
        self.sets.take_blow(self.avatar_in_rapier(avatar))
    }
}
