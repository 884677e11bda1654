//! A body in free flight.

use nalgebra::{Quaternion, UnitQuaternion};

use crate::capture::pose::Pose;
use crate::capture::world::Motion;
use crate::math::{V3d, widen};

/// A body that keeps its acceleration and its spin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flight {
    pub centre: V3d,
    pub velocity: V3d,
    pub acceleration: V3d,
    pub spin: V3d,
}

impl Flight {
    /// With no acceleration. Bodies other than tools usually rest on something, so do not fall.
    pub(crate) fn coasting(motion: &Motion, origin: V3d) -> Self {
        Self {
            centre: widen(motion.state.centre_of_mass) - origin,
            velocity: widen(motion.state.velocity),
            acceleration: V3d::zeros(),
            spin: widen(motion.state.spin),
        }
    }

    pub(crate) fn centre_at(&self, time: f64) -> V3d {
        self.centre + (self.velocity + self.acceleration * (time / 2.0)) * time
    }

    /// Takes each of its points from where it is now to where it is at `time`.
    pub(crate) fn displacement(&self, time: f64) -> Pose {
        let turn = self
            .spin
            .try_normalize(0.0)
            .map_or_else(UnitQuaternion::identity, |axis| {
                let (sine, cosine) = libm::sincos(self.spin.norm() * time / 2.0);
                UnitQuaternion::new_unchecked(Quaternion::from_parts(cosine, axis * sine))
            });
        Pose::from_parts((self.centre_at(time) - turn * self.centre).into(), turn)
    }

    /// The velocity of the point of the body that is at `point` at `time`.
    pub(crate) fn velocity_at(&self, point: V3d, time: f64) -> V3d {
        self.velocity + self.acceleration * time + self.spin.cross(&(point - self.centre_at(time)))
    }
}
