//! Whether a move went through a solid.
//!
//! A move slides, so a solid on the straight line between its ends proves nothing. It has crossed
//! one only if there is no way round within the distance that it was asked to go. The search for
//! that way is on a grid, with the character thinned by so much that every real way is found. For a
//! box that has turned, the facing is the grid's fourth axis.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::f64::consts::TAU;

use glam::{DQuat, DVec3, IVec4};

use super::site::{Move, Place, Site, mm};

/// The side of a cell, as a share of the character's thickness.
const CELL: f64 = 0.5;
/// The same in a turn, where it is also how far a corner swings from one cell to the next.
const TURNING_CELL: f64 = 0.35;
/// The share of its thickness that is taken off: over half a cell's diagonal and half that swing.
const THINNING: f64 = 0.5;
/// The most cells searched. A larger search gives the move the benefit of the doubt.
const MAX_CELLS: usize = 50_000;

/// `is_still` says that nothing but the move itself can have carried the character.
pub(super) fn check(site: &Site, motion: &Move, is_still: bool) -> Option<String> {
    let (line, height) = (motion.way(), motion.to.place.height);
    let thickness = site.build.thickness(height);
    let thinning = THINNING * thickness + site.noise;
    let is_free = |place: Place| {
        let figure = site.figure(Place { height, ..place });
        thinning >= thickness || !site.solid.intrudes(figure, site.build.rounding(), thinning)
    };
    let length = line.length() + motion.swing(site);
    let samples = (length / (thickness - thinning))
        .ceil()
        .min(MAX_CELLS as f64) as u32;
    let blocked = (1..samples)
        .map(|sample| f64::from(sample) / f64::from(samples))
        .find(|&share| !is_free(motion.between(site, share)))?;

    let frame = DQuat::from_rotation_arc(DVec3::Y, site.up);
    let has_turned = motion.turn != 0.0;
    let cell = thickness * if has_turned { TURNING_CELL } else { CELL };
    let facings = if has_turned {
        (TAU * site.build.corner() / cell).ceil()
    } else {
        1.0
    };
    let range = Range::new(site, motion, frame.inverse() * line, cell, is_still);
    let is_open = |index: IVec4| {
        let (offset, start) = (index.truncate().as_dvec3() * cell, motion.from.place);
        let turn = DQuat::from_axis_angle(site.up, TAU * f64::from(index.w) / facings);
        range.holds(offset)
            && is_free(Place {
                feet: start.feet + frame * offset,
                facing: turn * start.facing,
                height,
            })
    };
    let goal = (range.end / cell).extend(motion.turn / TAU * facings);
    is_cut_off(goal.round().as_ivec4(), facings as i32, is_open).then(|| {
        let (at, length) = (mm(line.length() * blocked), mm(line.length()));
        let degrees = motion.turn.abs().to_degrees();
        let what = if has_turned {
            format!(
                "turned {degrees:.1}° and went {length} past a solid that is {:.1}° round",
                degrees * blocked
            )
        } else {
            format!("went {length} past a solid that is {at} along")
        };
        format!("it {what}, and no way round is that short")
    })
}

/// Everywhere that the feet can have been, from the start and with Y up.
struct Range {
    end: DVec3,
    /// The longest way across `up`.
    across: f64,
    /// How far above and below its ends the way may go.
    along: f64,
}

impl Range {
    fn new(site: &Site, motion: &Move, end: DVec3, cell: f64, is_still: bool) -> Self {
        let options = &site.scene.config;
        let margin = 2.0 * (cell + site.skin);
        let carried = if is_still { 0.0 } else { 2.0 * end.length() };
        // What a turn moved it by, the walk may have taken back.
        let pushed = if motion.turn == 0.0 {
            0.0
        } else {
            2.0 * (end.with_y(0.0).length() + motion.walk.length())
        };
        let swing = motion.swing(site).min(site.build.corner());
        // A slope turns a fall into a slide.
        let slide = motion.rise.abs() * site.gradient.recip().max(1.0);
        let across =
            (motion.walk.length() + slide + carried + pushed).max(end.with_y(0.0).length());
        let climb =
            across * site.gradient.max(1.0) / 2.0 + options.max_step_height + options.snap_distance;
        Self {
            end,
            across: across + margin,
            along: motion.rise.abs() + climb + swing * site.gradient + margin,
        }
    }

    fn holds(&self, place: DVec3) -> bool {
        let heights = self.end.y.min(0.0) - self.along..=self.end.y.max(0.0) + self.along;
        heights.contains(&place.y)
            && place.with_y(0.0).length() + (place - self.end).with_y(0.0).length() <= self.across
    }
}

/// Whether it is sure that no open cells join the origin to `goal`. The fourth axis is a circle of
/// `facings` cells.
fn is_cut_off(goal: IVec4, facings: i32, is_open: impl Fn(IVec4) -> bool) -> bool {
    let half = facings / 2;
    let wrapped = |cell: IVec4| cell.with_w((cell.w + half).rem_euclid(facings) - half);
    let distance = |cell: IVec4| {
        wrapped(cell.saturating_sub(goal))
            .as_dvec4()
            .length_squared() as u64
    };
    let mut seen = HashSet::from([IVec4::ZERO]);
    let mut nearest_first = BinaryHeap::from([(Reverse(0), [0; 4])]);
    while let Some((_, cell)) = nearest_first.pop() {
        let cell = IVec4::from(cell);
        if distance(cell) == 0 || seen.len() > MAX_CELLS {
            return false;
        }
        if is_open(cell) {
            let neighbours = IVec4::AXES
                .into_iter()
                .flat_map(|axis| [cell + axis, cell - axis].map(wrapped));
            nearest_first.extend(
                neighbours
                    .filter(|&next| seen.insert(next))
                    .map(|next| (Reverse(distance(next)), next.to_array())),
            );
        }
    }
    true
}
