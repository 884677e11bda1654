//! The character's weight on loose ground, as a force at the contact point. An impulse would slide
//! a light crate, because friction only answers to forces that act through the step.

use serde::{Deserialize, Serialize};

use super::Character;
use crate::backend::{Backend, BodyChange, BodyId, BodyKind, BodyState, Types};
use crate::math::{V3, is_finite, narrow};

/// The force starts at this many times the body's own weight, and grows by this factor a tick, so
/// that a light plank is not kicked away before it has shown that it gives.
const GROWTH: f32 = 2.0;
/// Forces that differ by less than this share of the weight are the same.
const SAME: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Wrench {
    force: V3,
    torque: V3,
}

/// What was added to a body. An engine may keep it between steps, and a game may reset it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Load {
    body: BodyId,
    ours: Wrench,
    /// What was on the body already.
    others: Wrench,
}

impl Load {
    pub(super) fn is_finite(&self) -> bool {
        [self.ours, self.others]
            .iter()
            .all(|w| is_finite(w.force) && is_finite(w.torque))
    }

    /// What is on the body now, less whatever is left of ours.
    fn without_ours(&self, body: &BodyState, radius: f32) -> Wrench {
        let (ours, others) = (self.ours, self.others);
        let weight = ours.force.norm();
        let rest = Wrench {
            force: body.force - ours.force,
            torque: body.torque - ours.torque,
        };
        let is_others = |w: &Wrench, lever: f32| {
            (w.force - others.force).norm() <= SAME * weight
                && (w.torque - others.torque).norm() <= lever * weight
        };
        let all = Wrench {
            force: body.force,
            torque: body.torque,
        };
        if is_others(&rest, SAME * radius) {
            others
        } else if is_others(&all, radius)
            || body.force.dot(&ours.force) < (1.0 - SAME) * weight * weight
        {
            all
        } else {
            rest
        }
    }
}

impl<T: Types> Character<T> {
    /// Puts the weight on the ground for the next step. `earlier` was the ground's last velocity.
    #[inline]
    pub(super) fn press(&mut self, world: &mut impl Backend<T>, earlier: Option<V3>, dt: f32) {
        if self.state.config.weight() == 0.0 && self.state.load.is_none() {
            return;
        }
        let stance = self.state.stance;
        let loose = stance
            .ground
            .filter(|_| self.state.config.weight() > 0.0)
            .and_then(|ground| {
                let id = ground.footing.body?;
                Some((
                    ground,
                    id,
                    world
                        .body(id)
                        .filter(|body| body.kind == BodyKind::Dynamic)?,
                ))
            });
        if self.state.load.map(|load| load.body) != loose.map(|(_, id, _)| id) {
            self.unload(world);
        }
        let Some((ground, id, body)) = loose else {
            return;
        };

        let (mass, gravity) = (self.state.config.weight(), self.gravity(world));
        let last = self.state.load.map_or(0.0, |load| load.ours.force.norm());
        // Ground that gives way bears less: this settles at mass * (gravity - its acceleration).
        let sinking = earlier.map_or(0.0, |v| (v - ground.velocity).dot(&stance.up).max(0.0) / dt);
        let give = if last > 0.0 { sinking / last } else { 0.0 };
        let size =
            (mass * gravity / (1.0 + mass * give)).min(GROWTH * last.max(body.mass * gravity));
        let force = -stance.up * size;
        let lever = narrow(stance.feet) + ground.footing.offset - body.centre_of_mass;
        self.set_load(
            world,
            id,
            &body,
            Wrench {
                force,
                torque: lever.cross(&force),
            },
        );
    }

    /// Takes the weight off whatever it is on.
    pub(super) fn unload(&mut self, world: &mut impl Backend<T>) {
        if let Some(Load { body: id, .. }) = self.state.load
            && let Some(body) = world.body(id)
        {
            self.set_load(world, id, &body, Wrench::default());
        }
        self.state.load = None;
    }

    fn set_load(
        &mut self,
        world: &mut impl Backend<T>,
        id: BodyId,
        body: &BodyState,
        ours: Wrench,
    ) {
        let radius = self.state.config.radius();
        let all = Wrench {
            force: body.force,
            torque: body.torque,
        };
        let others = self
            .state
            .load
            .map_or(all, |load| load.without_ours(body, radius));
        let (force, torque) = (
            others.force + ours.force - all.force,
            others.torque + ours.torque - all.torque,
        );
        let load = Load {
            body: id,
            ours,
            others,
        };
        // Leaving a settled body alone lets it sleep.
        let least = SAME * ours.force.norm();
        if load.is_finite() && (force.norm() > least || torque.norm() > least * radius) {
            world.change_body(
                id,
                &BodyChange {
                    force,
                    torque,
                    ..Default::default()
                },
            );
            self.state.load = Some(load);
        }
    }
}
