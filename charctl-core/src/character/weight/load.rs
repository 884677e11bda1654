//! Puts a weight on a body, and takes it off again.
//!
//! That is the backend's job, through `set_weight`. Where a backend does not do it, and for the
//! force that a version 1 snapshot left on a body, there is only the sum of all forces to go by.

use crate::backend::{Avatar, Backend, BodyChange, BodyId, BodyState, Types};
use crate::math::{V3, is_finite};

/// Forces that differ by less than this share of the weight are the same.
const SAME: f32 = 1e-3;
/// How many ticks of the other kind it takes to undo what was learnt of the game's habit.
const HABIT: i8 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Wrench {
    pub force: V3,
    pub torque: V3,
}

impl Wrench {
    fn on(body: &BodyState) -> Self {
        Self {
            force: body.force,
            torque: body.torque,
        }
    }

    fn less(&self, other: &Self) -> Self {
        Self {
            force: self.force - other.force,
            torque: self.torque - other.torque,
        }
    }

    /// In newtons, with the torque taken at the end of `lever`.
    fn size(&self, lever: f32) -> f32 {
        self.force.norm().max(self.torque.norm() / lever)
    }

    /// The torque that is left over if this acts along the same line as `other`.
    fn offset_from(&self, other: &Self) -> f32 {
        let scale = self.force.dot(&other.force) / other.force.norm_squared();
        (self.torque - other.torque * scale).norm()
    }
}

/// The weight that is on a body. The last two fields serve only where the backend keeps no record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Load {
    pub body: BodyId,
    pub ours: Wrench,
    /// What was on the body besides.
    pub others: Wrench,
    /// Above 0 if forces have lately been reset each tick, and below if they have been kept.
    pub habit: i8,
}

impl Load {
    pub(crate) fn is_finite(&self) -> bool {
        [self.ours, self.others]
            .iter()
            .all(|w| is_finite(w.force) && is_finite(w.torque))
    }

    /// Whether ours is gone from `all`, the sum now on the body. Nothing records a reset, so this
    /// asks which answer leaves the others' part most like it was.
    fn was_reset(&self, all: &Wrench, radius: f32) -> bool {
        let (rest, weight) = (all.less(&self.ours), self.ours.force.norm());
        let is_others = |w: &Wrench| w.less(&self.others).size(radius) <= SAME * weight;
        if is_others(&rest) {
            return false;
        }
        if is_others(all) || *all == Wrench::default() {
            return true;
        }
        // Another character's weight changes, but it stays where that character stands.
        if self.others.force.norm() > SAME * weight {
            let clearer = rest.offset_from(&self.others) - all.offset_from(&self.others);
            if clearer.abs() > weight * radius {
                return clearer > 0.0;
            }
        }
        match self.habit {
            0 => rest.force.dot(&self.ours.force) <= 0.0,
            habit => habit > 0,
        }
    }
}

/// Whose weight it is.
#[derive(Clone, Copy)]
pub(super) struct Weigher {
    pub avatar: Avatar,
    /// The lever at which a torque is compared with a force, in metres.
    pub radius: f32,
}

impl Weigher {
    /// Replaces `old`, if there is one on the same body, with `ours`.
    pub(super) fn set<T: Types>(
        self,
        world: &mut impl Backend<T>,
        (id, body): (BodyId, &BodyState),
        old: Option<Load>,
        ours: Wrench,
    ) -> Option<Load> {
        let all = Wrench::on(body);
        let is_recorded = old.is_some() && world.has_weight(self.avatar, id);
        let (left, habit) = match old {
            None => (Wrench::default(), 0),
            Some(old) if is_recorded => (old.ours, 0),
            Some(old) if old.was_reset(&all, self.radius) => {
                (Wrench::default(), old.habit.saturating_add(1))
            }
            Some(old) => (old.ours, old.habit.saturating_sub(1)),
        };
        // Leaving a settled body alone lets it sleep.
        let is_changed = ours == Wrench::default()
            || ours.less(&left).size(self.radius) > SAME * ours.force.norm();
        let new = Load {
            body: id,
            ours: if is_changed { ours } else { left },
            others: all.less(&left),
            habit: habit.clamp(-HABIT, HABIT),
        };
        if !new.is_finite() {
            return old;
        }
        let is_set = world.set_weight(self.avatar, id, new.ours.force, new.ours.torque);
        let wanted = if is_set { Wrench::default() } else { new.ours };
        // No version 1 snapshot is of a character with no body, so that one has left no force.
        let is_all_recorded = is_recorded || (is_set && self.avatar.is_stand_in());
        if !is_all_recorded && wanted != left {
            let Wrench { force, torque } = wanted.less(&left);
            let change = BodyChange {
                force,
                torque,
                ..Default::default()
            };
            world.change_body(id, &change);
        }
        Some(new)
    }

    /// Takes the weight off whatever it is on.
    pub(super) fn unload<T: Types>(self, world: &mut impl Backend<T>, load: &mut Option<Load>) {
        let Some(old) = load.take() else { return };
        if let Some(body) = world.body(old.body) {
            self.set(world, (old.body, &body), Some(old), Wrench::default());
        } else if self.avatar.is_stand_in() {
            world.set_weight(self.avatar, old.body, V3::zeros(), V3::zeros());
        }
    }
}
