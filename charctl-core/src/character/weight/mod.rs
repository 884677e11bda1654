//! The character's weight on loose ground, as a force at the contact point. An impulse would slide
//! a light crate, because friction only answers to forces that act through the step.

mod bearer;
mod load;

pub(crate) use load::{Load, Wrench};

use self::load::Weigher;
use super::state::{Character, State};
use crate::backend::{Backend, Types};
use crate::math::{V3, narrow};
use crate::motor::gravity_on;
use crate::surroundings::Memory;

/// The force starts at this many times the body's own weight, and grows by this factor a tick, so
/// that a light plank is not kicked away before it has shown that it gives.
const GROWTH: f32 = 2.0;
/// Ground that sinks by less than this share of gravity is only trembling in the solver.
const TREMBLE: f32 = 0.05;
/// Ground that gives way bears the weight divided by at most this, so that it never rounds to zero.
const MOST_RELIEF: f32 = 1e6;
/// Ground that falls behind by less than a fall of this many seconds gains is only rounding.
const SLIP_TIME: f32 = 0.005;

/// How the ground moved the character in its last move.
#[derive(Clone, Copy)]
pub(super) struct Ride {
    /// The ground's velocity before the move, if it had ground.
    pub earlier: Option<V3>,
    /// How far it went, leaving out its own move.
    pub carried: V3,
}

impl<T: Types> Character<T> {
    /// Puts the weight on the ground for the next step.
    #[inline]
    pub(super) fn press(
        &mut self,
        world: &mut impl Backend<T>,
        ride: Ride,
        dt: f32,
        memory: &mut Memory,
    ) {
        if self.state.config.weight() > 0.0 || self.state.load.is_some() {
            self.press_on_bearer(world, ride, dt, memory);
        }
    }

    /// Takes the weight off whatever it is on.
    pub(super) fn unload(&mut self, world: &mut impl Backend<T>) {
        self.weigher().unload(world, &mut self.state.load);
    }

    #[inline(never)]
    fn press_on_bearer(
        &mut self,
        world: &mut impl Backend<T>,
        ride: Ride,
        dt: f32,
        memory: &mut Memory,
    ) {
        let bearer = bearer::find(world, &self.subject(), memory);
        if self.state.load.map(|load| load.body) != bearer.map(|(id, _)| id) {
            self.unload(world);
        }
        let State {
            config,
            stance,
            load,
            ..
        } = &self.state;
        let Some(((id, body), ground)) = bearer.zip(stance.ground) else {
            return;
        };
        let (mass, gravity) = (config.weight(), gravity_on(config, world.gravity()));
        let last = load.map_or(0.0, |load| load.ours.force.norm());
        let point = narrow(stance.feet) + ground.footing.offset;
        // Ground that gives way bears less: this settles at mass * (gravity - its acceleration).
        let sinking = ride.earlier.map_or(0.0, |earlier| {
            let [before, now] = [earlier, ground.velocity].map(|v| v.dot(&stance.up));
            // Ground that sinks and leaves the character behind is not what bears it. A ball that
            // rolls against its shins would otherwise be driven on for ever.
            let mut rise = before.max(now);
            if ground.footing.body != Some(id) {
                rise = rise.min(body.velocity_at(point).dot(&stance.up));
            }
            let slip = ride.carried.dot(&stance.up) / dt - rise - SLIP_TIME * gravity;
            ((before - now) / dt - TREMBLE * gravity).max(0.0) + slip.max(0.0) / dt
        });
        let give = if last > 0.0 { sinking / last } else { 0.0 };
        let size = (mass * gravity / (1.0 + mass * give).min(MOST_RELIEF))
            .min(GROWTH * last.max(body.mass * gravity))
            .min(bearer::most_mass(&body) * gravity);
        let force = -stance.up * size;
        let torque = (point - body.centre_of_mass).cross(&force);
        self.state.load = self
            .weigher()
            .set(world, (id, &body), *load, Wrench { force, torque });
    }

    fn weigher(&self) -> Weigher {
        Weigher {
            avatar: self.state.avatar,
            radius: self.state.config.radius(),
        }
    }
}
