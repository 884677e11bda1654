//! Whether the height that a move gained has a cause.
//!
//! Beyond its own upward move, a character is lifted by a foothold: a walkable place that is as
//! high as its feet end up, and no more than a step above what it stood on.

use glam::DVec3;

use super::site::{Move, Site, Stance, mm};
use crate::geometry::{Near, Segment};

/// The longest walk that is checked, in radii. In a longer one the foothold may be far behind.
const LONGEST_WALK: f64 = 2.0;
/// The longest walk that can take only one step, in radii.
const ONE_STEP_WALK: f64 = 0.5;
/// The most probes up one steep surface. One that has no end by then gets the benefit of the doubt.
const MAX_PROBES: usize = 1000;
/// The widest gap to what is stood on, in skins.
const RESTING: f64 = 1.07;

pub(super) fn check(
    site: &Site,
    &Move {
        from,
        to,
        walk,
        rise,
    }: &Move,
) -> Option<String> {
    let (stride, slack) = (walk.length(), 2.0 * (from.squeeze + site.noise));
    let gain = (to.feet - from.feet).dot(site.up) - rise.max(0.0);
    if gain <= slack || stride > LONGEST_WALK * site.radius {
        return None;
    }
    let slope = stride * site.gradient + slack;
    let floor = to.feet.dot(site.up) - 1.25 * site.skin - slope;
    let mut stood = stood_at(site, from, stride) + rise.max(0.0);
    if stride > site.scene.config.min_step_width {
        // It has had room to take a step that was in reach, and to start on another.
        let within_a_step = stood + site.scene.config.max_step_height;
        let near = site.near(from.feet, from.height, stride);
        let treads = near
            .iter()
            .filter_map(|near| foothold(site, near, within_a_step));
        stood = treads
            .filter(|&height| height <= within_a_step)
            .fold(stood, f64::max);
    }
    let steps = if stride <= ONE_STEP_WALK * site.radius {
        1.0
    } else {
        1.0 + stride / (ONE_STEP_WALK * site.radius)
    };
    let ceiling = stood + steps.ceil() * site.scene.config.max_step_height + slope;
    let lifts = |near: &Near| foothold(site, near, ceiling).is_some_and(|height| height >= floor);
    if to.touches.iter().any(lifts)
        || site
            .near(to.feet, to.height, stride + slope)
            .iter()
            .any(lifts)
    {
        return None;
    }
    let touched = to.touches.iter().map(|touch| {
        let angle = touch.normal.angle_between(site.up).to_degrees();
        format!(
            "{angle:.1}° at {} above what it stood on",
            mm(touch.point.dot(site.up) - stood)
        )
    });
    Some(format!(
        "it gained {} on a walk of {} with no walkable slope or legal step; it touches [{}]",
        mm(gain),
        mm(stride),
        touched.take(4).collect::<Vec<_>>().join(", ")
    ))
}

/// The height of the highest thing that the character can be said to have stood on.
fn stood_at(site: &Site, from: &Stance, stride: f64) -> f64 {
    let height = |near: &Near| near.point.dot(site.up);
    // A steep face, or a floor that the feet hang just over, is not what it stands on.
    let resting = site.radius + RESTING * site.skin + 2.0 * site.noise;
    let bears = |touch: &Near| site.is_ground(touch) && touch.distance <= resting;
    let has_ground = from.touches.iter().any(bears);
    let holders = from
        .touches
        .iter()
        .filter(|touch| !has_ground || bears(touch));
    let lowest = holders.map(height).min_by(f64::total_cmp);
    // From the air it may catch any edge that is under its round bottom.
    let Some(lowest) = lowest.filter(|_| from.grounded) else {
        return from.feet.dot(site.up) + site.radius;
    };
    let within_a_step = lowest + site.scene.config.max_step_height + site.noise;
    let near = site.near(from.feet, from.height, stride);
    let is_underfoot = |near: &&Near| {
        site.is_walkable(near.normal) || (height(near) <= within_a_step && site.is_ground(near))
    };
    near.iter()
        .filter(is_underfoot)
        .map(height)
        .fold(lowest, f64::max)
}

/// The height at which the surface that goes up from `near` is walkable, if that is below `ceiling`.
fn foothold(site: &Site, near: &Near, ceiling: f64) -> Option<f64> {
    let height = |point: DVec3| point.dot(site.up);
    if site.is_ground(near) {
        return Some(height(near.point)).filter(|&height| height <= ceiling);
    }
    // Short enough not to pass over the narrowest legal tread.
    let reach = (site.scene.config.min_step_width / 2.0).clamp(site.skin / 4.0, site.radius / 4.0);
    let mut point = near.point;
    for _ in 0..MAX_PROBES {
        if height(point) > ceiling {
            return None;
        }
        let probe = point + site.up * reach;
        let next = site
            .solid
            .nearest(Segment::new(probe, probe), reach * 1.001)?;
        if site.is_walkable(next.normal) && next.distance > reach * 1e-3 {
            return Some(height(next.point));
        }
        point = next.point;
    }
    Some(f64::INFINITY)
}
