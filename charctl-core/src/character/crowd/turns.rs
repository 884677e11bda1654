//! The order in which the members that wait are solved again.
//!
//! It is their own order, except that one goes after those that it presses toward or rides on. So a
//! queue moves from its front and stays packed, and a tower moves from its foot.

use super::grid::{Grid, bounds_of};
use super::plans::{Member, Slot};
use crate::backend::Types;
use crate::character::state::State;
use crate::math::{V3, narrow};

#[derive(Debug, Default)]
pub(super) struct Turns {
    pub order: Vec<u32>,
    /// Each but the last has stood back for the next.
    chain: Vec<u32>,
    /// Whether each waits, and is in neither list yet.
    is_left: Vec<bool>,
}

impl Turns {
    /// Orders the members that `waits` marks. `ends` holds the plans in `slots`.
    pub(super) fn arrange<T: Types>(
        &mut self,
        members: &[impl Member<T>],
        (slots, ends): (&[Slot], &Grid),
        waits: &[bool],
        dt: f32,
    ) {
        for list in [&mut self.order, &mut self.chain] {
            list.clear();
            list.reserve_exact(members.len());
        }
        self.is_left.clear();
        self.is_left.extend_from_slice(waits);
        for first in 0..members.len() {
            let mut next = self.is_left[first].then_some(first);
            loop {
                match next {
                    Some(member) => {
                        self.is_left[member] = false;
                        self.chain.push(member as u32);
                    }
                    None => self.order.extend(self.chain.pop()),
                }
                let Some(&last) = self.chain.last() else {
                    break;
                };
                next = self.first_ahead(members, (slots, ends), last as usize, dt);
            }
        }
    }

    /// The earliest that is left of those that must go before `member`.
    fn first_ahead<T: Types>(
        &self,
        members: &[impl Member<T>],
        (slots, ends): (&[Slot], &Grid),
        member: usize,
        dt: f32,
    ) -> Option<usize> {
        let (own, plan) = (&members[member].get().state, &slots[member].plan);
        let press = plan.press.as_ref()?;
        let mut near = bounds_of(&own.config, &plan.stance, plan.stance.centre());
        let range = V3::repeat(press.velocity.norm() * dt + own.config.radius());
        (near.min, near.max) = (near.min - range, near.max + range);
        let mut first = None;
        ends.each_touching(&near, |index| {
            if !self.is_left[index] || first.is_some_and(|first| first < index) {
                return;
            }
            let other = &members[index].get().state;
            let offset = narrow(other.stance.feet - own.stance.feet);
            let is_ahead = press.velocity.dot(&offset) > 0.0 && !rides(other, own);
            if is_ahead || rides(own, other) {
                first = Some(index);
            }
        });
        first
    }
}

fn rides(rider: &State, bearer: &State) -> bool {
    (rider.stance.carrier()).is_some_and(|(body, _)| body == bearer.avatar.body)
}
