//! Whether a ladder goes on above the character.

use super::asker::Asker;
use crate::Error;
use crate::backend::{Owner, Surface};
use crate::math::V3;

/// How far a ladder may lean away, for each metre that it rises.
const MOST_LEAN: f32 = 2.0;
/// How far from its side a ladder is always within reach, in radii.
const LEAST_REACH: f32 = 1.0;

impl Asker<'_> {
    /// Whether the character, raised by `height`, would have something to climb along the level unit
    /// vector `direction`.
    pub(crate) fn has_ladder(&mut self, direction: V3, height: f32) -> Result<bool, Error> {
        let (shape, feet) = (self.subject.shape(), self.subject.stance.feet);
        let height = height.min(shape.height());
        let body = shape.padded(V3::y() * height);
        let way = self.frame(feet).vector_in(direction)
            * (MOST_LEAN * height).max(LEAST_REACH * shape.radius());
        let is_ladder = |_, owner: &Owner| owner.solid && owner.surface == Surface::Climbable;
        self.around(feet, body.bounds().swept(way), |around| {
            let hit = around.sweep_fully(&body, way, is_ladder);
            hit.is_some_and(|hit| hit.at.normal.y < around.limits.walkable)
        })
    }
}
