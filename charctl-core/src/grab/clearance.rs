//! Keeps a held body from being steered into things.
//!
//! An engine's contacts are soft. A body that is given a new velocity into a wall before every step
//! sinks in a little more each time, and comes out on the other side.

use super::ridden::Ridden;
use crate::backend::{BodyId, BodyKind};
use crate::geometry::planes::{MAX_PLANES, Planes};
use crate::math::{V3, narrow};
use crate::surroundings::Surroundings;

/// The gap that is kept, as a share of the skin. In touch, a body would catch on seams.
const GAP: f32 = 0.25;
/// How hard it is pressed on a character, or on a body too heavy to grab, in m/s². Contacts bear that.
const PRESS: f32 = 60.0;

/// What is near a held body for one step. Motions are along the axes of `around`.
pub(super) struct Clearance<'a, 'm, 'w> {
    pub around: &'a Surroundings<'m, 'w>,
    pub held: BodyId,
    pub ridden: &'a Ridden,
    /// A loose body up to this mass, in kilograms, is simply knocked aside.
    pub light: f32,
    pub dt: f32,
}

/// A piece in the way of the held body.
struct Obstacle {
    normal: V3,
    /// The least that the held body must move along `normal`.
    least: f32,
    /// The piece's own motion.
    motion: V3,
}

impl Clearance<'_, '_, '_> {
    /// The motion nearest to `wanted` that runs into nothing. Where it slides, it goes no more than
    /// so far along the direction of the `holder`.
    pub(super) fn allowed(&self, wanted: V3, holder: Option<(V3, f32)>) -> V3 {
        let (mut planes, mut motion) = (Planes::default(), wanted);
        // Sliding along a wall must not take it into its holder, who would push it back each tick.
        if let Some((direction, most)) = holder {
            planes.push(-direction, -most);
        }
        for _ in usize::from(holder.is_some())..MAX_PLANES {
            let Some(obstacle) = self.worst_obstacle(motion) else {
                break;
            };
            planes.push(obstacle.normal, obstacle.least);
            // In a wedge, the nearest place with a gap on both sides is far away, and going there
            // would shoot the body out. It stays with the wedge then.
            let most = (wanted - obstacle.motion).norm() + GAP * self.around.limits.skin;
            match planes.nearest(wanted, self.around.tolerance.slop) {
                Some(nearest) if (nearest - wanted).norm() <= most => motion = nearest,
                _ => return obstacle.motion,
            }
        }
        motion
    }

    /// The obstacle that `motion` goes farthest into.
    fn worst_obstacle(&self, motion: V3) -> Option<Obstacle> {
        let (around, frame) = (self.around, self.around.frame());
        let (mut worst, mut found) = (2.0 * around.tolerance.slop, None);
        around.each_pair(self.held, |_| true, &mut |owner, pair| {
            let body = owner.body.and_then(|id| around.world().body(id));
            let is_loose = owner.kind == BodyKind::Dynamic
                && !owner.body.is_some_and(|id| self.ridden.has(id));
            if is_loose && body.is_none_or(|body| body.mass <= self.light) {
                return;
            }
            let Some(gap) = pair.separation() else { return };
            let velocity = body.map(|body| body.velocity_at(narrow(frame.point_out(gap.point))));
            let theirs = frame.vector_in(velocity.unwrap_or_default()) * self.dt;
            let is_character = owner.kind == BodyKind::Character;
            let is_rider = is_character && owner.body.is_some_and(|id| self.ridden.has_rider(id));
            let room = if is_loose || (is_character && !is_rider) {
                gap.distance.max(0.0) + PRESS * around.world().length_unit() * self.dt * self.dt
            } else {
                // A character pushes back whatever is in its skin.
                let kept = (GAP + f32::from(is_rider)) * around.limits.skin;
                // Half of what the gap lacks is made up in each step, so that it does not hop.
                let room = gap.distance.max(0.0) - kept;
                room.max(room / 2.0)
            };
            let least = theirs.dot(&gap.normal) - room;
            let shortfall = least - motion.dot(&gap.normal);
            if shortfall > worst && (room < 0.0 || is_rider || !pair.misses(motion - theirs)) {
                worst = shortfall;
                found = Some(Obstacle {
                    normal: gap.normal,
                    least,
                    motion: theirs,
                });
            }
        });
        found
    }
}
