//! A character's body on Avian. Its origin is at the feet, so its shape is built above that.

use avian3d::parry::math::Pose;
use avian3d::parry::shape::SharedShape;
use avian3d::prelude::*;
use bevy::prelude::*;
use charctl_core::backend::{Placement, Press};

use crate::CharacterShape;

/// Marks a character's body, and holds what the backend remembers of it.
#[derive(Component, Default)]
pub(super) struct AvatarBody {
    /// What its collider was last built from.
    pub outline: Option<Outline>,
    pub weight: Option<Weight>,
    pub press: Option<Press>,
}

/// A force on `body` in each step, in newtons, and a torque about its centre of mass, in N·m.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Weight {
    pub body: Entity,
    pub force: Vec3,
    pub torque: Vec3,
}

/// All that a character's entity is given.
pub(super) type Parts = (
    RigidBody,
    Collider,
    Sensor,
    SleepingDisabled,
    NoTransformEasing,
    AvatarBody,
);

/// It is a sensor because Avian has no solver groups, and any contact would give it infinite mass.
/// The plugin does its own easing.
pub(super) fn bundle(collider: Collider, body: AvatarBody) -> Parts {
    (
        RigidBody::Kinematic,
        collider,
        Sensor,
        SleepingDisabled,
        NoTransformEasing,
        body,
    )
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Outline {
    shape: CharacterShape,
    /// Of the box around it, in metres.
    pub half_size: Vec3,
}

impl Outline {
    pub(super) fn of(placement: &Placement) -> Self {
        let Placement {
            shape,
            radius,
            half_height,
            half_length,
            ..
        } = *placement;
        let rounding = if shape == CharacterShape::Capsule {
            radius
        } else {
            0.0
        };
        Self {
            shape,
            half_size: Vec3::new(radius, half_height + rounding, half_length),
        }
    }

    pub(super) fn collider(self) -> Collider {
        let Vec3 {
            x: radius,
            y: half_height,
            z: half_length,
        } = self.half_size;
        let raised = |shape| {
            SharedShape::compound(vec![(Pose::from_translation(Vec3::Y * half_height), shape)])
        };
        Collider::from(match self.shape {
            CharacterShape::Cylinder => raised(SharedShape::cylinder(half_height, radius)),
            CharacterShape::Box => raised(SharedShape::cuboid(radius, half_height, half_length)),
            _ => SharedShape::capsule(
                Vec3::Y * radius,
                Vec3::Y * (2.0 * half_height - radius),
                radius,
            ),
        })
    }
}
