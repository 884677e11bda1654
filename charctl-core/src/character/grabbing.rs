//! Grabbing, dropping and throwing.

use super::state::Character;
use crate::backend::{Backend, Types};
use crate::grab::{self, GrabRefusal, Hands, Holder};
use crate::mover::Scratch;
use crate::{Error, check};

impl<T: Types> Character<T> {
    /// Picks up the dynamic body that it [looks](Self::set_look) at, if `allow` says yes to it.
    /// Each move then steers the body to `hold_distance` from the eye, and passes through it.
    ///
    /// The inner result is the body, or why there was none to take.
    ///
    /// # Errors
    ///
    /// As for [`look_ray`](Self::look_ray).
    pub fn grab(
        &mut self,
        world: &impl Backend<T>,
        allow: impl FnOnce(T::Body) -> bool,
    ) -> Result<Result<T::Body, GrabRefusal>, Error> {
        let hit = self.look_ray(world, self.state.config.grab_reach())?;
        let stance = self.drifted(self.drift(world));
        let mut holder = self.holder();
        holder.subject.stance = &stance;
        let hold = Scratch::with(|scratch| {
            let memory = &mut scratch.work.memory;
            let (id, body) = grab::choose(world, &holder, hit, allow, memory)?;
            Ok(grab::take(world, &holder, id, &body, memory))
        });
        Ok(hold.map(|hold| {
            self.state.hands = Hands::Holding(hold);
            T::body(hold.body)
        }))
    }

    /// The body that it holds.
    pub fn held(&self) -> Option<T::Body> {
        self.state.hands.held().map(T::body)
    }

    /// Lets go, and returns what it held. The body keeps its velocity.
    pub fn drop_held(&mut self) -> Option<T::Body> {
        let held = self.held()?;
        self.state.hands = Hands::Empty;
        Some(held)
    }

    /// Throws what it holds along the look at `throw_speed` relative to itself, without spin, and
    /// returns it.
    ///
    /// # Errors
    ///
    /// If the character's body has been removed.
    pub fn throw(&mut self, world: &mut impl Backend<T>) -> Result<Option<T::Body>, Error> {
        self.check_present(world)?;
        let Hands::Holding(hold) = self.state.hands else {
            return Ok(None);
        };
        let velocity = self.state.stance.frame_velocity + self.state.motor.unblocked_velocity();
        let is_thrown = grab::throw(world, &self.holder(), &hold, velocity);
        let thrown = is_thrown.then_some(hold.body);
        self.state.hands = thrown.map_or(Hands::Empty, Hands::Threw);
        Ok(thrown.map(T::body))
    }

    /// Keeps `axis` along the look until the held body is let go, so that a torch or a spear is
    /// carried and thrown point first. `axis` is in the body's own frame, and of any length. With
    /// empty hands it does nothing.
    ///
    /// # Errors
    ///
    /// If `axis` is zero or not finite.
    pub fn aim_held(&mut self, axis: T::Vector) -> Result<(), Error> {
        let axis = check::direction("axis", axis)?;
        if let Hands::Holding(hold) = &mut self.state.hands {
            hold.aim = Some(axis);
        }
        Ok(())
    }

    pub(super) fn holder(&self) -> Holder<'_> {
        Holder {
            subject: self.subject(),
            look: &self.state.look,
        }
    }
}
