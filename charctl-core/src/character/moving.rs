//! Moving by a translation: plan, and then apply.

use std::marker::PhantomData;

use super::hidden_motion::Mended;
use super::outcome::Outcome;
use super::state::{Character, State};
use crate::backend::{Backend, Source, Types};
use crate::motor::{Input, Motor};
use crate::mover::{self, Lists, Plan, Request, Scratch, Work};
use crate::{Error, check};

/// What the game wants of one move.
pub(super) enum Order<'a, T: Types> {
    By(T::Vector),
    Drive(&'a Input<T>),
}

/// What a move gives besides its plan.
#[derive(Debug)]
pub(super) struct Solved {
    pub request: Request,
    /// As it is after the move.
    pub motor: Motor,
}

impl<T: Types> Character<T> {
    /// Moves by `translation` (metres) as far as the world allows, over a tick of `dt` seconds.
    ///
    /// On the ground the translation is relative to the ground, and in the air to the world. So
    /// gravity is yours to add to it, and so is the velocity of ground that was left. A `dt` of 0 is
    /// a paused game: with no translation either, nothing changes, and the outcome lists no contacts.
    ///
    /// # Errors
    ///
    /// If an argument is not finite, `dt` is negative, the character's body has been removed, or a
    /// shape within reach cannot be read.
    pub fn move_by(
        &mut self,
        world: &mut impl Backend<T>,
        translation: T::Vector,
        dt: f32,
    ) -> Result<Outcome<T>, Error> {
        self.run(world, &Order::By(translation), dt)
    }

    /// What [`move_by`](Self::move_by) would return, with no change to the character or the world.
    /// A move that is long enough to cross a pit is not grounded at its end.
    ///
    /// # Errors
    ///
    /// As for [`move_by`](Self::move_by).
    pub fn preview(
        &self,
        world: &impl Backend<T>,
        translation: T::Vector,
        dt: f32,
    ) -> Result<Outcome<T>, Error> {
        Scratch::with(|Scratch { work, lists }| {
            lists.clear();
            let mut plan = Plan::staying(&self.state.stance, lists);
            self.plan(world, (&Order::By(translation), dt), work, &mut plan, lists)?;
            Ok(Outcome::new(&plan, lists))
        })
    }

    /// Solves a move and applies it.
    #[inline]
    pub(super) fn run(
        &mut self,
        world: &mut impl Backend<T>,
        order: &Order<'_, T>,
        dt: f32,
    ) -> Result<Outcome<T>, Error> {
        if self.state.stance.just_placed {
            self.check_present(world)?;
            world.refresh_for_first_move(self.state.avatar);
        }
        Scratch::with(|Scratch { work, lists }| {
            lists.clear();
            // A plan is large, so it is solved in place.
            let mut plan = Plan::staying(&self.state.stance, lists);
            let solved = self.plan(world, (order, dt), work, &mut plan, lists)?;
            self.apply::<false>((world, &[]), &solved, &plan, lists, work);
            Ok(Outcome::new(&plan, lists))
        })
    }

    /// Solves an order for `dt` seconds into `plan`, which starts as [`Plan::staying`].
    #[inline]
    pub(super) fn plan(
        &self,
        world: &impl Backend<T>,
        (order, dt): (&Order<'_, T>, f32),
        work: &mut Work,
        plan: &mut Plan,
        lists: &mut Lists,
    ) -> Result<Solved, Error> {
        let State {
            config,
            stance,
            motor,
            ..
        } = &self.state;
        match *order {
            Order::By(translation) => {
                let translation = check::finite("translation", translation)?;
                let request = motor.script(config, stance, translation, check::dt(dt)?);
                self.solve(world, &request, work, plan, lists)?;
                let mut motor = *motor;
                motor.follow_script(config, stance, plan, dt);
                Ok(Solved { request, motor })
            }
            Order::Drive(input) => {
                let decision =
                    motor.decide(config, stance, world.gravity(), input, check::dt(dt)?)?;
                let request = decision.request;
                self.solve(world, &request, work, plan, lists)?;
                let (told, mended) = ((world, PhantomData), Mended::new(world, &self.state, dt));
                let source = (mended.as_ref()).map_or(&told as &dyn Source, |mended| mended);
                let motor = decision.follow(source, self.subject(), plan, lists, &mut work.memory);
                Ok(Solved { request, motor })
            }
        }
    }

    #[inline]
    fn solve(
        &self,
        world: &impl Backend<T>,
        request: &Request,
        work: &mut Work,
        plan: &mut Plan,
        lists: &mut Lists,
    ) -> Result<(), Error> {
        self.check_present(world)?;
        if request.is_pause(&self.state.stance) {
            plan.crushed = self.state.history.crushed;
            return Ok(());
        }
        let (told, subject) = ((world, PhantomData), self.subject());
        if mover::take_shortcut(&told, &subject, request, work, plan, lists).is_some() {
            return Ok(());
        }
        let mended = Mended::new(world, &self.state, request.dt);
        let source = (mended.as_ref()).map_or(&told as &dyn Source, |mended| mended);
        mover::solve(source, &subject, request, work, plan, lists)
    }
}
