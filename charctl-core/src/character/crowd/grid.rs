//! Boxes in square cells, to find a crowd's members by place.
//!
//! The cells lie across one axis and wrap round, so any spread fits a table of fixed size. That
//! decides only who is looked at. The table is in Morton order, in which near cells are mostly near.

use crate::backend::Bounds;
use crate::math::{V3, V3d, narrow};
use crate::mover::Stance;
use crate::tuning::Tuning;

const NONE: u32 = u32::MAX;
/// A cell's side, in widths of the widest box. A move's search then spans about two.
const CELL: f32 = 3.0;
/// A box grows by this share of its distance from the origin: a few times single precision.
const ROUNDING: f32 = 4e-7;

#[derive(Debug)]
struct Entry {
    bounds: Bounds,
    member: u32,
    /// The next entry of its cell.
    next: u32,
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    /// The first entry of each cell.
    heads: Vec<u32>,
    entries: Vec<Entry>,
    axes: [usize; 2],
    /// One less than the cells along a side.
    mask: u32,
    cells_per_metre: f32,
    /// Of the widest box, along either axis, in metres.
    width: f32,
}

/// The box around a character's skin, with its middle at `centre`.
#[inline]
pub(super) fn bounds_of(config: &Tuning, stance: &Stance, centre: V3d) -> Bounds {
    let (figure, centre) = (config.figure(), narrow(centre));
    let core = stance.up.abs() * (stance.height / 2.0 - figure.rounding());
    let half = core.add_scalar(figure.outer_reach()) + centre.abs() * ROUNDING;
    Bounds {
        min: centre - half,
        max: centre + half,
    }
}

impl Grid {
    /// Refills it with each member and its box, of at most `count`, in cells that lie across `up`.
    pub(super) fn fill(
        &mut self,
        up: V3,
        count: usize,
        boxes: impl Iterator<Item = (u32, Bounds)>,
    ) {
        let upright = up.iamax();
        self.axes = [(upright + 1) % 3, (upright + 2) % 3];
        self.entries.clear();
        self.entries.reserve_exact(count);
        self.width = f32::MIN_POSITIVE;
        for (member, bounds) in boxes {
            self.widen(&bounds);
            self.entries.push(Entry {
                bounds,
                member,
                next: NONE,
            });
        }
        let side = count.isqrt().next_power_of_two().min(1 << 15);
        (self.mask, self.cells_per_metre) = (side as u32 - 1, (CELL * self.width).recip());
        self.heads.resize(side * side, NONE);
        self.relink(0..self.entries.len());
    }

    /// Makes what a search finds in one cell come in an order that depends on that of `entries`
    /// alone, which must list each box's number once.
    pub(super) fn relink(&mut self, entries: impl Iterator<Item = usize>) {
        self.heads.fill(NONE);
        entries.for_each(|entry| self.link(entry));
    }

    /// Gives the box that was added as number `entry` other bounds.
    pub(super) fn replace(&mut self, entry: usize, bounds: Bounds) {
        let (home, next) = (self.home(entry), self.entries[entry].next);
        let earlier = self
            .chain(home)
            .find(|&other| self.entries[other].next == entry as u32);
        match earlier {
            Some(earlier) => self.entries[earlier].next = next,
            None => self.heads[home] = next,
        }
        self.widen(&bounds);
        self.entries[entry].bounds = bounds;
        self.link(entry);
    }

    /// Calls `visit` once with each member whose box touches `bounds`.
    #[inline]
    pub(super) fn each_touching(&self, bounds: &Bounds, mut visit: impl FnMut(usize)) {
        // A box is in the cell of its least corner.
        let [rows, columns] = self.axes.map(|axis| {
            let first = self.cell(bounds.min[axis] - self.width);
            let more = self.cell(bounds.max[axis]).wrapping_sub(first);
            (0..more.min(self.mask) + 1)
                .map(move |step| spread(first.wrapping_add(step) & self.mask))
        });
        for row in rows {
            for column in columns.clone() {
                for entry in self.chain((row << 1 | column) as usize) {
                    let entry = &self.entries[entry];
                    if entry.bounds.touches(bounds) {
                        visit(entry.member as usize);
                    }
                }
            }
        }
    }

    /// Every member, cell by cell.
    pub(super) fn members(&self) -> impl Iterator<Item = u32> + '_ {
        let entries = (0..self.heads.len()).flat_map(|cell| self.chain(cell));
        entries.map(|entry| self.entries[entry].member)
    }

    #[inline]
    fn chain(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        let mut next = self.heads[cell] as usize;
        std::iter::from_fn(move || {
            let after = self.entries.get(next)?.next as usize;
            Some(std::mem::replace(&mut next, after))
        })
    }

    #[inline]
    fn widen(&mut self, bounds: &Bounds) {
        for axis in self.axes {
            self.width = self.width.max(bounds.max[axis] - bounds.min[axis]);
        }
    }

    #[inline]
    fn link(&mut self, entry: usize) {
        let home = self.home(entry);
        self.entries[entry].next = std::mem::replace(&mut self.heads[home], entry as u32);
    }

    #[inline]
    fn home(&self, entry: usize) -> usize {
        let corner = &self.entries[entry].bounds.min;
        let [row, column] = (self.axes).map(|axis| spread(self.cell(corner[axis]) & self.mask));
        (row << 1 | column) as usize
    }

    /// It rounds toward zero, which makes one cell twice as wide and costs less than rounding down.
    #[inline]
    fn cell(&self, coordinate: f32) -> u32 {
        (coordinate * self.cells_per_metre) as i32 as u32
    }
}

/// Puts a zero before each of the low 16 bits.
#[inline]
fn spread(bits: u32) -> u32 {
    let bits = (bits | bits << 8) & 0x00ff_00ff;
    let bits = (bits | bits << 4) & 0x0f0f_0f0f;
    let bits = (bits | bits << 2) & 0x3333_3333;
    (bits | bits << 1) & 0x5555_5555
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_scan_of_every_box_finds() {
        let mut seed = 1_u32;
        let mut random = move || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 8) as f32 / (1 << 23) as f32 - 1.0
        };
        for (count, spread, middle) in [
            (1, 1.0, 0.0),
            (300, 8.0, 0.0),
            (300, 90.0, -40.0),
            (50, 1e3, 1e9),
        ] {
            let mut some_box = |size: f32| {
                let min = V3::from_fn(|_, _| middle + spread * random());
                let max = min + V3::from_fn(|_, _| size * random().abs());
                Bounds { min, max }
            };
            let mut boxes: Vec<_> = (0..count).map(|_| some_box(2.0)).collect();
            let mut grid = Grid::default();
            grid.fill(V3::y(), count, (0..).zip(boxes.iter().copied()));
            for round in 0..200 {
                boxes[round * 7 % count] = some_box(3.0);
                grid.replace(round * 7 % count, boxes[round * 7 % count]);
                let (search, mut found) = (some_box(spread), Vec::new());
                grid.each_touching(&search, |member| found.push(member));
                found.sort_unstable();
                assert!(
                    found
                        .into_iter()
                        .eq((0..count).filter(|&i| boxes[i].touches(&search)))
                );
            }
            assert_eq!(grid.members().count(), count);
        }
    }
}
