//! Moving by the motor, and what a game can do to the motor between moves.

use super::events::MotorEvent;
use super::moving::Order;
use super::outcome::Outcome;
use super::state::Character;
use crate::backend::{Backend, Types};
use crate::math::{V3, capped};
use crate::motor::{Input, MAX_SPEED};
use crate::mover::Mode;
use crate::{Error, check};

impl<T: Types> Character<T> {
    /// Moves by a tick of `dt` seconds of `input`, with acceleration, gravity, jumping and the moves
    /// that are turned on.
    ///
    /// # Errors
    ///
    /// As for [`move_by`](Self::move_by), or if a scale in `input` is out of its range.
    pub fn drive(
        &mut self,
        world: &mut impl Backend<T>,
        input: Input<T>,
        dt: f32,
    ) -> Result<Outcome<T>, Error> {
        self.run(world, &Order::Drive(&input), dt)
    }

    /// The velocity that [`drive`](Self::drive) is asking for, in m/s. On the ground it is relative
    /// to the ground, and in the air to the world. After [`move_by`](Self::move_by) it is how the
    /// character really moved, which the next `drive` carries on from.
    pub fn velocity(&self) -> T::Vector {
        (self.state.motor.velocity + self.air_frame()).into()
    }

    /// As [`velocity`](Self::velocity), but in the air it is relative to the ground that was left,
    /// or to the anchor. A move that is written with this is the same on a train as at rest.
    pub fn own_velocity(&self) -> T::Vector {
        self.state.motor.velocity.into()
    }

    /// Replaces the motor's [`velocity`](Self::velocity), in m/s. It ends a dash, a mantle or a
    /// climb, and a rise uses up the jump. In the air, input can take back only as much of it as
    /// input had given.
    ///
    /// # Errors
    ///
    /// If it is not finite, or is over 1e6 m/s.
    pub fn set_velocity(&mut self, velocity: T::Vector) -> Result<(), Error> {
        let velocity = check::bounded("velocity", velocity, MAX_SPEED)? - self.air_frame();
        let velocity = capped(velocity, MAX_SPEED);
        self.state.motor.set_velocity(&self.state.stance, velocity);
        Ok(())
    }

    /// As [`set_velocity`](Self::set_velocity), for [`own_velocity`](Self::own_velocity).
    ///
    /// # Errors
    ///
    /// If it is not finite, or is over 1e6 m/s.
    pub fn set_own_velocity(&mut self, velocity: T::Vector) -> Result<(), Error> {
        let velocity = check::bounded("velocity", velocity, MAX_SPEED)?;
        self.state.motor.set_velocity(&self.state.stance, velocity);
        Ok(())
    }

    /// Adds `velocity` (m/s) to the motor's. On the ground, braking then wears it off. A knock
    /// that lifts the character uses up its jump, and any knock ends a dash, a mantle or a climb.
    /// None of the dash's speed is kept.
    ///
    /// # Errors
    ///
    /// If it is not finite, or is over 1e6 m/s.
    pub fn knock_back(&mut self, velocity: T::Vector) -> Result<(), Error> {
        let velocity = check::bounded("velocity", velocity, MAX_SPEED)?;
        self.state.motor.knock_back(&self.state.stance, velocity);
        Ok(())
    }

    /// Makes the next [`drive`](Self::drive) jump to `jump_height`, wherever the character is. If the
    /// jump button is down then, that press is used up, and letting go cuts the jump.
    pub fn jump(&mut self) {
        self.state.motor.force_jump();
    }

    /// For how many more seconds a press of jump would count as made from the ground, if it would.
    /// On the ground it is `coyote_time`.
    pub fn coyote_time_left(&self) -> Option<f32> {
        let state = &self.state;
        state.motor.coyote_time_left(&state.config, &state.stance)
    }

    /// Uses up the time in which it could still jump after leaving the ground. Returns whether there
    /// was any. On the ground there always is.
    pub fn spend_coyote_time(&mut self) -> bool {
        let had_some = self.coyote_time_left().is_some();
        self.state.motor.coyote = None;
        had_some
    }

    /// Makes `body` carry the character through the air as the ground would, until it lands, or lets
    /// go with `None`. Its velocity in the world stays as it is. On the ground this does nothing.
    ///
    /// # Errors
    ///
    /// If `body` is not in the world, or the character's body has been removed.
    pub fn set_anchor(
        &mut self,
        world: &mut impl Backend<T>,
        body: Option<T::Body>,
    ) -> Result<(), Error> {
        self.check_present(world)?;
        let Some(body) = body
            .map(T::body_id)
            .filter(|&body| body != self.state.avatar.body)
        else {
            self.state.stance.anchor = None;
            return Ok(());
        };
        let mut found = world.body(body).ok_or(Error::BodyRemoved { body })?;
        if self.is_grounded() || self.anchor().map(T::body_id) == Some(body) {
            return Ok(());
        }
        let (drift, state) = (self.drift(world), &mut self.state);
        // After a step the old frame has yet to carry the feet, and the anchor is to do it instead.
        found.pose.translation.vector -= drift;
        let change = state.stance.hang_from(Some((body, found)), true);
        state.motor.add_momentum(state.stance.up, change);
        self.place_drifted(world, drift);
        Ok(())
    }

    /// The body that carries it through the air: a ladder, a wall, a ledge, water or the game's choice.
    pub fn anchor(&self) -> Option<T::Body> {
        let stance = &self.state.stance;
        let anchor = (stance.anchor).filter(|anchor| anchor.is_games || !stance.just_placed);
        anchor.map(|anchor| T::body(anchor.body))
    }

    /// What it was doing in its last move.
    pub fn mode(&self) -> Mode {
        self.state.stance.mode
    }

    /// The jump and the change of mode in the last move, if there were any.
    pub fn motor_events(&self) -> impl Iterator<Item = MotorEvent> + use<T> {
        self.motor_changes.events(self.mode())
    }

    /// How far the surface of [water](crate::Surface::Water) was above the feet when the last move
    /// ended, in metres. It is 0 out of water, and at most the height and the radius.
    pub fn water_depth(&self) -> f32 {
        self.state.stance.water_depth
    }

    /// What [`Self::velocity`] has beyond the motor's own.
    fn air_frame(&self) -> V3 {
        match self.state.stance.ground {
            Some(_) => V3::zeros(),
            None => self.state.stance.frame_velocity,
        }
    }
}
