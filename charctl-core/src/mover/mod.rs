//! One move: its phases, in order. It only reads the world, and gives a [`Plan`] for `character`
//! to apply.
//!
//! Most moves end in `shortcut`, which gives the same answer as these phases in less time.
//!
//! The work is done by the layers that it stands on:
//!
//! | Layer | Answers |
//! | --- | --- |
//! | [`shape`](crate::shape) | How does this shape rest on a piece? Each shape is a case there |
//! | [`surroundings`](crate::surroundings) | What is near this place? |
//! | [`solver`](crate::solver) | Where is the nearest free place? |
//! | [`ground`](crate::ground) | Is this a floor, a step or a wall, and what bears the character? |

mod bounce;
mod carry;
mod frame;
mod jostle;
mod mode;
mod neighbour;
mod plan;
mod push;
mod recover;
mod reshape;
mod scratch;
mod shortcut;
mod shove;
mod stance;
mod state;
mod touches;
mod travel;
mod turn;
mod water;

pub(crate) use frame::{Below, drift};
pub use mode::{Jump, Mode};
pub(crate) use plan::{Lists, Plan, Push, Request, Subject, Touched, share};
pub(crate) use reshape::reshaped;
pub(crate) use scratch::{Scratch, Work};
pub(crate) use shortcut::solve as take_shortcut;
pub(crate) use stance::{Anchor, Hint, Stance, Standing};
pub(crate) use state::DEBRIS;

use self::state::Mover;
use crate::Error;
use crate::backend::Source;
use crate::math::{V3, level, narrow};
use crate::surroundings::Stop;

/// The phases of a move. Each leaves the character in a free place, so any may be the last.
#[inline]
fn run(mover: &mut Mover<'_, '_, '_>) -> Result<(), Stop> {
    let carried = frame::motion(mover);
    turn::with_ground(mover);
    let wanted = mover.limited(mover.request.translation);
    let mut wanted = mover.around.frame().vector_in(wanted);
    let conveyor = mover.walker.footing.map_or(V3::zeros(), |f| f.conveyor);
    let conveyed = mover.limited(level(conveyor * mover.request.dt));

    mover.plan.carried = mover.around.frame().vector_out(carried + conveyed);

    // 1. Go along with the frame, and gather the pieces that the move can meet.
    // 2. Give way to the fixed and kinematic bodies that move otherwise.
    let pushed = carry::carry(mover, carried, wanted + conveyed)?;
    let mut head_start = -conveyed;
    if mover.walker.footing.is_none() && pushed != V3::zeros() {
        (wanted, head_start) = (carry::left_of(mover, wanted, pushed), pushed);
    }
    // 3. Share the hit with loose bodies that ran into the character.
    shove::shove(mover)?;
    // 4. Find how other characters push it.
    let is_jostled = jostle::is_on(mover.subject.config);
    let mut shift = V3::zeros();
    if is_jostled {
        shift = jostle::give_way(mover, [wanted, conveyed, pushed]);
    }
    // 5. Leave any overlap.
    turn::on_arrival(mover);
    recover::recover(mover)?;
    // 6. Crouch, stand up or turn, if there is room.
    mover.resize();
    turn::turn(mover)?;
    // 7. Make the character's own move, a substep at a time.
    let start = mover.feet_in_world();
    let travelled = travel::travel(mover, wanted + conveyed + shift);
    mover.plan.travelled =
        narrow(mover.feet_in_world() - start) + mover.around.frame().vector_out(head_start);
    if is_jostled {
        jostle::after_travel(mover, wanted, shift);
    }
    // 8. Push the loose bodies that it walked into.
    push::push(mover);
    travelled
}

/// Solves a move into `plan`, which starts as [`Plan::staying`], and appends its lists to `lists`.
pub(crate) fn solve(
    world: &dyn Source,
    subject: &Subject<'_>,
    request: &Request,
    work: &mut Work,
    plan: &mut Plan,
    lists: &mut Lists,
) -> Result<(), Error> {
    Mover::with(world, subject, request, work, plan, lists, |mover| {
        match run(mover) {
            Ok(()) => {}
            Err(Stop::Limit(limit)) => mover.plan.limit = Some(limit),
            Err(Stop::Error(error)) => return Err(error),
        }
        water::note_water(mover);
        mover.finish();
        if mover.plan.press.is_some() {
            jostle::mount(mover);
        }
        mover.plan.stance.frame_velocity = frame::velocity_after(mover);
        Ok(())
    })
}

/// Whether the character has room to be `height` tall, where its frame has carried it.
pub(crate) fn has_room(
    world: &dyn Source,
    subject: &Subject<'_>,
    height: f32,
    scratch: &mut Scratch,
) -> Result<bool, Error> {
    match ask(world, subject, height, scratch, |mover| mover.has_room()) {
        Ok(has_room) => Ok(has_room),
        Err(Stop::Limit(_)) => Ok(false),
        Err(Stop::Error(error)) => Err(error),
    }
}

/// The ground that a character has just been put on. With none, it is at rest.
pub(crate) fn ground_below(
    world: &dyn Source,
    subject: &Subject<'_>,
    scratch: &mut Scratch,
) -> Below {
    let height = subject.stance.height;
    // The first move meets the same trouble, and reports it.
    let below = ask(world, subject, height, scratch, frame::ground_below);
    below.ok().flatten().unwrap_or_default()
}

/// Answers a question about the place that the character's frame has carried it to.
fn ask<R>(
    world: &dyn Source,
    subject: &Subject<'_>,
    height: f32,
    Scratch { work, lists }: &mut Scratch,
    question: impl FnOnce(&Mover<'_, '_, '_>) -> R,
) -> Result<R, Stop> {
    lists.clear();
    let (request, plan) = (
        Request::none(height),
        &mut Plan::staying(subject.stance, lists),
    );
    Mover::with(world, subject, &request, work, plan, lists, |mover| {
        mover.walker.feet = match subject.stance.carrier() {
            Some(_) => frame::motion(mover),
            None => mover.around.frame().vector_in(drift(world, subject)),
        };
        mover.cover(V3::zeros(), V3::zeros())?;
        Ok(question(mover))
    })
}
