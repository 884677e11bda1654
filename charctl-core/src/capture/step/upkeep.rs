//! What each tool needs before a step.

use crate::backend::{BodyKind, ColliderId, Types};
use crate::capture::event::{CaptureEvent, Release};
use crate::capture::hold::ease_out::ease_out;
use crate::capture::hold::stuck::{before_step, is_undisturbed, loosen};
use crate::capture::state::memory::Memory;
use crate::capture::state::tool::Tool;
use crate::capture::world::{ColliderState, Motion, Timing, World};
use crate::math::V3;

/// A tool's part in a step.
pub(crate) enum Role {
    /// It is no longer a tool.
    Gone,
    Idle,
    /// It can stick.
    Flying,
}

/// Whether a tool sleeps in a target that is as it was, as most do. `last_target` is the one that
/// was looked up last, since the next tool is likely to be in it too.
#[inline]
pub(crate) fn is_at_rest<T: Types>(
    world: &impl World<T>,
    tool: &Tool,
    last_target: &mut Option<(ColliderId, ColliderState)>,
) -> bool {
    let Some(lodging) = tool
        .lodging
        .as_ref()
        .filter(|_| !tool.held && world.is_asleep(tool.body))
    else {
        return false;
    };
    if last_target
        .as_ref()
        .is_none_or(|(id, _)| *id != lodging.target)
    {
        *last_target = world
            .collider(lodging.target)
            .map(|target| (lodging.target, target));
    }
    last_target
        .as_ref()
        .is_some_and(|(_, target)| is_undisturbed(lodging, target))
}

pub(crate) fn prepare<T: Types>(
    world: &mut impl World<T>,
    tool: &mut Tool,
    timing: Timing,
    events: &mut Vec<CaptureEvent<T>>,
) -> Role {
    let motion = world.motion(tool.body, timing.dt);
    events.extend(tend(world, tool, motion.as_ref(), timing));
    let is_held = std::mem::take(&mut tool.held);
    match motion {
        None => Role::Gone,
        Some(_) if tool.lodging.is_some() => Role::Idle,
        Some(_) if tool.retired => Role::Gone,
        Some(motion) if !tool.enabled || is_held || motion.state.kind != BodyKind::Dynamic => {
            tool.memory = Memory::default();
            Role::Idle
        }
        Some(_) if timing.dt == 0.0 => Role::Idle,
        Some(motion) => {
            recall(world, tool, &motion, timing.dt);
            Role::Flying
        }
    }
}

/// Looks after a tool that is in a target, and says if it comes loose. `motion` is `None` for one
/// that has been removed.
fn tend<T: Types>(
    world: &mut impl World<T>,
    tool: &mut Tool,
    motion: Option<&Motion>,
    timing: Timing,
) -> Option<CaptureEvent<T>> {
    let lodging = tool.lodging.as_mut()?;
    let cause = match motion {
        None => Some(Release::Removed),
        Some(_) if tool.held => Some(Release::Pulled),
        Some(motion) => before_step(lodging, world, (tool.body, motion), timing.dt).err(),
    };
    let event = cause
        .filter(|_| loosen(lodging, world, tool.body))
        .map(|cause| CaptureEvent::Released {
            tool: T::body(tool.body),
            target: T::collider(lodging.target),
            cause,
        });
    match motion {
        None => world.unwatch_pairs(&lodging.watched),
        Some(motion) if lodging.grip.is_none() => ease_out(world, tool, motion, timing),
        Some(_) => {}
    }
    event
}

/// Brings a free tool's memory up to date for a step of `dt` seconds.
fn recall<T: Types>(world: &impl World<T>, tool: &mut Tool, motion: &Motion, dt: f32) {
    tool.memory.notice(&motion.state);
    tool.memory.block = tool.memory.block.and_then(|block| {
        let mut block = block.followed(tool.tip.in_world(&motion.state))?;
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
