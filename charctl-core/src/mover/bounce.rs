//! How a loose body and the character share a hit.

use super::plan::Push;
use super::push::{add_push, speeds_of_push, wanted_speed};
use super::state::Mover;
use crate::Config;
use crate::backend::{BodyId, BodyState};
use crate::geometry::capsule::Proximity;
use crate::math::{V3, capped, is_finite, level, unit};

/// How fast the feet's grip slows a shove, in m/s². Without it a character would drift for ever.
const GRIP: f32 = 10.0;

/// A hit from above that is within this cosine, about 45°, of the ground's normal is taken by the
/// ground. The character could give way to it only by shooting out sideways.
const BACKED: f32 = 0.7;
/// A body of over this many times `push_mass` crushes a character that cannot give way to it.
const CRUSHING: f32 = 10.0;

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
    let footing = mover.walker.footing;
    if footing.is_some_and(|footing| footing.normal.dot(&normal) < -BACKED) {
        return bear(mover, body, impact);
    }
    let direction = mover.around.frame().vector_out(-normal);
    let wanted = wanted_speed(mover, direction);
    let grip = GRIP * mover.around.world().length_unit();
    let sliding = mover.subject.stance.shove_velocity.dot(&direction) + grip * mover.request.dt;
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
    let body_shift = way_back(mover, impact, normal) * (1.0 - kept);
    add_push(mover, body, direction, after, body_shift);
    mover.plan.stance.shove_velocity += direction * after.min(0.0);
    Some(Response {
        direction: normal,
        distance: depth * kept,
        body_shift,
    })
}

/// Slows the bodies that were to `shove` the character, and `achieved` less because a wall backs it.
/// Both are along the world's axes. Returns whether any body was taken back.
pub(super) fn hold_back(mover: &mut Mover<'_, '_, '_>, shove: V3, achieved: V3) -> bool {
    let (config, mut any) = (mover.subject.config, false);
    for push in &mut mover.lists.pushes[mover.plan.pushes.start as usize..] {
        let [asked, got] = [shove, achieved].map(|way| -way.dot(&push.direction));
        let shortfall = asked - got.max(0.0);
        let body = mover.around.world().body(push.body);
        if shortfall <= mover.around.tolerance.touch || body.is_none_or(|b| crushes(config, &b)) {
            continue;
        }
        let closing = (mover.plan.start_velocity.dot(&push.direction) - push.speed).max(0.0);
        let lost = closing * shortfall / asked;
        push.speed += lost;
        push.shift += push.direction * shortfall;
        mover.plan.stance.shove_velocity += push.direction * lost;
        mover
            .around
            .add_shover(push.body, push.direction * shortfall);
        any = true;
    }
    any
}

fn crushes(config: &Config, body: &BodyState) -> bool {
    body.mass > CRUSHING * config.push_mass()
}

/// Stops a body that came down on a standing character, as the ground would have.
fn bear(mover: &mut Mover<'_, '_, '_>, body: BodyId, impact: &Impact) -> Option<Response> {
    let state = mover.around.world().body(body)?;
    let direction = mover.around.frame().vector_out(-impact.at.normal);
    let carried = mover.plan.start_velocity.dot(&direction);
    let closing = carried - state.velocity.dot(&direction);
    let speed = carried + impact.restitution * closing.max(0.0);
    let shift = way_back(mover, impact, impact.at.normal);
    if !(speed.is_finite() && is_finite(shift)) {
        return None;
    }
    mover.plan.crushed |= crushes(mover.subject.config, &state);
    mover.lists.pushes.push(Push {
        body,
        direction,
        speed,
        shift,
    });
    Some(Response {
        direction: impact.at.normal,
        distance: 0.0,
        body_shift: shift,
    })
}

/// What takes a body back out of the character along `normal`, along the world's axes.
fn way_back(mover: &Mover<'_, '_, '_>, impact: &Impact, normal: V3) -> V3 {
    let depth = impact.overrun.dot(&normal).max(0.0);
    // Back along its own path is the only long way that is known to be free.
    let back = if depth > mover.around.limits.substep {
        -impact.overrun
    } else {
        -normal * depth
    };
    mover
        .around
        .frame()
        .vector_out(capped(back, impact.overrun.norm()))
}
