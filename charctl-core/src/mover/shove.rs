//! Bodies that ran into the character during the last step. The engine's solver ignores characters,
//! so each body's path is swept here, and the two share the hit by mass.

use super::push::{add_push, speeds_of_push, wanted_speed};
use super::state::Mover;
use super::travel::displace;
use crate::backend::{BodyId, BodyKind, Owner, Surface};
use crate::geometry::capsule::Proximity;
use crate::math::{V3, capped, level, unit};
use crate::surroundings::{Hit, Obstacles, Stop};
use crate::tolerance::IMPACT_SPEED_ALLOWANCE;

/// How fast the feet's grip slows a shove, in m/s². Without it a character would drift for ever.
const GRIP: f32 = 10.0;

/// Where a body's last step met the character.
struct Impact {
    at: Proximity,
    /// The rest of the body's step.
    overrun: V3,
    restitution: f32,
}

#[inline]
pub(super) fn shove(mover: &mut Mover<'_, '_, '_>, carried: V3) -> Result<(), Stop> {
    let is_moving = |owner: &Owner| matches!(owner.kind, BodyKind::Kinematic | BodyKind::Dynamic);
    // A character that was just put here was not in anything's way.
    if mover.subject.stance.just_placed || !mover.around.owners().iter().any(is_moving) {
        return Ok(());
    }
    let (mut shove, mut any_turned_back) = (V3::zeros(), false);
    for index in 0..mover.around.owners().len() {
        let owner = mover.around.owners()[index];
        let Some(body) = owner.body.filter(|_| is_moving(&owner)) else {
            continue;
        };
        let Some(impact) = impact_of(mover, &owner, carried) else {
            continue;
        };
        let response = if owner.kind == BodyKind::Dynamic {
            bounce(mover, body, &impact)
        } else {
            Some(Response {
                direction: impact.at.normal,
                distance: impact.overrun.dot(&impact.at.normal),
                body_shift: V3::zeros(),
            })
        };
        let Some(response) = response else {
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

/// How the character and a body share an impact.
struct Response {
    /// Which way the character goes, and how far.
    direction: V3,
    distance: f32,
    /// How far the body goes back, along the world's axes.
    body_shift: V3,
}

fn impact_of(mover: &Mover<'_, '_, '_>, owner: &Owner, carried: V3) -> Option<Impact> {
    let (around, walker, dt) = (&*mover.around, &mover.walker, mover.request.dt);
    let ground = walker.footing.and_then(|footing| footing.body);
    if owner.sensor
        || [ground, mover.subject.released].contains(&owner.body)
        || around.is_shoving(owner.body)
    {
        return None;
    }
    let motion = owner.velocity * dt - carried;
    // Recovery follows a slow wall exactly, turning included, where a straight sweep would not.
    let least = if owner.kind == BodyKind::Dynamic {
        around.tolerance.slop
    } else {
        around.limits.substep
    };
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

/// Turns a loose body back.
fn bounce(mover: &mut Mover<'_, '_, '_>, body: BodyId, impact: &Impact) -> Option<Response> {
    // A contact under the character would press a rolling ball into the floor.
    let mut normal = impact.at.normal;
    if mover.walker.footing.is_some() && normal.y > 0.0 {
        normal = unit(level(normal)).unwrap_or(normal);
    }
    let direction = mover.around.frame().vector_out(-normal);
    let wanted = wanted_speed(mover, direction);
    let sliding = mover.subject.stance.shove_velocity.dot(&direction) + GRIP * mover.request.dt;
    let speed = if wanted > 0.0 {
        wanted
    } else {
        wanted.min(sliding)
    };
    let (before, after) = speeds_of_push(mover, body, direction, speed, impact.restitution)?;

    // The share of its speed toward the character that the body keeps.
    let kept = if before < 0.0 {
        (after / before).clamp(0.0, 1.0)
    } else {
        0.0
    };
    let depth = impact.overrun.dot(&normal).max(0.0);
    // Back along its own path is the only long way that is known to be free.
    let back = if depth > mover.around.limits.substep {
        -impact.overrun
    } else {
        -normal * depth
    };
    let back = capped(back, impact.overrun.norm()) * (1.0 - kept);
    let body_shift = mover.around.frame().vector_out(back);
    add_push(mover, body, direction, after, body_shift);
    mover.plan.stance.shove_velocity += direction * after.min(0.0);
    Some(Response {
        direction: normal,
        distance: depth * kept,
        body_shift,
    })
}
