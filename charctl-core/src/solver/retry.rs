//! What to do when a solver has no answer.

/// A shorter motion ends nearer to a place that is known to be free, so it is easier to solve.
const SHARES: [f32; 3] = [1.0, 0.25, 0.0625];

/// The answer for the whole of a motion, or failing that for a share of it.
#[inline(always)]
pub(crate) fn or_shorter<T>(solve: impl FnMut(f32) -> Option<T>) -> Option<T> {
    SHARES.into_iter().find_map(solve)
}
