//! Whether the height that a move gained has a cause.
//!
//! Beyond its own upward move, a character is lifted by a foothold: a walkable place that is as
//! high as its feet end up. It must be joined to what the character stood on by footholds that are
//! really there, each no more than a step above the last.

use glam::DVec3;

use super::site::{FINEST, Move, Site, Stance, mm};
use crate::geometry::{Near, Segment};

/// The longest walk that is checked, in radii. In a longer one the foothold may be far behind.
const LONGEST_WALK: f64 = 2.0;
/// How far above a contact the surface is first looked at, and each time after that, in radii.
const FIRST_PROBE: f64 = 1e-3;
const PROBE: f64 = 0.03;
/// The most probes up one steep surface. One that has no end by then gets the benefit of the doubt.
const MAX_PROBES: usize = 1000;

/// `may_be_pushed` says that a turn may have moved it aside.
pub(super) fn check(site: &Site, motion: &Move, may_be_pushed: bool) -> Option<String> {
    let &Move {
        from,
        to,
        walk,
        rise,
        ..
    } = motion;
    // A corner that swings up a slope lifts a box as a walk that long would.
    let pushed = if may_be_pushed {
        site.across(motion.way()).length() + walk.length()
    } else {
        0.0
    };
    let stride = walk.length() + motion.swing(site) + pushed;
    let slack = 2.0 * (from.squeeze + site.noise);
    let gain = motion.way().dot(site.up) - rise.max(0.0);
    if gain <= slack || stride > LONGEST_WALK * site.radius {
        return None;
    }
    let slope = stride * site.gradient + slack;
    if gain <= slope && to.touches.iter().any(|touch| site.is_floor(touch)) {
        return None;
    }
    // A flat bottom may be lifted onto an edge early in a jump, and end the whole rise above it.
    let since = if site.build.is_flat() {
        slope.max(rise)
    } else {
        slope
    };
    let floor = to.place.feet.dot(site.up) - 1.25 * site.skin - since;
    let stood = stood_at(site, from) + rise.max(0.0);
    let step = (site.scene.config.max_step_height + slack).max(slope);
    let ceiling = stood.max(to.place.feet.dot(site.up) + site.radius) + step;
    let (mut footholds, mut creases) = (Vec::new(), Vec::new());
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let place = motion.between(site, share);
        for near in site.near(place, stride.max(share * (stride + slope))) {
            footholds.extend(foothold(site, &near, stride, ceiling));
            footholds.extend(tread_beside(site, &near));
        }
        creases.extend(site.crease_height(&site.near(place, stride / 2.0)));
    }
    // It may have met a crease on the way, and left it for a step.
    let at_first = [0.0, stride].map(|reach| site.crease_height(&site.near(from.place, reach)));
    creases.extend(at_first.into_iter().flatten());
    footholds.extend(creases.into_iter().map(|height| [height, height + slope]));
    footholds.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut reached = stood;
    for [least, most] in footholds {
        if least <= reached + step {
            if most >= floor {
                return None;
            }
            reached = reached.max(most);
        }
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
    let height = |touch: &Near| touch.point.dot(site.up);
    // It may have landed on anything that it touches from above.
    let edges = from
        .touches
        .iter()
        .filter(|touch| from.landed_at.is_some() && touch.normal.dot(site.up) > 0.0);
    let stood = edges
        .map(height)
        .reduce(f64::max)
        .or_else(|| site.ground_height(from));
    let stood = stood.or_else(|| from.touches.iter().map(height).reduce(f64::min));
    // From the air it may catch any edge that is under a round bottom.
    stood
        .filter(|_| from.grounded)
        .unwrap_or(from.place.feet.dot(site.up) + site.build.rounding())
}

/// The height of `near`, if it is on the edge of a walkable face. A flat bottom can
/// stand on the corner of a tread that a higher riser goes on from.
fn tread_beside(site: &Site, near: &Near) -> Option<[f64; 2]> {
    let reach = PROBE * site.radius;
    let (across, along) = site.up.any_orthonormal_pair();
    let ways = [across, along].into_iter().flat_map(|way| [way, -way]);
    let is_tread = |way: DVec3| {
        let probe = near.point + (way * 2.0 + site.up) * reach;
        let under = site.solid.nearest(Segment::new(probe, probe), 2.0 * reach);
        under.is_some_and(|under| under.distance > reach / 2.0 && site.is_walkable(under.normal))
    };
    let height = near.point.dot(site.up);
    (site.build.is_flat() && { ways }.any(is_tread)).then_some([height; 2])
}

/// The place where the surface that goes up from `near` is walkable, if that is below `ceiling`:
/// the least and the most that its height may be within `stride` of there.
fn foothold(site: &Site, near: &Near, stride: f64, ceiling: f64) -> Option<[f64; 2]> {
    let (mut point, mut reach) = (near.point, FIRST_PROBE * site.radius);
    let mut start = near.point.dot(site.up);
    for _ in 0..MAX_PROBES {
        let (height, probe) = (point.dot(site.up), point + site.up * reach);
        if height > ceiling {
            return None;
        }
        let next = site
            .solid
            .nearest(Segment::new(probe, probe), reach * 1.001)?;
        let is_off_surface = next.distance > reach * 1e-3;
        if site.is_walkable(next.normal) && is_off_surface {
            let change = stride * next.normal.angle_between(site.up).tan();
            // A bevel that is finer than the rules resolve is a sharp edge to them.
            let least = if height - start <= FINEST * site.radius {
                start
            } else {
                height
            };
            return Some([least - change, next.point.dot(site.up) + change]);
        }
        // A flat side touches a riser all the way up, so a bevel begins where the riser ends.
        if site.build.is_flat() && !is_off_surface {
            start = next.point.dot(site.up);
        }
        (point, reach) = (next.point, PROBE * site.radius);
    }
    Some([f64::NEG_INFINITY, f64::INFINITY])
}
