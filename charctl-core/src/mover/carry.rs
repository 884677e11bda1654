//! Moving ground: the character keeps its place on the body that it stands on.

use super::state::Mover;
use super::travel::displace;
use crate::math::{Affine, V3, is_finite, narrow};
use crate::surroundings::{Obstacles, Stop};

/// How far the ground has taken the feet since the last move, by its real change of pose.
#[inline]
pub(super) fn ground_motion(mover: &mut Mover<'_, '_, '_>) -> V3 {
    let stance = mover.subject.stance;
    let Some(ground) = &stance.ground else {
        return V3::zeros();
    };
    mover.plan.start_velocity = ground.footing.conveyor;
    let (Some(id), Some(before)) = (ground.footing.body, &ground.pose) else {
        return V3::zeros();
    };
    let is_ignored = mover.subject.filter.ignored.binary_search(&id).is_ok();
    let Some(body) = mover.around.world().body(id).filter(|_| !is_ignored) else {
        mover.walker.footing = None;
        return V3::zeros();
    };
    if body.pose == *before {
        return V3::zeros();
    }
    let feet = Affine::of(&body.pose).apply(Affine::of(before).undo(stance.feet));
    let (motion, velocity) = (narrow(feet - stance.feet), body.velocity_at(narrow(feet)));
    if !(is_finite(motion) && is_finite(velocity)) {
        mover.walker.footing = None;
        return V3::zeros();
    }
    let turn = body.pose.rotation * before.rotation.inverse();
    let (sine, cosine) = (turn.imag().dot(&stance.up) * turn.w.signum(), turn.w.abs());
    mover.plan.turned = 2.0 * libm::atan2f(sine, cosine);
    mover.plan.start_velocity += velocity;
    let motion = mover.limited(motion);
    mover.around.frame().vector_in(motion)
}

/// Goes along with the ground. Loose bodies and other characters may be riding it too, so only
/// immovable ones hold the character back. Recovery deals with the rest.
#[inline]
pub(super) fn carry(mover: &mut Mover<'_, '_, '_>, motion: V3) -> Result<(), Stop> {
    if motion == V3::zeros() {
        return Ok(());
    }
    let ground = mover.walker.footing.and_then(|footing| footing.body);
    displace(mover, motion, Obstacles::Immovable(ground))
}
