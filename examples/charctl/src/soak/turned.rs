//! Whether one move is the same in a world that is turned and shifted.
//!
//! At a tie, such as a step exactly at the limit, rounding may rightly decide either way. So a
//! difference counts only if it stays when the move is nudged about, in both worlds.

use glam::DVec3;

use super::site::{mm, noise};
use super::worlds::World;
use super::{Property, Violation, answer, builds};
use crate::geometry::{Build, level_facing};
use crate::random::Random;
use crate::runner::Runner;
use crate::scene::{Rigid, Scene, Step};
use crate::trace::Line;

/// The ticks of a scene that is checked: one to find the ground, and the move.
const TICKS: u64 = 2;
/// How many turned worlds are tried.
const TURNS: u64 = 2;
/// How many nudged moves must agree for a move not to be a tie.
const NUDGES: usize = 16;
/// The greatest shift along an axis, in radii.
const SHIFT: f64 = 30.0;
/// How far two results may be apart, as a share of the radius and of the move's length.
const TOLERANCE: f64 = 0.004;

/// A scene of the first move of `step`, from where `line` is.
pub(super) fn one_move(scene: &Scene, line: &Line, step: &Step) -> Scene {
    let step = Step {
        ticks: 1,
        walk: step.walk,
        jump: step.jump,
        fly: step.fly,
        facing: step.facing,
        ..Step::default()
    };
    Scene {
        character: builds::resumed(scene, line),
        script: vec![
            Step {
                ticks: 1,
                fly: step.fly,
                ..Step::default()
            },
            step,
        ],
        ..scene.clone()
    }
}

/// Checks a scene in `world`, if it is as short as [`one_move`] makes and nothing else in it moves.
pub(super) fn check(scene: &Scene, world: &World) -> Option<Violation> {
    if scene.tick_count() != TICKS || !scene.is_still() {
        return None;
    }
    // The facing that a box has if it is given none would not turn with the world.
    let mut scene = scene.clone();
    scene.character.facing = Line::start(&scene).facing;
    compare(&scene, world).err()
}

fn compare(scene: &Scene, world: &World) -> Result<(), Violation> {
    let radius = scene.character.radius;
    let length: f64 = scene
        .ticks()
        .map(|(step, _)| DVec3::from(step.walk).length() * scene.dt)
        .sum();
    let extent = world
        .solid
        .extent()
        .max(DVec3::from(scene.character.feet).length())
        + 2.0 * SHIFT * radius;
    let tolerance = TOLERANCE * (radius + length) + 4.0 * noise(radius, extent);
    let distance = |a: &Line, b: &Line| distance(scene, a, b);
    let agree =
        |a: &Line, b: &Line, within: f64| a.grounded == b.grounded && distance(a, b) <= within;
    let plain = end(scene, Rigid::IDENTITY, world)?;
    for turn in 0..TURNS {
        let mut random = Random::new(turn);
        let motion = Rigid::new(
            random.in_box(DVec3::splat(SHIFT * radius)),
            random.rotation(),
        );
        let turned = end(scene, motion, world)?;
        if agree(&plain, &turned, 3.0 * tolerance) {
            continue;
        }
        let mut is_tie = false;
        for _ in 0..NUDGES {
            let nudged = nudged(scene, &mut random, tolerance / 4.0);
            is_tie = is_tie
                || !agree(&plain, &end(&nudged, Rigid::IDENTITY, world)?, tolerance)
                || !agree(&turned, &end(&nudged, motion, world)?, tolerance);
        }
        if !is_tie {
            let figures = format!(
                "it ends {} away, with grounded {} for {}, when the world is turned by {} and shifted by {}",
                mm(distance(&plain, &turned)),
                turned.grounded,
                plain.grounded,
                motion.rotation,
                motion.translation
            );
            return Err(Violation {
                property: Property::SameWhenTurned,
                tick: TICKS,
                figures,
            });
        }
    }
    Ok(())
}

/// How far apart the feet are, and the corners of a box beyond that.
fn distance(scene: &Scene, a: &Line, b: &Line) -> f64 {
    let build = Build::of(scene);
    let [one, other] = [a, b].map(|line| level_facing(line.facing, scene.unit_up()));
    let swing = if build.turns() {
        one.distance(other) * build.corner()
    } else {
        0.0
    };
    DVec3::from(a.feet).distance(b.feet.into()) + swing
}

/// The end of `scene` when it is played moved by `motion`, moved back again.
fn end(scene: &Scene, motion: Rigid, world: &World) -> Result<Line, Violation> {
    let scene = scene.moved(motion);
    answer(TICKS, || {
        let mut runner = Runner::with_shapes(&scene, &world.shapes)?;
        let last = scene
            .ticks()
            .try_fold(Line::start(&scene), |_, (step, first)| {
                runner.tick(step, first)
            })?;
        Ok(last.moved(motion.inverse()))
    })
}

/// The scene with its start, its walk, its facings and its limits each changed by up to `size` metres.
fn nudged(scene: &Scene, random: &mut Random, size: f64) -> Scene {
    let mut nudged = scene.clone();
    nudged.character.feet = (DVec3::from(scene.character.feet) + random.direction() * size).into();
    for step in nudged
        .script
        .iter_mut()
        .filter(|step| step.walk != [0.0; 3])
    {
        let across = random.direction().reject_from_normalized(scene.unit_up());
        step.walk = (DVec3::from(step.walk) + across * size / scene.dt).into();
    }
    let build = Build::of(scene);
    if build.turns() {
        let wanted = nudged.script.iter_mut().map(|step| &mut step.facing);
        for facing in wanted.chain([&mut nudged.character.facing]).flatten() {
            let most = size / build.corner();
            *facing = builds::swayed((*facing).into(), scene.unit_up(), most, random).into();
        }
    }
    let options = &mut nudged.config;
    for limit in [
        &mut options.max_step_height,
        &mut options.min_step_width,
        &mut options.snap_distance,
    ] {
        if *limit > size {
            *limit += random.range(-size, size);
        }
    }
    options.max_slope_degrees =
        (options.max_slope_degrees + random.range(-0.05, 0.05)).clamp(0.0, 89.0);
    nudged
}
