//! The character's weight on loose ground, as a force at the contact point. An impulse would slide
//! a light crate, because friction only answers to forces that act through the step.

use crate::Config;
use crate::backend::{Backend, BodyChange, BodyId, BodyKind, BodyState, Types};
use crate::math::{V3, is_finite, narrow};
use crate::motor::gravity_on;
use crate::mover::Stance;

/// The force starts at this many times the body's own weight, and grows by this factor a tick, so
/// that a light plank is not kicked away before it has shown that it gives.
const GROWTH: f32 = 2.0;
/// Forces that differ by less than this share of the weight are the same.
const SAME: f32 = 1e-3;
/// How many ticks of the other kind it takes to undo what was learnt of the game's habit.
const HABIT: i8 = 3;
/// Ground that sinks by less than this share of gravity is only trembling in the solver.
const TREMBLE: f32 = 0.05;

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

/// What was added to a body. An engine may keep it between steps, and a game may reset it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Load {
    pub body: BodyId,
    pub ours: Wrench,
    /// What was on the body already.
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

/// Puts the weight on the ground for the next step. `earlier` was the ground's last velocity.
#[inline]
pub(super) fn press<T: Types>(
    world: &mut impl Backend<T>,
    config: &Config,
    stance: &Stance,
    load: &mut Option<Load>,
    earlier: Option<V3>,
    dt: f32,
) {
    if config.weight() == 0.0 && load.is_none() {
        return;
    }
    let loose = stance
        .ground
        .filter(|_| config.weight() > 0.0)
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
    if load.map(|load| load.body) != loose.map(|(_, id, _)| id) {
        unload(world, config, load);
    }
    let Some((ground, id, body)) = loose else {
        return;
    };

    let (mass, gravity) = (config.weight(), gravity_on(config, world.gravity()));
    let last = load.map_or(0.0, |load| load.ours.force.norm());
    // Ground that gives way bears less: this settles at mass * (gravity - its acceleration).
    let sinking = earlier.map_or(0.0, |v| (v - ground.velocity).dot(&stance.up) / dt);
    let sinking = (sinking - TREMBLE * gravity).max(0.0);
    let give = if last > 0.0 { sinking / last } else { 0.0 };
    let size = (mass * gravity / (1.0 + mass * give)).min(GROWTH * last.max(body.mass * gravity));
    let force = -stance.up * size;
    let lever = narrow(stance.feet) + ground.footing.offset - body.centre_of_mass;
    set_load(
        world,
        config,
        load,
        id,
        &body,
        Wrench {
            force,
            torque: lever.cross(&force),
        },
    );
}

/// Takes the weight off whatever it is on.
pub(super) fn unload<T: Types>(
    world: &mut impl Backend<T>,
    config: &Config,
    load: &mut Option<Load>,
) {
    if let Some(Load { body: id, .. }) = *load
        && let Some(body) = world.body(id)
    {
        set_load(world, config, load, id, &body, Wrench::default());
    }
    *load = None;
}

fn set_load<T: Types>(
    world: &mut impl Backend<T>,
    config: &Config,
    load: &mut Option<Load>,
    id: BodyId,
    body: &BodyState,
    ours: Wrench,
) {
    let (radius, all) = (config.radius(), Wrench::on(body));
    let (left, habit) = match *load {
        None => (Wrench::default(), 0),
        Some(load) if load.was_reset(&all, radius) => {
            (Wrench::default(), load.habit.saturating_add(1))
        }
        Some(load) => (load.ours, load.habit.saturating_sub(1)),
    };
    let change = ours.less(&left);
    // Leaving a settled body alone lets it sleep.
    let is_changed = change.size(radius) > SAME * ours.force.norm();
    let new = Load {
        body: id,
        ours: if is_changed { ours } else { left },
        others: all.less(&left),
        habit: habit.clamp(-HABIT, HABIT),
    };
    if !new.is_finite() {
        return;
    }
    *load = Some(new);
    if is_changed {
        let Wrench { force, torque } = change;
        world.change_body(
            id,
            &BodyChange {
                force,
                torque,
                ..Default::default()
            },
        );
    }
}
