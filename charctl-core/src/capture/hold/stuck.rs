//! Keeps a stuck tool in its seat from step to step, and finds when it comes loose.

use super::seat::{advance, is_off_seat, seat_in_world};
use crate::backend::{BodyId, BodyKind, BodyState, Types, length_unit};
use crate::capture::event::Release;
use crate::capture::pose::narrow_pose;
use crate::capture::state::embedding::{Attachment, Embedding};
use crate::capture::world::{ColliderState, Motion, World};
use crate::math::V3;

/// A tool that has drifted this far from its seat is put back, in metres and in radians.
const MAX_DRIFT: f64 = 2e-4;
/// A tool this far from its seat between steps was put there by the game, in metres and radians.
const TELEPORT_DISTANCE: f64 = 0.02;

/// Whether a sleeping tool needs nothing before a step, given its target as it is now.
#[inline]
pub(crate) fn is_undisturbed(embedding: &Embedding, target: &ColliderState) -> bool {
    let is_quiet =
        |attachment: &Attachment| !attachment.is_released && is_settled(attachment, target);
    can_hold(target, embedding.target_body) && embedding.attachment.as_ref().is_some_and(is_quiet)
}

/// Readies a stuck tool for a step of `dt` seconds, or says why it comes loose.
#[inline]
pub(crate) fn before_step<T: Types>(
    embedding: &mut Embedding,
    world: &mut impl World<T>,
    (body, motion): (BodyId, &Motion),
    dt: f32,
) -> Result<(), Release> {
    let Some(attachment) = &mut embedding.attachment else {
        return Ok(());
    };
    if attachment.is_released {
        return Err(Release::Called);
    }
    let target = world
        .collider(embedding.target)
        .filter(|target| can_hold(target, embedding.target_body));
    let target = target.ok_or(Release::Removed)?;

    let load = world
        .pin_load(attachment.pin, body)
        .ok_or(Release::Removed)?;
    let limit = (TELEPORT_DISTANCE, length_unit(world));
    let is_away = |pose| is_off_seat(attachment, pose, &motion.state, limit);
    if motion.state.kind != BodyKind::Dynamic
        || (is_away(&attachment.target_pose) && is_away(&target.pose))
    {
        return Err(Release::Moved);
    }
    let carrier = embedding
        .target_body
        .and_then(|body| world.motion(body, dt));
    if is_pulled(attachment, load)
        || has_outward_impulse(attachment, &motion.state, carrier.as_ref(), dt)
    {
        return Err(Release::Pulled);
    }
    if !is_settled(attachment, &target) {
        advance(
            attachment,
            world,
            body,
            (embedding.target, &target),
            dt.into(),
        );
    }
    Ok(())
}

/// Puts the tool back in its seat if the joint has let it drift.
#[inline]
pub(crate) fn after_step<T: Types>(
    embedding: &mut Embedding,
    world: &mut impl World<T>,
    body: BodyId,
) {
    let Some(attachment) = &mut embedding.attachment else {
        return;
    };
    if world.is_asleep(body) {
        attachment.velocity = V3::zeros();
    } else if let Some((tool, target)) = world.body(body).zip(world.collider(embedding.target)) {
        attachment.velocity = tool.velocity;
        attachment.target_pose = target.pose;
        if is_off_seat(
            attachment,
            &target.pose,
            &tool,
            (MAX_DRIFT, length_unit(world)),
        ) {
            world.set_pose(body, &narrow_pose(&seat_in_world(attachment, &target.pose)));
        }
    }
}

/// Takes the pin away, and tells whether there was one. The tool still passes through the target.
pub(crate) fn detach<T: Types>(
    embedding: &mut Embedding,
    world: &mut impl World<T>,
    body: BodyId,
) -> bool {
    embedding
        .attachment
        .take()
        .map(|attachment| world.unpin(attachment.pin, body))
        .is_some()
}

/// Whether the target is still a solid on the body that the tool was pinned to.
#[inline]
fn can_hold(target: &ColliderState, body: Option<BodyId>) -> bool {
    target.solid && target.body == body
}

/// Whether the tool has stopped sinking, and the target is where the last step left it.
#[inline]
fn is_settled(attachment: &Attachment, target: &ColliderState) -> bool {
    attachment.sinking.is_none() && target.pose == attachment.target_pose
}

/// Whether the outward load has been above `resistance` for two steps. With one, a target that
/// lands hard would shake its tools out.
fn is_pulled(attachment: &mut Attachment, load: V3) -> bool {
    let is_overloaded = -load.dot(&attachment.axis) > attachment.resistance;
    std::mem::replace(&mut attachment.was_overloaded, is_overloaded) && is_overloaded
}

/// Whether the game has given the tool an outward impulse above `resistance * dt`.
fn has_outward_impulse(
    attachment: &Attachment,
    tool: &BodyState,
    carrier: Option<&Motion>,
    dt: f32,
) -> bool {
    let outward = tool.pose.rotation * -attachment.axis;
    let carried = carrier.map_or_else(V3::zeros, |carrier| {
        carrier.state.velocity_at(tool.centre_of_mass)
    });
    let gained = (tool.velocity - attachment.velocity)
        .dot(&outward)
        .min((tool.velocity - carried).dot(&outward));
    dt > 0.0 && tool.mass * gained > attachment.resistance * dt
}
