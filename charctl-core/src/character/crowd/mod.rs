//! Many characters in one call.
//!
//! All are solved at once against the world as it stands, so each avoids where the others were. Two
//! may still have planned for one gap. The later of such a pair is solved again, after the rest
//! have been placed. Only their bodies are placed until every solve has passed, so that an error
//! can still be undone. No step depends on how the work is shared out, so neither does the result.

mod clashes;
mod intent;

use std::borrow::BorrowMut;
use std::mem::take;

#[cfg(feature = "parallel")]
use rayon::prelude::*;
use thiserror::Error;

use self::clashes::{Grid, Spot};
pub use self::intent::Intent;
use super::moving::{Order, Solved};
use super::outcome::Outcome;
use super::state::{Character, placement};
use crate::Error;
use crate::backend::{Backend, Plain, Types};
use crate::math::V3;
use crate::motor::Input;
use crate::mover::{Lists, Plan, Scratch};

/// Characters solved as one task.
const BATCH: usize = 64;

/// Moves many characters in one call, on all cores with the `parallel` feature.
///
/// The result is the same to the bit for any number of threads. A crowd holds only working memory
/// and the last outcomes; keep it between ticks so that it need not allocate.
#[derive(Debug)]
pub struct Crowd<T: Types = Plain> {
    batches: Vec<Batch>,
    /// The centre of each plan.
    grid: Grid,
    /// Whether each must wait for the others.
    waits: Vec<bool>,
    /// How far the step had taken each one's body, which is where an error puts it back.
    drifts: Vec<V3>,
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

/// A character, or a reference to one.
trait Member<T: Types>: BorrowMut<Character<T>> + Sync {}

impl<T: Types, M: BorrowMut<Character<T>> + Sync> Member<T> for M {}

#[derive(Debug, Default)]
struct Batch {
    plans: Vec<Plan>,
    solved: Vec<Solved>,
    lists: Lists,
    /// The farthest apart that the centres of two that touch can be, in metres.
    longest: f32,
    error: Option<Error>,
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
            batches: Vec::new(),
            grid: Grid::default(),
            waits: Vec::new(),
            drifts: Vec::new(),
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
        self.batches.iter().flat_map(|batch| {
            batch
                .plans
                .iter()
                .map(|plan| Outcome::new(plan, &batch.lists))
        })
    }

    fn run<'i>(
        &mut self,
        world: &mut (impl Backend<T> + Sync),
        characters: &mut [impl Member<T>],
        moves: usize,
        dt: f32,
        order: impl Fn(usize) -> Order<'i, T> + Sync,
    ) -> Result<(), CrowdError> {
        if moves != characters.len() {
            self.batches.clear();
            return Err(CrowdError::Lengths {
                characters: characters.len(),
                moves,
            });
        }
        if characters
            .iter()
            .any(|character| character.borrow().state.stance.just_placed)
        {
            world.refresh();
        }
        self.solve(world, characters, dt, &order)?;
        self.find_waits(characters, dt);
        if let Err(error) = self.place(world, characters, dt, &order) {
            for (character, &drift) in characters.iter().zip(&self.drifts) {
                character.borrow().place_drifted(world, drift);
            }
            self.batches.clear();
            return Err(error);
        }
        self.apply(world, characters);
        Ok(())
    }

    fn solve<'i>(
        &mut self,
        world: &(impl Backend<T> + Sync),
        characters: &[impl Member<T>],
        dt: f32,
        order: impl Fn(usize) -> Order<'i, T> + Sync,
    ) -> Result<(), CrowdError> {
        self.batches
            .resize_with(characters.len().div_ceil(BATCH), Batch::default);
        in_parallel(&mut self.batches, 1, |number, batch| {
            let members = characters
                .iter()
                .enumerate()
                .skip(number * BATCH)
                .take(BATCH)
                .map(|(index, member)| (index, member.borrow()));
            batch[0].solve(world, members, dt, &order);
        });
        let mut batches = self.batches.iter().enumerate();
        if let Some(error) = batches.find_map(|(number, batch)| batch.failure(number)) {
            self.batches.clear();
            return Err(error);
        }
        Ok(())
    }

    /// Marks each character that would end where an earlier one has planned to be.
    fn find_waits(&mut self, characters: &[impl Member<T>], dt: f32) {
        let plan = |index: usize| &self.batches[index / BATCH].plans[index % BATCH];
        let centre = |index: usize| plan(index).stance.centre();
        let spot = |index: usize| {
            let (config, stance) = (
                &characters[index].borrow().state.config,
                &plan(index).stance,
            );
            Spot {
                feet: stance.feet,
                up: stance.up,
                // Half the skin is given up, so that walking side by side is no clash.
                shape: stance.figure(config).with_skin(config.skin_width() / 4.0),
            }
        };
        let range = self
            .batches
            .iter()
            .fold(0.0, |range, batch| batch.longest.max(range));
        self.grid.fill(range, characters.len(), centre);
        self.waits.resize(characters.len(), false);
        in_parallel(&mut self.waits, BATCH, |number, waits| {
            for (index, wait) in (number * BATCH..).zip(waits) {
                let (ours, middle) = (spot(index), centre(index));
                // After a long move, two may have gone through each other and ended apart.
                let moved = plan(index).translation - plan(index).start_velocity * dt;
                *wait = moved.norm() > ours.shape.radius()
                    || self.grid.around(middle).any(|other| {
                        other < index
                            && (centre(other) - middle).norm_squared() < f64::from(range * range)
                            && ours.overlaps(&spot(other))
                    });
            }
        });
    }

    /// Puts each body where its plan ends. Those that wait go last, and are solved again first.
    fn place<'i>(
        &mut self,
        world: &mut impl Backend<T>,
        characters: &[impl Member<T>],
        dt: f32,
        order: impl Fn(usize) -> Order<'i, T>,
    ) -> Result<(), CrowdError> {
        self.drifts.resize(characters.len(), V3::zeros());
        Scratch::with(|Scratch { work, .. }| {
            for waiting in [false, true] {
                for (index, character) in characters.iter().enumerate() {
                    let character: &Character<T> = character.borrow();
                    if !waiting {
                        self.drifts[index] = character.drift(world);
                    }
                    if self.waits[index] != waiting {
                        continue;
                    }
                    let Batch {
                        plans,
                        solved,
                        lists,
                        ..
                    } = &mut self.batches[index / BATCH];
                    let (plan, solved) = (&mut plans[index % BATCH], &mut solved[index % BATCH]);
                    let state = &character.state;
                    if solved.request.is_pause(&state.stance) {
                        continue;
                    }
                    if waiting {
                        lists.make_room();
                        *plan = Plan::staying(&state.stance, lists);
                        // Its new path may come near a shape that cannot be read.
                        *solved = (character.plan(world, (&order(index), dt), work, plan, lists))
                            .map_err(|cause| CrowdError::Character { index, cause })?;
                    }
                    world.place_avatar(state.avatar, &placement(&state.config, &plan.stance));
                }
            }
            Ok(())
        })
    }

    fn apply(&mut self, world: &mut impl Backend<T>, characters: &mut [impl Member<T>]) {
        Scratch::with(|Scratch { work, .. }| {
            for (index, character) in characters.iter_mut().enumerate() {
                let (batch, place) = (&self.batches[index / BATCH], index % BATCH);
                let (solved, plan) = (&batch.solved[place], &batch.plans[place]);
                character
                    .borrow_mut()
                    .apply::<true>(world, solved, plan, &batch.lists, work);
            }
        });
    }
}

impl Batch {
    fn solve<'a, 'i, T: Types>(
        &mut self,
        world: &impl Backend<T>,
        members: impl ExactSizeIterator<Item = (usize, &'a Character<T>)>,
        dt: f32,
        order: impl Fn(usize) -> Order<'i, T>,
    ) {
        self.plans.clear();
        self.plans.reserve_exact(members.len());
        self.solved.clear();
        self.solved.reserve_exact(members.len());
        self.lists.clear();
        self.longest = 0.0;
        let solved = Scratch::with(|scratch| {
            for (index, character) in members {
                self.lists.make_room();
                let mut plan = Plan::staying(&character.state.stance, &self.lists);
                let (order, work) = (order(index), &mut scratch.work);
                let solved =
                    character.plan(world, (&order, dt), work, &mut plan, &mut self.lists)?;
                self.solved.push(solved);
                let figure = plan.stance.figure(&character.state.config);
                // A capsule is all within half its height of its centre.
                let corner = if figure.is_flat() {
                    2.0 * figure.outer_reach()
                } else {
                    0.0
                };
                let span = figure.height() + corner + character.config().skin_width();
                self.longest = self.longest.max(span);
                self.plans.push(plan);
            }
            Ok(())
        });
        self.error = solved.err();
    }

    fn failure(&self, number: usize) -> Option<CrowdError> {
        let index = number * BATCH + self.plans.len();
        self.error
            .map(|cause| CrowdError::Character { index, cause })
    }
}

/// An empty list in the memory of `list`. The standard library collects in place when the items
/// have one size and alignment, which lets a list of references outlive what they borrowed.
fn recycled<A, B>(list: Vec<A>) -> Vec<B> {
    list.into_iter().filter_map(|_| None).collect()
}

/// Calls `task` with the number and items of each chunk.
fn in_parallel<I: Send>(items: &mut [I], chunk: usize, task: impl Fn(usize, &mut [I]) + Sync) {
    let task = |(number, items): (usize, &mut [I])| task(number, items);
    #[cfg(feature = "parallel")]
    if rayon::current_num_threads() > 1 {
        return items.par_chunks_mut(chunk).enumerate().for_each(task);
    }
    items.chunks_mut(chunk).enumerate().for_each(task);
}
