//! What a query looks around: the character at some place, a part of it, or a probe.

use crate::backend::Region;
use crate::geometry::capsule::{Axis, Proximity};
use crate::geometry::pieces::{PieceId, Pieces, Tag};
use crate::math::V3;

/// A core, grown by a radius. A [`Proximity`] is measured from the core, which keeps its normal
/// exact while the volume overlaps the piece.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Volume {
    core: Axis,
    radius: f32,
}

impl Volume {
    #[inline]
    pub(super) fn new(core: Axis, radius: f32) -> Self {
        Self { core, radius }
    }

    #[inline]
    pub(crate) fn ball(centre: V3, radius: f32) -> Self {
        Self::new(Axis::point(centre), radius)
    }

    #[inline]
    pub(crate) fn radius(&self) -> f32 {
        self.radius
    }

    #[inline]
    pub(crate) fn grown(self, margin: f32) -> Self {
        Self::new(self.core, self.radius + margin)
    }

    #[inline]
    pub(crate) fn shifted(mut self, motion: V3) -> Self {
        self.core.base += motion;
        self
    }

    pub(crate) fn bounds(&self) -> Region {
        Region::new(self.core.base, self.core.at(self.core.length)).grown(self.radius)
    }

    /// Whether a piece is so far inside that the volume cannot have just run into it.
    #[inline]
    pub(crate) fn is_deep_in(&self, at: &Proximity) -> bool {
        at.distance < self.radius / 2.0
    }

    /// Calls `found` for each piece that it overlaps and whose owner is `wanted`.
    #[inline]
    pub(crate) fn overlaps(
        &self,
        pieces: &Pieces<'_>,
        wanted: impl Fn(u32) -> bool,
        found: impl FnMut(PieceId, Tag, Proximity),
    ) {
        pieces.near(&self.core, self.radius, wanted, found);
    }
}
