//! Whether a move went through a solid.
//!
//! A move slides, so a solid on the straight line between its ends proves nothing. It has crossed
//! one only if there is no way round within the distance that it was asked to go. The search for
//! that way is on a grid, with a capsule thinned by so much that every real way is found.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use glam::{DQuat, DVec3, IVec3};

use super::site::{Move, Site, mm};

/// The side of a cell, in radii.
const CELL: f64 = 0.5;
/// The radius of the thinned capsule, in radii: less than 1 by over half a cell's diagonal.
const THIN: f64 = 0.5;
/// The most cells searched. A larger search gives the move the benefit of the doubt.
const MAX_CELLS: usize = 50_000;

/// `is_still` says that nothing but the move itself can have carried the character.
pub(super) fn check(site: &Site, motion: &Move, is_still: bool) -> Option<String> {
    let (start, line) = (motion.from.feet, motion.to.feet - motion.from.feet);
    let thin = THIN * site.radius - site.noise;
    let is_free = |offset: DVec3| {
        site.solid
            .distance(site.axis(start + offset, motion.to.height), thin)
            >= thin
    };
    let samples = (line.length() / thin).ceil().min(MAX_CELLS as f64) as u32;
    let blocked = (1..samples)
        .map(|sample| f64::from(sample) / f64::from(samples))
        .find(|&t| !is_free(line * t))?;

    let frame = DQuat::from_rotation_arc(DVec3::Y, site.up);
    let range = Range::new(site, motion, frame.inverse() * line, is_still);
    let cell = CELL * site.radius;
    let is_open = |place: IVec3| {
        let offset = place.as_dvec3() * cell;
        range.holds(offset) && is_free(frame * offset)
    };
    is_cut_off((range.end / cell).round().as_ivec3(), is_open).then(|| {
        let (at, length) = (mm(line.length() * blocked), mm(line.length()));
        format!("it went {length} past a solid that is {at} along, and no way round is that short")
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
    fn new(site: &Site, motion: &Move, end: DVec3, is_still: bool) -> Self {
        let options = &site.scene.config;
        let margin = 2.0 * (CELL * site.radius + site.skin);
        let carried = if is_still { 0.0 } else { 2.0 * end.length() };
        // A slope turns a fall into a slide.
        let slide = motion.rise.abs() * site.gradient.recip().max(1.0);
        let across = (motion.walk.length() + slide + carried).max(end.with_y(0.0).length());
        let climb =
            across * site.gradient.max(1.0) / 2.0 + options.max_step_height + options.snap_distance;
        Self {
            end,
            across: across + margin,
            along: motion.rise.abs() + climb + margin,
        }
    }

    fn holds(&self, place: DVec3) -> bool {
        let heights = self.end.y.min(0.0) - self.along..=self.end.y.max(0.0) + self.along;
        heights.contains(&place.y)
            && place.with_y(0.0).length() + (place - self.end).with_y(0.0).length() <= self.across
    }
}

/// Whether it is sure that no open cells join the origin to `goal`.
fn is_cut_off(goal: IVec3, is_open: impl Fn(IVec3) -> bool) -> bool {
    let mut seen = HashSet::from([IVec3::ZERO]);
    let mut nearest_first = BinaryHeap::from([(Reverse(0), [0; 3])]);
    while let Some((_, place)) = nearest_first.pop() {
        let place = IVec3::from(place);
        if place == goal || seen.len() > MAX_CELLS {
            return false;
        }
        if is_open(place) {
            let neighbours = IVec3::AXES
                .into_iter()
                .flat_map(|axis| [place + axis, place - axis]);
            let distance =
                |next: IVec3| (next.as_dvec3() - goal.as_dvec3()).length_squared() as u64;
            nearest_first.extend(
                neighbours
                    .filter(|&next| seen.insert(next))
                    .map(|next| (Reverse(distance(next)), next.to_array())),
            );
        }
    }
    true
}
