//! Walks random characters through random worlds, and checks what must hold on every move.
//!
//! The checks see only the scene and its trace, and measure with [`crate::geometry`]. So a failure
//! is a scene, which `charctl trace` replays and [`check`] finds fault with again.

mod buildings;
mod builds;
mod climb;
mod crossing;
mod errand;
pub mod moving;
mod player;
mod route;
mod shapes;
mod shrink;
mod site;
mod stall;
mod turned;
mod turning;
mod twin;
mod watch;
mod worlds;

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::DVec3;
use rayon::prelude::*;

pub use errand::Controller;
pub use twin::check_shortcuts;
pub use watch::Watch;
pub use worlds::UserLevel;

use self::twin::Twin;
use crate::file::Fault;
use crate::geometry::ShapeKind;
use crate::progress;
use crate::random::Random;
use crate::runner::Runner;
use crate::scene::{Scene, Shape, Step};
use crate::trace::Line;
use player::Player;
use worlds::World;

/// The moves of a batch, which is what one thread takes at a time.
const BATCH_MOVES: u64 = 1000;
/// How many batches are run before their failures are handed over.
const BATCHES_AT_ONCE: usize = 64;
/// The share of a script's steps whose first move is also tried in a turned world.
const TURNED_SHARE: f64 = 0.1;
/// The share of a script's steps that an errand starts from, and the most ticks at a run that it has.
const ERRAND_SHARE: f64 = 0.03;
const ERRAND_TICKS: usize = 7;
/// The share of generated worlds that are one building, with a walk at it.
const ROUTE_SHARE: f64 = 0.5;
/// The share of those that an errand follows.
const ROUTE_ERRAND_SHARE: f64 = 0.25;
/// The most points of a hull that is checked: finding its faces takes the cube of that.
const MAX_CHECKED_HULL: usize = 256;
/// How many failures of each property are shrunk and handed over. The rest are counted.
pub const KEPT_FAILURES: u64 = 10;

/// Something that must hold on every move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    /// A valid move gives a finite answer: no error and no panic.
    Answers,
    /// A move that starts clear of fixed solids ends clear of them.
    EndsClear,
    /// It crosses none of them.
    CrossesNothing,
    /// A box turns through none of them.
    TurnsThroughNothing,
    /// On walkable, still ground it goes no farther across `up` than it was asked to.
    NoFarther,
    /// It covers the whole of any free way on walkable ground, and so can back out the way it came.
    /// A box with room to turn does.
    NeverStuck,
    /// With no input on still ground it comes to rest and stays there.
    Rests,
    /// It gains no height except by a walkable slope, a legal step or its own upward move.
    NoFreeHeight,
    /// One move gives the same result in a world that is turned and shifted, away from ties.
    SameWhenTurned,
    /// A room in steady motion gives the same paths, events and throws as at rest, away from ties.
    SameWhenMoving,
    /// When nobody gives input, energy does not grow.
    NoFreeEnergy,
    /// Bodies bear no more than what stands on them weighs, and nothing once that is removed.
    NoForceLeft,
    /// A step, slope or gap that is within the limits is passed, and one beyond them is refused.
    LegalIsWalked,
    /// A place that is reached at one tick rate and speed is reached at any, away from ties.
    AnyRate,
    /// A grounded walk with no drop over `max_step_height` can be walked back.
    WayBack,
    /// No character that pushes goes up from the ground onto another, but through the air.
    OffHeads,
    /// A shortcut gives the full solver's answer, to the bit.
    SameWithoutShortcuts,
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Answers => "answers",
            Self::EndsClear => "ends-clear",
            Self::CrossesNothing => "crosses-nothing",
            Self::TurnsThroughNothing => "turns-through-nothing",
            Self::NoFarther => "no-farther",
            Self::NeverStuck => "never-stuck",
            Self::Rests => "rests",
            Self::NoFreeHeight => "no-free-height",
            Self::SameWhenTurned => "same-when-turned",
            Self::SameWhenMoving => "same-when-moving",
            Self::NoFreeEnergy => "no-free-energy",
            Self::NoForceLeft => "no-force-left",
            Self::LegalIsWalked => "legal-is-walked",
            Self::AnyRate => "any-rate",
            Self::WayBack => "way-back",
            Self::OffHeads => "off-heads",
            Self::SameWithoutShortcuts => "same-without-shortcuts",
        })
    }
}

/// A property that did not hold.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{property}, tick {tick}: {figures}")]
pub struct Violation {
    /// Which.
    pub property: Property,
    /// On which tick, counted from 1.
    pub tick: u64,
    /// What was measured.
    pub figures: String,
}

/// A violation, and a scene that ends with it.
#[derive(Clone, Debug)]
pub struct Failure {
    /// A name for its file: the property, the seed, and the first move of its walk.
    pub name: String,
    /// What went wrong.
    pub violation: Violation,
    /// The scene, which needs no other file.
    pub scene: Scene,
}

/// Makes `moves` moves on all cores, and returns how often each property failed.
///
/// Half are in `levels`, if there are any, and the rest in generated worlds. The characters
/// have this `shape`, or else any. The result depends on the arguments alone.
pub fn run<E>(
    moves: u64,
    seed: u64,
    shape: Option<ShapeKind>,
    levels: &[UserLevel],
    report: impl FnMut(Failure) -> Result<(), E>,
) -> Result<BTreeMap<Property, u64>, E> {
    let play = |batch| run_batch(batch, seed, shape, levels);
    in_batches(moves, play, shrink::shrink, report)
}

/// Shares `moves` out to `play` in batches, and reports the first failures once they are shrunk.
fn in_batches<E>(
    moves: u64,
    play: impl Fn(std::ops::Range<u64>) -> Vec<Failure> + Sync,
    shrink: fn(&mut Failure),
    mut report: impl FnMut(Failure) -> Result<(), E>,
) -> Result<BTreeMap<Property, u64>, E> {
    let (bar, mut counts) = (progress::bar(moves), BTreeMap::new());
    let mut starts = (0..moves).step_by(BATCH_MOVES as usize).peekable();
    while starts.peek().is_some() {
        let starts: Vec<u64> = starts.by_ref().take(BATCHES_AT_ONCE).collect();
        let batches = starts
            .into_par_iter()
            .with_max_len(1)
            .flat_map_iter(|start| {
                let batch = start..moves.min(start.saturating_add(BATCH_MOVES));
                let failures = play(batch.clone());
                bar.inc(batch.end - batch.start);
                failures
            });
        let mut failures: Vec<_> = batches.collect();
        failures.retain(|failure| {
            let count = counts.entry(failure.violation.property).or_insert(0);
            *count += 1;
            *count <= KEPT_FAILURES
        });
        failures.par_iter_mut().for_each(shrink);
        bar.suspend(|| failures.into_iter().try_for_each(&mut report))?;
        bar.set_message(format!("{} failures", counts.values().sum::<u64>()));
    }
    bar.finish_and_clear();
    Ok(counts)
}

/// Plays a checked scene, and returns the first violation of a property, if there is one.
pub fn check(scene: &Scene) -> Result<Option<Violation>, Fault> {
    if moving::applies_to(scene) {
        return moving::check(scene);
    }
    for (index, body) in scene.bodies.iter().enumerate() {
        let is_slow = |(_, leaf): (_, &Shape)| matches!(leaf, Shape::Hull(points) if points.len() > MAX_CHECKED_HULL);
        if body.shape.leaves(body.pose()).into_iter().any(is_slow) {
            let cause = format!("a hull of more than {MAX_CHECKED_HULL} points cannot be checked");
            return Err(Fault::new(format!("bodies[{index}].shape"), cause));
        }
    }
    let world = World::new(scene.clone())?;
    Trial::new(&world)?;
    Ok(check_script(&world)
        .err()
        .or_else(|| turned::check(scene, &world)))
}

/// The checks on a scene's walk as a whole, of any `controller`: `legal-is-walked` if the scene has
/// expectations, `any-rate` if it is one straight walk, and `way-back` if it then walks back.
pub fn check_walk(scene: &Scene, controller: Controller) -> Result<(), Violation> {
    route::check(scene, &controller(scene)?)?;
    errand::check(scene, &Watch::solid_of(scene), controller)
}

/// Plays the script that a world's scene has, under watch.
fn check_script(world: &World) -> Result<(), Violation> {
    let mut trial = answer(0, || Trial::new(world))?;
    let ticks = world
        .scene
        .ticks()
        .map(|(step, first)| trial.tick(step, first));
    route::check(&world.scene, &ticks.collect::<Result<Vec<_>, _>>()?)?;
    errand::check(&world.scene, &world.solid, &|scene| play(scene, world))
}

/// Plays a scene that has the bodies of `world`.
fn play(scene: &Scene, world: &World) -> Result<Vec<Line>, Violation> {
    answer(scene.tick_count(), || {
        let mut runner = Runner::with_shapes(scene, &world.shapes)?;
        scene
            .ticks()
            .map(|(step, first)| runner.tick(step, first))
            .collect()
    })
}

/// Checks a straight walk by `way` from `line`, at each rate and then there and back.
fn run_errand(world: &World, line: &Line, way: DVec3, min_step_width: f64) -> Result<(), Found> {
    let there = errand::there(&world.scene, line, way);
    let mut and_back = errand::and_back(there.clone());
    and_back.config.min_step_width = min_step_width;
    [there, and_back].into_iter().try_for_each(|scene| {
        errand::check(&scene, &world.solid, &|scene| play(scene, world))
            .map_err(|violation| (violation, Box::new(scene)))
    })
}

/// Walks at the building of a route, and then down from where that ends and back up.
fn walk_route(world: &World, random: &mut Random) -> Result<(), Found> {
    let scene = &world.scene;
    check_script(world).map_err(|violation| (violation, Box::new(scene.clone())))?;
    let lines = random
        .chance(ROUTE_ERRAND_SHARE)
        .then(|| play(scene, world).ok());
    let Some(end) = lines.flatten().and_then(|mut lines| lines.pop()) else {
        return Ok(());
    };
    let way = DVec3::from(scene.character.feet) - DVec3::from(end.feet);
    run_errand(
        world,
        &end,
        way.reject_from_normalized(scene.unit_up()),
        scene.config.min_step_width,
    )
}

/// A violation, and the scene that it is in.
type Found = (Violation, Box<Scene>);

/// A world in play, under watch.
struct Trial<'a> {
    runner: Runner<'a>,
    twin: Twin<'a>,
    watch: Watch<'a>,
    ticks: u64,
}

impl<'a> Trial<'a> {
    fn new(world: &'a World) -> Result<Self, Fault> {
        let runner = Runner::with_shapes(&world.scene, &world.shapes)?;
        Ok(Self {
            runner,
            twin: Twin::new(&world.scene, &world.shapes)?,
            watch: Watch::new(&world.scene, &world.solid),
            ticks: 0,
        })
    }

    fn tick(&mut self, step: &Step, first: bool) -> Result<Line, Violation> {
        self.ticks += 1;
        let line = answer(self.ticks, || self.runner.tick(step, first))?;
        self.watch.see(step, self.runner.wanted(), &line)?;
        self.twin.follow(&self.runner, (step, first), self.ticks)?;
        Ok(line)
    }
}

/// Turns an error or a panic of the controller into a violation.
fn answer<T>(tick: u64, play: impl FnOnce() -> Result<T, Fault>) -> Result<T, Violation> {
    let figures = match catch_unwind(AssertUnwindSafe(play)) {
        Ok(Ok(answer)) => return Ok(answer),
        Ok(Err(fault)) => fault.cause,
        Err(_) => "it panicked".to_owned(),
    };
    Err(Violation {
        property: Property::Answers,
        tick,
        figures,
    })
}

/// Takes one walk after another, each in a new world, until the moves of `batch` are made.
fn run_batch(
    mut batch: std::ops::Range<u64>,
    seed: u64,
    shape: Option<ShapeKind>,
    levels: &[UserLevel],
) -> Vec<Failure> {
    let turn = (batch.start / BATCH_MOVES) as usize;
    let level =
        (turn.is_multiple_of(2) && !levels.is_empty()).then(|| &levels[turn / 2 % levels.len()]);
    let mut failures = Vec::new();
    while !batch.is_empty() {
        let mut random = Random::new(Random::new(seed).bits() ^ batch.start);
        let kind = builds::kind(shape, &random);
        let is_route = level.is_none() && random.chance(ROUTE_SHARE);
        let route = is_route.then(|| World::new(route::generate(&mut random, kind)));
        let world = match (route, level) {
            (Some(Ok(route)), _) => route,
            (_, Some(level)) => level.world(&mut random, kind),
            _ => World::generate(&mut random, kind),
        };
        let mut script = world.scene.script.clone();
        let walked = if script.is_empty() {
            walk(&world, &mut random, batch.end - batch.start, &mut script)
        } else {
            walk_route(&world, &mut random)
        };
        if let Err((violation, scene)) = walked {
            let name = format!("{}-{seed}-{}", violation.property, batch.start);
            failures.push(Failure {
                name,
                violation,
                scene: *scene,
            });
        }
        batch.start += script
            .iter()
            .map(|step| u64::from(step.ticks))
            .sum::<u64>()
            .max(1);
    }
    failures
}

/// Plays up to `moves` ticks of random input, and records them in `script`.
fn walk(
    world: &World,
    random: &mut Random,
    mut moves: u64,
    script: &mut Vec<Step>,
) -> Result<(), Found> {
    let played = |script: &[Step]| {
        Box::new(Scene {
            script: script.to_vec(),
            ..world.scene.clone()
        })
    };
    let mut trial =
        answer(0, || Trial::new(world)).map_err(|violation| (violation, played(&[])))?;
    let mut player = Player::new(world);
    while moves > 0 && !player.is_lost() {
        let step = player.next_step(random);
        if random.chance(TURNED_SHARE) {
            let scene = turned::one_move(&world.scene, player.line(), &step);
            turned::check(&scene, world)
                .map_or(Ok(()), |violation| Err((violation, Box::new(scene))))?;
        }
        if random.chance(ERRAND_SHARE) && player.line().grounded && world.scene.is_still() {
            let radii = (2 + random.below(ERRAND_TICKS - 1)) as f64 * errand::LONGEST_TICK;
            let way = player.heading(random) * radii * world.scene.character.radius;
            // A ledge that is too narrow to step onto can rightly be stepped off.
            run_errand(world, player.line(), way, 0.0)?;
        }
        let last = script.len();
        script.push(Step {
            ticks: 0,
            ..step.clone()
        });
        while script[last].ticks < step.ticks && moves > 0 && !player.is_lost() {
            script[last].ticks += 1;
            moves -= 1;
            player.see(
                trial
                    .tick(&step, script[last].ticks == 1)
                    .map_err(|violation| (violation, played(script)))?,
            );
        }
    }
    Ok(())
}
