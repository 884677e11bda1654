//! Where to draw a character between two ticks.

use charctl_rapier::prelude::*;

use super::DT;

/// How fast it turns to face the way that it walks, in 1/s.
const TURN_RATE: f32 = 14.0;

/// A character's feet and facing after each of the last two ticks.
pub(crate) struct Figure([(Vector, Rotation); 2]);

impl Figure {
    pub(super) fn new(feet: Vector, yaw: f32) -> Self {
        Self([(feet, Rotation::from_rotation_y(yaw)); 2])
    }

    /// Takes in a tick that left the feet at `feet`, on ground that `turned`, walking `toward`.
    pub(super) fn tick(&mut self, feet: Vector, turned: f32, toward: Vector) {
        let mut facing = Rotation::from_rotation_y(turned) * self.0[1].1;
        if toward.x != 0.0 || toward.z != 0.0 {
            let wanted = Rotation::from_rotation_y((-toward.x).atan2(-toward.z));
            facing = facing.slerp(wanted, TURN_RATE * DT);
        }
        self.0 = [self.0[1], (feet, facing.normalize())];
    }

    pub(crate) fn feet(&self, blend: f32) -> Vector {
        self.0[0].0.lerp(self.0[1].0, blend)
    }

    /// The pose of its feet. It faces -Z in that frame.
    pub(crate) fn pose(&self, blend: f32) -> Pose {
        Pose::from_parts(self.feet(blend), self.0[0].1.slerp(self.0[1].1, blend))
    }
}
