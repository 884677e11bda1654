//! What each tool needs before a step.

use crate::backend::Types;
use crate::capture::tool::Tool;
use crate::capture::{CaptureBackend, CaptureEvent, Motion, Release, Timing, leaving};
use crate::math::V3;

/// Looks after a tool that is in a target, and says if it comes loose. `motion` is `None` for one
/// that has been removed.
#[inline]
pub(super) fn tend<T: Types>(
    world: &mut impl CaptureBackend<T>,
    tool: &mut Tool,
    motion: Option<&Motion>,
    timing: Timing,
) -> Option<CaptureEvent<T>> {
    let lodging = tool.lodging.as_mut()?;
    let cause = match motion {
        None => Some(Release::Removed),
        Some(_) if tool.held => Some(Release::Pulled),
        Some(motion) => lodging
            .before_step(world, (tool.body, motion), timing.dt)
            .err(),
    };
    let event = cause
        .filter(|_| lodging.loosen(world, tool.body))
        .map(|cause| CaptureEvent::Released {
            tool: T::body(tool.body),
            target: T::collider(lodging.target),
            cause,
        });
    match motion {
        None => world.unwatch_pairs(&lodging.watched),
        Some(motion) if lodging.grip.is_none() => leaving::ease_out(world, tool, motion, timing),
        Some(_) => {}
    }
    event
}

/// Brings a free tool's memory up to date for a step of `dt` seconds.
pub(super) fn recall<T: Types>(
    world: &impl CaptureBackend<T>,
    tool: &mut Tool,
    motion: &Motion,
    dt: f32,
) {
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
