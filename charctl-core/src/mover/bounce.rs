//! How a loose body and the character share a hit.

use super::push::{add_push, speeds_of_push, wanted_speed};
use super::state::Mover;
use crate::backend::BodyId;
use crate::geometry::capsule::Proximity;
use crate::math::{V3, capped, level, unit};

/// How fast the feet's grip slows a shove, in m/s². Without it a character would drift for ever.
const GRIP: f32 = 10.0;

/// Where a body's last step met the character.
pub(super) struct Impact {
    pub at: Proximity,
    /// The rest of the body's step.
    pub overrun: V3,
    pub restitution: f32,
}

/// How the character and a body share an impact.
pub(super) struct Response {
    /// Which way the character goes, and how far.
    pub direction: V3,
    pub distance: f32,
    /// How far the body goes back, along the world's axes.
    pub body_shift: V3,
}

/// Turns a loose body back.
pub(super) fn bounce(
    mover: &mut Mover<'_, '_, '_>,
    body: BodyId,
    impact: &Impact,
) -> Option<Response> {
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
