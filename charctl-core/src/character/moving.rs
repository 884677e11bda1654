//! Moving by a translation: plan, and then apply.

use std::marker::PhantomData;

use super::hidden_motion::Mended;
use super::outcome::Outcome;
use super::state::Character;
use crate::backend::{Backend, Source, Types};
use crate::mover::{self, Lists, Plan, Request, Scratch, Work};
use crate::{Error, check};

impl<T: Types> Character<T> {
    /// Moves by `translation` (metres) as far as the world allows, over a tick of `dt` seconds.
    ///
    /// On the ground the translation is relative to the ground, and in the air to the world. So
    /// gravity is yours to add to it, and so is the velocity of ground that was left. A `dt` of 0 is a paused game: with no
    /// translation either, nothing changes, and the outcome lists no contacts.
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
        let request = self.request(translation, dt)?;
        self.run(world, &request, |this, _, plan, _| {
            this.follow_script(&request, plan)
        })
    }

    /// What [`move_by`](Self::move_by) would return, with no change to the character or the world.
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
        let request = self.request(translation, dt)?;
        Scratch::with(|scratch| {
            scratch.lists.clear();
            let plan = self.plan(world, &request, &mut scratch.work, &mut scratch.lists)?;
            Ok(Outcome::new(&plan, &scratch.lists))
        })
    }

    #[inline]
    pub(super) fn request(&self, translation: T::Vector, dt: f32) -> Result<Request, Error> {
        let (state, translation) = (&self.state, check::finite("translation", translation)?);
        Ok(state
            .motor
            .script(&state.stance, translation, check::dt(dt)?))
    }

    #[inline]
    pub(super) fn follow_script(&mut self, request: &Request, plan: &Plan) {
        let state = &mut self.state;
        state
            .motor
            .follow_script(&state.config, &state.stance, plan, request.dt);
    }

    /// Solves a move and applies it. `solved` sees the plan just before that.
    #[inline]
    pub(super) fn run<B: Backend<T>>(
        &mut self,
        world: &mut B,
        request: &Request,
        solved: impl FnOnce(&mut Self, &B, &Plan, &Lists),
    ) -> Result<Outcome<T>, Error> {
        if self.state.stance.just_placed {
            self.check_present(world)?;
            world.refresh();
        }
        Scratch::with(|scratch| {
            scratch.lists.clear();
            // A plan is large, so it is solved in place.
            let mut plan = Plan::staying(&self.state.stance, &scratch.lists);
            self.solve(
                world,
                request,
                &mut scratch.work,
                &mut plan,
                &mut scratch.lists,
            )?;
            solved(self, world, &plan, &scratch.lists);
            self.apply::<false>(world, request, &plan, &scratch.lists, &mut scratch.work);
            Ok(Outcome::new(&plan, &scratch.lists))
        })
    }

    #[inline]
    pub(super) fn plan(
        &self,
        world: &impl Backend<T>,
        request: &Request,
        work: &mut Work,
        lists: &mut Lists,
    ) -> Result<Plan, Error> {
        let mut plan = Plan::staying(&self.state.stance, lists);
        self.solve(world, request, work, &mut plan, lists)?;
        Ok(plan)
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
        let told = (world, PhantomData);
        let mended = Mended::new(world, &told, &self.state, request.dt);
        mover::solve(
            mended
                .as_ref()
                .map_or(&told, |mended| mended as &dyn Source),
            &self.subject(),
            request,
            work,
            plan,
            lists,
        )
    }
}
