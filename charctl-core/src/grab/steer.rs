//! Steers a held body to its place each tick, around its holder.

use std::marker::PhantomData;

use nalgebra::UnitQuaternion;

use super::{Hands, Hold, loose_body, set_motion};
use crate::Character;
use crate::backend::{Backend, BodyId, BodyState, Frame, Region, Types};
use crate::geometry::capsule::{Axis, Proximity};
use crate::math::{V3, across, capped, narrow, turn_from_y, unit, widen};
use crate::mover::Work;

/// A body this far from the hold point, in metres, that has not closed in for this long, in
/// seconds, is stuck.
const STRAY_DISTANCE: f32 = 0.5;
const STRAY_TIME: f32 = 0.5;
/// Closing in means getting this much nearer than before, in metres.
const PROGRESS: f32 = 0.02;
/// The most speed that the hold adds to its holder's, in m/s, and the fastest turn, in rad/s. They
/// bound how hard a held body presses on a wall.
const PULL_SPEED: f32 = 12.0;
const TURN_SPEED: f32 = 20.0;

impl Hold {
    /// Notes the distance to the hold point, and tells whether the body is stuck.
    fn is_stuck(&mut self, distance: f32, dt: f32) -> bool {
        self.stray = (distance > STRAY_DISTANCE).then_some(match self.stray {
            Some((nearest, time)) if distance > nearest - PROGRESS => {
                (nearest.max(distance), time + dt)
            }
            _ => (distance, 0.0),
        });
        self.stray.is_some_and(|(_, time)| time >= STRAY_TIME)
    }
}

impl<T: Types> Character<T> {
    /// Steers the held body for the next step, after a move by `moved`. Returns whether the hold
    /// lasts, or `None` if there is none.
    #[inline]
    pub(crate) fn steer_held(
        &mut self,
        world: &mut impl Backend<T>,
        moved: V3,
        dt: f32,
        work: &mut Work,
    ) -> Option<bool> {
        let Hands::Holding(mut hold) = self.state.hands else {
            self.state.hands = Hands::Empty;
            return None;
        };
        let lasts = self.steer(world, &mut hold, moved, dt, work).is_some();
        self.state.hands = Hands::Holding(hold);
        Some(lasts)
    }

    /// From the feet to where the body's centre of mass belongs, which is never in the holder.
    fn hold_point(&self, extent: f32) -> V3 {
        let (config, stance) = (&self.state.config, &self.state.stance);
        let point =
            narrow(self.exact_eye() - stance.feet) + self.state.gaze.look * config.hold_distance();
        let clear = config.radius() + config.skin_width() + extent;
        let above = (point.dot(&stance.up) - (stance.height - config.radius())).max(0.0);
        let least = (clear * clear - above * above)
            .max(0.0)
            .sqrt()
            .min(config.hold_distance());
        point
            + self.state.gaze.heading(stance.up)
                * (least - across(point, stance.up).norm()).max(0.0)
    }

    fn steer(
        &self,
        world: &mut impl Backend<T>,
        hold: &mut Hold,
        moved: V3,
        dt: f32,
        work: &mut Work,
    ) -> Option<()> {
        let (config, stance) = (&self.state.config, &self.state.stance);
        let body = loose_body(world, hold.body)?;
        let error = self.hold_point(hold.extent) - narrow(widen(body.centre_of_mass) - stance.feet);
        let mut step = capped(error, PULL_SPEED * dt);
        let spin = self.spin_for(hold, &body, dt);

        // Turning may swing a corner this much nearer.
        let reach = config.radius() + config.skin_width() + hold.extent * spin.norm() * dt;
        let nearest = self.nearest_part(world, hold.body, reach + step.norm(), work);
        let is_inside =
            nearest.is_some_and(|part| part.distance < config.radius() - config.skin_width());
        if hold.is_stuck(error.norm(), dt) || (is_inside && hold.was_inside) {
            return None;
        }
        hold.was_inside = is_inside;
        if let Some(part) = nearest {
            let excess = step.dot(&part.normal) - (part.distance - reach);
            if excess > 0.0 {
                // Going straight at the holder would stall there, so it goes around.
                let around = across(step, part.normal);
                let aside = unit(around)
                    .or(unit(part.normal.cross(&stance.up)))
                    .unwrap_or_default();
                let aside = aside * (excess - around.norm()).clamp(0.0, error.norm() / 2.0);
                step += aside - part.normal * excess;
            }
        }

        // The body moves in the next step and its holder after that, likely as it just has.
        let sag = world.gravity() * (dt / 2.0);
        set_motion(world, hold.body, &body, (step + moved) / dt - sag, spin);
        Some(())
    }

    /// The angular velocity that turns the body to how it is held.
    fn spin_for(&self, hold: &mut Hold, body: &BodyState, dt: f32) -> V3 {
        let facing = self.facing();
        if let Some(turn) = hold.aiming(&(facing * hold.rotation), self.state.gaze.look) {
            let aimed = facing.inverse() * turn * facing * hold.rotation;
            hold.rotation = UnitQuaternion::new_normalize(aimed.into_inner());
        }
        let turn = facing * hold.rotation * body.pose.rotation.inverse();
        capped(turn.imag() * (2.0 * turn.w.signum()), TURN_SPEED * dt) / dt
    }

    /// The held body's nearest point to the holder's axis, with its normal along the world's axes.
    fn nearest_part(
        &self,
        world: &impl Backend<T>,
        id: BodyId,
        within: f32,
        work: &mut Work,
    ) -> Option<Proximity> {
        let (stance, radius) = (&self.state.stance, self.state.config.radius());
        let frame = Frame::new(stance.feet, &turn_from_y(stance.up));
        let axis = Axis {
            base: V3::y() * radius,
            length: stance.height - 2.0 * radius,
        };
        let region = Region::new(axis.base, axis.at(axis.length)).grown(within);
        let (source, search) = ((world, PhantomData), self.search(frame, region));
        work.with_scene(|scene| {
            let _ = scene.gather(&source, &search);
            let mut nearest: Option<Proximity> = None;
            let is_held = |owner: u32| scene.owners[owner as usize].body == Some(id);
            scene.pieces.near(&axis, within, is_held, |_, _, part| {
                if nearest.is_none_or(|best| part.distance < best.distance) {
                    nearest = Some(part);
                }
            });
            nearest.map(|part| Proximity {
                normal: frame.vector_out(part.normal),
                ..part
            })
        })
    }
}
