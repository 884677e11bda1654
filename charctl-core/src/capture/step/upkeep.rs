//! What each tool needs before a step.

use crate::backend::{BodyKind, ColliderId, Types, length_unit};
use crate::capture::event::{CaptureEvent, Release};
use crate::capture::hold::ease_out::ease_out;
use crate::capture::hold::stuck::{before_step, detach, is_undisturbed};
use crate::capture::state::memory::Memory;
use crate::capture::state::tool::Tool;
use crate::capture::world::{ColliderState, Motion, Timing, World};
use crate::math::V3;

/// A tool's part in a step.
pub(crate) enum Role {
    /// Its body or its tip has been removed, so it is dropped.
    Gone,
    Idle,
    /// It can stick.
    Flying,
}

/// Whether a tool is asleep in a target that has not changed. Most are, and need no upkeep.
/// `last_target` is the one that was looked up last, since the next tool is likely to be in it too.
#[inline]
pub(crate) fn is_at_rest<T: Types>(
    world: &impl World<T>,
    tool: &Tool,
    last_target: &mut Option<(ColliderId, ColliderState)>,
) -> bool {
    let Some(embedding) = tool
        .embedding
        .as_ref()
        .filter(|_| !tool.held && world.is_asleep(tool.body))
    else {
        return false;
    };
    if last_target
        .as_ref()
        .is_none_or(|(id, _)| *id != embedding.target)
    {
        *last_target = world
            .collider(embedding.target)
            .map(|target| (embedding.target, target));
    }
    last_target
        .as_ref()
        .is_some_and(|(_, target)| is_undisturbed(embedding, target))
}

/// Updates a tool before a step, and gives its part in that step.
pub(crate) fn prepare<T: Types>(
    world: &mut impl World<T>,
    tool: &mut Tool,
    timing: Timing,
    events: &mut Vec<CaptureEvent<T>>,
) -> Role {
    let motion = world.motion(tool.body, timing.dt);
    events.extend(update_embedded(world, tool, motion.as_ref(), timing));
    let is_held = std::mem::take(&mut tool.held);
    match motion {
        None => Role::Gone,
        Some(_) if tool.embedding.is_some() => Role::Idle,
        Some(_) if tool.is_removed => Role::Gone,
        Some(motion) if !tool.enabled || is_held || motion.state.kind != BodyKind::Dynamic => {
            tool.memory = Memory::default();
            Role::Idle
        }
        Some(_) if timing.dt == 0.0 => Role::Idle,
        Some(motion) => {
            update_memory(world, tool, &motion, timing.dt);
            Role::Flying
        }
    }
}

/// Updates a tool that is in a target, and gives the event if it comes loose. `motion` is `None`
/// for one that has been removed.
fn update_embedded<T: Types>(
    world: &mut impl World<T>,
    tool: &mut Tool,
    motion: Option<&Motion>,
    timing: Timing,
) -> Option<CaptureEvent<T>> {
    let embedding = tool.embedding.as_mut()?;
    let cause = match motion {
        None => Some(Release::Removed),
        Some(_) if tool.held => Some(Release::Pulled),
        Some(motion) => before_step(embedding, world, (tool.body, motion), timing.dt).err(),
    };
    let event = cause
        .filter(|_| detach(embedding, world, tool.body))
        .map(|cause| CaptureEvent::Released {
            tool: T::body(tool.body),
            target: T::collider(embedding.target),
            cause,
        });
    match motion {
        None => world.unwatch_pairs(&embedding.watched),
        Some(motion) if embedding.attachment.is_none() => ease_out(world, tool, motion, timing),
        Some(_) => {}
    }
    event
}

/// Brings a free tool's memory up to date for a step of `dt` seconds.
fn update_memory<T: Types>(world: &impl World<T>, tool: &mut Tool, motion: &Motion, dt: f32) {
    tool.memory.forget_if_disturbed(&motion.state);
    tool.memory.block = tool.memory.block.and_then(|block| {
        let mut block =
            block.after_move(tool.tip.in_world(&motion.state), length_unit(world).into())?;
        // Drawing back is measured from the blocker, which may be moving.
        let blocker = world
            .collider(block.blocker)
            .and_then(|collider| world.motion(collider.body?, dt));
        block.farthest += blocker.map_or_else(V3::zeros, |blocker| {
            blocker.state.velocity_at(block.farthest) * dt
        });
        Some(block)
    });
}
