//! Stands between Rapier and the game's hooks and event handler.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use charctl_core::Backend;
use charctl_core::backend::{BodyKind, ColliderId, Types};
use charctl_core::capture::Step;
use rapier3d::prelude::*;

use super::StepSets;
use crate::Rapier;

/// The game's hooks, with each stuck tool let through the collider that it is in.
pub(super) struct Filtered<'a, 's> {
    pub step: &'a Step<'s, Rapier>,
    pub game: &'a dyn PhysicsHooks,
}

impl PhysicsHooks for Filtered<'_, '_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let (first, second) = (context.collider1, context.collider2);
        let mut is_asked = false;
        for (body, own, other) in [
            (context.rigid_body1, first, second),
            (context.rigid_body2, second, first),
        ] {
            let body = body.map(Rapier::body_id);
            if body.is_some_and(|body| self.step.passes_through(body, Rapier::collider_id(other))) {
                return None;
            }
            is_asked |= context.colliders.get(own).is_some_and(wants_filter)
                && !body.is_some_and(|body| self.step.watches(body, Rapier::collider_id(own)));
        }
        // The game's filter sees only the pairs that the game asked it to see.
        if is_asked {
            self.game.filter_contact_pair(context)
        } else {
            Some(SolverFlags::default())
        }
    }

    fn filter_intersection_pair(&self, context: &PairFilterContext) -> bool {
        self.game.filter_intersection_pair(context)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        self.game.modify_solver_contacts(context);
    }
}

fn wants_filter(collider: &Collider) -> bool {
    collider
        .active_hooks()
        .contains(ActiveHooks::FILTER_CONTACT_PAIRS)
}

/// Whether `other` would stop `tool`, as Rapier's narrow phase decides it once the collision groups
/// have passed.
pub(super) fn collide(
    sets: &StepSets<'_>,
    hooks: &dyn PhysicsHooks,
    tool: ColliderId,
    other: ColliderId,
) -> bool {
    let (collider1, collider2) = (Rapier::collider(tool), Rapier::collider(other));
    let (Some(tool), Some(other)) = (sets.colliders.get(collider1), sets.colliders.get(collider2))
    else {
        return false;
    };
    let (rigid_body1, rigid_body2) = (tool.parent(), other.parent());
    let is_joined = rigid_body1.zip(rigid_body2).is_some_and(|(a, b)| {
        sets.impulse_joints
            .joints_between(a, b)
            .any(|(_, joint)| !joint.data.contacts_enabled)
            || are_links_apart(sets.multibody_joints, a, b)
    });
    let kind = rigid_body2.map_or(RigidBodyType::Fixed, |body| sets.bodies[body].body_type());
    let types = tool.active_collision_types() | other.active_collision_types();
    // The solver leaves a character alone, but its own moves stop what flies at it.
    let is_character = || {
        rigid_body2
            .and_then(|body| sets.body(Rapier::body_id(body)))
            .is_some_and(|body| body.kind == BodyKind::Character)
    };
    let is_solved = tool.solver_groups().test(other.solver_groups()) || is_character();
    if is_joined
        || !is_solved
        || !types.test(RigidBodyType::Dynamic, kind)
        || other.deformable_mesh_ref().is_some()
    {
        return false;
    }
    let (bodies, colliders) = (&*sets.bodies, &*sets.colliders);
    let context = PairFilterContext {
        bodies,
        colliders,
        collider1,
        collider2,
        rigid_body1,
        rigid_body2,
    };
    !(wants_filter(tool) || wants_filter(other))
        || hooks
            .filter_contact_pair(&context)
            .is_some_and(|flags| flags.contains(SolverFlags::COMPUTE_RIGID_IMPULSES))
}

/// Whether two bodies are links of one multibody that keeps them from touching.
fn are_links_apart(joints: &MultibodyJointSet, a: RigidBodyHandle, b: RigidBodyHandle) -> bool {
    let [first, second] =
        [a, b].map(|body| joints.rigid_body_link(body).map(|link| link.multibody));
    first.filter(|_| first == second).is_some_and(|multibody| {
        let joint = joints.joint_between(a, b);
        !joints[multibody].self_contacts_enabled()
            || joint.is_some_and(|(.., link)| !link.joint.data.contacts_enabled)
    })
}

/// The game's event handler, told of the force between a pair in only one segment of a step.
pub(super) struct OncePerPair<'a> {
    game: &'a dyn EventHandler,
    earlier: BTreeSet<[ColliderId; 2]>,
    now: Mutex<Vec<[ColliderId; 2]>>,
}

impl<'a> OncePerPair<'a> {
    pub(super) fn new(game: &'a dyn EventHandler) -> Self {
        Self {
            game,
            earlier: BTreeSet::new(),
            now: Mutex::default(),
        }
    }

    pub(super) fn end_segment(&mut self) {
        self.earlier.extend(
            self.now
                .get_mut()
                .unwrap_or_else(PoisonError::into_inner)
                .drain(..),
        );
    }
}

impl EventHandler for OncePerPair<'_> {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        contact_pair: Option<&ContactPair>,
    ) {
        self.game
            .handle_collision_event(bodies, colliders, event, contact_pair);
    }

    fn handle_contact_force_event(
        &self,
        dt: Real,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        contact_pair: &ContactPair,
        total_force_magnitude: Real,
    ) {
        let pair = [contact_pair.collider1, contact_pair.collider2].map(Rapier::collider_id);
        if !self.earlier.contains(&pair) {
            self.now
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(pair);
            self.game.handle_contact_force_event(
                dt,
                bodies,
                colliders,
                contact_pair,
                total_force_magnitude,
            );
        }
    }

    fn handle_soft_body_tear_event(&self, soft_bodies: &SoftBodySet, event: &SoftBodyTearEvent) {
        self.game.handle_soft_body_tear_event(soft_bodies, event);
    }
}
