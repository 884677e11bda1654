//! The character goes along with its frame, and gives way to the immovable bodies that move
//! otherwise.
//!
//! The world is gathered as the step left it. So the character is put where its frame took it, and
//! each convoy is then asked whether it lay in the way. Seen from a convoy nothing else has moved:
//! the character slid from where it was to where it was put. Fixed geometry is a convoy like any
//! other, so a wall acts the same whether it moves or the floor does.

use super::frame;
use super::state::Mover;
use super::travel::displace;
use crate::backend::Owner;
use crate::math::{V3, narrow, unit, widen};
use crate::surroundings::{Convoy, Obstacles, Stop, is_immovable};
use crate::tolerance::IMPACT_SPEED_ALLOWANCE;

/// The most convoys that one move gives way to. Recovery deals with any more.
const MAX_CONVOYS: usize = 4;

/// Takes the character `carried` along, and gathers for the move of `wanted` that is to follow.
/// Returns how far that put it from where its frame alone would have.
#[inline]
pub(super) fn carry(mover: &mut Mover<'_, '_, '_>, carried: V3, wanted: V3) -> Result<V3, Stop> {
    if carried == V3::zeros() {
        mover.cover(V3::zeros(), wanted)?;
        if !mover.around.has_motion() && !mover.subject.stance.just_placed {
            return Ok(V3::zeros());
        }
    }
    // Where it was is the only place that is known to be on its side of every fixed wall.
    carry_among_convoys(mover, carried, wanted)
        .inspect_err(|_| mover.put_at(mover.subject.stance.feet))
}

#[inline(never)]
fn carry_among_convoys(mover: &mut Mover<'_, '_, '_>, carried: V3, wanted: V3) -> Result<V3, Stop> {
    if carried != V3::zeros() {
        mover.walker.feet = carried;
        mover.around.set_carried(carried);
        mover.cover_both_ways(carried, wanted)?;
    }
    if mover.subject.stance.just_placed && mover.plan.stance.anchor.is_none() {
        mover.plan.start_velocity = frame::first_velocity(mover, carried);
        if mover.plan.start_velocity == V3::zeros() && carried != V3::zeros() {
            mover.put_at(mover.subject.stance.feet);
            mover.around.set_carried(V3::zeros());
        }
        mover.cover(V3::zeros(), wanted)?;
    }
    let start = mover.feet_in_world();
    let mut met = [None; MAX_CONVOYS];
    for turn in 0..MAX_CONVOYS {
        // Fixed geometry is never left out.
        let Some(convoy) = first_in_the_way(mover, &met, turn + 1 == MAX_CONVOYS) else {
            break;
        };
        give_way(mover, convoy, turn == 0)?;
        mover.cover(V3::zeros(), wanted)?;
        met[turn] = Some(convoy);
    }
    Ok((mover.around.frame()).vector_in(narrow(mover.feet_in_world() - start)))
}

/// What is left of `wanted`, once the character has been `pushed`. In the air a push takes the
/// place of a move the same way, and does not add to it.
pub(super) fn left_of(mover: &Mover<'_, '_, '_>, wanted: V3, pushed: V3) -> V3 {
    let Some(direction) = unit(pushed) else {
        return wanted;
    };
    // The slop keeps it touching what pushed it, despite rounding.
    let along = wanted.dot(&direction) + mover.around.tolerance.slop;
    wanted - direction * along.clamp(0.0, pushed.norm())
}

/// The convoy that the character met first in the last step, of those that are not `met` yet.
fn first_in_the_way(
    mover: &Mover<'_, '_, '_>,
    met: &[Option<Convoy>],
    only_fixed: bool,
) -> Option<Convoy> {
    let (around, dt) = (&*mover.around, mover.request.dt);
    let convoy = |velocity, leader| Convoy {
        velocity,
        spread: mover.convoy_spread(),
        leader,
        ground: mover.carrier(),
    };
    let fixed = convoy(V3::zeros(), None);
    let is_fixed_open = !met.iter().flatten().any(Convoy::is_at_rest);
    // Fixed geometry counts at any speed, even where one gather could not reach all of it.
    let hit_of_fixed = is_fixed_open.then(|| {
        let is_moved = around.relative_motion(V3::zeros()) != V3::zeros();
        share_to(mover, &fixed)
            .or((is_moved && !mover.covers(way_back(mover, &fixed))).then_some(1.0))
    });
    // Of two that it touched already the faster is first, whatever order the engine found them in.
    let rank =
        |share: f32, convoy: &Convoy| (share, -around.relative_motion(convoy.velocity).norm());
    let mut first = hit_of_fixed
        .flatten()
        .map(|share| (rank(share, &fixed), fixed));

    // A character that was just put here was not in anything's way.
    if !only_fixed && !mover.subject.stance.just_placed {
        let fastest = mover.subject.config.max_impact_speed() * dt * IMPACT_SPEED_ALLOWANCE;
        for owner in around.owners().iter().filter(|owner| is_immovable(owner)) {
            let own = convoy(owner.velocity, owner.body);
            let is_known = met
                .iter()
                .flatten()
                .chain([&fixed])
                .any(|c| c.contains(owner));
            if !is_known
                && own.contains(owner)
                && around.relative_motion(own.velocity).norm() <= fastest.max(around.limits.substep)
                && let Some(share) = share_to(mover, &own)
                && first.is_none_or(|(least, _)| rank(share, &own) < least)
            {
                first = Some((rank(share, &own), own));
            }
        }
    }
    first.map(|(_, convoy)| convoy)
}

/// From the feet to where they were before the last step, as seen from `convoy`.
fn way_back(mover: &Mover<'_, '_, '_>, convoy: &Convoy) -> V3 {
    let back = narrow(mover.subject.stance.feet - mover.feet_in_world());
    mover.around.frame().vector_in(back) + convoy.velocity * mover.request.dt
}

/// The share of the last step that had passed when the character met `convoy`, if it did.
fn share_to(mover: &Mover<'_, '_, '_>, convoy: &Convoy) -> Option<f32> {
    let (around, walker) = (&*mover.around, &mover.walker);
    let distance = around.relative_motion(convoy.velocity).norm();
    // Recovery deals with less, which may be only the rounding in an engine's velocity.
    if distance <= around.tolerance.touch {
        return None;
    }
    // A slower sensor cannot cross the character unseen.
    let is_fast = distance > around.limits.substep;
    let is_met = |_, owner: &Owner| (is_fast || !owner.sensor) && convoy.contains(owner);
    let back = way_back(mover, convoy);
    let start = walker.shape.padded(walker.feet).shifted(back);
    Some(around.sweep_against(&start, -back, is_met)?.share)
}

/// Slides along `convoy` from where the character was, and then goes to where that ended.
fn give_way(mover: &mut Mover<'_, '_, '_>, convoy: Convoy, is_first: bool) -> Result<(), Stop> {
    let (target, back) = (mover.feet_in_world(), way_back(mover, &convoy));
    let back = mover.limited(back);
    mover.put_at(target + widen(mover.around.frame().vector_out(back)));
    mover.cover(V3::zeros(), -back)?;
    displace(mover, -back, Obstacles::Convoy(convoy))?;
    let free = mover.feet_in_world();

    // Loose bodies and other characters may be riding along, so only immovable ones hold it back.
    let push = mover.around.frame().vector_in(narrow(free - target));
    mover.put_at(target);
    if push.norm() <= mover.around.tolerance.slop {
        return Ok(());
    }
    mover.cover(V3::zeros(), push)?;
    displace(mover, push, Obstacles::Beside(convoy))?;
    if narrow(free - mover.feet_in_world()).norm() <= mover.around.limits.substep {
        return Ok(());
    }
    if convoy.is_at_rest() {
        // Fixed geometry wins a squeeze. Recovery sees to that too, but only from near the surface.
        mover.put_at(free);
    } else if is_first {
        // This may be a moving room, which must win as it would at rest. The others have yet to
        // have their turns.
        mover.put_at(target);
        mover.cover(V3::zeros(), push)?;
        displace(mover, push, Obstacles::FixedAnd(mover.vehicle()))?;
    }
    Ok(())
}
