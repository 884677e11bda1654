//! Which body takes a character's weight, and how much of it.

use std::marker::PhantomData;

use crate::backend::{Backend, BodyId, BodyKind, BodyState, Region, Types};
use crate::math::V3;
use crate::mover::Subject;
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
    if most_mass(&bearer.1) >= config.weight() {
        return Some(bearer);
    }
    let (source, frame) = ((world, PhantomData), stance.frame());
    memory.with(&source, config, subject.filter, frame, |around| {
        let contact = frame.vector_in(footing.offset);
        let column = Region::new(contact - V3::y() * stance.height, contact);
        // What cannot be read there bears nothing.
        let _ = around.gather(V3::zeros(), column.grown(config.radius()));
        let pile = std::iter::successors(footing.body, |&top| under(around, top, contact));
        for body in pile.take(MAX_PILE).map_while(loose) {
            if body.1.mass > bearer.1.mass && most_mass(&bearer.1) < config.weight() {
                bearer = body;
            }
        }
    });
    Some(bearer)
}

/// The body that `top` lies on, nearest to the line down from `contact`.
fn under(around: &Surroundings<'_, '_>, top: BodyId, contact: V3) -> Option<BodyId> {
    let limits = &around.limits;
    let mut nearest = (f32::INFINITY, None);
    around.each_pair(top, |_| true, &mut |owner, pair| {
        let Some(gap) = pair.separation() else { return };
        let aside = (gap.point - contact).xz().norm();
        if gap.distance < limits.skin && gap.normal.y > limits.walkable && aside < nearest.0 {
            nearest = (aside, owner.body);
        }
    });
    nearest.1
}
