//! Many characters in one call.
//!
//! All are solved at once against the world as it stands, so each avoids where the others were. Two
//! may still have planned for one gap. The later of such a pair is solved again, after the rest
//! have moved. No step depends on how the work is shared out, so neither does the result.

use std::marker::PhantomData;

#[cfg(feature = "parallel")]
use rayon::prelude::*;
use thiserror::Error;

use super::{Character, Outcome};
use crate::backend::{Backend, BodyId, Plain, Types};
use crate::geometry::{Shape, separation};
use crate::math::{V3, V3d, narrow};
use crate::motor::Input;
use crate::mover::{Lists, Plan, Request, Scratch, share};
use crate::{Error, check};

/// Characters solved as one task.
const BATCH: usize = 64;
/// A character that goes farther than this many of the crowd's largest radius may meet one that has
/// not listed it as a neighbour, so it always waits.
const SHORT_MOVE: f32 = 1.0;

/// Moves many characters in one call, on all cores with the `parallel` feature.
///
/// The result is the same to the bit for any number of threads. A crowd holds only working memory
/// and the last outcomes; keep it between ticks so that it need not allocate.
#[derive(Debug)]
pub struct Crowd<T: Types = Plain> {
    batches: Vec<Batch>,
    /// Each character's body and index, sorted.
    indices: Vec<(BodyId, usize)>,
    /// Whether each must wait for the others.
    waits: Vec<bool>,
    types: PhantomData<T>,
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
        /// The first such character's place in the slice.
        index: usize,
        /// Why.
        cause: Error,
    },
}

#[derive(Debug, Default)]
struct Batch {
    moves: Vec<Move>,
    lists: Lists,
    error: Option<Error>,
}

#[derive(Debug)]
struct Move {
    from: V3d,
    request: Request,
    plan: Plan,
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
            indices: Vec::new(),
            waits: Vec::new(),
            types: PhantomData,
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
        let request =
            |index: usize, character: &Character<T>| character.request(translations[index], dt);
        self.solve(world, characters, translations.len(), request)?;
        self.apply(world, characters, |_, _, _, _| {});
        Ok(())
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
        let gravity = world.gravity();
        let decide = |index: usize, character: &Character<T>| {
            character.decide(gravity, &inputs[index], check::dt(dt)?)
        };
        self.solve(world, characters, inputs.len(), |index, character| {
            Ok(decide(index, character)?.request)
        })?;
        self.apply(world, characters, |index, character, plan, lists| {
            if let Ok(decision) = decide(index, character) {
                character.follow(&decision, plan, lists);
            }
        });
        Ok(())
    }

    /// The outcomes of the last call, in the characters' order. There are none after an error.
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome<T>> + '_ {
        self.batches.iter().flat_map(|batch| {
            batch
                .moves
                .iter()
                .map(|done| Outcome::new(&done.from, &done.plan, &batch.lists))
        })
    }

    fn solve(
        &mut self,
        world: &mut (impl Backend<T> + Sync),
        characters: &[Character<T>],
        moves: usize,
        request: impl Fn(usize, &Character<T>) -> Result<Request, Error> + Sync,
    ) -> Result<(), CrowdError> {
        if moves != characters.len() {
            self.batches.clear();
            return Err(CrowdError::Lengths {
                characters: characters.len(),
                moves,
            });
        }
        let (mut radius, mut any_fresh) = (0.0, false);
        self.indices.clear();
        for (index, Character { state, .. }) in characters.iter().enumerate() {
            radius = state.config.radius().max(radius);
            any_fresh |= state.stance.fresh;
            self.indices.push((state.avatar.body, index));
        }
        self.indices.sort_unstable();
        if any_fresh {
            world.refresh();
        }

        let (world, short) = (&*world, SHORT_MOVE * radius);
        self.batches
            .resize_with(characters.len().div_ceil(BATCH), Batch::default);
        in_parallel(&mut self.batches, 1, |number, batch| {
            let members = characters
                .iter()
                .enumerate()
                .skip(number * BATCH)
                .take(BATCH);
            batch[0].solve(world, members, 2.0 * short, &request);
        });
        let mut batches = self.batches.iter().enumerate();
        if let Some(error) = batches.find_map(|(number, batch)| batch.failure(number)) {
            self.batches.clear();
            return Err(error);
        }

        self.waits.resize(characters.len(), false);
        let (batches, indices) = (&self.batches, &self.indices);
        in_parallel(&mut self.waits, BATCH, |number, waits| {
            for (index, wait) in (number * BATCH..).zip(waits) {
                *wait = must_wait(index, characters, batches, indices, short);
            }
        });
        Ok(())
    }

    fn apply(
        &mut self,
        world: &mut impl Backend<T>,
        characters: &mut [Character<T>],
        solved: impl Fn(usize, &mut Character<T>, &Plan, &Lists),
    ) {
        Scratch::with(|Scratch { work, .. }| {
            for waiting in [false, true] {
                for index in (0..characters.len()).filter(|&index| self.waits[index] == waiting) {
                    let character = &mut characters[index];
                    let Batch { moves, lists, .. } = &mut self.batches[index / BATCH];
                    let Move { request, plan, .. } = &mut moves[index % BATCH];
                    if waiting {
                        request.neighbourhood = 0.0;
                        // Its new path may come near a shape that cannot be read. It stays, then.
                        *plan = character
                            .plan(world, request, work, lists)
                            .unwrap_or_else(|_| Plan::staying(&character.state.stance, lists));
                    }
                    solved(index, character, plan, lists);
                    character.apply(world, request, plan, lists, work);
                }
            }
        });
    }
}

impl Batch {
    fn solve<'a, T: Types>(
        &mut self,
        world: &impl Backend<T>,
        members: impl Iterator<Item = (usize, &'a Character<T>)>,
        neighbourhood: f32,
        request: impl Fn(usize, &Character<T>) -> Result<Request, Error>,
    ) {
        self.moves.clear();
        self.moves.reserve_exact(BATCH);
        self.lists.clear();
        self.lists.reserve(BATCH + BATCH / 2);
        let solved = Scratch::with(|scratch| {
            for (index, character) in members {
                let request = Request {
                    neighbourhood,
                    ..request(index, character)?
                };
                let plan = character.plan(world, &request, &mut scratch.work, &mut self.lists)?;
                self.moves.push(Move {
                    from: character.state.stance.feet,
                    request,
                    plan,
                });
            }
            Ok(())
        });
        self.error = solved.err();
    }

    fn failure(&self, number: usize) -> Option<CrowdError> {
        let index = number * BATCH + self.moves.len();
        self.error
            .map(|cause| CrowdError::Character { index, cause })
    }
}

/// Whether the character at `index` would run into where an earlier one has planned to be.
fn must_wait<T: Types>(
    index: usize,
    characters: &[Character<T>],
    batches: &[Batch],
    indices: &[(BodyId, usize)],
    short: f32,
) -> bool {
    let move_of = |index: usize| &batches[index / BATCH].moves[index % BATCH];
    let ours = move_of(index);
    let path = narrow(ours.plan.stance.feet - ours.from);
    let growth = ours.plan.stance.height - characters[index].height();
    if path.norm() + growth.max(0.0) > short {
        return true;
    }
    // Half the skin is given up, so that walking side by side is no conflict.
    let capsule = |index: usize, feet: V3| {
        let (config, stance) = (characters[index].config(), &move_of(index).plan.stance);
        let ends = [config.radius(), stance.height - config.radius()].map(|h| feet + stance.up * h);
        (ends, config.radius() + config.skin_width() / 4.0)
    };
    let neighbours = share(
        &batches[index / BATCH].lists.neighbours,
        &ours.plan.neighbours,
    );
    let mut earlier = neighbours.iter().filter_map(|body| {
        let place = indices.binary_search_by_key(body, |(body, _)| *body).ok()?;
        Some(indices[place].1).filter(|&other| other < index)
    });
    let (our_ends, our_radius) = capsule(index, path);
    earlier.any(|other| {
        let (ends, radius) = capsule(other, narrow(move_of(other).plan.stance.feet - ours.from));
        is_within(our_ends, ends, our_radius + radius)
    })
}

/// Whether two segments come within `distance`.
fn is_within(a: [V3; 2], b: [V3; 2], distance: f32) -> bool {
    let is_apart = |i: usize| {
        a[0][i].min(a[1][i]) - b[0][i].max(b[1][i]) > distance
            || b[0][i].min(b[1][i]) - a[0][i].max(a[1][i]) > distance
    };
    !(0..3).any(is_apart)
        && separation(&Shape::Segment(a).into(), &Shape::Segment(b).into()).distance < distance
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
