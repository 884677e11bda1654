//! Characters that push each other, and heads that carry or cannot be stood on.
//!
//! A move changes no other character. It reads the [`Press`] that each neighbour left, gives way
//! to those by its own rules for walls and ground, and leaves its own. So a push never puts anyone
//! in a wall, the order of moves does not matter, and a queue passes a push on by one link a tick.

mod beside;
mod rank;
mod way;

use self::beside::{avatar_of, is_character, list_neighbours};
use self::way::Way;
use super::push::MAX_SPEED;
use super::state::Mover;
use crate::backend::Press;
use crate::ground::FootingKind;
use crate::math::{V3, capped, is_finite, level, unit};
use crate::tuning::Tuning;

/// Whether this phase has anything to do.
#[inline]
pub(super) fn is_on(config: &Tuning) -> bool {
    config.limits().pushes_characters || !config.stands_on_characters()
}

/// What other characters add to a move of `wanted` on a belt that adds `conveyed`, once immovable
/// bodies have `pushed` the character. Notes its own press in the plan.
#[inline(never)]
pub(super) fn give_way(mover: &mut Mover<'_, '_, '_>, [wanted, conveyed, pushed]: [V3; 3]) -> V3 {
    let dt = mover.request.dt;
    let per_second = |motion: V3| {
        let most = MAX_SPEED * mover.around.world().length_unit();
        Some(level(motion) / dt)
            .filter(|velocity| is_finite(*velocity))
            .map_or(V3::zeros(), |velocity| capped(velocity, most))
    };
    let (wanted, belt, pushed) = (per_second(wanted), per_second(conveyed), per_second(pushed));
    // What rounding leaves of a rise or a fall has a heading, which would give it a place in a queue.
    let is_going = wanted.norm() * dt > mover.around.tolerance.slop;
    let wanted = if is_going { wanted } else { V3::zeros() };
    let mut way = Way::new(mover, wanted);
    let has_company = dt > 0.0 && mover.around.owners().iter().any(is_character);
    // Its press may be read by one that this move has not gathered.
    if has_company || (dt > 0.0 && mover.around.limits.pushes_characters) {
        way.pass_on(mover, pushed);
    }
    if has_company {
        let mut others = std::mem::take(mover.neighbours);
        list_neighbours(mover, &mut others);
        others.iter().for_each(|other| way.queue_with(mover, other));
        others.iter().for_each(|other| way.meet(mover, other));
        for other in &others {
            if way.passes(mover, other) {
                mover.around.pass_through(other.body);
            }
        }
        *mover.neighbours = others;
    }
    let decided = way.decide();
    mover.plan.crushed |= decided.is_crushed;
    if mover.around.limits.pushes_characters {
        let out = |velocity: V3| mover.around.frame().vector_out(velocity + belt);
        mover.plan.press = Some(Press {
            velocity: out(decided.pressing),
            mass: decided.mass,
            wanted: mover.around.frame().vector_out(wanted),
            own_mass: mover.subject.config.push_mass(),
            is_riding: false,
        });
    }
    mover.limited((decided.velocity - wanted) * dt)
}

/// Follows up a move of `wanted`, to which others added `shift`.
#[inline(never)]
pub(super) fn after_travel(mover: &mut Mover<'_, '_, '_>, wanted: V3, shift: V3) {
    // Being moved is no part of its own travel, but being held back is.
    let frame = mover.around.frame();
    let direction = unit(shift).unwrap_or_default();
    let went = frame.vector_in(mover.plan.travelled).dot(&direction);
    let beyond = (went - wanted.dot(&direction).max(0.0)).min(shift.norm());
    mover.plan.travelled -= frame.vector_out(direction * beyond.max(0.0));

    // A wedge still holds, or the character could never jump out of it.
    let is_on_head = mover.walker.footing.is_some_and(|footing| {
        footing.kind != FootingKind::Wedge
            && mover.owner_of(footing.collider).is_some_and(is_character)
    });
    if is_on_head && !mover.subject.config.stands_on_characters() {
        (mover.walker.footing, mover.plan.sliding) = (None, true);
    }
}

/// After a finished move: makes the character that it stands on its carrier, if both push.
#[inline(never)]
pub(super) fn mount(mover: &mut Mover<'_, '_, '_>) {
    let world = mover.around.world();
    let bearer = (mover.walker.footing)
        .and_then(|footing| mover.owner_of(footing.collider))
        .and_then(avatar_of)
        .filter(|bearer| world.press(*bearer).is_some());
    let plan = &mut *mover.plan;
    if let (Some(bearer), Some(ground), Some(press)) =
        (bearer, &mut plan.stance.ground, &mut plan.press)
    {
        ground.footing.body = Some(bearer.body);
        ground.pose = world.body(bearer.body).map(|body| body.pose);
        press.is_riding = true;
    }
}
