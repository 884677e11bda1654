//! The record of one character's weight: a joint from it to its ground, which locks no axis.
//!
//! A joint is saved with the world, is removed with either body, and can be found from the ground
//! by every other character on it. Its limits are not in use, so they hold the numbers. For a
//! character with no body, the joint is from a peg: a fixed body that lasts as long as the record.

use charctl_core::backend::{Avatar, Types};
use rapier3d::prelude::*;

use super::ledger::Ledger;
use crate::{Rapier, identity};

/// The `user_data` of a record's joint.
const TAG: u128 = u128::from_be_bytes(*b"charctl: weight ");
/// The same for a character with no body, whose number takes the last four bytes.
const NUMBERED_TAG: u128 = u128::from_be_bytes(*b"charctl: no.\0\0\0\0");
/// The motor aims at this speed, in m/s, which no ground reaches. So it always gives its full force.
const UNREACHED_SPEED: f32 = 1e6;

/// A force and then a torque about the ground's centre of mass, along the world's axes.
pub(super) type Wrench = [Vector; 2];

/// Whose weight a record is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rider {
    Body(RigidBodyHandle),
    Number(u32),
}

impl From<Avatar> for Rider {
    fn from(avatar: Avatar) -> Self {
        (avatar.number()).map_or_else(|| Self::Body(Rapier::body(avatar.body)), Self::Number)
    }
}

impl Rider {
    /// `None` if the joint is no record.
    pub(super) fn of(joint: &ImpulseJoint) -> Option<Self> {
        let number = joint.data.user_data ^ NUMBERED_TAG;
        match joint.data.user_data {
            TAG => Some(Self::Body(joint.body1())),
            _ => u32::try_from(number).ok().map(Self::Number),
        }
    }

    /// Whether the game has removed its body.
    pub(super) fn is_gone(self, bodies: &RigidBodySet) -> bool {
        matches!(self, Self::Body(body) if !bodies.contains(body))
    }

    /// Adds its record on `ground`, with no weight yet.
    pub(super) fn insert(
        self,
        (bodies, joints): (&mut RigidBodySet, &mut ImpulseJointSet),
        ground: RigidBodyHandle,
    ) -> ImpulseJointHandle {
        let mut joint = GenericJoint::new(JointAxesMask::empty());
        joint.set_enabled(false);
        let first;
        (first, joint.user_data) = match self {
            Self::Body(body) => (body, TAG),
            Self::Number(number) => (
                bodies.insert(identity::peg()),
                NUMBERED_TAG | u128::from(number),
            ),
        };
        joints.insert(first, ground, joint, false)
    }
}

pub(crate) fn is_record(joint: &ImpulseJoint) -> bool {
    Rider::of(joint).is_some()
}

pub(super) fn weight(joint: &GenericJoint) -> Wrench {
    read(joint, |limits| limits.impulse)
}

pub(super) fn set_weight(joint: &mut GenericJoint, weight: Wrench) {
    write(joint, |limits| &mut limits.impulse, weight);
}

/// The ground's ledgers, of which every record has a copy. There are none once the joints press.
pub(super) fn ledgers(joint: &GenericJoint) -> Option<[Ledger; 2]> {
    let (left, game) = (read(joint, |l| l.min), read(joint, |l| l.max));
    let ledger = |i: usize| Ledger {
        left: left[i],
        game: game[i],
    };
    joint.motor_axes.is_empty().then(|| [0, 1].map(ledger))
}

pub(super) fn set_ledgers(joint: &mut GenericJoint, ledgers: [Ledger; 2]) {
    write(joint, |l| &mut l.min, ledgers.map(|ledger| ledger.left));
    write(joint, |l| &mut l.max, ledgers.map(|ledger| ledger.game));
}

/// Has the joint's own motor put the weight on the ground, where no reset reaches it.
pub(super) fn press(joint: &mut ImpulseJoint, bodies: &RigidBodySet) {
    let (character, ground) = (&bodies[joint.body1()], &bodies[joint.body2()]);
    let joint = &mut joint.data;
    let [force, torque] = weight(joint);
    let (direction, size) = force.normalize_and_length();
    let point = ground.center_of_mass() + direction.cross(torque) / size.max(f32::MIN_POSITIVE);
    let line = Pose::from_parts(point, Rotation::from_rotation_arc(Vector::X, direction));
    joint
        .set_local_frame1(character.position().inv_mul(&line))
        .set_local_frame2(ground.position().inv_mul(&line))
        .set_motor_model(JointAxis::LinX, MotorModel::ForceBased)
        .set_motor_velocity(JointAxis::LinX, UNREACHED_SPEED, size)
        .set_motor_max_force(JointAxis::LinX, size)
        .set_enabled(true);
}

fn read(joint: &GenericJoint, slot: fn(&JointLimits<f32>) -> f32) -> Wrench {
    let numbers = joint.limits.each_ref().map(slot);
    [0, 3].map(|first| Vector::from_slice(&numbers[first..]))
}

fn write(joint: &mut GenericJoint, slot: fn(&mut JointLimits<f32>) -> &mut f32, wrench: Wrench) {
    let numbers = wrench.iter().flat_map(Vector::to_array);
    for (limits, number) in joint.limits.iter_mut().zip(numbers) {
        *slot(limits) = number;
    }
}
