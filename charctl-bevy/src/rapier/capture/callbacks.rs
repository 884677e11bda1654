//! The game's hooks and messages, for a step that bevy_rapier does not make. Its own adapters are
//! private.

use std::sync::{Mutex, PoisonError};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_rapier3d::pipeline::{
    BevyPhysicsHooks, CollisionEvent, ContactForceEvent, ContactModificationContextView,
    PairFilterContextView,
};
use bevy_rapier3d::rapier::prelude as raw;

use crate::types::entity;

pub(super) struct Hooks<H>(pub H);

impl<H: BevyPhysicsHooks> raw::PhysicsHooks for Hooks<H> {
    fn filter_contact_pair(&self, raw: &raw::PairFilterContext) -> Option<raw::SolverFlags> {
        self.0.filter_contact_pair(PairFilterContextView { raw })
    }

    fn filter_intersection_pair(&self, raw: &raw::PairFilterContext) -> bool {
        self.0
            .filter_intersection_pair(PairFilterContextView { raw })
    }

    fn modify_solver_contacts(&self, raw: &mut raw::ContactModificationContext) {
        self.0
            .modify_solver_contacts(ContactModificationContextView { raw });
    }
}

/// Collects a step's events.
#[derive(Default)]
pub(super) struct Inbox {
    /// The entities of the colliders that have been removed since the last step.
    pub removed: HashMap<raw::ColliderHandle, Entity>,
    collisions: Mutex<Vec<CollisionEvent>>,
    forces: Mutex<Vec<ContactForceEvent>>,
}

impl Inbox {
    pub(super) fn entity(
        &self,
        colliders: &raw::ColliderSet,
        handle: raw::ColliderHandle,
    ) -> Entity {
        let present = colliders
            .get(handle)
            .map(|collider| entity(collider.user_data as u64));
        present
            .or(self.removed.get(&handle).copied())
            .unwrap_or(Entity::PLACEHOLDER)
    }

    pub(super) fn send(
        &mut self,
        collisions: &mut MessageWriter<CollisionEvent>,
        forces: &mut MessageWriter<ContactForceEvent>,
    ) {
        collisions.write_batch(
            self.collisions
                .get_mut()
                .unwrap_or_else(PoisonError::into_inner)
                .drain(..),
        );
        forces.write_batch(
            self.forces
                .get_mut()
                .unwrap_or_else(PoisonError::into_inner)
                .drain(..),
        );
    }
}

impl raw::EventHandler for Inbox {
    fn handle_collision_event(
        &self,
        _: &raw::RigidBodySet,
        colliders: &raw::ColliderSet,
        event: raw::CollisionEvent,
        _: Option<&raw::ContactPair>,
    ) {
        let [first, second] =
            [event.collider1(), event.collider2()].map(|handle| self.entity(colliders, handle));
        let event = match event {
            raw::CollisionEvent::Started(.., flags) => {
                CollisionEvent::Started(first, second, flags)
            }
            raw::CollisionEvent::Stopped(.., flags) => {
                CollisionEvent::Stopped(first, second, flags)
            }
        };
        self.collisions
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(event);
    }

    fn handle_contact_force_event(
        &self,
        dt: f32,
        _: &raw::RigidBodySet,
        colliders: &raw::ColliderSet,
        pair: &raw::ContactPair,
        magnitude: f32,
    ) {
        let event = raw::ContactForceEvent::from_contact_pair(dt, pair, magnitude);
        let event = ContactForceEvent {
            collider1: self.entity(colliders, event.collider1),
            collider2: self.entity(colliders, event.collider2),
            total_force: event.total_force,
            total_force_magnitude: event.total_force_magnitude,
            max_force_direction: event.max_force_direction,
            max_force_magnitude: event.max_force_magnitude,
            started: event.started,
        };
        self.forces
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(event);
    }

    fn handle_soft_body_tear_event(&self, _: &raw::SoftBodySet, _: &raw::SoftBodyTearEvent) {}
}
