//! Which body takes a character's weight, and how much of it.

use std::marker::PhantomData;

use crate::backend::{Backend, BodyId, BodyKind, BodyState, Owner, Region, Types};
use crate::geometry::capsule::Proximity;
use crate::ground::Footing;
use crate::math::{V3, across, capped, narrow, widen};
use crate::mover::Subject;
use crate::shape::Volume;
use crate::surroundings::{Memory, Surroundings};

/// A body bears at most this many times its own mass. A solver's contacts are only as stiff as the
/// body is heavy, so more would press it into the floor, and then shoot it out.
const MOST_BORNE: f32 = 16.0;
/// How many light props are looked under.
const MAX_PILE: usize = 8;

/// The most that `body` bears, in kilograms.
pub(super) fn most_mass(body: &BodyState) -> f32 {
    MOST_BORNE * body.mass
}

/// The loose ground underfoot. If that is too light to bear the weight, the first body under it
/// that is not, or else the heaviest: a mat on a raft must not hide who stands on it.
pub(super) fn find<T: Types>(
    world: &impl Backend<T>,
    subject: &Subject<'_>,
    memory: &mut Memory,
) -> Option<(BodyId, BodyState)> {
    let Subject { config, stance, .. } = *subject;
    let loose = |id| Some((id, world.body(id).filter(|b| b.kind == BodyKind::Dynamic)?));
    let footing = stance.ground.filter(|_| config.weight() > 0.0)?.footing;
    let mut bearer = loose(footing.body?)?;
    if !subject.filter.avatar.is_enabled(world) {
        return None;
    }
    if most_mass(&bearer.1) >= config.weight() {
        return Some(bearer);
    }
    let (source, frame) = ((world, PhantomData), stance.frame());
    memory.with(&source, config, subject.filter, frame, |around| {
        let contact = frame.vector_in(footing.offset);
        let column = Region::new(contact - V3::y() * stance.height, contact);
        // What cannot be read there bears nothing.
        let _ = around.gather(V3::zeros(), column.grown(config.radius()));
        let top = (bearer.0, contact);
        let pile = std::iter::successors(Some(top), |&top| under(around, top, stance.height));
        let pile = pile.map(|(id, _)| id);
        for body in pile.take(MAX_PILE).map_while(loose) {
            if body.1.mass > bearer.1.mass && most_mass(&bearer.1) < config.weight() {
                bearer = body;
            }
        }
    });
    Some(bearer)
}

/// Where the weight acts on the ground, from the feet.
///
/// A flat bottom touches the highest corner of its ground, which is another after the least tilt.
/// A force that leapt from corner to corner would rock the ground harder each tick. So it acts
/// where a round bottom's would, as near to the axis as the ground comes. On a curve it stays at
/// the contact: beside that, it would drive a ball on and on while the character never sank.
pub(super) fn centre_of_pressure<T: Types>(
    world: &impl Backend<T>,
    subject: &Subject<'_>,
    footing: &Footing,
    memory: &mut Memory,
) -> V3 {
    let Subject { config, stance, .. } = *subject;
    if !subject.shape().is_flat() {
        return footing.offset;
    }
    let (source, frame) = ((world, PhantomData), stance.frame());
    memory.with(&source, config, subject.filter, frame, |around| {
        // At half a radius, the floor of a cart is nearer than its wall.
        let centre = V3::y() * (config.radius() / 2.0);
        let contact = frame.vector_in(footing.offset);
        let range = (contact - centre).norm() + around.tolerance.touch;
        let within = Volume::ball(centre, range);
        // The contact will do where the ground cannot be read.
        let _ = around.gather(V3::zeros(), within.bounds());
        let is_ground = |_, owner: &Owner| owner.collider == footing.collider;
        let is_on_its_face = |at: &Proximity| {
            let between = Volume::ball((at.point + contact) / 2.0, around.tolerance.touch);
            let surface = around.nearest_of(&between, is_ground);
            surface.is_none_or(|surface| surface.distance >= -around.tolerance.slop)
        };
        let nearest = around.nearest_of(&within, is_ground).filter(is_on_its_face);
        let Some(at) = nearest else {
            return footing.offset;
        };
        // Right on its edge it would topple a crate, while the far edge held the character up.
        let point = frame.vector_out(at.point);
        let body = footing
            .body
            .and_then(|id| world.body(id))
            .filter(|_| !at.on_face);
        let inward = body.map(|body| narrow(widen(body.centre_of_mass) - stance.feet) - point);
        point
            + capped(
                across(inward.unwrap_or_default(), stance.up),
                config.skin_width(),
            )
    })
}

/// The body that `top` lies on straight below its `point`, within `depth`, and the point on that.
fn under(
    around: &Surroundings<'_, '_>,
    (top, point): (BodyId, V3),
    depth: f32,
) -> Option<(BodyId, V3)> {
    let is_other = |owner: u32| around.owners()[owner as usize].body != Some(top);
    // It starts inside `top`, clear of what lies on that.
    let from = point - V3::y() * around.tolerance.touch;
    let hits = around.pieces().of(is_other).filter_map(|(tag, piece)| {
        Some((around.owner(tag).body, piece.ray(from, -V3::y() * depth)?))
    });
    let (body, hit) = hits.min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction))?;
    let touch = Volume::ball(hit.point, around.limits.skin);
    around.nearest_of(&touch, |_, owner| owner.body == Some(top))?;
    Some((body?, hit.point))
}
