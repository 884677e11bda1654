//! What a query looks around: the character at some place, a part of it, or a probe.

use crate::backend::Region;
use crate::geometry::capsule::{Axis, Proximity};
use crate::geometry::pieces::{PieceId, Pieces, Tag};
use crate::geometry::prism::{Footprint, Prism};
use crate::math::V3;

/// A core, grown by a radius. A [`Proximity`] is measured from the core. A round shape's core is
/// its axis, and a flat one's is all of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Volume {
    axis: Axis,
    footprint: Option<Footprint>,
    radius: f32,
    /// A piece that is nearer the core than this is deep inside.
    deep: f32,
}

impl Volume {
    #[inline]
    pub(super) fn round(axis: Axis, radius: f32) -> Self {
        Self {
            axis,
            footprint: None,
            radius,
            deep: radius / 2.0,
        }
    }

    /// `size` is half its least width.
    #[inline]
    pub(super) fn flat(axis: Axis, footprint: Footprint, radius: f32, size: f32) -> Self {
        Self {
            axis,
            footprint: Some(footprint),
            radius,
            deep: (radius - size) / 2.0,
        }
    }

    #[inline]
    pub(crate) fn ball(centre: V3, radius: f32) -> Self {
        Self::round(Axis::point(centre), radius)
    }

    /// How far it reaches past its core.
    #[inline]
    pub(crate) fn radius(&self) -> f32 {
        self.radius
    }

    #[inline]
    pub(crate) fn grown(mut self, margin: f32) -> Self {
        self.radius += margin;
        self.deep += margin / 2.0;
        self
    }

    #[inline]
    pub(crate) fn shifted(mut self, motion: V3) -> Self {
        self.axis.base += motion;
        self
    }

    #[inline(always)]
    pub(crate) fn bounds(&self) -> Region {
        let [low, high] = match self.prism() {
            Some(prism) => prism.corners(),
            None => [self.axis.base, self.axis.at(self.axis.length)],
        };
        Region::new(low, high).grown(self.radius)
    }

    /// Whether a piece is so far inside that the volume cannot have just run into it.
    #[inline]
    pub(crate) fn is_deep_in(&self, at: &Proximity) -> bool {
        at.distance < self.deep
    }

    /// The point of its core that is nearest to `point`.
    #[inline]
    pub(super) fn nearest(&self, point: V3) -> V3 {
        match self.prism() {
            Some(prism) => prism.nearest(point),
            None => self.axis.nearest(point),
        }
    }

    /// Calls `found` for each piece that it overlaps and whose owner is `wanted`.
    #[inline(always)]
    pub(crate) fn overlaps(
        &self,
        pieces: &Pieces<'_>,
        wanted: impl Fn(u32) -> bool,
        mut found: impl FnMut(PieceId, Tag, Proximity),
    ) {
        match self.prism() {
            Some(prism) => pieces.near_prism(&prism, self.radius, &wanted, &mut found),
            None => pieces.near(&self.axis, self.radius, wanted, found),
        }
    }

    /// As [`Self::overlaps`] for a flat shape and every owner, kept out of the capsule's code.
    #[inline(never)]
    pub(super) fn flat_overlaps(
        &self,
        pieces: &Pieces<'_>,
        mut found: impl FnMut(PieceId, Tag, Proximity),
    ) {
        if let Some(prism) = self.prism() {
            pieces.near_prism(&prism, self.radius, &|_| true, &mut found);
        }
    }

    #[inline]
    fn prism(&self) -> Option<Prism> {
        self.footprint.map(|footprint| Prism {
            base: self.axis.base,
            height: self.axis.length,
            footprint,
        })
    }
}
