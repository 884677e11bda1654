//! The pose to draw between two ticks. Nothing here affects a move.

use std::marker::PhantomData;

use nalgebra::UnitQuaternion;

use super::state::Character;
use crate::Config;
use crate::backend::{Backend, Plain, Types};
use crate::math::{V3, V3d, heading, narrow, spun, turn_from_y, turn_to, unit, widen};
use crate::mover::{Plan, Stance};
use crate::query::Asker;
use crate::surroundings::Memory;

/// Smoothing lags by at most this many steps, so that fast stairs do not bury the model.
const MOST_STEPS_BEHIND: f32 = 2.0;

/// Where to draw a character. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnPose<T: Types = Plain> {
    /// Where the model's feet go.
    pub feet: T::Vector,
    /// Where a first-person camera goes.
    pub eye: T::Vector,
    /// Its height, which eases into and out of a crouch.
    pub height: f32,
    /// The unit vector from its feet to its head.
    pub up: T::Vector,
    /// The unit vector across `up` that it faces.
    pub facing: T::Vector,
    /// The turn that takes Y to `up` and -Z to `facing`. Engines' quaternions convert from it.
    pub rotation: UnitQuaternion<f32>,
}

/// The smoothed poses after the last two moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trail([Key; 2]);

#[derive(Clone, Copy, Debug)]
struct Key {
    feet: V3d,
    /// How far above the real feet the drawn ones are.
    lag: f32,
    height: f32,
    up: V3,
    facing: V3,
}

impl Key {
    #[inline]
    fn of(stance: &Stance) -> Self {
        Self {
            feet: stance.feet,
            lag: 0.0,
            height: stance.height,
            up: stance.up,
            facing: stance.facing,
        }
    }
}

impl Trail {
    pub(super) fn at(stance: &Stance) -> Self {
        Self([Key::of(stance); 2])
    }

    /// Takes in a move of `dt` seconds.
    #[inline]
    pub(super) fn advance(&mut self, config: &Config, plan: &Plan, dt: f32) {
        let (last, mut new) = (self.0[1], Key::of(&plan.stance));
        let (lag, stretch) = (last.lag - plan.stepped, last.height - new.height);
        if lag != 0.0 || stretch != 0.0 {
            // `max` turns the NaN of no time in no time into no smoothing.
            let kept = (config.smoothing_time() / (config.smoothing_time() + dt)).max(0.0);
            let (least, most) = (
                config.skin_width() / 64.0,
                MOST_STEPS_BEHIND * config.max_step_height(),
            );
            let eased = |error: f32| {
                if error.abs() > least {
                    error * kept
                } else {
                    0.0
                }
            };
            new.lag = eased(lag).clamp(-most, most);
            new.height += eased(stretch);
        }
        self.0 = [last, new];
    }
}

impl<T: Types> Character<T> {
    /// Keeps the drawn eye out of a ceiling, while smoothing leaves it above the real head.
    #[inline]
    pub(super) fn duck_drawn_eye(&mut self, world: &impl Backend<T>, memory: &mut Memory) {
        let key = &self.trail.0[1];
        if key.lag + key.height * self.config().eye_height_factor() > self.state.stance.height {
            self.fit_drawn_head(world, memory);
        }
    }

    #[inline(never)]
    fn fit_drawn_head(&mut self, world: &impl Backend<T>, memory: &mut Memory) {
        let (key, stance) = (self.trail.0[1], &self.state.stance);
        let stretch = key.height - stance.height;
        let excess = key.lag + stretch;
        let mut asker = Asker {
            world: &(world, PhantomData),
            subject: self.subject(),
            memory,
        };
        // A move reports what cannot be read, if it comes near it.
        if let Ok(Some(ceiling)) = asker.sweep::<Plain>(stance.feet, stance.up * excess) {
            let too_high = excess - ceiling.distance;
            let shrunk = too_high.min(stretch.max(0.0));
            self.trail.0[1].height -= shrunk;
            self.trail.0[1].lag -= too_high - shrunk;
        }
    }

    /// Where to draw it, `share` of the way from the move before the last (0) to the last (1). Pass
    /// the time since the last tick, divided by the tick's length. Steps and crouching are smoothed
    /// over `smoothing_time`. A teleport or a restore is drawn at once.
    pub fn drawn_pose(&self, share: f32) -> DrawnPose<T> {
        let share = if share < 1.0 { share.max(0.0) } else { 1.0 };
        let [from, to] = self.trail.0;
        let mix = |from: f32, to: f32| from + (to - from) * share;
        let up = unit(from.up.lerp(&to.up, share)).unwrap_or(to.up);
        // Turning by the angle keeps a half turn from passing through zero.
        let turn = libm::atan2f(
            from.facing.cross(&to.facing).dot(&up),
            from.facing.dot(&to.facing),
        );
        let facing = heading(spun(to.facing, up, turn * (share - 1.0)), up);
        let facing = facing.unwrap_or_else(|| turn_from_y(up) * -V3::z());
        let feet = from.feet.lerp(&to.feet, share.into()) + widen(up * mix(from.lag, to.lag));
        let height = mix(from.height, to.height);
        DrawnPose {
            feet: narrow(feet).into(),
            eye: narrow(feet + widen(up * (height * self.config().eye_height_factor()))).into(),
            height,
            up: up.into(),
            facing: facing.into(),
            rotation: turn_to(up, facing),
        }
    }
}
