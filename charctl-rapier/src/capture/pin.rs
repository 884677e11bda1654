//! The fixed joint that holds a stuck tool, and the other changes that capture makes to a world.

use charctl_core::backend::{BodyId, ColliderId, Types};
use charctl_core::capture::Pin;
use rapier3d::prelude::*;

use crate::{Rapier, Sets, stuck};

/// The note on a pin that was solved at the world's own rate of substeps.
const USUAL_RATE: f32 = 0.0;

impl Sets<'_> {
    pub(super) fn set_pose(&mut self, id: BodyId, pose: Pose) {
        let handle = Rapier::body(id);
        if self.bodies.get(handle).is_some_and(RigidBody::is_dynamic) {
            self.put(handle, pose);
        }
    }

    pub(super) fn set_velocity(&mut self, id: BodyId, velocity: Vector, spin: Vector) {
        let handle = Rapier::body(id);
        if self.bodies.get(handle).is_some_and(RigidBody::is_dynamic) {
            self.set_twist(handle, [velocity, spin]);
        }
    }

    pub(super) fn pin(
        &mut self,
        old: Option<Pin>,
        id: BodyId,
        target: ColliderId,
        seat: Pose,
    ) -> Option<Pin> {
        let tool = Some(Rapier::body(id)).filter(|&tool| self.bodies.contains(tool))?;
        let target = self.colliders.get(Rapier::collider(target))?;
        // A target with no body gets a fixed one of its own, at the world's origin.
        let (parent, offset) = (
            target.parent(),
            *target.position_wrt_parent().unwrap_or(target.position()),
        );
        for body in parent.into_iter().chain([tool]) {
            self.ready(body);
        }
        // With the joint at the tool's centre of mass, its impulses are plain forces on the tool.
        let centre = Pose::from_translation(self.bodies[tool].local_center_of_mass());
        let frame = offset * seat * centre;
        let is_character = parent.is_some_and(|body| self.reader().is_character(body));
        let tag = if is_character { stuck::TAG } else { 0 };
        if let Some(pin) = old {
            let joint = self
                .impulse_joints
                .get_mut(joint_of(self.impulse_joints, pin, id)?.0, false)?;
            joint.data.set_local_frame1(frame).set_local_frame2(centre);
            if is_character {
                joint.data.user_data = tag;
            }
            // A shift of the origin has taken the target's own body along.
            if let Some(anchor) = pin
                .anchor
                .and_then(|id| self.bodies.get_mut(Rapier::body(id)))
            {
                anchor.set_position(Pose::IDENTITY, false);
            }
            return old;
        }
        let carrier = parent.unwrap_or_else(|| self.bodies.insert(RigidBodyBuilder::fixed()));
        let mut joint = FixedJointBuilder::new()
            .local_frame1(frame)
            .local_frame2(centre)
            .build();
        joint.data.user_data = tag;
        let (index, generation) = self
            .impulse_joints
            .insert(carrier, tool, joint, false)
            .into_raw_parts();
        let anchor = parent.is_none().then(|| Rapier::body_id(carrier));
        Some(Pin::new(
            u64::from(generation) << 32 | u64::from(index),
            anchor,
        ))
    }

    pub(super) fn unpin(&mut self, pin: Pin, tool: BodyId) {
        if let Some((handle, joint)) = joint_of(self.impulse_joints, pin, tool) {
            let carrier = joint.body1();
            self.impulse_joints.remove(handle, false);
            self.ready(carrier);
        }
        self.ready(Rapier::body(tool));
        let is_bare = |body: &RigidBody| body.is_fixed() && body.colliders().is_empty();
        if let Some(anchor) = pin
            .anchor
            .map(Rapier::body)
            .filter(|&body| self.bodies.get(body).is_some_and(is_bare))
        {
            self.remove(anchor);
        }
    }

    /// A joint's own switch for contacts would not do: it covers whole bodies, and continuous
    /// detection ignores it.
    pub(super) fn watch_pairs(&mut self, body: BodyId) -> Vec<ColliderId> {
        let handles = self
            .bodies
            .get(Rapier::body(body))
            .into_iter()
            .flat_map(RigidBody::colliders);
        let marked = handles.filter_map(|&handle| {
            let collider = self.colliders.get_mut(handle)?;
            let hooks = collider.active_hooks();
            collider.set_active_hooks(hooks | ActiveHooks::FILTER_CONTACT_PAIRS);
            (hooks != collider.active_hooks()).then(|| Rapier::collider_id(handle))
        });
        marked.collect()
    }

    pub(super) fn unwatch_pairs(&mut self, colliders: &[ColliderId]) {
        for &id in colliders {
            if let Some(collider) = self.colliders.get_mut(Rapier::collider(id)) {
                collider
                    .set_active_hooks(collider.active_hooks() - ActiveHooks::FILTER_CONTACT_PAIRS);
            }
        }
    }

    /// Wakes a dynamic body, and works out its mass now if it was made since the last step.
    ///
    /// The joint set could do the waking, but it would go in the order of a hash.
    fn ready(&mut self, handle: RigidBodyHandle) {
        if self.bodies.get(handle).is_some_and(RigidBody::is_dynamic) {
            let body = &mut self.bodies[handle];
            body.recompute_mass_properties_from_colliders(self.colliders);
            body.wake_up(true);
        }
    }
}

/// The force of the tool on its joint, along the tool's axes.
pub(super) fn load(
    joints: &ImpulseJointSet,
    parameters: &IntegrationParameters,
    (pin, tool): (Pin, BodyId),
) -> Option<Vector> {
    let (_, joint) = joint_of(joints, pin, tool)?;
    // Rapier keeps the impulse of the last substep.
    let rate = match joint.data.limits[0].impulse {
        USUAL_RATE => parameters.num_solver_iterations as f32 * parameters.inv_dt(),
        noted => noted,
    };
    Some(Vector::new(joint.impulses[0], joint.impulses[1], joint.impulses[2]) * rate)
}

/// Notes how many substeps a second the pin was last solved at, if that was not the usual number.
/// The joint has no limits, so their room holds it, and it is saved with the world.
pub(super) fn note_rate(
    joints: &mut ImpulseJointSet,
    (pin, tool): (Pin, BodyId),
    rate: Option<f32>,
) {
    let rate = rate.unwrap_or(USUAL_RATE);
    if let Some((handle, joint)) = joint_of(joints, pin, tool)
        && joint.data.limits[0].impulse != rate
        && let Some(joint) = joints.get_mut(handle, false)
    {
        joint.data.limits[0].impulse = rate;
    }
}

fn joint_of(
    joints: &ImpulseJointSet,
    pin: Pin,
    tool: BodyId,
) -> Option<(ImpulseJointHandle, &ImpulseJoint)> {
    let handle = ImpulseJointHandle::from_raw_parts(pin.joint as u32, (pin.joint >> 32) as u32);
    Some((
        handle,
        joints
            .get(handle)
            .filter(|joint| joint.body2() == Rapier::body(tool))?,
    ))
}
