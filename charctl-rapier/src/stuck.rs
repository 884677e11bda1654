//! Tools that are stuck in a character. They go where it is placed, and no move meets them.

use rapier3d::prelude::*;

use crate::Sets;

/// The `user_data` of the joint that holds a tool in a character.
pub(crate) const TAG: u128 = u128::from_be_bytes(*b"charctl: impaled");

/// A tool that is slower than this, in m/s, relative to its character, is only trembling in its joint.
const MIN_BLOW: f32 = 0.01;

/// Whether `body` is a tool in a character.
#[inline]
pub(crate) fn is_in_character(joints: &ImpulseJointSet, body: RigidBodyHandle) -> bool {
    joints
        .attached_joints(body)
        .any(|(_, tool, _, joint)| tool == body && joint.data.user_data == TAG)
}

impl Sets<'_> {
    /// Takes the tools in `character` along, before that is given `pose` and `velocity`.
    #[inline(never)]
    pub(crate) fn carry_tools(&mut self, character: RigidBodyHandle, pose: Pose, velocity: Vector) {
        for index in 0.. {
            let Some(tool) = self.tool_in(character, index) else {
                return;
            };
            let carrier = &self.bodies[character];
            let mut pose = pose * carrier.position().inv_mul(self.bodies[tool].position());
            let boost = velocity - carrier.linvel();
            pose.rotation = pose.rotation.normalize();
            self.bodies[tool].wake_up(true);
            self.put(tool, pose);
            let [velocity, spin] = self.twist(tool);
            self.set_twist(tool, [velocity + boost, spin]);
        }
    }

    /// Slows the tools in `character` to its own velocity. Gives the mass of those that it slowed,
    /// and the momentum that it took from them.
    #[inline(never)]
    pub(crate) fn stop_tools(&mut self, character: RigidBodyHandle) -> Option<(f32, Vector)> {
        let carried = self.bodies.get(character)?.linvel();
        let (mut mass, mut momentum) = (0.0, Vector::ZERO);
        for index in 0.. {
            let Some(tool) = self.tool_in(character, index) else {
                break;
            };
            let [velocity, spin] = self.twist(tool);
            let relative = velocity - carried;
            if relative.length() > MIN_BLOW * self.integration_parameters.length_unit {
                mass += self.bodies[tool].mass();
                momentum += relative * self.bodies[tool].mass();
                self.set_twist(tool, [carried, spin]);
            }
        }
        (mass > 0.0).then_some((mass, momentum))
    }

    fn tool_in(&self, character: RigidBodyHandle, index: usize) -> Option<RigidBodyHandle> {
        self.impulse_joints
            .attached_joints(character)
            .filter(|(.., joint)| joint.data.user_data == TAG)
            .map(|(_, tool, ..)| tool)
            .filter(|&tool| {
                self.bodies
                    .get(tool)
                    .is_some_and(|tool| tool.is_dynamic() && tool.is_enabled())
            })
            .nth(index)
    }
}
