//! One search of the engine's broad phase, shared by several characters that are near each other.

use super::scene::Region;
use super::{Bounds, ColliderId};

/// With more, a scan of the list would cost more than a search.
const MAX_CANDIDATES: usize = 96;

/// The colliders around a few members of a crowd. It lasts only while they are solved, during
/// which the world is only read, so it is never stale.
#[derive(Debug)]
pub struct Shortlist {
    tight: Bounds,
    wide: Bounds,
    candidates: Vec<Candidate>,
    is_full: bool,
}

#[derive(Debug)]
struct Candidate {
    bounds: Region,
    collider: ColliderId,
    may_be_swept: bool,
}

impl Shortlist {
    pub(crate) fn new() -> Self {
        let nowhere = Bounds {
            min: [0.0; 3].into(),
            max: [0.0; 3].into(),
        };
        Self {
            tight: nowhere,
            wide: nowhere,
            candidates: Vec::with_capacity(MAX_CANDIDATES),
            is_full: false,
        }
    }

    /// Empties it for a search of `tight`, and `lookback` metres more for moving bodies.
    pub(crate) fn reset(&mut self, tight: Bounds, lookback: f32) {
        self.candidates.clear();
        (self.tight, self.is_full) = (tight, false);
        self.wide = Bounds {
            min: tight.min.add_scalar(-lookback),
            max: tight.max.add_scalar(lookback),
        };
    }

    /// As [`Query::bounds`](super::Query::bounds).
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.wide
    }

    /// As [`Query::fixed_bounds`](super::Query::fixed_bounds).
    #[inline]
    pub fn fixed_bounds(&self) -> Bounds {
        self.tight
    }

    /// Adds a collider that lies within `bounds`. `may_be_swept` is false if it is fixed or a
    /// character's.
    #[inline]
    pub fn add(&mut self, collider: ColliderId, bounds: Bounds, may_be_swept: bool) {
        self.is_full |= self.candidates.len() == MAX_CANDIDATES;
        if !self.is_full {
            self.candidates.push(Candidate {
                bounds: Region::new(bounds.min, bounds.max),
                collider,
                may_be_swept,
            });
        }
    }

    /// Whether no more fit. Stop adding then.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Whether it has all that a gather of these bounds can find.
    #[inline]
    pub(super) fn covers(&self, tight: &Bounds, wide: &Bounds) -> bool {
        let holds =
            |outer: &Bounds, inner: &Bounds| outer.min <= inner.min && inner.max <= outer.max;
        !self.is_full && holds(&self.tight, tight) && holds(&self.wide, wide)
    }

    #[inline]
    pub(crate) fn within(&self, tight: Region, wide: Region) -> impl Iterator<Item = ColliderId> {
        let search = [tight, wide];
        let near = self.candidates.iter().filter(move |candidate| {
            (candidate.bounds).touches(&search[usize::from(candidate.may_be_swept)])
        });
        near.map(|candidate| candidate.collider)
    }
}
