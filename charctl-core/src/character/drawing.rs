//! The pose to draw between two ticks. Nothing here affects a move.

use std::marker::PhantomData;

use nalgebra::UnitQuaternion;

use super::state::Character;
use crate::backend::{Backend, Plain, Types};
use crate::math::{V3, V3d, angle_about, heading, narrow, spun, turn_from_y, turn_to, unit, widen};
use crate::query::Asker;
use crate::surroundings::Memory;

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
        let (share, up, feet) = self.drawn_place(share);
        let [from, to] = self.trail.0;
        // Turning by the angle keeps a half turn from passing through zero.
        let turn = angle_about(up, from.facing, to.facing);
        let facing = heading(spun(to.facing, up, turn * (share - 1.0)), up);
        let facing = facing.unwrap_or_else(|| turn_from_y(up) * -V3::z());
        let height = from.height + (to.height - from.height) * share;
        DrawnPose {
            feet: narrow(feet).into(),
            eye: narrow(feet + widen(up * (height * self.config().eye_height_factor()))).into(),
            height,
            up: up.into(),
            facing: facing.into(),
            rotation: turn_to(up, facing),
        }
    }

    /// The `feet` of [`drawn_pose`](Self::drawn_pose) alone, which costs much less.
    pub fn drawn_feet(&self, share: f32) -> T::Vector {
        narrow(self.drawn_place(share).2).into()
    }

    /// `share` within its range, and the drawn `up` and feet.
    #[inline]
    fn drawn_place(&self, share: f32) -> (f32, V3, V3d) {
        let share = if share < 1.0 { share.max(0.0) } else { 1.0 };
        let [from, to] = &self.trail.0;
        let up = unit(from.up.lerp(&to.up, share)).unwrap_or(to.up);
        let lag = from.lag + (to.lag - from.lag) * share;
        let feet = from.feet.lerp(&to.feet, share.into()) + widen(up * lag);
        (share, up, feet)
    }
}
