//! Finds the characters of a crowd that have planned for the same place.

use crate::math::{V3, V3d, narrow};
use crate::shape::Figure;

const NONE: u32 = u32::MAX;

/// A character where a plan puts it.
pub(super) struct Spot {
    pub feet: V3d,
    pub up: V3,
    pub shape: Figure,
}

impl Spot {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let offset = narrow(other.feet - self.feet);
        self.shape.meets(self.up, &other.shape, other.up, offset)
    }
}

/// Points in hashed cells. The hash is fixed, and decides only who is looked at.
#[derive(Debug, Default)]
pub(super) struct Grid {
    /// The last point added to each bucket.
    heads: Vec<u32>,
    /// For each point, the one added to its bucket before it.
    links: Vec<u32>,
    cells_per_metre: f64,
}

impl Grid {
    /// Refills it for searches that reach `range` metres.
    pub(super) fn fill(&mut self, range: f32, count: usize, point: impl Fn(usize) -> V3d) {
        self.cells_per_metre = 0.5 / f64::from(range);
        self.heads.clear();
        self.heads.resize(count, NONE);
        self.links.clear();
        self.links.reserve_exact(count);
        for index in 0..count {
            let bucket = self.bucket(self.cell(point(index), 0.0));
            self.links
                .push(std::mem::replace(&mut self.heads[bucket], index as u32));
        }
    }

    /// Every point within range of `point`, among others, and some more than once.
    pub(super) fn around(&self, point: V3d) -> impl Iterator<Item = usize> + '_ {
        // A cell is twice the range, so the search spans two along each axis.
        let first = self.cell(point, 0.5);
        let known = |index: u32| (index != NONE).then_some(index as usize);
        (0..8).flat_map(move |corner| {
            let cell = [0, 1, 2].map(|axis| first[axis].wrapping_add(corner >> axis & 1));
            let head = known(self.heads[self.bucket(cell)]);
            std::iter::successors(head, move |&index| known(self.links[index]))
        })
    }

    fn cell(&self, point: V3d, back: f64) -> [i64; 3] {
        [0, 1, 2].map(|axis| {
            let cells = point[axis] * self.cells_per_metre - back;
            (cells as i64).wrapping_sub(i64::from(cells < (cells as i64) as f64))
        })
    }

    fn bucket(&self, cell: [i64; 3]) -> usize {
        const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;
        let hash = cell.iter().fold(0u64, |hash, &c| {
            (hash ^ c as u64).wrapping_mul(SCATTER).rotate_left(29)
        });
        (((hash.wrapping_mul(SCATTER) >> 32) * self.heads.len() as u64) >> 32) as usize
    }
}
