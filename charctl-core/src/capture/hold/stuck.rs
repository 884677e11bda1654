//! Keeps a stuck tool in its seat from step to step, and finds when it comes loose.

use super::seat::{advance, is_off_seat, seat_in_world};
use crate::backend::{BodyId, BodyKind, BodyState, Types};
use crate::capture::event::Release;
use crate::capture::pose::narrow_pose;
use crate::capture::state::lodging::{Grip, Lodging};
use crate::capture::world::{ColliderState, Motion, World};
use crate::math::V3;

/// A tool that has drifted this far from its seat is put back, in metres and in radians.
const DRIFT: f64 = 2e-4;
/// A tool this far from its seat between steps was put there by the game, in metres and radians.
const TELEPORT: f64 = 0.02;

/// Whether a sleeping tool needs nothing before a step, given its target as it is now.
#[inline]
pub(crate) fn is_undisturbed(lodging: &Lodging, target: &ColliderState) -> bool {
    let is_quiet = |grip: &Grip| !grip.is_released && is_settled(grip, target);
    can_hold(target, lodging.target_body) && lodging.grip.as_ref().is_some_and(is_quiet)
}

/// Readies a stuck tool for a step of `dt` seconds, or says why it comes loose.
#[inline]
pub(crate) fn before_step<T: Types>(
    lodging: &mut Lodging,
    world: &mut impl World<T>,
    (body, motion): (BodyId, &Motion),
    dt: f32,
) -> Result<(), Release> {
    let Some(grip) = &mut lodging.grip else {
        return Ok(());
    };
    if grip.is_released {
        return Err(Release::Called);
    }
    let target = world
        .collider(lodging.target)
        .filter(|target| can_hold(target, lodging.target_body));
    let target = target.ok_or(Release::Removed)?;

    let load = world.pin_load(grip.pin, body).ok_or(Release::Removed)?;
    let is_away = |pose| is_off_seat(grip, pose, &motion.state, TELEPORT);
    if motion.state.kind != BodyKind::Dynamic
        || (is_away(&grip.target_pose) && is_away(&target.pose))
    {
        return Err(Release::Moved);
    }
    let carrier = lodging.target_body.and_then(|body| world.motion(body, dt));
    if is_pulled(grip, load) || is_yanked(grip, &motion.state, carrier.as_ref(), dt) {
        return Err(Release::Pulled);
    }
    if !is_settled(grip, &target) {
        advance(grip, world, body, (lodging.target, &target), dt.into());
    }
    Ok(())
}

/// Undoes what the joint has let slip in a step.
#[inline]
pub(crate) fn after_step<T: Types>(lodging: &mut Lodging, world: &mut impl World<T>, body: BodyId) {
    let Some(grip) = &mut lodging.grip else {
        return;
    };
    if world.is_asleep(body) {
        grip.velocity = V3::zeros();
    } else if let Some((tool, target)) = world.body(body).zip(world.collider(lodging.target)) {
        grip.velocity = tool.velocity;
        grip.target_pose = target.pose;
        if is_off_seat(grip, &target.pose, &tool, DRIFT) {
            world.set_pose(body, &narrow_pose(&seat_in_world(grip, &target.pose)));
        }
    }
}

/// Takes the pin away, and tells whether there was one. The tool still passes through the target.
pub(crate) fn loosen<T: Types>(
    lodging: &mut Lodging,
    world: &mut impl World<T>,
    body: BodyId,
) -> bool {
    lodging
        .grip
        .take()
        .map(|grip| world.unpin(grip.pin, body))
        .is_some()
}

/// Whether the target is still a solid on the body that the tool was pinned to.
#[inline]
fn can_hold(target: &ColliderState, body: Option<BodyId>) -> bool {
    target.solid && target.body == body
}

#[inline]
fn is_settled(grip: &Grip, target: &ColliderState) -> bool {
    grip.sinking.is_none() && target.pose == grip.target_pose
}

/// A pull must last two steps, so that the jolt of a target that lands shakes nothing out.
fn is_pulled(grip: &mut Grip, load: V3) -> bool {
    let is_strained = -load.dot(&grip.axis) > grip.resistance;
    std::mem::replace(&mut grip.was_strained, is_strained) && is_strained
}

/// Whether the game has given the tool more outward momentum than `resistance` takes in a step.
fn is_yanked(grip: &Grip, tool: &BodyState, carrier: Option<&Motion>, dt: f32) -> bool {
    let outward = tool.pose.rotation * -grip.axis;
    let carried = carrier.map_or_else(V3::zeros, |carrier| {
        carrier.state.velocity_at(tool.centre_of_mass)
    });
    let gained = (tool.velocity - grip.velocity)
        .dot(&outward)
        .min((tool.velocity - carried).dot(&outward));
    dt > 0.0 && tool.mass * gained > grip.resistance * dt
}
