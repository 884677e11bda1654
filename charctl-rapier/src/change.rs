//! Changes the motion and the pose of a dynamic body, whether it is free, a link or soft.

use charctl_core::backend::{BodyChange, BodyId, Types};
use rapier3d::prelude::*;
use rapier3d::utils::AngularInertiaOps;

use crate::links::{self, Twist};
use crate::{Rapier, Sets};

impl Sets<'_> {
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
        let inverse_inertia = body.mass_properties().effective_world_inv_inertia;
        let turned = inverse_inertia.transform_vector(change.angular_impulse.into());
        let velocity = free(slides, change.velocity);
        let spin = free(turns, change.spin) + turned;
        let shift = free(slides, change.shift);
        body.add_force(change.force.into(), false);
        body.add_torque(change.torque.into(), false);
        body.wake_up(true);
        if body.is_soft_frame() {
            self.push_cluster(handle, velocity, shift);
            return;
        }

        let before = self.twist(handle);
        self.set_twist(handle, [before[0] + velocity, before[1] + spin]);
        let body = &self.bodies[handle];
        if Rotation::from(change.turn) != Rotation::IDENTITY && turns == [false; 3] {
            let rotation = (Rotation::from(change.turn) * *body.rotation()).normalize();
            let origin = body.center_of_mass() - rotation * body.local_center_of_mass();
            self.put(handle, Pose::from_parts(origin, rotation));
        }
        if shift == Vector::ZERO {
            return;
        }
        if let Some(link) = self.link(handle) {
            self.nudge_link(link, [shift, Vector::ZERO]);
        } else {
            let pose = self.bodies[handle].position();
            self.put(
                handle,
                Pose::from_parts(pose.translation + shift, pose.rotation),
            );
        }
    }

    pub(crate) fn twist(&self, handle: RigidBodyHandle) -> Twist {
        links::twist(self.multibody_joints, handle, &self.bodies[handle])
    }

    /// Sets a body's motion, and does not wake it. A link shares the change with the others at once.
    pub(crate) fn set_twist(&mut self, handle: RigidBodyHandle, mut twist: Twist) {
        if let Some(link) = self.link(handle) {
            let before = self.twist(handle);
            self.push_link(link, [twist[0] - before[0], twist[1] - before[1]]);
            twist = self.twist(handle);
        }
        let body = &mut self.bodies[handle];
        body.set_linvel(twist[0], false);
        body.set_angvel(twist[1], false);
    }

    /// Teleports a body, and does not wake it. Queries see it there at once.
    pub(crate) fn put(&mut self, handle: RigidBodyHandle, pose: Pose) {
        if let Some(link) = self.link(handle) {
            self.put_link(link, handle, pose);
        } else {
            self.bodies[handle].set_position(pose, false);
            self.show_colliders(handle);
        }
    }
}
