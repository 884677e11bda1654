//! The pieces that a solver has run into.

use crate::geometry::pieces::PieceId;
use crate::geometry::planes::MAX_PLANES;
use crate::surroundings::Seam;

/// A piece stays active until the solver is done. Otherwise the next iteration could move back
/// into it, and the solver would cycle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Active {
    pieces: [PieceId; MAX_PLANES],
    len: usize,
}

impl Active {
    #[inline]
    pub(super) fn contains(&self, piece: PieceId) -> bool {
        self.pieces[..self.len].contains(&piece)
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Activates what stands for an active piece that has become a seam.
    #[inline(never)]
    pub(super) fn pass_on(&mut self, seams: &[Seam], is_wanted: impl Fn(&Seam) -> bool) {
        for seam in seams {
            if self.contains(seam.edge.piece) && !self.contains(seam.cover) && is_wanted(seam) {
                self.add(seam.cover);
            }
        }
    }

    /// Adds a piece, in place of the oldest if there is no room.
    #[inline]
    pub(super) fn add(&mut self, piece: PieceId) {
        if self.len == MAX_PLANES {
            self.pieces.rotate_left(1);
            self.len -= 1;
        }
        self.pieces[self.len] = piece;
        self.len += 1;
    }
}
