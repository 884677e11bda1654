//! The duties of a [`CaptureBackend`].

use nalgebra::{Isometry3, Matrix3};

use super::bench::{
    Bench, Checked, DT, GRAVITY, accepted, cube, expect, expect_near, expect_within, failure,
};
use super::{CaptureHarness, Duty, Feature, Suite, TestBody, Verdict};
use crate::Config;
use crate::backend::{Backend, BodyId, BodyKind, ColliderId, Types};
use crate::capture::{CaptureBackend, Tips};
use crate::math::{V3, across};

const SPOT: V3 = V3::new(3.0, 20.0, -5.0);
/// A rod's half size, in metres. Its tip is in the middle of its end along X.
const ROD: V3 = V3::new(0.15, 0.01, 0.01);
/// A rod's mass in kilograms, and its speed in m/s.
const ROD_MASS: f32 = 1.0;
const ROD_SPEED: f32 = 21.0;
/// How far a solver's force or velocity may be out, as a share of it.
const SOLVER_ERROR: f32 = 0.02;

pub(super) fn run<T: Types, H: CaptureHarness<T>>(suite: &mut Suite<'_, H>) {
    suite.check(Duty::CaptureState, "a falling body", falling);
    suite.check(Duty::CaptureState, "a collider and its bounds", shape);
    suite.check(Duty::CaptureState, "a removed body", removed);
    suite.check(Duty::CaptureChanges, "a pose and a velocity", changed);
    suite.check(Duty::Pins, "on a fixed collider", pinned);
    suite.check(Duty::Segments, "beside a hit", bystander);
    suite.check(Duty::Sticking, "in a wall", in_a_wall);
    suite.check(Duty::Sticking, "in a loose body", in_a_loose_body);
    suite.check(Duty::Blows, "a tool in a character", in_a_character);
}

fn told<V>(what: &str, answer: Option<V>) -> Checked<V> {
    answer.ok_or_else(|| failure(format!("`{what}` to answer"), "`None`"))
}

/// Adds a cube at [`SPOT`], and steps once.
fn add_cube<T: Types, H: CaptureHarness<T>>(
    bench: &mut Bench<T, H>,
) -> Checked<(BodyId, ColliderId)> {
    let ids = bench.add(&cube(BodyKind::Dynamic, SPOT))?;
    bench.step(1);
    Ok((told("add", ids.body)?, ids.collider))
}

fn falling<T: Types, H: CaptureHarness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let (id, _) = add_cube(bench)?;
    bench.change(id, |change| change.force = V3::x() * 40.0);
    let (body, world) = (bench.body(id)?, bench.world.capture_backend());
    expect_near("the step's length in ms", world.timing().dt * 1e3, DT * 1e3)?;
    expect(!world.is_asleep(id), "it to be awake", "it asleep")?;
    let motion = told("motion", world.motion(id, DT))?;
    expect_near("its velocity", motion.state.velocity, body.velocity)?;
    expect_near(
        "its acceleration",
        motion.acceleration,
        GRAVITY + V3::x() * (40.0 / body.mass),
    )?;
    let inertia = told("inertia", world.inertia(id))?;
    expect_near(
        "its mass times its inverse",
        inertia.inverse_mass * body.mass,
        V3::repeat(1.0),
    )?;
    expect_near(
        "its inertia",
        inertia.tensor.diagonal(),
        V3::repeat(body.mass / 6.0),
    )?;
    if H::FEATURES.contains(&Feature::Spin) {
        let error = (inertia.tensor * inertia.inverse_tensor - Matrix3::identity()).norm();
        expect_near("the error of its inverse inertia", error, 0.0)?;
    }
    Ok(())
}

fn shape<T: Types, H: CaptureHarness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let (id, collider) = add_cube(bench)?;
    let (centre, half) = (bench.body(id)?.pose.translation.vector, V3::repeat(0.5));
    let world = bench.world.capture_backend();
    let state = told("collider", world.collider(collider))?;
    expect(
        state.solid && state.body == Some(id),
        "a solid on its body",
        format!("{state:?}"),
    )?;
    expect_near("its place", state.pose.translation.vector, centre)?;
    let in_world = told("collider_bounds", world.collider_bounds(collider))?;
    for (bounds, centre) in [
        (in_world, centre),
        (told("body_bounds", world.body_bounds(id))?, V3::zeros()),
    ] {
        expect_near("the least of its bounds", bounds.min, centre - half)?;
        expect_near("the greatest of its bounds", bounds.max, centre + half)?;
    }
    // A tip is taken only on the surface that `gather_body` hands over.
    let taken = [0.5, 0.4].map(|x| {
        let (point, axis) = ((V3::x() * x).into(), V3::x().into());
        Tips::new()
            .insert(world, T::body(id), point, axis, Config::default())
            .is_ok()
    });
    expect(
        taken == [true, false],
        "`gather_body` to give its shape in its own frame",
        "another",
    )
}

fn removed<T: Types, H: CaptureHarness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let ids = bench.add(&cube(BodyKind::Dynamic, SPOT))?;
    let id = told("add", ids.body)?;
    bench.remove(ids);
    let world = bench.world.capture_backend();
    let answers = [
        world.motion(id, DT).is_some(),
        world.inertia(id).is_some(),
        world.collider(ids.collider).is_some(),
    ];
    expect(
        answers == [false; 3],
        "no answer from `motion`, `inertia` or `collider`",
        format!("{answers:?}"),
    )
}

fn changed<T: Types, H: CaptureHarness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let (id, collider) = add_cube(bench)?;
    let (place, velocity) = (SPOT + V3::z() * 10.0, V3::new(2.0, 1.0, 0.0));
    let world = bench.world.capture_backend();
    world.set_pose(id, &place.into());
    world.set_velocity(id, velocity, V3::zeros());
    let found = told("collider", world.collider(collider))?
        .pose
        .translation
        .vector;
    expect_near("its collider's place", found, place)?;
    expect_near("its velocity", bench.body(id)?.velocity, velocity)?;
    bench.expect_surface(place + V3::x() * 0.5, V3::x())?;
    Ok(())
}

fn pinned<T: Types, H: CaptureHarness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let post = bench.add(&cube(BodyKind::Fixed, SPOT - V3::x() * 2.0))?;
    let tool = bench.add_moving(&cube(BodyKind::Dynamic, SPOT))?;
    let seat = Isometry3::from(V3::x() * 2.0);
    let pin = told(
        "pin",
        bench
            .world
            .capture_backend()
            .pin(None, tool, post.collider, &seat),
    )?;
    bench.step(10);
    let body = bench.body(tool)?;
    expect_near("its place", body.pose.translation.vector, SPOT)?;
    let (world, weight) = (bench.world.capture_backend(), GRAVITY * body.mass);
    let load = told("pin_load", world.pin_load(pin, tool))?;
    expect_within("the load", load, weight, SOLVER_ERROR * weight.norm())?;
    world.unpin(pin, tool);
    expect(
        world.pin_load(pin, tool).is_none(),
        "no load once it is unpinned",
        "one",
    )?;
    bench.step(1);
    expect_within(
        "its velocity a step later",
        bench.body(tool)?.velocity,
        GRAVITY * DT,
        SOLVER_ERROR,
    )
}

/// Throws a rod along X at `target`, whose surface is at [`SPOT`], and steps `steps` times.
fn throw<T: Types, H: CaptureHarness<T>>(
    bench: &mut Bench<T, H>,
    target: ColliderId,
    steps: u32,
) -> Checked<(Tips<T>, BodyId)> {
    // It arrives in the middle of the second step, which must be split for it.
    let centre = SPOT - V3::x() * (ROD.x + 1.6 * ROD_SPEED * DT);
    let rod = bench.add_moving(&TestBody {
        velocity: V3::x() * ROD_SPEED,
        mass: ROD_MASS,
        ..TestBody::cuboid(BodyKind::Dynamic, centre, ROD)
    })?;
    let (mut tips, world) = (Tips::new(), bench.world.capture_backend());
    let (tip, axis) = ((V3::x() * ROD.x).into(), V3::x().into());
    accepted(tips.insert(world, T::body(rod), tip, axis, Config::default()))?;
    accepted(tips.set_penetrable(world, T::collider(target), 1.0))?;
    (0..steps).try_for_each(|_| accepted(tips.step(world)))?;
    let found = tips
        .stuck(T::body(rod))
        .map(|stuck| T::collider_id(stuck.target));
    expect(
        found == Some(target),
        "the tool to be stuck in its target",
        format!("{found:?}"),
    )?;
    Ok((tips, rod))
}

/// Adds a cube whose near face is at [`SPOT`], in a world whose step is set.
fn add_target<T: Types, H: CaptureHarness<T>>(
    bench: &mut Bench<T, H>,
    kind: BodyKind,
) -> Checked<ColliderId> {
    bench.step(1);
    Ok(bench.add(&cube(kind, SPOT + V3::x() * 0.5))?.collider)
}

fn bystander<T: Types, H: CaptureHarness<T>>(bench: &mut Bench<T, H>) -> Checked {
    const STEPS: u32 = 4;
    let (wall, time) = (add_target(bench, BodyKind::Fixed)?, STEPS as f32 * DT);
    let (start, velocity) = (SPOT + V3::z() * 10.0, V3::x() * 6.0);
    let id = bench.add_moving(&TestBody {
        velocity,
        ..cube(BodyKind::Dynamic, start)
    })?;
    throw(bench, wall, STEPS)?;
    let body = bench.body(id)?;
    let moved = across(body.pose.translation.vector - start, V3::y());
    expect_near("a bystander's level travel", moved, velocity * time)?;
    expect_near("its velocity", body.velocity, velocity + GRAVITY * time)
}

fn in_a_wall<T: Types, H: CaptureHarness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let wall = add_target(bench, BodyKind::Fixed)?;
    let (mut tips, rod) = throw(bench, wall, 30)?;
    let depth = bench.body(rod)?.pose.translation.x + ROD.x - SPOT.x;
    expect_near("its depth", depth, Config::default().max_depth())?;
    tips.release(T::body(rod));
    (0..60).try_for_each(|_| accepted(tips.step(bench.world.capture_backend())))?;
    let fallen = SPOT.y - bench.body(rod)?.pose.translation.y;
    expect(
        fallen > 1.0,
        "it to fall once it is released",
        format!("it {fallen:.3} m lower"),
    )
}

fn in_a_loose_body<T: Types, H: CaptureHarness<T>>(bench: &mut Bench<T, H>) -> Checked {
    let target = add_target(bench, BodyKind::Dynamic)?;
    let (_, rod) = throw(bench, target, 10)?;
    let shared = ROD_SPEED * ROD_MASS / (ROD_MASS + cube(BodyKind::Dynamic, SPOT).mass);
    expect_within(
        "the speed that they share",
        bench.body(rod)?.velocity.x,
        shared,
        SOLVER_ERROR * shared,
    )
}

fn in_a_character<T: Types, H: CaptureHarness<T>>(bench: &mut Bench<T, H>) -> Checked {
    bench.need(Feature::Avatars)?;
    bench.step(1);
    let config = Config::default();
    let avatar = bench
        .spawn(SPOT + V3::new(config.radius(), -config.height() / 2.0, 0.0))?
        .avatar();
    let early = bench.world.backend().take_blow(avatar);
    expect(
        early.is_none(),
        "no blow before the hit",
        format!("{early:?}"),
    )?;
    throw(bench, avatar.collider, 2)?;
    let mut world = bench.world.backend();
    let (mass, momentum) = world
        .take_blow(avatar)
        .ok_or(Verdict::Skipped(Feature::Blows))?;
    expect_near("the mass", mass, ROD_MASS)?;
    let expected = ROD_MASS * ROD_SPEED;
    expect_within(
        "the momentum along the throw",
        momentum.x,
        expected,
        SOLVER_ERROR * expected,
    )?;
    let again = world.take_blow(avatar);
    expect(again.is_none(), "no second blow", format!("{again:?}"))
}
