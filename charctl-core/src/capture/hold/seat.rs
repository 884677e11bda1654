//! The seat: the pose that a stuck tool should have, at its present depth.

use nalgebra::Isometry3;

use crate::backend::{BodyId, BodyState, ColliderId, Types};
use crate::capture::pose::{Pose, narrow_pose, shifted, widen_pose};
use crate::capture::state::lodging::Grip;
use crate::capture::world::{ColliderState, World};
use crate::math::widen;

/// Single precision adds this share of the distance from the origin to a drift.
const ROUNDING: f64 = 3e-7;

fn seat(grip: &Grip) -> Pose {
    let entry = widen_pose(&grip.entry);
    shifted(
        &entry,
        entry.rotation * widen(grip.axis) * f64::from(grip.depth),
    )
}

pub(crate) fn seat_in_world(grip: &Grip, target: &Isometry3<f32>) -> Pose {
    widen_pose(target) * seat(grip)
}

pub(crate) fn is_off_seat(
    grip: &Grip,
    target: &Isometry3<f32>,
    tool: &BodyState,
    limit: f64,
) -> bool {
    let seat = seat_in_world(grip, target);
    let error = seat.inv_mul(&widen_pose(&tool.pose));
    let far = seat
        .translation
        .vector
        .amax()
        .max(target.translation.vector.amax().into());
    error.translation.vector.norm() > limit + ROUNDING * far
        || 2.0 * error.rotation.imag().norm() > limit
}

/// Moves the pin and the tool to the depth that it has after `seconds` more.
pub(crate) fn advance<T: Types>(
    grip: &mut Grip,
    world: &mut impl World<T>,
    body: BodyId,
    (id, target): (ColliderId, &ColliderState),
    seconds: f64,
) {
    if let Some(sinking) = &mut grip.sinking {
        sinking.clock += seconds;
        grip.depth = sinking.depth() as f32;
    }
    grip.sinking = grip.sinking.filter(|sinking| !sinking.is_over());
    grip.target_pose = target.pose;
    grip.pin = world
        .pin(Some(grip.pin), body, id, &narrow_pose(&seat(grip)))
        .unwrap_or(grip.pin);
    world.set_pose(body, &narrow_pose(&seat_in_world(grip, &target.pose)));
}
