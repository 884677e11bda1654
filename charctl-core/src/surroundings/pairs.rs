//! Questions between one gathered body and the others, for what is held or stood on.

use super::gathered::Surroundings;
use crate::backend::{BodyId, Owner};
use crate::geometry::pieces::Piece;
use crate::geometry::{Support, cast, separation};
use crate::math::V3;

/// What a pair costs, in units of one distance to the character.
const PAIR_COST: usize = 256;

/// A convex piece of one body, and a piece of something else.
pub(crate) struct Pair<'p, 'w> {
    own: &'p Support<'w>,
    other: &'p Piece<'w>,
}

/// How the two pieces of a [`Pair`] lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// Negative if they overlap.
    pub distance: f32,
    /// The way that the body's own piece leaves the other.
    pub normal: V3,
    /// The nearest point of the body's own piece.
    pub point: V3,
}

impl Pair<'_, '_> {
    /// `None` only in a world with NaN in it.
    pub(crate) fn separation(&self) -> Option<Gap> {
        let (distance, normal, point) = match *self.other {
            Piece::Convex(ref other) => {
                let found = separation(self.own, other);
                (found.distance, found.normal, found.point_a)
            }
            Piece::HalfSpace { normal, offset } => {
                let point = self.own.point(-normal);
                (normal.dot(&point) - offset, normal, point)
            }
        };
        (distance + normal.sum() + point.sum())
            .is_finite()
            .then_some(Gap {
                distance,
                normal,
                point,
            })
    }

    /// Whether the body's own piece would pass the other by, if it moved by `motion`.
    pub(crate) fn misses(&self, motion: V3) -> bool {
        matches!(self.other, Piece::Convex(other) if cast(self.own, motion, other).is_none())
    }
}

impl<'w> Surroundings<'_, 'w> {
    /// Calls `found` for each piece of `body` with each other piece whose owner is `wanted`.
    pub(crate) fn each_pair(
        &self,
        body: BodyId,
        wanted: impl Fn(&Owner) -> bool,
        found: &mut dyn FnMut(&Owner, Pair<'_, 'w>),
    ) {
        let is_own = |index: u32| self.owners()[index as usize].body == Some(body);
        let is_other = |index: u32| !is_own(index) && wanted(&self.owners()[index as usize]);
        for (_, piece) in self.pieces().of(is_own) {
            let Piece::Convex(own) = &piece else { continue };
            for (tag, other) in self.pieces().of(is_other) {
                if self.is_spent() {
                    return;
                }
                self.spend(PAIR_COST);
                found(self.owner(tag), Pair { own, other: &other });
            }
        }
    }
}
