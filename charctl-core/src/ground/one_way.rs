//! Surfaces that block only feet that come from above.

use super::footing::Walker;
use crate::surroundings::Surroundings;

/// Whether the feet are over the one-way owner at `index`, and not on their way through it.
pub(crate) fn one_way_holds(around: &Surroundings<'_, '_>, walker: &Walker, index: usize) -> bool {
    let (limits, owner) = (&around.limits, &around.owners()[index]);
    let body = walker.shape.padded(walker.feet);
    let in_range = body.grown(limits.snap).grown(2.0 * limits.substep);
    let Some(nearest) = around.nearest_of(&in_range, |other, _| other == index) else {
        return false;
    };
    let is_ground = walker.footing.is_some_and(|f| f.collider == owner.collider);
    // A rising lift may have come this far into the feet since the last move.
    let risen = around.relative_motion(owner.velocity).y.max(0.0);
    let is_above = nearest.normal.y >= limits.walkable || nearest.point.y <= walker.feet.y;
    (is_ground && nearest.normal.y > 0.0) || (walker.shape.is_clear_of(&nearest, risen) && is_above)
}
