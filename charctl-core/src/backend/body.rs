//! Bodies, as the core sees them.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use super::{Backend, Types};
use crate::CharacterShape;

/// Names a body for as long as it lives, and nothing after that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(pub u64);

/// Names a collider for as long as it lives, and nothing after that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ColliderId(pub u64);

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Nothing.
    Fixed,
    /// The game. It shoves characters, and they cannot push it.
    Kinematic,
    /// Forces. Characters push it and can grab it.
    Dynamic,
    /// Another character's moves.
    Character,
}

/// A body at one moment, along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// What moves it.
    pub kind: BodyKind,
    /// Where it is, in metres.
    pub pose: Isometry3<f32>,
    /// Its centre of mass, in metres.
    pub centre_of_mass: Vector3<f32>,
    /// The velocity of its centre of mass, in m/s.
    pub velocity: Vector3<f32>,
    /// Its angular velocity, in rad/s.
    pub spin: Vector3<f32>,
    /// In kilograms. Read only for a dynamic body.
    pub mass: f32,
    /// The sum of the added forces that will act in the next step, in newtons. An engine that keeps
    /// forces between steps must report it, so that a character can take its weight off again.
    pub force: Vector3<f32>,
    /// As `force`, for torques about the centre of mass, in N·m.
    pub torque: Vector3<f32>,
    /// False while the game has it switched off, as in a pool. Nobody can hold it then.
    pub enabled: bool,
    /// It is deformable. It is pushed like any dynamic body, but cannot be held or have a tip.
    pub soft: bool,
    /// It is a character's, and its origin is at [`Placement::feet`] and not at the centre.
    pub origin_at_feet: bool,
}

impl BodyState {
    /// A body of 1 kg at rest, with its centre of mass at its origin. Set the fields that differ.
    #[inline]
    pub fn new(kind: BodyKind, pose: Isometry3<f32>) -> Self {
        Self {
            kind,
            pose,
            centre_of_mass: pose.translation.vector,
            velocity: Vector3::zeros(),
            spin: Vector3::zeros(),
            mass: 1.0,
            force: Vector3::zeros(),
            torque: Vector3::zeros(),
            enabled: true,
            soft: false,
            origin_at_feet: false,
        }
    }

    /// The velocity in m/s of the body's material at `point`.
    #[inline]
    pub fn velocity_at(&self, point: Vector3<f32>) -> Vector3<f32> {
        self.velocity + self.spin.cross(&(point - self.centre_of_mass))
    }
}

/// What to add to a dynamic body, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyChange {
    /// To its velocity, in m/s.
    pub velocity: Vector3<f32>,
    /// To its angular velocity, in rad/s.
    pub spin: Vector3<f32>,
    /// To its angular momentum about its centre of mass, in N·m·s: the recoil of a rider's push.
    pub angular_impulse: Vector3<f32>,
    /// To its position, in metres: the step took it into a character, and this takes it back.
    pub shift: Vector3<f32>,
    /// To its rotation, about its centre of mass: a tool is thrown point first.
    pub turn: UnitQuaternion<f32>,
    /// To the force at its centre of mass for the next step, in newtons.
    pub force: Vector3<f32>,
    /// To the torque for the next step, in N·m.
    pub torque: Vector3<f32>,
}

/// The upper half of a stand-in's ids. In a handle that is a generation which no engine reaches.
const STAND_IN: u64 = 0xffff_fffe;

impl BodyId {
    #[inline]
    pub(crate) fn is_stand_in(self) -> bool {
        self.0 >> 32 == STAND_IN
    }
}

/// A character's own body and collider in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Avatar {
    /// Its body.
    pub body: BodyId,
    /// Its collider.
    pub collider: ColliderId,
}

impl Avatar {
    /// What a character has on a backend that gives it no body.
    pub const NONE: Self = Self {
        body: BodyId(u64::MAX),
        collider: ColliderId(u64::MAX),
    };

    /// The ids of the character with no body that the game has given this `number`.
    pub(crate) fn stand_in(number: u32) -> Self {
        let id = STAND_IN << 32 | u64::from(!number);
        Self::new(BodyId(id), ColliderId(id))
    }

    /// The game's number for a character that was made with no body. Its ids name nothing in the
    /// world, and only [`Backend::set_weight`] and [`Backend::has_weight`] are given them.
    pub fn number(self) -> Option<u32> {
        self.is_stand_in().then_some(!(self.body.0 as u32))
    }

    /// Whether its character was made with no body.
    #[inline]
    pub(crate) fn is_stand_in(self) -> bool {
        self.body.is_stand_in()
    }

    #[inline]
    pub(crate) fn is_present<T: Types>(self, world: &impl Backend<T>) -> bool {
        self.is_stand_in() || world.has_avatar(self)
    }

    #[inline]
    pub(crate) fn is_enabled<T: Types>(self, world: &impl Backend<T>) -> bool {
        self.is_stand_in() || world.is_avatar_enabled(self)
    }

    /// A body, and the collider on it.
    pub fn new(body: BodyId, collider: ColliderId) -> Self {
        Self { body, collider }
    }
}

/// Where a character's body is, and its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// Of its centre, in metres. It stands along the pose's Y, and faces -Z.
    pub pose: Isometry3<f32>,
    /// The middle of its bottom, in metres. An adopted body has its origin there.
    pub feet: Vector3<f32>,
    /// Its shape.
    pub shape: CharacterShape,
    /// Half the height of its straight part, which for a flat shape is all of it, in metres.
    pub half_height: f32,
    /// Half its width along X, in metres.
    pub radius: f32,
    /// Half its length along Z, in metres. Only a box's differs from `radius`.
    pub half_length: f32,
    /// The velocity of the ground, or in the air of the ground that it left, in m/s. A step should
    /// move the body by it, so that riders of one platform do not meet each other's past.
    pub carried_at: Vector3<f32>,
}
