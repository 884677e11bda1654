//! Telling a body's state, and changing it.

use nalgebra::UnitQuaternion;

use super::bench::{Bench, Checked, DT, GRAVITY, cube, expect, expect_near, expect_within};
use super::{Duty, Feature, Harness, Suite, TestBody};
use crate::backend::{Backend, BodyId, BodyKind, Types};
use crate::math::{V3, across};

/// High enough that nothing is met, in metres.
const SPOT: V3 = V3::new(3.0, 20.0, -5.0);
/// In m/s.
const VELOCITY: V3 = V3::new(3.0, 0.0, -1.5);
/// In rad/s.
const SPIN: V3 = V3::new(0.0, 1.2, 0.0);
/// Half a second.
const STEPS: u32 = 30;
const TIME: f32 = STEPS as f32 * DT;

pub(super) fn run<T: Types, H: Harness<T>>(suite: &mut Suite<'_, H>) {
    use Duty::{CurrentMotion, CurrentPoses, Forces, Gravity, PushLandsOnce};

    for (name, kind) in [
        ("a kinematic body", BodyKind::Kinematic),
        ("a dynamic body", BodyKind::Dynamic),
    ] {
        suite.check(CurrentPoses, name, |bench| pose(bench, kind));
        suite.check(CurrentMotion, name, |bench| motion(bench, kind));
    }
    suite.check(CurrentPoses, "a turning body", turned_pose);
    suite.check(CurrentPoses, "a removed body", removed);
    suite.check(CurrentMotion, "a turning body", spin);
    suite.check(PushLandsOnce, "velocity", added_velocity);
    suite.check(PushLandsOnce, "spin", added_spin);
    suite.check(PushLandsOnce, "a shift", added_shift);
    suite.check(PushLandsOnce, "a sleeping body", wakes);
    suite.check(Forces, "a force", added_force);
    suite.check(Forces, "a torque", added_torque);
    suite.check(Gravity, "as the world was made", |bench| {
        expect_near("gravity", bench.world.backend().gravity(), GRAVITY)
    });
}

/// Adds a cube in flight, and steps once.
fn launch<T: Types, H: Harness<T>>(
    bench: &mut Bench<T, H>,
    kind: BodyKind,
    spin: V3,
) -> Checked<BodyId> {
    let id = bench.add_moving(&TestBody {
        velocity: VELOCITY,
        spin,
        ..cube(kind, SPOT)
    })?;
    bench.step(1);
    Ok(id)
}

/// Engines differ in how they integrate a fall, but not in this part.
fn level(v: V3) -> V3 {
    across(v, V3::y())
}

fn pose<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>, kind: BodyKind) -> Checked {
    let id = launch(bench, kind, V3::zeros())?;
    bench.step(STEPS - 1);
    let body = bench.body(id)?;
    let centre = body.pose.translation.vector;
    let expected = level(SPOT + VELOCITY * TIME);
    expect_near("its place, seen from above,", level(centre), expected)?;
    expect_near("its centre of mass", body.centre_of_mass, centre)?;
    for outward in [V3::x(), -V3::x(), V3::y(), -V3::y()] {
        bench.expect_surface(centre + outward * 0.5, outward)?;
    }
    Ok(())
}

fn turned_pose<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let id = launch(bench, BodyKind::Kinematic, SPIN)?;
    bench.step(STEPS - 1);
    let pose = bench.body(id)?.pose;
    let (sine, cosine) = libm::sincosf(SPIN.y * TIME / 2.0);
    let turn = UnitQuaternion::new_normalize([0.0, sine, 0.0, cosine].into());
    let outward = turn * V3::x();
    expect_near("its X axis", pose.rotation * V3::x(), outward)?;
    bench.expect_surface(pose.translation.vector + outward * 0.5, outward)?;
    Ok(())
}

fn removed<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let ids = bench.add(&cube(BodyKind::Fixed, SPOT))?;
    bench.step(1);
    bench.remove(ids);
    let is_gone = bench.around(SPOT, 1.0)?.is_empty();
    expect(is_gone, "nothing where it was", "a collider")?;
    let body = ids.body.and_then(|id| bench.world.backend().body(id));
    expect(body.is_none(), "`body` to be `None`", "a body")
}

fn motion<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>, kind: BodyKind) -> Checked {
    let id = launch(bench, kind, V3::zeros())?;
    bench.step(STEPS - 1);
    let body = bench.body(id)?;
    let [expected, found] = [kind, body.kind].map(|kind| format!("a {kind:?} body"));
    expect(body.kind == kind, expected, found)?;
    if kind == BodyKind::Kinematic {
        return expect_near("its velocity", body.velocity, VELOCITY);
    }
    expect_near("its mass", body.mass, cube(kind, SPOT).mass)?;
    expect_near("its velocity", body.velocity, VELOCITY + GRAVITY * TIME)
}

fn spin<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let id = launch(bench, BodyKind::Kinematic, SPIN)?;
    expect_near("its spin", bench.body(id)?.spin, SPIN)
}

/// Compares with what `body` told before, so that a fault in telling is not blamed on the push.
fn added_velocity<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let id = launch(bench, BodyKind::Dynamic, V3::zeros())?;
    let push = V3::new(-1.0, 0.0, 2.0);
    let expected = level(bench.body(id)?.velocity) + push;
    bench.change(id, |change| change.velocity = push);
    let found = level(bench.body(id)?.velocity);
    expect_near("its level velocity at once", found, expected)?;
    bench.step(3);
    let found = level(bench.body(id)?.velocity);
    expect_near("its level velocity three steps later", found, expected)
}

fn added_spin<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let id = launch(bench, BodyKind::Dynamic, SPIN)?;
    let push = V3::new(0.5, 0.25, 0.0);
    bench.change(id, |change| change.spin = push);
    expect_near("its spin at once", bench.body(id)?.spin, SPIN + push)?;
    bench.step(3);
    let found = bench.body(id)?.spin;
    expect_near("its spin three steps later", found, SPIN + push)
}

fn added_shift<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let id = launch(bench, BodyKind::Dynamic, V3::zeros())?;
    let shift = V3::x() * 2.0;
    let expected = bench.body(id)?.pose.translation.vector + shift;
    bench.change(id, |change| change.shift = shift);
    let found = bench.body(id)?.pose.translation.vector;
    expect_near("its place at once", found, expected)?;
    bench.expect_surface(expected + V3::x() * 0.5, V3::x())?;
    bench.step(1);
    let found = level(bench.body(id)?.pose.translation.vector);
    let expected = level(expected + VELOCITY * DT);
    expect_near("its place a step later, seen from above,", found, expected)
}

fn wakes<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let id = bench.add_sleeper()?;
    let before = bench.body(id)?.pose.translation.y;
    bench.change(id, |change| change.velocity = V3::y() * 6.0);
    bench.step(6);
    let risen = bench.body(id)?.pose.translation.y - before;
    expect_within("its rise in 0.1 s from 6 m/s", risen, 0.54, 0.05)
}

/// An engine may keep a force or clear it after a step, so long as `body` tells which.
fn added_force<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let id = launch(bench, BodyKind::Dynamic, V3::zeros())?;
    let half = V3::new(300.0, 0.0, -150.0);
    for _ in 0..2 {
        bench.change(id, |change| change.force = half);
    }
    expect_near("the sum of two forces", bench.body(id)?.force, half * 2.0)?;
    for _ in 0..2 {
        let before = bench.body(id)?;
        bench.step(1);
        let gained = level(bench.body(id)?.velocity - before.velocity);
        let expected = before.force * (DT / before.mass);
        expect_near("what the force that was told adds", gained, expected)?;
    }
    Ok(())
}

fn added_torque<T: Types, H: Harness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.need(Feature::Spin)?;
    let id = launch(bench, BodyKind::Dynamic, V3::zeros())?;
    let torque = V3::y() * 100.0;
    bench.change(id, |change| change.torque = torque);
    expect_near("its torque", bench.body(id)?.torque, torque)?;
    for _ in 0..2 {
        let before = bench.body(id)?;
        bench.step(1);
        let gained = bench.body(id)?.spin - before.spin;
        let inertia_of_a_unit_cube = before.mass / 6.0;
        let expected = before.torque * (DT / inertia_of_a_unit_cube);
        expect_near("what the torque that was told adds", gained, expected)?;
    }
    Ok(())
}
