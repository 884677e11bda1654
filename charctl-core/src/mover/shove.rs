//! Loose bodies that ran into the character during the last step. The engine's solver ignores
//! characters, so each body's path is swept here, and the two share the hit by mass.

use super::bounce::{Impact, bounce, hold_back};
use super::state::Mover;
use super::travel::displace;
use crate::backend::{BodyKind, Owner, Surface};
use crate::geometry::planes::Planes;
use crate::math::{V3, narrow};
use crate::surroundings::{Hit, Obstacles, Stop};
use crate::tolerance::IMPACT_SPEED_ALLOWANCE;

#[inline]
pub(super) fn shove(mover: &mut Mover<'_, '_, '_>) -> Result<(), Stop> {
    let is_loose = |owner: &Owner| owner.kind == BodyKind::Dynamic;
    // A character that was just put here was not in anything's way.
    if mover.subject.stance.just_placed || !mover.around.owners().iter().any(is_loose) {
        return Ok(());
    }
    if !(mover.around.world()).is_avatar_enabled(mover.subject.filter.avatar) {
        return Ok(());
    }
    let (mut shoves, mut any_turned_back) = (Shoves::default(), false);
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
        shoves.add(response.direction, response.distance);
    }
    let shove = shoves.together();
    if any_turned_back {
        mover.cover(V3::zeros(), shove)?;
    }
    if shove == V3::zeros() {
        return Ok(());
    }
    let shove = mover.limited(shove);
    let start = mover.feet_in_world();
    displace(mover, shove, Obstacles::Bystanders)?;
    let achieved = narrow(mover.feet_in_world() - start);
    if hold_back(mover, mover.around.frame().vector_out(shove), achieved) {
        mover.cover(V3::zeros(), V3::zeros())?;
    }
    Ok(())
}

/// What several bodies ask of the character, whatever the order in which they were found.
#[derive(Default)]
struct Shoves {
    planes: Planes,
    sum: V3,
    length: f32,
}

impl Shoves {
    fn add(&mut self, direction: V3, distance: f32) {
        self.planes.push(direction, distance);
        self.sum += direction * distance;
        self.length += distance;
    }

    /// The shortest way that is clear of each, so two that shove alike do not shove twice as far.
    /// Where they are opposed there is no short way, and they add up.
    fn together(&self) -> V3 {
        let clear = self.planes.nearest(V3::zeros(), 0.0);
        (clear.filter(|way| way.norm() <= self.length)).unwrap_or(self.sum)
    }
}

fn impact_of(mover: &Mover<'_, '_, '_>, owner: &Owner) -> Option<Impact> {
    let (around, walker, dt) = (&*mover.around, &mover.walker, mover.request.dt);
    if owner.sensor
        || [mover.carrier(), mover.subject.released].contains(&owner.body)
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
