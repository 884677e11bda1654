//! What the checks need to know of a box's turn.

use glam::DVec3;

use super::site::{Move, Site, Stance};
use crate::geometry::Segment;

/// A facing that changes by less than this has not turned, in radians. It is single precision.
pub(super) const NO_TURN: f64 = 1e-5;
/// A box that is within this of the wanted facing has it, in radians.
const FACED: f64 = 1e-3;

/// The turn about `up` from one facing to another, the short way, in radians.
pub(super) fn angle(from: DVec3, to: DVec3, up: DVec3) -> f64 {
    from.cross(to).dot(up).atan2(from.dot(to))
}

/// Whether anything but floors is near enough to a turning box to move it aside.
pub(super) fn may_be_pushed(site: &Site, motion: &Move) -> bool {
    let reach = motion.walk.length() + motion.swing(site) * (1.0 + site.gradient);
    let is_crowded = |stance: &&Stance| {
        let around = site.near(stance.place, reach);
        // With its axis past a ledge, a corner may sink off it and another swing against it.
        let feet = Segment::new(stance.place.feet, stance.place.feet);
        let under = site
            .solid
            .nearest(feet, site.build.corner() + 2.0 * site.skin);
        let is_past_a_ledge = stance.grounded && !under.is_some_and(|under| site.is_floor(&under));
        is_past_a_ledge || !around.iter().all(|near| site.is_floor(near))
    };
    motion.turn != 0.0 && [motion.from, motion.to].iter().any(is_crowded)
}

/// Finds fault with a box that has room to turn all round, and yet does not face as `wanted`.
pub(super) fn check(site: &Site, &Move { from, to, .. }: &Move, wanted: DVec3) -> Option<String> {
    let left = angle(to.place.facing, wanted, site.up).abs();
    let has_room = |stance: &&Stance| {
        let place = stance.place;
        let swept = (site.build.swept()).at(place.feet, site.up, place.facing, place.height);
        site.solid.near(swept, site.skin - site.noise).is_empty()
    };
    (site.build.turns() && left > FACED && [from, to].iter().all(has_room)).then(|| {
        let degrees = left.to_degrees();
        format!("it faces {degrees:.2}° from where it was asked to, with room to turn")
    })
}
