//! A world as separately owned sets, and the backend's duties that change it.

use charctl_core::backend::{Avatar, BodyChange, BodyId, Placement, Types};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use crate::Rapier;
use crate::read::Reader;

/// Up to this many colliders, checking the bounds of them all costs too little to skip.
const SMALL_WORLD: usize = 256;
/// How many colliders of a larger world are checked, to notice a level that took another's slots.
const SAMPLES: usize = 16;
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
        Reader::new(self.bodies, self.colliders, self.broad_phase)
    }

    pub(crate) fn change(&mut self, id: BodyId, change: &BodyChange) {
        let handle = Rapier::body(id);
        let Some(body) = self.bodies.get_mut(handle).filter(|body| body.is_dynamic()) else {
            return;
        };
        let free =
            |locked: [bool; 3], v| Vector::select(locked.into(), Vector::ZERO, Vector::from(v));
        let slides = [
            LockedAxes::TRANSLATION_LOCKED_X,
            LockedAxes::TRANSLATION_LOCKED_Y,
            LockedAxes::TRANSLATION_LOCKED_Z,
        ]
        .map(|axis| body.locked_axes().contains(axis));
        let turns = body.is_rotation_locked();
        body.set_linvel(body.linvel() + free(slides, change.velocity), false);
        body.set_angvel(body.angvel() + free(turns, change.spin), false);
        body.add_force(change.force.into(), false);
        body.add_torque(change.torque.into(), false);
        body.wake_up(true);
        let shift = free(slides, change.shift);
        let is_turned = Rotation::from(change.turn) != Rotation::IDENTITY && turns == [false; 3];
        if is_turned {
            let rotation = (Rotation::from(change.turn) * *body.rotation()).normalize();
            let origin = body.center_of_mass() - rotation * body.local_center_of_mass();
            body.set_position(Pose::from_parts(origin, rotation), false);
        }
        if is_turned || shift != Vector::ZERO {
            body.set_translation(body.translation() + shift, false);
            self.show_colliders(handle);
        }
    }

    pub(crate) fn insert(&mut self, placement: &Placement, like: Option<Avatar>) -> Avatar {
        let mut body = RigidBodyBuilder::kinematic_velocity_based().pose(placement.pose.into());
        // Any solver contact would give it infinite mass, so the controller makes every response.
        let mut collider = ColliderBuilder::new(capsule(placement))
            .density(0.0)
            .solver_groups(InteractionGroups::none());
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
        let body = self.bodies.insert(body);
        let collider = self
            .colliders
            .insert_with_parent(collider, body, self.bodies);
        self.show(collider);
        Avatar::new(Rapier::body_id(body), Rapier::collider_id(collider))
    }

    pub(crate) fn place(&mut self, avatar: Avatar, placement: &Placement) {
        let (body, collider) = (Rapier::body(avatar.body), Rapier::collider(avatar.collider));
        let (Some(now), Some(shape)) = (self.bodies.get(body), self.colliders.get(collider)) else {
            return;
        };
        let (pose, velocity) = (
            Pose::from(placement.pose),
            Vector::from(placement.carried_at),
        );
        let velocity = if velocity.abs().max_element() > TREMBLE {
            velocity
        } else {
            Vector::ZERO
        };
        let wanted = Capsule::new_y(placement.half_height, placement.radius);
        let is_resized = shape
            .shape()
            .as_capsule()
            .is_none_or(|c| c.segment != wanted.segment || c.radius != wanted.radius);
        // Borrowing to write marks a body as changed, which the next step pays for.
        let is_in_place = now.translation().abs_diff_eq(pose.translation, TREMBLE)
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
        body.set_position(pose, true);
        body.set_linvel(velocity, true);
        shape.set_position(pose);
        if is_resized {
            match shape.shape_mut().as_capsule_mut() {
                Some(capsule) => *capsule = wanted,
                None => shape.set_shape(capsule(placement)),
            }
        }
        let margin = self.integration_parameters.prediction_distance() / 2.0;
        let half = (pose.rotation * wanted.segment.b).abs() + (wanted.radius + margin);
        self.keep_in_tree(
            collider,
            Aabb::from_half_extents(pose.translation, half),
            moved,
            wanted.radius,
        );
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

    /// Shows queries the colliders that were added since the last step. Rapier does not list them,
    /// so a large world is searched only if its tree is plainly out of date.
    pub(crate) fn show_new(&mut self) {
        let (count, tree) = (self.colliders.len(), self.reader().tree());
        // Disabled colliders have no leaf.
        let leaves = tree.leaf_count() as usize;
        let is_misplaced = |index: usize| {
            let found = self.colliders.get_unknown_gen(index as u32);
            found
                .zip(tree.leaf_node(index as u32))
                .is_some_and(|((collider, _), leaf)| {
                    !leaf.aabb().intersects(&collider.compute_aabb())
                })
        };
        if count <= SMALL_WORLD
            || (leaves != count && leaves != self.colliders.iter_enabled().count())
            || (0..count).step_by(count / SAMPLES).any(is_misplaced)
        {
            self.show_all();
        }
    }

    pub(crate) fn show_all(&mut self) {
        self.bodies
            .propagate_modified_body_positions_to_colliders(self.colliders);
        for (handle, collider) in self.colliders.iter_enabled() {
            let bounds =
                collider.compute_broad_phase_aabb(self.integration_parameters, self.bodies);
            if bounds.mins.is_finite() && bounds.maxs.is_finite() {
                self.broad_phase
                    .set_aabb(self.integration_parameters, handle, bounds);
            }
        }
    }

    /// Brings a moved body's colliders along, for queries before the next step.
    pub(crate) fn show_colliders(&mut self, body: RigidBodyHandle) {
        for index in 0..self.bodies[body].colliders().len() {
            let handle = self.bodies[body].colliders()[index];
            if let Some(collider) = self
                .colliders
                .get_mut(handle)
                .filter(|collider| collider.is_enabled())
                && let Some(&offset) = collider.position_wrt_parent()
            {
                collider.set_position(self.bodies[body].position() * offset);
                self.show(handle);
            }
        }
    }

    fn show(&mut self, handle: ColliderHandle) {
        let bounds = self.colliders[handle]
            .compute_broad_phase_aabb(self.integration_parameters, self.bodies);
        self.broad_phase
            .set_aabb(self.integration_parameters, handle, bounds);
    }
}

fn capsule(placement: &Placement) -> SharedShape {
    SharedShape::capsule_y(placement.half_height, placement.radius)
}
