//! Finds the members of a crowd whose plans cannot stand, as they were made without the others'.

use super::grid::Grid;
use super::plans::{Member, Plans, in_parallel};
use crate::backend::Types;
use crate::character::state::State;
use crate::math::{across, narrow};
use crate::mover::{Lists, Plan, share};

/// Whether a plan depends on where others end, wherever that is.
#[inline]
pub(super) fn must_wait(state: &State, plan: &Plan, lists: &Lists, dt: f32) -> bool {
    // After a long move, two may have gone through each other and ended apart.
    let moved = plan.translation - plan.start_velocity * dt;
    moved.norm() > state.config.figure().radius()
        || plan.press.as_ref().is_some_and(|press| {
            // A pusher must not stop at, or slide round, the place that another is leaving.
            let lost = across(press.velocity * dt - moved, plan.stance.up).norm();
            let mut touches = share(&lists.touches, &plan.touches).iter();
            let is_held_back =
                lost > state.config.tolerance().touch && touches.any(|touch| touch.is_character);
            // A rider goes with its bearer.
            is_held_back || press.is_riding || state.press.is_some_and(|before| before.is_riding)
        })
}

/// Marks each member that would end where an earlier one has planned to be. `ends` holds the plans.
pub(super) fn mark<T: Types>(plans: &mut Plans, members: &[impl Member<T>], ends: &Grid) {
    let slots = &plans.slots;
    let overlaps = |a: usize, b: usize| {
        let [(a, first), (b, second)] = [a, b].map(|index| {
            let (config, stance) = (
                &members[index].get().state.config,
                &slots[index].plan.stance,
            );
            // Half the skin is given up, so that walking side by side is no clash.
            (
                stance,
                stance.figure(config).with_skin(config.skin_width() / 4.0),
            )
        });
        first.meets(a.up, &second, b.up, narrow(b.feet - a.feet))
    };
    in_parallel(&mut plans.batches, |batch| {
        for end in batch.ends.iter_mut().filter(|end| !end.waits) {
            let index = end.member as usize;
            ends.each_touching(&end.bounds, |other| {
                end.waits = end.waits || (other < index && overlaps(index, other));
            });
        }
    });
}
