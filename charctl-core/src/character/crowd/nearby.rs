//! Which members share one search of the engine's broad phase, and how far it must reach.

use super::grid::bounds_of;
use crate::backend::{Backend, Bounds, Shortlist, Types};
use crate::character::state::{State, carried_at};
use crate::math::widen;

/// How many share a search. Fewer gain nothing by it, and more make each one's scan long.
const GROUP: std::ops::RangeInclusive<usize> = 4..=16;
/// How far apart they may be, in widths of one move's search.
const SPREAD: f32 = 7.0;

/// Lists the colliders around the first few of `states`. Returns how many that is, which is at
/// least one, and whether they have a list.
pub(super) fn list_for_next<'a, T: Types>(
    world: &impl Backend<T>,
    states: impl Iterator<Item = &'a State>,
    dt: f32,
    list: &mut Shortlist,
) -> (usize, bool) {
    let (mut all, mut count, mut lookback) = (None::<Bounds>, 0, 0.0_f32);
    for state in states.take(*GROUP.end()) {
        let own = usual_search(state, dt);
        let both = all.map_or(own, |all| Bounds {
            min: all.min.inf(&own.min),
            max: all.max.sup(&own.max),
        });
        if count > 0 && (both.max - both.min).max() > SPREAD * (own.max - own.min).min() {
            break;
        }
        (all, count) = (Some(both), count + 1);
        lookback = lookback.max(state.config.max_impact_speed() * dt);
    }
    let all = all.filter(|_| GROUP.contains(&count) && lookback.is_finite());
    let is_listed = all.is_some_and(|all| {
        list.reset(all, lookback);
        world.shortlist(list)
    });
    (count.max(1), is_listed)
}

/// What a move of up to a substep gathers. One that needs more searches by itself.
fn usual_search(State { config, stance, .. }: &State, dt: f32) -> Bounds {
    let (limits, carried) = (config.limits(), carried_at(stance) * dt);
    let own = bounds_of(config, stance, stance.centre() + widen(carried));
    let side = limits.side - config.figure().outer_reach() + limits.substep;
    let ends = stance.up.abs() * limits.depth.max(limits.max_lift);
    let margin = ends.add_scalar(side + config.tolerance().probe) + carried.abs();
    Bounds {
        min: own.min - margin,
        max: own.max + margin,
    }
}
