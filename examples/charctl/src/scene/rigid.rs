//! Rigid motions in double precision, and scenes moved by one.

use std::ops::Mul;

use charctl_rapier::prelude::Pose;
use glam::{DQuat, DVec3};

use super::{Quaternion, Scene, Triple};

/// A rotation about the origin, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rigid {
    /// The translation.
    pub translation: DVec3,
    /// The rotation, of unit length.
    pub rotation: DQuat,
}

impl Rigid {
    /// No motion.
    pub const IDENTITY: Self = Self::new(DVec3::ZERO, DQuat::IDENTITY);

    /// From its two parts.
    pub const fn new(translation: DVec3, rotation: DQuat) -> Self {
        Self {
            translation,
            rotation,
        }
    }

    /// A translation alone.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self::new(position.into(), DQuat::IDENTITY)
    }

    /// From the arrays of a file.
    pub fn from_arrays(position: Triple, rotation: Quaternion) -> Self {
        Self::new(position.into(), DQuat::from_array(rotation.0).normalize())
    }

    /// The rotation, for a file.
    pub fn quaternion(self) -> Quaternion {
        Quaternion(self.rotation.to_array())
    }

    /// Where `point` goes.
    pub fn point(self, point: DVec3) -> DVec3 {
        self.rotation * point + self.translation
    }

    /// The motion that undoes this one.
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(rotation * -self.translation, rotation)
    }

    /// The nearest pose in Rapier's precision.
    pub fn to_pose(self) -> Pose {
        Pose::from_parts(self.translation.as_vec3(), self.rotation.as_quat())
    }
}

impl Mul for Rigid {
    type Output = Self;

    /// `inner`, then `self`.
    fn mul(self, inner: Self) -> Self {
        Self::new(
            self.point(inner.translation),
            self.rotation * inner.rotation,
        )
    }
}

impl Scene {
    /// The same scene with everything in it turned and shifted by `motion`.
    ///
    /// It has no expectations, because those name the world's axes.
    pub fn moved(&self, motion: Rigid) -> Self {
        let turn = |vector: &mut Triple| *vector = (motion.rotation * DVec3::from(*vector)).into();
        let mut scene = self.clone();
        scene.expect.clear();
        scene.character.feet = motion.point(self.character.feet.into()).into();
        turn(&mut scene.up);
        scene.character.facing.iter_mut().for_each(turn);
        for body in &mut scene.bodies {
            let pose = motion * body.pose();
            (body.position, body.rotation) = (pose.translation.into(), pose.quaternion());
            [
                &mut body.velocity,
                &mut body.spin,
                &mut body.surface_velocity,
            ]
            .into_iter()
            .for_each(turn);
        }
        for step in &mut scene.script {
            turn(&mut step.walk);
            step.drive.values_mut().chain(&mut step.look).for_each(turn);
            let inputs = step.input.iter_mut().chain(step.others.values_mut());
            let directions = inputs.map(|input| &mut input.direction);
            let once = [
                &mut step.knock_back,
                &mut step.set_velocity,
                &mut step.facing,
            ];
            directions.chain(once.into_iter().flatten()).for_each(turn);
        }
        scene
    }
}
