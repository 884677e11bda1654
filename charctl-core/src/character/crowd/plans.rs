//! The solved moves of a crowd, and how the solving is shared out.
//!
//! Members that are near each other are solved one after another, so that their part of the level
//! is still in the cache. That order is from the last call, and changes no result. The plans are
//! kept in the members' own order, in which they are applied.

use std::borrow::BorrowMut;
use std::hint::black_box;
use std::mem::take;

#[cfg(feature = "parallel")]
use rayon::prelude::*;

use super::grid::{Grid, bounds_of};
use super::nearby::list_for_next;
use crate::Error;
use crate::backend::{Backend, Bounds, Shortlist, Types};
use crate::character::moving::Solved;
use crate::character::state::Character;
use crate::math::V3;
use crate::motor::Motor;
use crate::mover::{Lists, Plan, Request, Scratch, Stance, Work};

/// Characters solved as one task.
const BATCH: usize = 64;

/// A character, or a reference to one.
pub(super) trait Member<T: Types>: BorrowMut<Character<T>> + Sync {
    #[inline]
    fn get(&self) -> &Character<T> {
        self.borrow()
    }
}

impl<T: Types, M: BorrowMut<Character<T>> + Sync> Member<T> for M {}

/// One member's move.
#[derive(Debug)]
pub(super) struct Slot {
    pub plan: Plan,
    pub solved: Solved,
}

/// Where a member's plan ends.
#[derive(Debug)]
pub(super) struct End {
    pub member: u32,
    pub bounds: Bounds,
    /// It is to be solved again, once the others have been placed.
    pub waits: bool,
}

#[derive(Debug)]
pub(super) struct Batch {
    pub ends: Vec<End>,
    lists: Lists,
    shortlist: Shortlist,
    /// The least member whose move was refused.
    error: Option<(usize, Error)>,
}

#[derive(Debug, Default)]
pub(super) struct Plans {
    pub slots: Vec<Slot>,
    pub batches: Vec<Batch>,
    /// The members in the order of solving, and each one's place in that.
    order: Vec<u32>,
    ranks: Vec<u32>,
    /// Room for a reference to each slot.
    spare: Vec<usize>,
}

impl Slot {
    fn blank() -> Self {
        let stance = Stance::new(V3::zeros(), V3::y(), 0.0);
        Self {
            plan: Plan::staying(&stance, &Lists::default()),
            solved: Solved {
                request: Request::none(0.0),
                motor: Motor::default(),
            },
        }
    }
}

impl Plans {
    /// Solves each of `members`, after those that were near it in `last`. `solve` fills in a slot,
    /// and tells whether that member must wait. On an error, gives the least index that failed.
    pub(super) fn solve<T: Types>(
        &mut self,
        (world, dt): (&(impl Backend<T> + Sync), f32),
        members: &[impl Member<T>],
        last: &Grid,
        solve: impl Fn(
            (usize, Option<&Shortlist>),
            &mut Work,
            &mut Slot,
            &mut Lists,
        ) -> Result<bool, Error>
        + Sync,
    ) -> Result<(), (usize, Error)> {
        self.arrange(members.len(), last);
        let mut slots: Vec<Option<&mut Slot>> = recycled(take(&mut self.spare));
        slots.reserve_exact(members.len());
        slots.resize_with(members.len(), || None);
        for (slot, &rank) in self.slots.iter_mut().zip(&self.ranks) {
            slots[rank as usize] = Some(slot);
        }
        let order = &self.order;
        in_pairs(&mut self.batches, &mut slots, |number, batch, slots| {
            batch.ends.clear();
            batch.lists.clear();
            batch.error = None;
            let order = &order[number * BATCH..][..slots.len()];
            let state_of = |&member: &u32| &members[member as usize].get().state;
            // Fetching all first lets their cache misses overlap.
            for (state, slot) in order.iter().map(state_of).zip(slots.iter_mut().flatten()) {
                (slot.plan.stance, slot.solved.motor) = (state.stance, state.motor);
                black_box((
                    state.avatar.is_present(world),
                    state.ignored.len(),
                    state.hands.held(),
                ));
            }
            let (mut listed_for, mut is_listed) = (0, false);
            Scratch::with(|Scratch { work, .. }| {
                for (place, slot) in slots.iter_mut().flatten().enumerate() {
                    if listed_for == 0 {
                        let next = order[place..].iter().map(state_of);
                        (listed_for, is_listed) =
                            list_for_next(world, next, dt, &mut batch.shortlist);
                    }
                    listed_for -= 1;
                    let (member, lists) = (order[place], &mut batch.lists);
                    let (index, state) = (member as usize, state_of(&member));
                    lists.make_room();
                    slot.plan = Plan::staying(&state.stance, lists);
                    match solve(
                        (index, is_listed.then_some(&batch.shortlist)),
                        work,
                        slot,
                        lists,
                    ) {
                        Ok(waits) => batch.ends.push(End {
                            member,
                            bounds: bounds_of(
                                &state.config,
                                &slot.plan.stance,
                                slot.plan.stance.centre(),
                            ),
                            waits,
                        }),
                        Err(_) if batch.error.is_some_and(|(least, _)| least < index) => {}
                        Err(cause) => batch.error = Some((index, cause)),
                    }
                }
            });
        });
        self.spare = recycled(slots);
        let errors = self.batches.iter().filter_map(|batch| batch.error);
        errors.min_by_key(|(index, _)| *index).map_or(Ok(()), Err)
    }

    /// The end of each plan, in the order of solving.
    pub(super) fn ends(&self) -> impl Iterator<Item = &End> {
        self.batches.iter().flat_map(|batch| &batch.ends)
    }

    /// A member's place in the order of solving.
    #[inline]
    pub(super) fn rank(&self, member: usize) -> usize {
        self.ranks[member] as usize
    }

    /// The lists that a member's plan has its share of.
    #[inline]
    pub(super) fn lists(&self, member: usize) -> &Lists {
        &self.batches[self.rank(member) / BATCH].lists
    }

    /// The slots, and a member's lists to add to.
    pub(super) fn reopen(&mut self, member: usize) -> (&[Slot], &mut Lists) {
        let batch = self.rank(member) / BATCH;
        (&self.slots, &mut self.batches[batch].lists)
    }

    fn arrange(&mut self, count: usize, last: &Grid) {
        self.order.clear();
        self.order.reserve_exact(count);
        (last.members().filter(|&member| (member as usize) < count))
            .for_each(|member| self.order.push(member));
        self.order.extend(self.order.len() as u32..count as u32);
        self.ranks.resize(count, 0);
        for (rank, &member) in (0..).zip(&self.order) {
            self.ranks[member as usize] = rank;
        }
        self.slots
            .reserve_exact(count.saturating_sub(self.slots.len()));
        self.slots.resize_with(count, Slot::blank);
        self.batches.resize_with(count.div_ceil(BATCH), || Batch {
            ends: Vec::with_capacity(BATCH),
            lists: Lists::for_moves(BATCH),
            shortlist: Shortlist::new(),
            error: None,
        });
    }
}

/// An empty list in the memory of `list`. The standard library collects in place when the items
/// have one size and alignment, which lets a list of references outlive what they borrowed.
pub(super) fn recycled<A, B>(list: Vec<A>) -> Vec<B> {
    list.into_iter().filter_map(|_| None).collect()
}

/// Calls `task` with each batch, on all threads.
pub(super) fn in_parallel(batches: &mut [Batch], task: impl Fn(&mut Batch) + Sync) {
    #[cfg(feature = "parallel")]
    if rayon::current_num_threads() > 1 {
        return batches.par_iter_mut().for_each(&task);
    }
    batches.iter_mut().for_each(task);
}

/// As [`in_parallel`], with each batch's number and its share of `items`.
fn in_pairs<I: Send>(
    batches: &mut [Batch],
    items: &mut [I],
    task: impl Fn(usize, &mut Batch, &mut [I]) + Sync,
) {
    let task =
        |(number, (batch, items)): (usize, (&mut Batch, &mut [I]))| task(number, batch, items);
    #[cfg(feature = "parallel")]
    if rayon::current_num_threads() > 1 {
        let pairs = batches.par_iter_mut().zip(items.par_chunks_mut(BATCH));
        return pairs.enumerate().for_each(task);
    }
    let pairs = batches.iter_mut().zip(items.chunks_mut(BATCH));
    pairs.enumerate().for_each(task);
}
