//! Keeps the characters' weights on a body, whatever the game does to that body's forces.
//!
//! Each character has a `record` of its weight. Their sum is added to the body's `user_force` and
//! `user_torque`, and a `ledger` tells it from the game's share. If a game changes those so that no
//! ledger can tell, the weights leave them, and press through their joints from then on.

mod ledger;
mod record;

use rapier3d::prelude::*;

use self::ledger::Ledger;
pub(crate) use self::record::is_record;
use self::record::{Rider, Wrench};
use crate::{Sets, identity};

const NO_WEIGHT: Wrench = [Vector::ZERO; 2];
/// How many records are listed at a time, so that the list fits on the stack.
const BATCH: usize = 64;

/// Whether the records on `ground` account for the weight of `character`.
pub(crate) fn is_recorded(
    (bodies, joints): (&RigidBodySet, &ImpulseJointSet),
    character: Rider,
    ground: RigidBodyHandle,
) -> bool {
    // A removed character's record went with it, and the others' ledger still covers its weight.
    records(joints, ground)
        .any(|(_, joint)| Rider::of(joint) == Some(character) || character.is_gone(bodies))
}

fn records(
    joints: &ImpulseJointSet,
    ground: RigidBodyHandle,
) -> impl Iterator<Item = (ImpulseJointHandle, &ImpulseJoint)> {
    joints
        .attached_joints(ground)
        .filter(move |&(_, second, _, joint)| second == ground && is_record(joint))
        .map(|(_, _, handle, joint)| (handle, joint))
}

impl Sets<'_> {
    /// Replaces the weight of `character` on `ground`.
    pub(crate) fn weigh(&mut self, character: Rider, ground: RigidBodyHandle, weight: Wrench) {
        let Some(kind) = self.bodies.get(ground).map(RigidBody::body_type) else {
            return self.remove_idle_pegs();
        };
        if kind.is_dynamic() {
            return self.weigh_on_dynamic(character, ground, weight);
        }
        // Any other kind keeps its forces, but neither shows them nor takes more.
        self.bodies[ground].set_body_type(RigidBodyType::Dynamic, false);
        self.weigh_on_dynamic(character, ground, weight);
        self.bodies[ground].set_body_type(kind, false);
    }

    fn weigh_on_dynamic(&mut self, character: Rider, ground: RigidBodyHandle, weight: Wrench) {
        let body = &self.bodies[ground];
        let sums = [body.user_force(), body.user_torque()];
        let any = records(self.impulse_joints, ground).next();
        let before = any.map_or(Some(sums.map(Ledger::new)), |(_, joint)| {
            record::ledgers(&joint.data)
        });
        let is_changed = self.record(character, ground, weight);
        let total = records(self.impulse_joints, ground)
            .map(|(_, joint)| record::weight(&joint.data))
            .reduce(|a, b| [a[0] + b[0], a[1] + b[1]]);

        let shares = before.map(|ledgers| [0, 1].map(|i| ledgers[i].game_share(sums[i])));
        if let Some([Some(force), Some(torque)]) = shares {
            let after = total.map_or([force, torque].map(Ledger::new), |total| {
                [(force, total[0]), (torque, total[1])]
                    .map(|(game, weight)| Ledger::with_weight(game, weight))
            });
            self.set_sums(ground, after.map(|ledger| ledger.left));
            if is_changed || before != Some(after) {
                self.edit_records(ground, |joint, _| {
                    record::set_ledgers(&mut joint.data, after)
                });
            }
        } else if is_changed || before.is_some() {
            if let Some((ledgers, shares)) = before.zip(shares) {
                // If this takes off what a reset has taken already, the next reset puts it right.
                let game = |i: usize| shares[i].unwrap_or(ledgers[i].share_if_kept(sums[i]));
                self.set_sums(ground, [0, 1].map(game));
            }
            self.edit_records(ground, record::press);
            self.bodies[ground].wake_up(true);
        }
    }

    /// Makes, changes or removes a record, and tells whether it had to.
    fn record(&mut self, character: Rider, ground: RigidBodyHandle, weight: Wrench) -> bool {
        let own = records(self.impulse_joints, ground)
            .find(|(_, joint)| Rider::of(joint) == Some(character))
            .map(|(handle, joint)| (handle, record::weight(&joint.data)));
        if own.map_or(NO_WEIGHT, |(_, old)| old) == weight || character.is_gone(self.bodies) {
            return false;
        }
        let joints = &mut *self.impulse_joints;
        let handle = own.map_or_else(
            || character.insert((self.bodies, joints), ground),
            |(handle, _)| handle,
        );
        if weight[0] == Vector::ZERO {
            let first = joints.remove(handle, false).map(|joint| joint.body1());
            if let (Some(peg), Rider::Number(_)) = (first, character) {
                self.remove(peg);
            }
        } else if let Some(joint) = joints.get_mut(handle, false) {
            record::set_weight(&mut joint.data, weight);
        }
        true
    }

    /// Removes the pegs whose records went with their ground.
    fn remove_idle_pegs(&mut self) {
        let is_idle = |peg| self.impulse_joints.attached_joints(peg).next().is_none();
        let pegs = (self.bodies.iter())
            .filter(|&(handle, body)| identity::is_peg(body) && is_idle(handle));
        let pegs: Vec<_> = pegs.map(|(handle, _)| handle).collect();
        pegs.into_iter().for_each(|peg| self.remove(peg));
    }

    fn edit_records(
        &mut self,
        ground: RigidBodyHandle,
        edit: impl Fn(&mut ImpulseJoint, &RigidBodySet),
    ) {
        for first in (0..records(self.impulse_joints, ground).count()).step_by(BATCH) {
            let batch: [_; BATCH] = {
                let mut rest = records(self.impulse_joints, ground).skip(first).fuse();
                std::array::from_fn(|_| rest.next().map(|(handle, _)| handle))
            };
            for handle in batch.into_iter().flatten() {
                if let Some(joint) = self.impulse_joints.get_mut(handle, false) {
                    edit(joint, self.bodies);
                }
            }
        }
    }

    /// Sets a body's `user_force` and `user_torque`. One that has them already is left to sleep.
    fn set_sums(&mut self, handle: RigidBodyHandle, [force, torque]: Wrench) {
        let body = &self.bodies[handle];
        if (body.user_force(), body.user_torque()) == (force, torque) {
            return;
        }
        let body = &mut self.bodies[handle];
        body.reset_forces(false);
        body.reset_torques(false);
        body.add_force(force, false);
        body.add_torque(torque, false);
        body.wake_up(true);
    }
}
