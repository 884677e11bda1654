//! Feels the surface beyond a contact with a small ball, the probe.
//!
//! The edge of a stair and a steep slope give the same contact normal, so the contact alone cannot
//! tell them apart. Probing needs no knowledge of how pieces join, and works alike on boxes,
//! meshes, hulls and curves.

use std::f32::consts::SQRT_2;

use crate::backend::{BodyKind, Owner, Surface};
use crate::geometry::capsule::Proximity;
use crate::geometry::pieces::Tag;
use crate::math::{V3, across, level, unit};
use crate::shape::{Figure, Volume};
use crate::surroundings::{Contact, Hit, Surroundings, Top};
use crate::tolerance::{SIDEWAYS, Tolerance};

/// The probe reaches at most this many times as far up and down as it does along.
const MAX_SPAN: f32 = 8.0;
/// The radius of the ball that rolls up a steep surface, in units of `Tolerance::probe`.
const BALL: f32 = 4.0;
/// How far that ball goes at a time, in its radii. Under 1, its centre cannot cross a surface.
const ROLL: f32 = 0.9;
/// Enough to roll up the highest step that a config can allow.
const MAX_ROLLS: usize = 1024;

/// How many of its radii a dropped ball may go aside, down a steep bank.
const MAX_HOPS: usize = 6;

/// The ground, no lower than `lowest`, that a ball of `radius` comes to if dropped from `centre`.
/// It passes one-way platforms that it meets above `feet`, as the character does.
pub(super) fn ground_under(
    around: &Surroundings<'_, '_>,
    mut centre: V3,
    radius: f32,
    [lowest, feet]: [f32; 2],
) -> Option<Proximity> {
    // A one-way platform is an obstacle only once the feet are near it.
    let can_bear =
        |owner: &Owner| owner.solid || (!owner.sensor && owner.surface == Surface::OneWay);
    let mut passed = [None; MAX_HOPS + 1];
    let mut last_hop = V3::zeros();
    for hop in 0..=MAX_HOPS {
        let ball = Volume::ball(centre, radius);
        let fall = V3::y() * (lowest + radius - centre.y).min(0.0);
        let is_wanted =
            |_, owner: &Owner| can_bear(owner) && !passed.contains(&Some(owner.collider));
        let Hit { share, at, tag } = around.sweep_against(&ball, fall, is_wanted)?;
        let owner = around.owner(tag);
        if !owner.solid && (at.point.y > feet || ball.is_deep_in(&at)) {
            passed[hop] = Some(owner.collider);
            continue;
        }
        let is_in_a_ditch = at.normal.dot(&last_hop) < 0.0;
        if is_in_a_ditch || (at.normal.y >= around.limits.walkable && !ball.is_deep_in(&at)) {
            return Some(at);
        }
        last_hop = unit(level(at.normal)).filter(|_| !ball.is_deep_in(&at))? * radius;
        centre += fall * share + last_hop;
    }
    None
}

/// The walkable top that `contact` leads up to, and a point on it, if that is no higher than
/// `highest`, for a character that comes from ground at `base`.
pub(super) fn find_top(
    around: &Surroundings<'_, '_>,
    shape: &Figure,
    contact: &Contact,
    base: f32,
    highest: f32,
) -> Option<(Top, V3)> {
    let limit = highest + around.tolerance.slop;
    if contact.at.point.y > limit {
        return None;
    }
    if let Some(top) = ledge_top(around, contact) {
        return Some((top, contact.at.point));
    }
    let Proximity { point, normal, .. } = roll_up(around, shape, contact, limit)?;
    let height = point.y;
    Some((
        Top {
            height,
            normal,
            base,
        },
        point,
    ))
}

/// The walkable face that `contact` is an edge of, if it is one.
pub(super) fn ledge_top(around: &Surroundings<'_, '_>, contact: &Contact) -> Option<Top> {
    let at = &contact.at;
    let is_character = around.owner(contact.tag).kind == BodyKind::Character;
    if at.on_face || at.normal.y < SIDEWAYS || is_character {
        return None;
    }
    Some(Top {
        height: at.point.y,
        normal: walkable_beside(
            around,
            at.point,
            -contact.outward()?,
            around.tolerance.probe,
        )?
        .normal,
        base: f32::INFINITY,
    })
}

/// Whether a walkable surface leads up to the contact from the character's side.
pub(super) fn is_ramp(around: &Surroundings<'_, '_>, contact: &Contact) -> bool {
    let (Some(outward), at) = (contact.outward(), &contact.at) else {
        return true;
    };
    // Look close to the contact, where even rough ground is one plane. A lip stands above that plane.
    let Tolerance { touch, probe, .. } = around.tolerance;
    walkable_beside(around, at.point, outward, probe / BALL)
        .is_some_and(|ramp| (at.point - ramp.point).dot(&ramp.normal) <= touch)
}

/// Whether `at` is inside a steep face of the piece `tag` that goes on to above `limit`. This saves
/// rolling up it.
fn rises_past(around: &Surroundings<'_, '_>, tag: Tag, at: &Proximity, limit: f32) -> bool {
    let Tolerance { slop, probe, .. } = around.tolerance;
    let uphill = across(V3::y(), at.normal);
    let mut is_on_it = false;
    if at.on_face && at.normal.y < around.limits.walkable {
        let point = at.point + uphill * ((limit - at.point.y) / uphill.y);
        let ball = Volume::ball(point + at.normal * probe, probe + slop);
        let is_its_owner = |owner, _: &Owner| owner == tag.owner as usize;
        around.each_overlap(&ball, is_its_owner, &mut |other, there| {
            // Under an upright face, even another one, no top has room for the character.
            is_on_it |= (other == tag || at.normal.y < SIDEWAYS)
                && there.on_face
                && (there.point - point).norm() <= slop;
        });
    }
    is_on_it
}

/// Rolls a ball up from `start` until it rests as on walkable ground: on top of a riser, a bevel, a
/// pipe or a ridge. A steep slope or a leaning pole takes it past `limit`.
fn roll_up(
    around: &Surroundings<'_, '_>,
    shape: &Figure,
    start: &Contact,
    limit: f32,
) -> Option<Proximity> {
    let Tolerance { slop, probe, .. } = around.tolerance;
    let radius = BALL * probe;
    // Stay within what was gathered. Otherwise the answer would depend on the frame's heading.
    let range = shape.radius() + around.limits.skin + around.limits.lookahead - radius;
    let (mut tag, mut at, mut asked) = (start.tag, start.at, None);
    let axis = level(at.point + at.normal * at.distance);
    for _ in 0..MAX_ROLLS {
        if at.on_face && asked.replace(tag) != Some(tag) && rises_past(around, tag, &at, limit) {
            return None;
        }
        // Go straight up a face. At an edge or on a curve, head for the spot over the contact.
        let way = if at.on_face {
            across(V3::y(), at.normal)
        } else {
            V3::y() - at.normal
        };
        let length = way.norm();
        let roll = if at.on_face || length > ROLL {
            ROLL / length
        } else {
            1.0
        };
        let centre = at.point + (at.normal + way * roll) * radius;
        let mut next;
        (tag, next) = around.nearest_piece(&Volume::ball(centre, SQRT_2 * radius))?;
        let is_top = next.normal.y >= around.limits.walkable;
        if is_top {
            next.point = where_it_begins(&next, &at);
        }
        at = next;
        let is_in_range = at.point.y <= limit && (level(at.point) - axis).norm() <= range;
        if !is_in_range || at.normal.y < -SIDEWAYS || at.distance <= slop {
            return None;
        }
        if is_top {
            return Some(at);
        }
    }
    None
}

/// Where the plane of `top` meets the plane of the `steep` surface before it. The ball has rolled
/// past that place, and on a sloping top it would overstate the height.
fn where_it_begins(top: &Proximity, steep: &Proximity) -> V3 {
    let back = across(steep.normal, top.normal);
    let way = back * ((steep.point - top.point).dot(&steep.normal) / back.norm_squared());
    let is_between =
        way.y < 0.0 && way.norm() <= (steep.point - top.point).norm() + top.distance / BALL;
    if is_between {
        top.point + way
    } else {
        top.point
    }
}

/// The walkable surface that carries on from `point`, at `distance` along `direction`, if any.
fn walkable_beside(
    around: &Surroundings<'_, '_>,
    point: V3,
    direction: V3,
    distance: f32,
) -> Option<Proximity> {
    let radius = distance / 2.0;
    let span = distance * (1.5 * around.limits.gradient).min(MAX_SPAN) + around.tolerance.touch;
    let over = point + V3::y() * (span + radius);
    // Pass over the point first. Otherwise the probe could start inside a hollow mesh's wall.
    let [from, to] = [-distance, distance].map(|ahead| over + direction * ahead);
    if around
        .sweep(&Volume::ball(from, radius), to - from)
        .is_some()
    {
        return None;
    }
    let hit = around.sweep(&Volume::ball(to, radius), V3::y() * (-2.0 * span))?;
    (hit.at.normal.y >= around.limits.walkable).then_some(hit.at)
}
