//! What a hold can do to its body in one step: it has a limited force, and presses on no wall.

use std::marker::PhantomData;

use super::clearance::Clearance;
use super::hands::Hold;
use super::holder::Holder;
use super::ridden::Ridden;
use crate::backend::{Backend, BodyState, Region, Types, length_unit};
use crate::math::{V3, capped};
use crate::surroundings::Memory;

/// The hold's force bears `max_grab_mass` and speeds it up by this much, in m/s².
const STRENGTH: f32 = 40.0;
/// The share of its force that it counts on for stopping. The rest is for following the holder.
const BRAKING: f32 = 0.5;

/// A hold on a body, for a step of `dt` seconds.
pub(super) struct Pull<'a> {
    holder: &'a Holder<'a>,
    body: &'a BodyState,
    gravity: V3,
    /// The most that the hold can speed the body up, in m/s².
    acceleration: f32,
    dt: f32,
}

impl<'a> Pull<'a> {
    pub(super) fn new<T: Types>(
        world: &impl Backend<T>,
        holder: &'a Holder<'a>,
        body: &'a BodyState,
        dt: f32,
    ) -> Self {
        let gravity = world.gravity();
        // A body that has grown heavier since it was grabbed is still borne.
        let spare = (holder.subject.config.max_grab_mass() / body.mass).max(1.0);
        Self {
            holder,
            body,
            gravity,
            acceleration: (STRENGTH * length_unit(world) + gravity.norm()) * spare,
            dt,
        }
    }

    /// How much of `way` to cover in this step, at up to `top_speed`, and still stop at its end.
    /// `lever` turns its unit into metres.
    pub(super) fn step_along(&self, way: V3, top_speed: f32, lever: f32) -> V3 {
        let braking = BRAKING * self.acceleration / lever;
        capped(
            way,
            top_speed.min((2.0 * braking * way.norm()).sqrt()) * self.dt,
        )
    }

    /// The spin nearest to `wanted` that the hold can give a body that reaches `extent` metres.
    pub(super) fn spin(&self, wanted: V3, extent: f32) -> V3 {
        self.body.spin
            + capped(
                wanted - self.body.spin,
                self.acceleration / extent * self.dt,
            )
    }

    /// The velocity that takes the body as near to `motion` as it may go. The second value tells
    /// whether the body bears its holder, in which case it is not pulled at all.
    ///
    /// `toward_holder` is a direction, and the most that the body may go along it. A heavy body that
    /// the hold cannot turn aside in time is stopped there, as by the holder's chest.
    pub(super) fn velocity<T: Types>(
        &self,
        world: &impl Backend<T>,
        hold: &Hold,
        motion: V3,
        toward_holder: Option<(V3, f32)>,
        memory: &mut Memory,
    ) -> (V3, bool) {
        let Self {
            holder, body, dt, ..
        } = *self;
        let (config, frame) = (holder.subject.config, holder.subject.stance.frame());
        let sag = self.gravity * (dt / 2.0);
        let (wanted, free) = (
            frame.vector_in(motion),
            frame.vector_in((body.velocity + sag) * dt),
        );
        let centre = frame.point_in(body.centre_of_mass);
        let limited = |motion: V3| free + capped(motion - free, self.acceleration * dt * dt);
        // What the body rides along with comes as far toward it as it goes itself.
        let change = (wanted - free).norm().min(config.hold_distance());
        let change = change.max((limited(wanted) - free).norm());
        let reach = hold.extent + 2.0 * config.skin_width() + change;
        // It closes on fixed geometry by its own motion, and on a vehicle by what it adds to that.
        let carried = frame.vector_in(holder.subject.stance.frame_velocity * dt);
        let near =
            Region::new(centre, centre).grown(reach + free.norm().max((free - carried).norm()));

        let source = (world, PhantomData);
        memory.with(&source, config, holder.filter(), frame, |around| {
            let ridden = Ridden::find(world, holder, (hold.body, centre, hold.extent), around);
            // What cannot be read there is left to the engine.
            let _ = around.gather(V3::zeros(), near);
            let toward_holder =
                toward_holder.map(|(direction, most)| (frame.vector_in(direction), most));
            let clearance = Clearance {
                around,
                held: hold.body,
                ridden: &ridden,
                light: config.max_grab_mass(),

                dt,
            };
            let pulled = if ridden.is_borne_by_held {
                free
            } else {
                let pulled = limited(clearance.allowed(wanted, toward_holder));
                toward_holder.map_or(pulled, |(direction, most)| {
                    pulled - direction * (pulled.dot(&direction) - most).max(0.0)
                })
            };
            let velocity = frame.vector_out(clearance.allowed(pulled, None)) / dt - sag;
            (velocity, ridden.is_borne_by_held)
        })
    }
}
