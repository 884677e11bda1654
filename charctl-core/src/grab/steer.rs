//! Steers a held body to its place each tick, around its holder, and throws it.

use std::marker::PhantomData;

use nalgebra::UnitQuaternion;

use super::hands::Hold;
use super::holder::{Holder, loose_body};
use super::pull::Pull;
use crate::backend::{Backend, BodyChange, BodyId, BodyState, Types, length_unit};
use crate::geometry::capsule::Proximity;
use crate::look::eye;
use crate::math::{V3, across, is_finite, narrow, unit, widen};
use crate::mover::Subject;
use crate::shape::Volume;
use crate::surroundings::Memory;

/// A body this far from the hold point, in metres, that has not closed in for this long, in
/// seconds, is stuck.
const STRAY_DISTANCE: f32 = 0.5;
const STRAY_TIME: f32 = 0.5;
/// Closing in means getting this much nearer than before, in metres.
const PROGRESS: f32 = 0.02;
/// The most speed that the hold adds to its holder's, in m/s, and the fastest turn, in rad/s.
const PULL_SPEED: f32 = 12.0;
const TURN_SPEED: f32 = 20.0;

/// Steers the held body for the next step, after its holder has moved by `moved`. Returns the hold
/// as it is then, or `None` if it is lost.
pub(crate) fn steer<T: Types>(
    world: &mut impl Backend<T>,
    holder: &Holder<'_>,
    mut hold: Hold,
    moved: V3,
    dt: f32,
    memory: &mut Memory,
) -> Option<Hold> {
    let Subject { config, stance, .. } = holder.subject;
    let body = loose_body(world, hold.body)?;
    let centre = narrow(widen(body.centre_of_mass) - stance.feet);
    let error = hold_point(holder, hold.extent) - centre;
    let pull = Pull::new(world, holder, &body, dt);
    let metre = length_unit(world);
    let mut step = pull.step_along(error, PULL_SPEED * metre, 1.0);
    let turn = pull.step_along(turn_for(holder, &mut hold, &body), TURN_SPEED, hold.extent);
    let spin = pull.spin(turn / dt, hold.extent);

    // Turning may swing a corner this much nearer.
    let swing = hold.extent * spin.norm() * dt;
    let padded = holder.subject.shape().padded(V3::zeros()).grown(swing);
    let reach = step.norm().max(
        (body.velocity * dt - moved)
            .norm()
            .min(PULL_SPEED * metre * dt),
    );
    let nearest = nearest_part(world, holder, hold.body, &padded.grown(reach), memory);
    let is_inside = nearest.is_some_and(|part| {
        part.distance < holder.subject.shape().rounding() - config.skin_width()
    });
    if is_inside && hold.was_inside {
        return None;
    }
    hold.was_inside = is_inside;
    let mut toward_holder = None;
    if let Some(part) = nearest {
        let room = part.distance - padded.radius();
        toward_holder = Some((part.normal, moved.dot(&part.normal) + room.max(0.0)));
        let excess = step.dot(&part.normal) - room;
        if excess > 0.0 {
            // Going straight at the holder would stall there, so it goes around.
            let aside = way_around(stance.up, (centre, centre + error), step, part.normal);
            let aside = aside * (excess - step.dot(&aside)).clamp(0.0, error.norm() / 2.0);
            step += aside - part.normal * excess;
        }
    }

    // The body moves in the next step, before its holder does. Expect the holder to move as it
    // just has.
    let (velocity, bears_holder) = pull.velocity(world, &hold, step + moved, toward_holder, memory);
    // A body that cannot be pulled is as stuck as one that is held back.
    let (least_distance, spin) = if bears_holder {
        (2.0 * STRAY_DISTANCE * metre, body.spin)
    } else {
        (0.0, spin)
    };
    if is_stuck(&mut hold, error.norm().max(least_distance), dt, metre) {
        return None;
    }
    set_motion(world, hold.body, &body, velocity, spin);
    Some(hold)
}

/// Which way a body goes on, whose `step` from `centre` to `goal` meets its holder along `normal`.
fn way_around(up: V3, (centre, goal): (V3, V3), step: V3, normal: V3) -> V3 {
    // A flat side always slides back to its middle, so a body behind its holder keeps to one side.
    let is_behind = across(centre, up).dot(&goal) < 0.0;
    let sideways = unit(normal.cross(&up) * centre.cross(&goal).dot(&up).signum());
    let sliding = unit(across(step, normal));
    let is_beside = across(normal, up).norm() > normal.dot(&up).abs();
    let way = if is_behind && is_beside {
        sideways
    } else {
        sliding.or(sideways)
    };
    way.unwrap_or_default()
}

/// From the feet to where the body's centre of mass belongs, which is never in the holder.
fn hold_point(Holder { subject, look }: &Holder<'_>, extent: f32) -> V3 {
    let (up, distance) = (subject.stance.up, subject.config.hold_distance());
    let point = narrow(eye(subject) - subject.stance.feet) + look.direction * distance;
    let least = subject
        .shape()
        .clearance_at(point.dot(&up), extent)
        .min(distance);
    point + look.heading(up) * (least - across(point, up).norm()).max(0.0)
}

/// The turn that takes the body to how it is held, as an axis of about the angle's length.
fn turn_for(holder: &Holder<'_>, hold: &mut Hold, body: &BodyState) -> V3 {
    let facing = holder.facing();
    if let Some(turn) = hold.aiming(&(facing * hold.rotation), holder.look.direction) {
        let aimed = facing.inverse() * turn * facing * hold.rotation;
        hold.rotation = UnitQuaternion::new_normalize(aimed.into_inner());
    }
    let turn = facing * hold.rotation * body.pose.rotation.inverse();
    turn.imag() * (2.0 * turn.w.signum())
}

/// Notes the distance to the hold point, and tells whether the body is stuck.
fn is_stuck(hold: &mut Hold, distance: f32, dt: f32, metre: f32) -> bool {
    hold.stray = (distance > STRAY_DISTANCE * metre).then_some(match hold.stray {
        Some((nearest, time)) if distance > nearest - PROGRESS * metre => {
            (nearest.max(distance), time + dt)
        }
        _ => (distance, 0.0),
    });
    hold.stray.is_some_and(|(_, time)| time >= STRAY_TIME)
}

/// The held body's nearest point within `volume`, which is in the holder's frame. Its normal is
/// along the world's axes.
fn nearest_part<T: Types>(
    world: &impl Backend<T>,
    holder: &Holder<'_>,
    id: BodyId,
    volume: &Volume,
    memory: &mut Memory,
) -> Option<Proximity> {
    let (Subject { config, stance, .. }, world) = (holder.subject, (world, PhantomData));
    memory.with(&world, config, holder.filter(), stance.frame(), |around| {
        let _ = around.gather(V3::zeros(), volume.bounds());
        let part = around.nearest_of(volume, |_, owner| owner.body == Some(id))?;
        let normal = around.frame().vector_out(part.normal);
        Some(Proximity { normal, ..part })
    })
}

/// Sends the held body along the look from a holder at `holder_velocity`, and
/// tells whether it was still in the world.
pub(crate) fn throw<T: Types>(
    world: &mut impl Backend<T>,
    holder: &Holder<'_>,
    hold: &Hold,
    holder_velocity: V3,
) -> bool {
    let Some(body) = world.body(hold.body).filter(|body| body.enabled) else {
        return false;
    };
    let look = holder.look.direction;
    let velocity = holder_velocity + look * holder.subject.config.throw_speed();
    // The hold may not have turned it all the way yet.
    if let Some(turn) = hold.aiming(&body.pose.rotation, look) {
        world.change_body(
            hold.body,
            &BodyChange {
                turn,
                ..Default::default()
            },
        );
    }
    // Last, because how a jointed body takes an impulse depends on how it lies.
    set_motion(world, hold.body, &body, velocity, V3::zeros());
    true
}

fn set_motion<T: Types>(
    world: &mut impl Backend<T>,
    id: BodyId,
    body: &BodyState,
    velocity: V3,
    spin: V3,
) {
    let (velocity, spin) = (velocity - body.velocity, spin - body.spin);
    if is_finite(velocity) && is_finite(spin) {
        world.change_body(
            id,
            &BodyChange {
                velocity,
                spin,
                ..Default::default()
            },
        );
    }
}
