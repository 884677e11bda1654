//! Loose bodies that ran into the character during the last step. The engine's solver ignores
//! characters, so each body's path is swept here, and the two share the hit by mass.

use super::bounce::{Impact, bounce};
use super::state::Mover;
use super::travel::displace;
use crate::backend::{BodyKind, Owner, Surface};
use crate::math::V3;
use crate::surroundings::{Hit, Obstacles, Stop};
use crate::tolerance::IMPACT_SPEED_ALLOWANCE;

#[inline]
pub(super) fn shove(mover: &mut Mover<'_, '_, '_>) -> Result<(), Stop> {
    let is_loose = |owner: &Owner| owner.kind == BodyKind::Dynamic;
    // A character that was just put here was not in anything's way.
    if mover.subject.stance.just_placed || !mover.around.owners().iter().any(is_loose) {
        return Ok(());
    }
    let (mut shove, mut any_turned_back) = (V3::zeros(), false);
    for index in 0..mover.around.owners().len() {
        let owner = mover.around.owners()[index];
        let Some(body) = owner.body.filter(|_| is_loose(&owner)) else {
            continue;
        };
        let Some(impact) = impact_of(mover, &owner) else {
            continue;
        };
        let Some(response) = bounce(mover, body, &impact) else {
            continue;
        };
        mover.around.add_shover(body, response.body_shift);
        any_turned_back |= response.body_shift != V3::zeros();
        // Two bodies that shove the same way do not shove twice as far.
        shove += response.direction * (response.distance - shove.dot(&response.direction)).max(0.0);
    }
    if any_turned_back {
        mover.cover(V3::zeros(), shove)?;
    }
    if shove == V3::zeros() {
        return Ok(());
    }
    let shove = mover.limited(shove);
    displace(mover, shove, Obstacles::Bystanders)
}

fn impact_of(mover: &Mover<'_, '_, '_>, owner: &Owner) -> Option<Impact> {
    let (around, walker, dt) = (&*mover.around, &mover.walker, mover.request.dt);
    let ground = walker.footing.and_then(|footing| footing.body);
    if owner.sensor
        || [ground, mover.subject.released].contains(&owner.body)
        || around.is_shoving(owner.body)
    {
        return None;
    }
    let motion = around.relative_motion(owner.velocity);
    let least = around.tolerance.slop;
    let most = mover.subject.config.max_impact_speed() * dt * IMPACT_SPEED_ALLOWANCE;
    if !(least..=most).contains(&motion.norm()) {
        return None;
    }
    // Seen from the body, it is the character that moved.
    let start = walker.shape.padded(walker.feet).shifted(motion);
    let same_body = |_, other: &Owner| other.body == owner.body && !other.sensor;
    let Hit { share, tag, at } = around.sweep_against(&start, -motion, same_body)?;
    let part = around.owner(tag);
    let passes = part.surface == Surface::OneWay
        && (at.normal.y < around.limits.walkable || !walker.shape.is_clear_of(&at, 0.0));
    (!passes && !start.is_deep_in(&at)).then_some(Impact {
        at,
        overrun: motion * (1.0 - share),
        restitution: part.restitution,
    })
}
