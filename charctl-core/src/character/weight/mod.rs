//! The character's weight on loose ground, as a force at the contact point. An impulse would slide
//! a light crate, because friction only answers to forces that act through the step.

mod bearer;
mod load;

pub(crate) use load::{Load, Wrench};

use self::load::Weigher;
use super::state::{Character, State};
use crate::backend::{Backend, BodyState, Types};
use crate::math::{Affine, V3, capped, narrow, unit, widen};
use crate::motor::gravity_on;
use crate::mover::Standing;
use crate::surroundings::Memory;

/// The force starts at this many times the body's own weight, and grows by this factor a tick, so
/// that a light plank is not kicked away before it has shown that it gives.
const GROWTH: f32 = 2.0;
/// Ground that sinks by less than this share of gravity is only trembling in the solver.
const TREMBLE: f32 = 0.05;
/// Ground that gives way bears the weight divided by at most this, so that it never rounds to zero.
const MOST_RELIEF: f32 = 1e6;
/// Ground may tip, so that a force at its edge speeds it up this many times as much as its mass says.
const TIPPING: f32 = 3.0;
/// Ground that falls behind by less than a fall of this many seconds gains is only rounding.
const SLIP_TIME: f32 = 0.005;

/// A solid's inertia is at least this share of what all its mass would have at a point of its surface.
const LEAST_INERTIA: f32 = 0.1;

/// How the ground moved the character in its last move.
#[derive(Clone, Copy)]
pub(super) struct Ride<'a> {
    /// The ground before the move, if it had any.
    pub earlier: Option<&'a Standing>,
    /// How far it went, leaving out its own move.
    pub carried: V3,
}

/// How far the ground's material at `point` went between two moves, if it is the same body.
fn way_of(before: &Standing, now: &Standing, point: V3) -> Option<V3> {
    let is_same = before.footing.body == now.footing.body;
    let (before, now) = before.pose.zip(now.pose).filter(|_| is_same)?;
    let point = widen(point);
    Some(narrow(
        point - Affine::of(&before).apply(Affine::of(&now).undo(point)),
    ))
}

/// The force of `mass` on ground of `ground_mass`, which sped up by `sinking` (m/s², downward)
/// under the `last` force. It settles at `mass * (gravity - sinking)`, and at most at the weight.
fn borne(mass: f32, ground_mass: f32, (gravity, sinking): (f32, f32), last: f32) -> f32 {
    let weight = mass * gravity;
    if sinking == 0.0 || last == 0.0 {
        return weight;
    }
    // A change of the force changes the sinking too. Without this share, light ground on a spring
    // would be kicked back and forth for ever.
    let share = ground_mass / (ground_mass + mass * TIPPING);
    let shared = last + (mass * (gravity - sinking) - last) * share;
    // This is little enough even if the force alone made the ground sink.
    let least = weight / (1.0 + mass * sinking.max(0.0) / last).min(MOST_RELIEF);
    shared.max(least.min(last)).min(weight)
}

/// The torque of `force` at `point`, for a step of `dt` seconds. The character's bottom is curved
/// about `point + to_centre`, so the point shifts as the ground tilts.
///
/// The torque stays as it is while the body turns. One that rights the body would act late, and so
/// pump a swing up. It is taken at the end of the step wherever that slows the turn, but by no more
/// than stops it: a small ball would be spun back faster each time.
fn torque_of(
    force: V3,
    (point, to_centre): (V3, V3),
    (body, is_joined): (&BodyState, bool),
    dt: f32,
) -> V3 {
    let lever = point - body.centre_of_mass;
    let lead = (body.spin.cross(&(lever - to_centre)) * dt).cross(&force);
    let Some(axis) = unit(body.spin).filter(|axis| lead.dot(axis) < 0.0) else {
        return lever.cross(&force);
    };
    // A swing turns about its joint, which is farther off than its own surface.
    let least_arm = if is_joined { to_centre.norm() } else { 0.0 };
    let arm = axis.cross(&lever).norm().max(least_arm);
    let stopping = LEAST_INERTIA * body.mass * arm * arm * body.spin.norm() / dt;
    lever.cross(&force) + capped(lead, stopping)
}

impl<T: Types> Character<T> {
    /// Puts the weight on the ground for the next step.
    #[inline]
    pub(super) fn press(
        &mut self,
        world: &mut impl Backend<T>,
        ride: Ride<'_>,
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
        ride: Ride<'_>,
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
        let sinking = ride.earlier.map_or(0.0, |earlier| {
            let [before, now] = [earlier, &ground].map(|g| g.velocity.dot(&stance.up));
            // Ground that sinks and leaves the character behind is not what bears it. A ball that
            // rolls against its shins would otherwise be driven on for ever.
            let told = before.max(now);
            let mut rise = told;
            if ground.footing.body != Some(id) {
                rise = rise.min(body.velocity_at(point).dot(&stance.up));
            }
            // Under impulses or on a spring, a body that stays in place ends each step sinking.
            if let Some(way) = way_of(earlier, &ground, point) {
                rise += (way.dot(&stance.up) / dt - told).max(0.0);
            }
            let slip = ride.carried.dot(&stance.up) / dt - rise - SLIP_TIME * gravity;
            // A soft body's velocity is the mean of its cluster, and not that of the part underfoot.
            let slip = if body.soft { 0.0 } else { slip };
            let speeding = (before - now) / dt;
            let tremble = TREMBLE * gravity;
            speeding - speeding.clamp(-tremble, tremble) + slip.max(0.0) / dt
        });
        let size = borne(mass, body.mass, (gravity, sinking), last)
            .min(GROWTH * last.max(body.mass * gravity))
            .min(bearer::most_mass(&body) * gravity);
        let force = -stance.up * size;
        let mut is_joined = false;
        world.each_joined(id, &mut |_| is_joined = true);
        let offset = bearer::centre_of_pressure(world, &self.subject(), &ground.footing, memory);
        let torque = torque_of(
            force,
            (
                narrow(stance.feet) + offset,
                ground.footing.normal * config.radius(),
            ),
            (&body, is_joined),
            dt,
        );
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
