//! A world as separately owned sets, and the bodies of its characters.

use charctl_core::backend::{Avatar, Placement, Press, Types};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use crate::outline::{above_feet, half_bounds, has_shape, reshape, shape_of};
use crate::read::Reader;
use crate::refresh::{is_stamped, keep_stamp};
use crate::{Rapier, identity, press};

/// A character's body is left alone for less than this, in metres or m/s. Following the solver's
/// noise would keep the crate that it stands on awake for ever.
const TREMBLE: f32 = 1e-5;
/// A character's leaf in the broad phase has room for this many moves, or this many radii if less.
const MOVES_AHEAD: f32 = 12.0;
const MOST_AHEAD: f32 = 3.0;

/// A world for a game that owns Rapier's sets itself. Pass `&mut Sets { .. }` wherever a
/// `&mut PhysicsWorld` is taken.
pub struct Sets<'a> {
    /// In m/s².
    pub gravity: Vector,
    /// As given to the step.
    pub integration_parameters: &'a IntegrationParameters,
    /// As given to the step.
    pub islands: &'a mut IslandManager,
    /// As given to the step.
    pub broad_phase: &'a mut BroadPhaseBvh,
    /// As given to the step.
    pub bodies: &'a mut RigidBodySet,
    /// As given to the step.
    pub colliders: &'a mut ColliderSet,
    /// As given to the step.
    pub impulse_joints: &'a mut ImpulseJointSet,
    /// As given to the step.
    pub multibody_joints: &'a mut MultibodyJointSet,
    /// As given to the step.
    pub soft_bodies: &'a mut SoftBodySet,
}

impl Sets<'_> {
    #[inline]
    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::new(
            self.bodies,
            self.colliders,
            self.broad_phase,
            self.multibody_joints,
        )
    }

    pub(crate) fn insert(&mut self, placement: &Placement, like: Option<Avatar>) -> Avatar {
        let mut body = RigidBodyBuilder::kinematic_velocity_based().pose(placement.pose.into());
        let mut collider = ColliderBuilder::new(shape_of(placement)).density(0.0);
        if let Some(model) = like.and_then(|like| self.bodies.get(Rapier::body(like.body))) {
            body = body.user_data(model.user_data);
        }
        if let Some(model) =
            like.and_then(|like| self.colliders.get(Rapier::collider(like.collider)))
        {
            collider = collider
                .user_data(model.user_data)
                .collision_groups(model.collision_groups())
                .active_events(model.active_events())
                .active_collision_types(model.active_collision_types());
        }
        let (mut body, mut collider) = (body.build(), collider.build());
        identity::mark(&mut body, &mut collider);
        let body = self.bodies.insert(body);
        let collider = self
            .colliders
            .insert_with_parent(collider, body, self.bodies);
        self.show(collider);
        self.avoid_soft_bodies(collider, placement);
        self.note_spawn(collider);
        Avatar::new(Rapier::body_id(body), Rapier::collider_id(collider))
    }

    pub(crate) fn adopt(&mut self, avatar: Avatar, placement: &Placement) -> bool {
        let (handle, own) = (Rapier::body(avatar.body), Rapier::collider(avatar.collider));
        let is_on_it = self
            .colliders
            .get(own)
            .is_some_and(|collider| collider.parent() == Some(handle));
        if !is_on_it || self.bodies.get(handle).is_none_or(RigidBody::is_soft_frame) {
            return false;
        }
        let (body, collider) = (&mut self.bodies[handle], &mut self.colliders[own]);
        body.set_body_type(RigidBodyType::KinematicVelocityBased, true);
        body.set_position(
            Pose::from_parts(placement.feet.into(), placement.pose.rotation.into()),
            true,
        );
        body.set_linvel(Vector::ZERO, true);
        body.set_angvel(Vector::ZERO, true);
        collider.set_shape(shape_of(placement));
        collider.set_position_wrt_parent(above_feet(placement));
        collider.set_sensor(false);
        collider.set_density(0.0);
        identity::mark_adopted(body, collider);
        self.show_colliders(handle);
        self.avoid_soft_bodies(own, placement);
        self.note_adoption();
        true
    }

    pub(crate) fn place(&mut self, avatar: Avatar, placement: &Placement) {
        let (body, collider) = (Rapier::body(avatar.body), Rapier::collider(avatar.collider));
        self.avoid_soft_bodies(collider, placement);
        let (Some(now), Some(shape)) = (self.bodies.get(body), self.colliders.get(collider)) else {
            return;
        };
        let (centre, velocity) = (
            Pose::from(placement.pose),
            Vector::from(placement.carried_at),
        );
        let is_adopted = identity::is_adopted(now, self.colliders);
        let mut pose = centre;
        if is_adopted {
            pose.translation = placement.feet.into();
        }
        let tremble = TREMBLE * self.integration_parameters.length_unit;
        let velocity = if velocity.abs().max_element() > tremble {
            velocity
        } else {
            Vector::ZERO
        };
        let is_resized = !has_shape(shape, placement);
        // Borrowing to write marks a body as changed, which the next step pays for.
        let is_in_place = now.translation().abs_diff_eq(pose.translation, tremble)
            && *now.rotation() == pose.rotation;
        if !is_resized && is_in_place && now.linvel() == velocity {
            return;
        }
        if !self.impulse_joints.is_empty() {
            self.carry_tools(body, pose, velocity);
        }
        let (Some(body), Some(shape)) =
            (self.bodies.get_mut(body), self.colliders.get_mut(collider))
        else {
            return;
        };
        let moved =
            pose.translation - body.translation() + velocity * self.integration_parameters.dt;
        let has_stamp = is_stamped(body);
        body.set_position(pose, true);
        if has_stamp {
            keep_stamp(body);
        }
        body.set_linvel(velocity, true);
        shape.set_position(centre);
        if is_resized {
            if identity::is_from_first_release(body, shape) {
                identity::mark(body, shape);
            }
            reshape(shape, placement);
            if is_adopted {
                shape.set_position_wrt_parent(above_feet(placement));
            }
        }
        // With a leaf, Rapier's queries would find it.
        if !(body.is_enabled() && shape.is_enabled()) {
            return;
        }
        let margin = self.integration_parameters.prediction_distance() / 2.0;
        let half = half_bounds(placement, pose.rotation) + margin;
        let (has_more, handle) = (body.colliders().len() > 1, Rapier::body(avatar.body));
        self.keep_in_tree(
            collider,
            Aabb::from_half_extents(centre.translation, half),
            moved,
            placement.radius,
        );
        // The game's own colliders, such as hit boxes, would otherwise wait for the step.
        if has_more {
            self.show_colliders(handle);
        }
    }

    pub(crate) fn set_press(&mut self, avatar: Avatar, new: Option<&Press>) {
        // Borrowing to write marks a body as changed, which the next step pays for.
        let (body, collider) = (Rapier::body(avatar.body), Rapier::collider(avatar.collider));
        if self.reader().press(avatar) == new.map(press::rounded) {
            return;
        }
        if let (Some(body), Some(collider)) =
            (self.bodies.get_mut(body), self.colliders.get_mut(collider))
        {
            match new {
                Some(new) => press::write(body, collider, new),
                None => press::erase(body, collider),
            }
        }
    }

    #[inline]
    fn avoid_soft_bodies(&mut self, collider: ColliderHandle, placement: &Placement) {
        if !self.soft_bodies.is_empty() && self.colliders.contains(collider) {
            let carried = placement.carried_at.norm() * self.integration_parameters.dt;
            let reach =
                placement.half_height + 2.0 * placement.radius.max(placement.half_length) + carried;
            self.part_from_soft_bodies(collider, placement.pose.translation.vector.into(), reach);
        }
    }

    /// Makes the collider's leaf hold `bounds`. Moving a leaf costs as much as a whole move, so it
    /// is given room for several more moves like the last. Rapier leaves a roomy leaf alone.
    #[inline]
    fn keep_in_tree(&mut self, collider: ColliderHandle, bounds: Aabb, moved: Vector, radius: f32) {
        let leaf = self.reader().tree().leaf_node(collider.into_raw_parts().0);
        if leaf.is_some_and(|leaf| leaf.aabb().contains(&bounds)) {
            return;
        }
        let ahead = (moved * MOVES_AHEAD).clamp_length_max(MOST_AHEAD * radius);
        let roomy = bounds
            .merged(&bounds.translated(ahead))
            .loosened(radius / 4.0);
        self.broad_phase
            .set_aabb(self.integration_parameters, collider, roomy);
    }

    /// Removes a body with its colliders and joints.
    pub(crate) fn remove(&mut self, body: RigidBodyHandle) {
        let Self {
            islands,
            colliders,
            impulse_joints,
            multibody_joints,
            soft_bodies,
            ..
        } = self;
        self.bodies.remove(
            body,
            islands,
            colliders,
            impulse_joints,
            multibody_joints,
            soft_bodies,
            true,
        );
    }
}
