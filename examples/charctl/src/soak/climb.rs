//! Whether the height that a move gained has a cause.
//!
//! Beyond its own upward move, a character is lifted by a foothold: a walkable place that is as
//! high as its feet end up. It must be joined to what the character stood on by footholds that are
//! really there, each no more than a step above the last.

use glam::DVec3;

use super::site::{Move, Site, Stance, mm};
use crate::geometry::{Near, Segment};

/// The longest walk that is checked, in radii. In a longer one the foothold may be far behind.
const LONGEST_WALK: f64 = 2.0;
/// The most probes up one steep surface. One that has no end by then gets the benefit of the doubt.
const MAX_PROBES: usize = 1000;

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
    let stood = stood_at(site, from) + rise.max(0.0);
    let step = (site.scene.config.max_step_height + slack).max(slope);
    let ceiling = stood.max(to.feet.dot(site.up) + site.radius) + step;
    let places = [(from, stride), (to, stride + slope)];
    let around = places
        .iter()
        .flat_map(|(stance, reach)| site.near(stance.feet, stance.height, *reach));
    let mut footholds: Vec<f64> = around
        .filter_map(|near| foothold(site, &near, ceiling))
        .chain(site.crease_height(&to.touches))
        .collect();
    footholds.sort_by(f64::total_cmp);
    let mut reached = stood;
    for height in footholds {
        if height > reached + step && height.is_finite() {
            continue;
        }
        if height >= floor {
            return None;
        }
        reached = reached.max(height);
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

/// The height of what the character stood on.
fn stood_at(site: &Site, from: &Stance) -> f64 {
    let lowest = || {
        from.touches
            .iter()
            .map(|touch| touch.point.dot(site.up))
            .reduce(f64::min)
    };
    let height = site
        .ground_height(from)
        .or_else(lowest)
        .filter(|_| from.grounded);
    // From the air it may catch any edge that is under its round bottom.
    height.unwrap_or(from.feet.dot(site.up) + site.radius)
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
