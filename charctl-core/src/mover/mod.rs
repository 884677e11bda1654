//! One move: its phases, in order. It only reads the world, and gives a [`Plan`] for `character`
//! to apply.
//!
//! The work is done by the layers that it stands on:
//!
//! | Layer | Answers |
//! | --- | --- |
//! | [`shape`](crate::shape) | How does this shape rest on a piece? A new shape goes there |
//! | [`surroundings`](crate::surroundings) | What is near this place? |
//! | [`solver`](crate::solver) | Where is the nearest free place? |
//! | [`ground`](crate::ground) | Is this a floor, a step or a wall, and what bears the character? |

mod bounce;
mod carry;
mod plan;
mod push;
mod recover;
mod reshape;
mod scratch;
mod shove;
mod stance;
mod state;
mod touches;
mod travel;

pub(crate) use plan::{Lists, Plan, Request, Subject, share};
pub(crate) use reshape::reshaped;
pub(crate) use scratch::{Scratch, Work};
pub(crate) use stance::{Stance, Standing};

use self::state::Mover;
use crate::Error;
use crate::backend::Source;
use crate::math::{V3, level, narrow};
use crate::surroundings::Stop;

/// The phases of a move. Each leaves the character in a free place, so any may be the last.
#[inline]
fn run(mover: &mut Mover<'_, '_, '_>) -> Result<(), Stop> {
    let carried = carry::ground_motion(mover);
    let wanted = mover.limited(mover.request.translation);
    let wanted = mover.around.frame().vector_in(wanted);
    let conveyor = mover.walker.footing.map_or(V3::zeros(), |f| f.conveyor);
    let conveyed = mover.limited(level(conveyor * mover.request.dt));

    // 1. Gather the pieces that the move can meet.
    mover.cover(V3::zeros(), carried + wanted + conveyed)?;
    // 2. Go along with moving ground.
    carry::carry(mover, carried)?;
    // 3. Give way to the bodies that ran into the character.
    shove::shove(mover, carried)?;
    // 4. Leave any overlap.
    recover::recover(mover)?;
    // 5. Crouch, or stand up if there is room.
    mover.resize();
    // 6. Make the character's own move, a substep at a time.
    let start = mover.feet_in_world();
    let travelled = travel::travel(mover, wanted + conveyed);
    mover.plan.climbed = narrow(mover.feet_in_world() - start).dot(&mover.subject.stance.up);
    // 7. Push the loose bodies that it walked into.
    push::push(mover);
    travelled
}

/// Solves a move, and appends its lists to `lists`.
pub(crate) fn solve(
    world: &dyn Source,
    subject: &Subject<'_>,
    request: &Request,
    work: &mut Work,
    lists: &mut Lists,
) -> Result<Plan, Error> {
    let mut plan = Plan::staying(subject.stance, lists);
    Mover::with(world, subject, request, work, &mut plan, lists, |mover| {
        match run(mover) {
            Ok(()) => {}
            Err(Stop::Limit(limit)) => mover.plan.limit = Some(limit),
            Err(Stop::Error(error)) => return Err(error),
        }
        mover.finish();
        Ok(())
    })?;
    Ok(plan)
}

/// Whether the character has room to be `request.height` tall, where its ground has carried it.
pub(crate) fn has_room(
    world: &dyn Source,
    subject: &Subject<'_>,
    request: &Request,
    Scratch { work, lists }: &mut Scratch,
) -> Result<bool, Error> {
    lists.clear();
    let plan = &mut Plan::staying(subject.stance, lists);
    Mover::with(world, subject, request, work, plan, lists, |mover| {
        mover.walker.feet = carry::ground_motion(mover);
        match mover.cover(V3::zeros(), V3::zeros()) {
            Ok(()) => Ok(mover.has_room()),
            Err(Stop::Limit(_)) => Ok(false),
            Err(Stop::Error(error)) => Err(error),
        }
    })
}
