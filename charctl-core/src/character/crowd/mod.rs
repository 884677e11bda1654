//! Many characters in one call.
//!
//! All are solved at once against the world as it stands, so each avoids where the others were. Two
//! may still have planned for one gap. The later of such a pair is solved again, after the rest
//! have been placed. Only their bodies are placed until every solve has passed, so that an error
//! can still be undone. No step depends on how the work is shared out, so neither does the result.

mod clashes;
mod grid;
mod intent;
mod nearby;
mod plans;
mod stand_ins;
mod turns;

use std::hint::black_box;
use std::mem::take;

use thiserror::Error;

use self::grid::{Grid, bounds_of};
pub use self::intent::Intent;
use self::plans::{Member, Plans, Slot, recycled};
use self::stand_ins::{Placed, StandIns};
use self::turns::Turns;
use super::company::Companion;
use super::moving::Order;
use super::outcome::Outcome;
use super::state::{Character, place_at, tell};
use crate::Error;
use crate::backend::{Backend, Plain, Types};
use crate::math::V3;
use crate::motor::Input;
use crate::mover::{Plan, Scratch, share};

/// The contacts of this many are fetched before any is applied, so that their cache misses overlap.
const FETCHED: usize = 16;

/// Moves many characters in one call, on all cores with the `parallel` feature.
///
/// The result is the same to the bit for any number of threads. A crowd holds only working memory
/// and the last outcomes; keep it between ticks so that it need not allocate.
#[derive(Debug)]
pub struct Crowd<T: Types = Plain> {
    plans: Plans,
    /// Where the members with no body began, and where each plan ends.
    starts: Grid,
    ends: Grid,
    /// Whether each must wait for the others.
    waits: Vec<bool>,
    turns: Turns,
    /// How far the step had taken each one's body, which is where an error puts it back.
    drifts: Vec<V3>,
    /// Those with no body near the member that is being applied.
    company: Vec<Companion>,
    /// Room for the references that [`Self::move_each`] collects. It is empty between calls.
    spare: Vec<usize>,
    intents: Vec<Intent<T>>,
}

/// Why a crowd did not move. No character has.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum CrowdError {
    /// There is not one move or input for each character.
    #[error("there are {characters} characters but {moves} moves")]
    #[non_exhaustive]
    Lengths {
        /// How many characters were given.
        characters: usize,
        /// How many moves or inputs were given.
        moves: usize,
    },
    /// One character's move was refused.
    #[error("character {index}: {cause}")]
    #[non_exhaustive]
    Character {
        /// The first such character's place in the slice or the iterator.
        index: usize,
        /// Why.
        cause: Error,
    },
}

impl<T: Types> Default for Crowd<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Types> Crowd<T> {
    /// A crowd with no memory yet.
    pub fn new() -> Self {
        Self {
            plans: Plans::default(),
            starts: Grid::default(),
            ends: Grid::default(),
            waits: Vec::new(),
            turns: Turns::default(),
            drifts: Vec::new(),
            company: Vec::new(),
            spare: Vec::new(),
            intents: Vec::new(),
        }
    }

    /// [`Character::move_by`] for each character, with the translation (metres) at the same index.
    ///
    /// # Errors
    ///
    /// If the slices differ in length, or any one move would be refused.
    pub fn move_by(
        &mut self,
        world: &mut (impl Backend<T> + Sync),
        characters: &mut [Character<T>],
        translations: &[T::Vector],
        dt: f32,
    ) -> Result<(), CrowdError> {
        self.run(world, characters, translations.len(), dt, |index| {
            Order::By(translations[index])
        })
    }

    /// [`Character::drive`] for each character, with the input at the same index.
    ///
    /// # Errors
    ///
    /// If the slices differ in length, or any one move would be refused.
    pub fn drive(
        &mut self,
        world: &mut (impl Backend<T> + Sync),
        characters: &mut [Character<T>],
        inputs: &[Input<T>],
        dt: f32,
    ) -> Result<(), CrowdError> {
        self.run(world, characters, inputs.len(), dt, |index| {
            Order::Drive(&inputs[index])
        })
    }

    /// Moves each of `members` by its own [`Intent`], for characters that are not in one slice, as
    /// in an ECS. Their order is that of [`outcomes`](Self::outcomes) and of an error's index. A
    /// replay must give them in the same order.
    ///
    /// # Errors
    ///
    /// If any one move would be refused.
    pub fn move_each<'c>(
        &mut self,
        world: &mut (impl Backend<T> + Sync),
        members: impl IntoIterator<Item = (&'c mut Character<T>, Intent<T>)>,
        dt: f32,
    ) -> Result<(), CrowdError> {
        let mut lists = (recycled(take(&mut self.spare)), take(&mut self.intents));
        lists.extend(members);
        let (mut characters, mut intents): (Vec<&mut Character<T>>, Vec<Intent<T>>) = lists;
        let result = self.run(world, &mut characters, intents.len(), dt, |index| {
            intents[index].order()
        });
        intents.clear();
        (self.spare, self.intents) = (recycled(characters), intents);
        result
    }

    /// The outcomes of the last call, in the characters' order. There are none after an error.
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome<T>> + '_ {
        let slots = self.plans.slots.iter().enumerate();
        slots.map(|(index, slot)| Outcome::new(&slot.plan, self.plans.lists(index)))
    }

    fn run<'i>(
        &mut self,
        world: &mut (impl Backend<T> + Sync),
        members: &mut [impl Member<T>],
        moves: usize,
        dt: f32,
        order: impl Fn(usize) -> Order<'i, T> + Sync,
    ) -> Result<(), CrowdError> {
        let characters = members.len();
        if moves != characters {
            self.plans.slots.clear();
            return Err(CrowdError::Lengths { characters, moves });
        }
        let survey = Survey::of(members);
        if survey.has_newcomer {
            world.refresh();
        }
        let planned = (self.solve(world, members, (&order, dt), &survey))
            .and_then(|()| self.place(world, members, (&order, dt), &survey));
        if let Err((index, cause)) = planned {
            self.plans.slots.clear();
            return Err(CrowdError::Character { index, cause });
        }
        self.apply(world, members, &survey);
        Ok(())
    }

    fn apply(
        &mut self,
        world: &mut impl Backend<T>,
        members: &mut [impl Member<T>],
        survey: &Survey,
    ) {
        let (plans, company) = (&self.plans, &mut self.company);
        Scratch::with(|Scratch { work, .. }| {
            for (first, slots) in (0..).step_by(FETCHED).zip(plans.slots.chunks(FETCHED)) {
                for (index, slot) in (first..).zip(slots) {
                    let touch = share(&plans.lists(index).touches, &slot.plan.touches).first();
                    let touched = members[index].get().state.history.touching.first();
                    black_box((touch.map(|touch| touch.collider), touched.copied()));
                }
                for (index, Slot { plan, solved }) in (first..).zip(slots) {
                    company.clear();
                    let holds = || members[index].get().state.hands.held().is_some();
                    if survey.has_stand_in && (!plan.pushes.is_empty() || holds()) {
                        stand_ins::find_company(
                            company,
                            (members, index),
                            (&plans.slots, &self.ends),
                        );
                    }
                    let (member, lists) = (members[index].borrow_mut(), plans.lists(index));
                    member.apply::<true>((world, company), solved, plan, lists, work);
                }
            }
        });
    }

    /// Solves every move against the world as it stands, and finds those that must wait.
    fn solve<'i>(
        &mut self,
        world: &(impl Backend<T> + Sync),
        members: &[impl Member<T>],
        (order, dt): (&(impl Fn(usize) -> Order<'i, T> + Sync), f32),
        survey: &Survey,
    ) -> Result<(), (usize, Error)> {
        if survey.has_stand_in {
            stand_ins::find_starts(&mut self.starts, members, survey.up, dt);
        }
        let others = StandIns {
            members,
            dt,
            starts: survey.has_stand_in.then_some(&self.starts),
            placed: None,
        };
        self.plans.solve(
            (world, dt),
            members,
            &self.ends,
            |(index, list), work, slot, lists| {
                let (member, world) = (members[index].get(), others.seen_by(world, index, list));
                slot.solved =
                    member.plan(&world, (&order(index), dt), work, &mut slot.plan, lists)?;
                Ok(clashes::must_wait(&member.state, &slot.plan, lists, dt))
            },
        )?;
        let ends = self.plans.ends().map(|end| (end.member, end.bounds));
        self.ends.fill(survey.up, members.len(), ends);
        if survey.has_stand_in {
            // Second solves meet them in this order, which must not depend on earlier calls.
            self.ends
                .relink((0..members.len()).map(|index| self.plans.rank(index)));
        }
        clashes::mark(&mut self.plans, members, &self.ends);
        self.waits.resize(members.len(), false);
        (self.plans.ends()).for_each(|end| self.waits[end.member as usize] = end.waits);
        (self.turns).arrange(members, (&self.plans.slots, &self.ends), &self.waits, dt);
        Ok(())
    }

    /// Puts each body where its plan ends. Those that wait go last, and are solved again first. An
    /// error puts them all back.
    fn place<'i>(
        &mut self,
        world: &mut impl Backend<T>,
        members: &[impl Member<T>],
        (order, dt): (&impl Fn(usize) -> Order<'i, T>, f32),
        survey: &Survey,
    ) -> Result<(), (usize, Error)> {
        self.drifts.resize(members.len(), V3::zeros());
        if survey.has_body {
            for (index, member) in members.iter().enumerate() {
                self.drifts[index] = member.get().drift(world);
                if !self.waits[index] {
                    place(world, member.get(), &self.plans.slots[index]);
                }
            }
        }
        for turn in 0..self.turns.order.len() {
            let index = self.turns.order[turn] as usize;
            if let Err(cause) = self.solve_again(world, members, index, (&order(index), dt), survey)
            {
                for (member, &drift) in members.iter().map(Member::get).zip(&self.drifts) {
                    member.place_drifted(world, drift);
                    member.tell_again(world);
                }
                return Err((index, cause));
            }
            place(world, members[index].get(), &self.plans.slots[index]);
        }
        Ok(())
    }

    /// This can fail though the first solve passed, as its new path may come near a shape that
    /// cannot be read.
    fn solve_again(
        &mut self,
        world: &impl Backend<T>,
        members: &[impl Member<T>],
        index: usize,
        order: (&Order<'_, T>, f32),
        survey: &Survey,
    ) -> Result<(), Error> {
        let (member, (slots, lists)) = (members[index].get(), self.plans.reopen(index));
        let others = StandIns {
            members,
            dt: order.1,
            starts: survey.has_stand_in.then_some(&self.starts),
            placed: Some(Placed {
                ends: &self.ends,
                slots,
                waits: &self.waits,
            }),
        };
        lists.make_room();
        let mut plan = Plan::staying(&member.state.stance, lists);
        let solved = Scratch::with(|Scratch { work, .. }| {
            member.plan(
                &others.seen_by(world, index, None),
                order,
                work,
                &mut plan,
                lists,
            )
        })?;
        if member.state.avatar.is_stand_in() {
            let bounds = bounds_of(&member.state.config, &plan.stance, plan.stance.centre());
            self.ends.replace(self.plans.rank(index), bounds);
        }
        (self.plans.slots[index], self.waits[index]) = (Slot { plan, solved }, false);
        Ok(())
    }
}

/// What kinds of members a call has.
struct Survey {
    /// Of the first.
    up: V3,
    /// One has not moved since it was put where it is.
    has_newcomer: bool,
    has_body: bool,
    has_stand_in: bool,
}

impl Survey {
    fn of<T: Types>(members: &[impl Member<T>]) -> Self {
        let mut survey = Self {
            up: members
                .first()
                .map_or(V3::y(), |first| first.get().state.stance.up),
            has_newcomer: false,
            has_body: false,
            has_stand_in: false,
        };
        for state in members.iter().map(|member| &member.get().state) {
            survey.has_newcomer |= state.stance.just_placed;
            survey.has_body |= !state.avatar.is_stand_in();
            survey.has_stand_in |= state.avatar.is_stand_in();
        }
        survey
    }
}

#[inline]
fn place<T: Types>(
    world: &mut impl Backend<T>,
    member: &Character<T>,
    Slot { plan, solved }: &Slot,
) {
    let state = &member.state;
    if !solved.request.is_pause(&state.stance) {
        place_at(world, state, &plan.stance);
        if plan.press.is_some() {
            tell(world, state.avatar, plan.press.as_ref());
        }
    }
}
