//! Moving by the motor.

use std::marker::PhantomData;

use super::outcome::Outcome;
use super::state::Character;
use crate::backend::{Backend, Types};
use crate::math::V3;
use crate::motor::{Decision, Input, MAX_SPEED};
use crate::mover::{Lists, Plan};
use crate::{Error, check};

impl<T: Types> Character<T> {
    /// Moves by a tick of `dt` seconds of `input`, with acceleration, gravity and jumping.
    ///
    /// # Errors
    ///
    /// As for [`move_by`](Self::move_by).
    pub fn drive(
        &mut self,
        world: &mut impl Backend<T>,
        input: Input<T>,
        dt: f32,
    ) -> Result<Outcome<T>, Error> {
        let decision = self.decide(world.gravity(), &input, dt)?;
        self.run(world, &decision.request, |this, world, plan, lists| {
            this.follow(world, &decision, plan, lists)
        })
    }

    /// The velocity that [`drive`](Self::drive) is asking for, in m/s. On the ground it is relative
    /// to the ground, and in the air to the world. After [`move_by`](Self::move_by) it is how the
    /// character really moved, which the next `drive` carries on from.
    pub fn velocity(&self) -> T::Vector {
        let (velocity, stance) = (self.state.motor.velocity, &self.state.stance);
        match stance.ground {
            Some(_) => velocity.into(),
            None => (velocity + stance.frame_velocity).into(),
        }
    }

    /// Adds `velocity` (m/s) to the motor's. On the ground, braking then wears it off. A knock
    /// that lifts the character uses up its jump.
    ///
    /// # Errors
    ///
    /// If it is not finite, or is over 1e6 m/s.
    pub fn knock_back(&mut self, velocity: T::Vector) -> Result<(), Error> {
        let velocity = check::bounded("velocity", velocity, MAX_SPEED)?;
        self.state.motor.knock_back(&self.state.stance, velocity);
        Ok(())
    }

    pub(super) fn decide(&self, gravity: V3, input: &Input<T>, dt: f32) -> Result<Decision, Error> {
        let (state, dt) = (&self.state, check::dt(dt)?);
        state
            .motor
            .decide(&state.config, &state.stance, gravity, input, dt)
    }

    pub(super) fn follow(
        &mut self,
        world: &impl Backend<T>,
        decision: &Decision,
        plan: &Plan,
        lists: &Lists,
    ) {
        let (state, world) = (&mut self.state, (world, PhantomData));
        state
            .motor
            .follow(&world, decision, &state.stance, plan, lists);
    }
}
