//! Bodies that ran into the character during the last step. The engine's solver ignores characters,
//! so each body's path is swept here, and the two share the hit by mass.

use super::gather::Obstacles;
use super::walk::level;
use super::{Mover, Stop};
use crate::backend::{BodyId, BodyKind, Owner, Surface};
use crate::geometry::capsule::{Axis, Proximity};
use crate::math::{V3, capped, unit};

/// How fast the feet's grip slows a shove, in m/s². Without it a character would drift for ever.
const GRIP: f32 = 10.0;
/// Lets a body at exactly `max_impact_speed` count, despite rounding and a tick of gravity.
const SPEED_ALLOWANCE: f32 = 1.05;

/// Where a body's last step met the character.
struct Hit {
    at: Proximity,
    /// The rest of the body's step.
    overrun: V3,
    restitution: f32,
}

impl Mover<'_, '_> {
    #[inline]
    pub(super) fn is_shoving(&self, body: Option<BodyId>) -> bool {
        self.buffers
            .shifts
            .iter()
            .any(|(shover, _)| Some(*shover) == body)
    }

    #[inline]
    pub(super) fn shove(&mut self, carried: V3) -> Result<(), Stop> {
        let is_moving =
            |owner: &Owner| matches!(owner.kind, BodyKind::Kinematic | BodyKind::Dynamic);
        // A character that was just put here was not in anything's way.
        if self.subject.stance.fresh || !self.scene.owners.iter().any(is_moving) {
            return Ok(());
        }
        let mut shove = V3::zeros();
        for index in 0..self.scene.owners.len() {
            let owner = self.scene.owners[index];
            let Some(body) = owner.body.filter(|_| is_moving(&owner)) else {
                continue;
            };
            let Some(hit) = self.hit_by(&owner, carried) else {
                continue;
            };
            let (direction, depth) = if owner.kind == BodyKind::Dynamic {
                self.bounce(body, &hit)
            } else {
                self.buffers.shifts.push((body, V3::zeros()));
                (hit.at.normal, hit.overrun.dot(&hit.at.normal))
            };
            // Two bodies that shove the same way do not shove twice as far.
            shove += direction * (depth - shove.dot(&direction)).max(0.0);
        }
        if self
            .buffers
            .shifts
            .iter()
            .any(|(_, shift)| *shift != V3::zeros())
        {
            self.gathered = None;
            self.cover(V3::zeros(), shove)?;
        }
        if shove == V3::zeros() {
            return Ok(());
        }
        let shove = self.limited(shove);
        self.force(shove, Obstacles::Bystanders)
    }

    fn hit_by(&mut self, owner: &Owner, carried: V3) -> Option<Hit> {
        let ground = self.footing.and_then(|footing| footing.body);
        if owner.sensor
            || [ground, self.subject.released].contains(&owner.body)
            || self.is_shoving(owner.body)
        {
            return None;
        }
        let motion = owner.velocity * self.request.dt - carried;
        // Recovery follows a slow wall exactly, turning included, where a straight sweep would not.
        let least = if owner.kind == BodyKind::Dynamic {
            self.size.tolerance
        } else {
            self.size.stride
        };
        let most = self.subject.config.max_impact_speed() * self.request.dt * SPEED_ALLOWANCE;
        if !(least..=most).contains(&motion.norm()) {
            return None;
        }
        let here = self.axis(self.feet);
        let from = Axis {
            base: here.base + motion,
            ..here
        };
        let same_body = |_, other: &Owner| other.body == owner.body && !other.sensor;
        let (share, tag, at) = self.sweep(from, self.reach, -motion, same_body)?;
        let part = &self.scene.owners[tag.owner as usize];
        let passes = part.surface == Surface::OneWay
            && (at.normal.y < self.size.walkable || at.distance < self.size.radius);
        let began_inside = at.distance < self.reach / 2.0;
        (!passes && !began_inside).then_some(Hit {
            at,
            overrun: motion * (1.0 - share),
            restitution: part.restitution,
        })
    }

    /// Turns a loose body back, and gives the direction and distance of the character's own share.
    fn bounce(&mut self, body: BodyId, hit: &Hit) -> (V3, f32) {
        // The round bottom would press a rolling ball into the floor.
        let mut normal = hit.at.normal;
        if self.footing.is_some() && normal.y > 0.0 {
            normal = unit(level(normal)).unwrap_or(normal);
        }
        let direction = self.frame.vector_out(-normal);
        let wanted = self.wanted_speed(direction);
        let sliding = self.subject.stance.shoved.dot(&direction) + GRIP * self.request.dt;
        let speed = if wanted > 0.0 {
            wanted
        } else {
            wanted.min(sliding)
        };
        let Some((before, after)) = self.speeds_of_push(body, direction, speed, hit.restitution)
        else {
            return (normal, 0.0);
        };

        let kept = if before < 0.0 {
            (after / before).clamp(0.0, 1.0)
        } else {
            0.0
        };
        let depth = hit.overrun.dot(&normal).max(0.0);
        // Back along its own path is the only long way that is known to be free.
        let back = if depth > self.size.stride {
            -hit.overrun
        } else {
            -normal * depth
        };
        let shift = self
            .frame
            .vector_out(capped(back, hit.overrun.norm()) * (1.0 - kept));
        self.buffers.shifts.push((body, shift));
        self.add_push(body, direction, after, shift);
        self.plan.stance.shoved += direction * after.min(0.0);
        (normal, depth * kept)
    }
}
