//! The seat: the pose that a stuck tool should have, at its present depth.

use nalgebra::Isometry3;

use crate::backend::{BodyId, BodyState, ColliderId, Types};
use crate::capture::pose::{Pose, narrow_pose, shifted, widen_pose};
use crate::capture::state::embedding::Attachment;
use crate::capture::world::{ColliderState, World};
use crate::math::widen;

/// The error of a position in single precision, as a share of its distance from the origin.
const ROUNDING: f64 = 3e-7;

/// In the target's frame.
fn seat(attachment: &Attachment) -> Pose {
    let entry = widen_pose(&attachment.entry);
    shifted(
        &entry,
        entry.rotation * widen(attachment.axis) * f64::from(attachment.depth),
    )
}

pub(crate) fn seat_in_world(attachment: &Attachment, target: &Isometry3<f32>) -> Pose {
    widen_pose(target) * seat(attachment)
}

/// Whether the tool is over `limit` from its seat, in metres or in radians. A metre is `unit` long.
pub(crate) fn is_off_seat(
    attachment: &Attachment,
    target: &Isometry3<f32>,
    tool: &BodyState,
    (limit, unit): (f64, f32),
) -> bool {
    let seat = seat_in_world(attachment, target);
    let error = seat.inv_mul(&widen_pose(&tool.pose));
    let far = seat
        .translation
        .vector
        .amax()
        .max(target.translation.vector.amax().into());
    error.translation.vector.norm() > limit * f64::from(unit) + ROUNDING * far
        || 2.0 * error.rotation.imag().norm() > limit
}

/// Moves the pin and the tool to the depth that it has after `seconds` more.
pub(crate) fn advance<T: Types>(
    attachment: &mut Attachment,
    world: &mut impl World<T>,
    body: BodyId,
    (id, target): (ColliderId, &ColliderState),
    seconds: f64,
) {
    if let Some(sinking) = &mut attachment.sinking {
        sinking.elapsed += seconds;
        *sinking = sinking.rounded();
        attachment.depth = sinking.depth() as f32;
    }
    attachment.sinking = attachment.sinking.filter(|sinking| !sinking.is_over());
    attachment.target_pose = target.pose;
    attachment.pin = world
        .pin(
            Some(attachment.pin),
            body,
            id,
            &narrow_pose(&seat(attachment)),
        )
        .unwrap_or(attachment.pin);
    world.set_pose(body, &narrow_pose(&seat_in_world(attachment, &target.pose)));
}
