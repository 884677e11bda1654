//! Pushing the loose bodies that the character walks into.

use super::plan::Push;
use super::state::Mover;
use crate::backend::{BodyId, BodyKind};
use crate::math::{V3, across, is_finite, unit};
use crate::tolerance::MIN_PUSH_HEADING;

/// The fastest push, in m/s. A huge move would otherwise throw a body out of the world.
pub(super) const MAX_SPEED: f32 = 1000.0;

/// The speed of a body of `mass` at `speed`, once `push_mass` at `push_speed` has met it.
///
/// The first bound is the pace that the pair could keep up; the second conserves momentum.
pub(super) fn speed_after(
    push_mass: f32,
    push_speed: f32,
    mass: f32,
    speed: f32,
    restitution: f32,
) -> f32 {
    let share = push_mass / (push_mass + mass);
    let pace = if push_speed > 0.0 {
        push_speed * share
    } else {
        0.0
    };
    let together = push_speed * share + speed * (1.0 - share);
    let bounce = restitution * share * (push_speed.min(0.0) - speed).max(0.0);
    speed.max(pace.min(together) + bounce)
}

#[inline]
pub(super) fn push(mover: &mut Mover<'_, '_, '_>) {
    let touches = mover.plan.touches.start as usize..mover.lists.touches.len();
    for index in touches.clone() {
        let touch = &mover.lists.touches[index];
        let Some(body) = touch.body().filter(|_| touch.is_loose && touch.blocks) else {
            continue;
        };
        let pushes = &mover.lists.pushes[mover.plan.pushes.start as usize..];
        if mover.carrier() == Some(body) || pushes.iter().any(|push| push.body == body) {
            continue;
        }
        let inward = mover.lists.touches[touches.clone()]
            .iter()
            .filter(|other| other.body() == Some(body) && other.blocks)
            .map(|other| across(-other.normal, mover.subject.stance.up))
            .filter(|level| level.norm() > MIN_PUSH_HEADING && wanted_speed(mover, *level) > 0.0)
            .filter_map(unit);
        if let Some(direction) = unit(inward.sum())
            && let Some((before, after)) =
                speeds_of_push(mover, body, direction, wanted_speed(mover, direction), 0.0)
            && after > before
        {
            add_push(mover, body, direction, after, V3::zeros());
        }
    }
}

/// The level speed that was asked for along a direction in the world.
pub(super) fn wanted_speed(mover: &Mover<'_, '_, '_>, direction: V3) -> f32 {
    let level = across(mover.request.translation, mover.subject.stance.up);
    let speed = level.dot(&direction) / mover.request.dt;
    if speed.is_finite() {
        let most = MAX_SPEED * mover.around.world().length_unit();
        speed.clamp(-most, most)
    } else {
        0.0
    }
}

/// A body's speed along `direction` before and after a push, as seen from the ground.
pub(super) fn speeds_of_push(
    mover: &Mover<'_, '_, '_>,
    body: BodyId,
    direction: V3,
    speed: f32,
    restitution: f32,
) -> Option<(f32, f32)> {
    let body = mover
        .around
        .world()
        .body(body)
        .filter(|b| b.kind == BodyKind::Dynamic && b.mass > 0.0)?;
    let before = (body.velocity - mover.plan.start_velocity).dot(&direction);
    let after = speed_after(
        mover.subject.config.push_mass(),
        speed,
        body.mass,
        before,
        restitution,
    );
    after.is_finite().then_some((before, after))
}

pub(super) fn add_push(
    mover: &mut Mover<'_, '_, '_>,
    body: BodyId,
    direction: V3,
    speed: f32,
    shift: V3,
) {
    let speed = speed + mover.plan.start_velocity.dot(&direction);
    if mover.subject.config.push_mass() > 0.0 && is_finite(shift) {
        mover.lists.pushes.push(Push {
            body,
            direction,
            speed,
            shift,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::speed_after;

    #[track_caller]
    fn assert_near(found: f32, wanted: f32) {
        assert!((found - wanted).abs() < 1e-3, "{found} is not {wanted}");
    }

    #[test]
    fn a_pushed_body_settles_at_its_share_of_the_speed() {
        assert_near(speed_after(80.0, 3.0, 20.0, 0.0, 0.0), 2.4);
        assert_near(speed_after(80.0, 3.0, 20.0, 2.4, 0.0), 2.4);
        assert_near(speed_after(80.0, 3.0, 720.0, 0.1, 0.0), 0.3);
    }

    #[test]
    fn a_faster_body_is_never_slowed() {
        assert_near(speed_after(80.0, 3.0, 20.0, 2.7, 0.0), 2.7);
    }

    #[test]
    fn an_oncoming_body_shares_momentum() {
        assert_near(speed_after(80.0, 3.0, 1920.0, -5.0, 0.0), -4.68);
    }

    #[test]
    fn an_elastic_body_of_equal_mass_stops_dead() {
        assert_near(speed_after(80.0, 0.0, 80.0, -5.0, 1.0), 0.0);
    }
}
