//! One character: charctl and Rapier's controller on the same walks.

use std::error::Error;
use std::fmt;
use std::time::{Duration, Instant};

use charctl_rapier::prelude::*;
use rapier3d::control::KinematicCharacterController;
use serde::Serialize;

use super::levels::Level;
use super::wander::{DT, Wander};
use super::{HeapMeter, median, rounded};
use crate::peer;
use crate::scene::Scene;
use crate::stage::{Shapes, Stage};

/// How many places are walked from.
const WALKS: usize = 24;
/// The ticks of a walk.
const TICKS: usize = 360;
/// How often each walk is repeated. A move does the same work each time and a busy machine only
/// adds to it, so its time is the least of its repeats, for both controllers.
const ROUNDS: usize = 5;
/// The gap under the feet at the start of a walk, in metres: enough to clear a slope.
const START_GAP: f32 = 0.15;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// The figures of one scene.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// Its name.
    pub scene: String,
    /// The mean time of charctl's whole move, in nanoseconds.
    pub charctl_ns: f64,
    /// The mean time of Rapier's `move_shape`, in nanoseconds.
    pub rapier_ns: f64,
    /// The time that 99% of charctl's moves are within, in nanoseconds.
    pub charctl_p99_ns: f64,
    /// charctl's allocations a move, once warm.
    pub allocations: f64,
    /// Rapier's allocations in the same move. Its step frees its list of changed bodies, so the
    /// first body that anything changes after a step makes the list anew.
    pub engine_allocations: f64,
    /// The speed that charctl's character really made across the ground, in m/s.
    pub charctl_pace: f64,
    /// The same for Rapier's.
    pub rapier_pace: f64,
}

impl Row {
    /// The heading of the table that rows print as.
    pub const HEADING: &str = "scene          charctl µs   p99 µs  Rapier µs    ratio  allocations  charctl m/s  Rapier m/s";
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [ours, p99, theirs] =
            [self.charctl_ns, self.charctl_p99_ns, self.rapier_ns].map(|ns| ns / 1e3);
        write!(
            f,
            "{:<14} {ours:>10.2} {p99:>8.2} {theirs:>10.2} {:>7.1}x",
            self.scene,
            theirs / ours
        )?;
        write!(
            f,
            " {:>12} {:>12.2} {:>11.2}",
            self.allocations, self.charctl_pace, self.rapier_pace
        )
    }
}

/// A controller, alone in a world of its own.
trait Controller {
    fn step(&mut self);
    fn feet(&self) -> Vector;
    fn teleport(&mut self, feet: Vector) -> Fallible<()>;
    /// The timed part. Returns whether the character is grounded.
    fn move_by(&mut self, translation: Vector) -> Fallible<bool>;
}

struct Ours {
    world: PhysicsWorld,
    character: Character,
    /// Where Rapier's own allocations are being counted apart: the meter, and the count.
    engine: Option<(HeapMeter, f64)>,
}

impl Controller for Ours {
    fn step(&mut self) {
        self.world.step();
        if let Some((meter, count)) = &mut self.engine {
            let (bodies, body) = (&mut self.world.bodies, self.character.body());
            *count += meter(&mut || _ = bodies.get_mut(body)).allocations as f64;
        }
    }

    fn feet(&self) -> Vector {
        self.character.feet()
    }

    fn teleport(&mut self, feet: Vector) -> Fallible<()> {
        Ok(self.character.teleport(&mut self.world, feet)?)
    }

    fn move_by(&mut self, translation: Vector) -> Fallible<bool> {
        Ok(self
            .character
            .move_by(&mut self.world, translation, DT)?
            .grounded)
    }
}

/// Rapier's controller at its cheapest: no body to update or filter out, and no pushing.
struct Theirs {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    shape: SharedShape,
    height: f32,
    feet: Vector,
}

impl Theirs {
    fn new(world: PhysicsWorld, config: &Config) -> Self {
        let controller = peer::controller(config);
        Self {
            world,
            controller,
            shape: peer::shape(config),
            height: config.height(),
            feet: Vector::ZERO,
        }
    }

    fn pose(&self, feet: Vector) -> Pose {
        Pose::from_translation(feet + Vector::Y * (self.height / 2.0))
    }

    /// Where to start from below `spot`, if there is ground and room.
    fn start_below(&self, spot: Vector) -> Option<Vector> {
        let (_, drop) = self.world.cast_ray(
            &Ray::new(spot, -Vector::Y),
            f32::MAX,
            true,
            QueryFilter::default(),
        )?;
        let feet = spot + Vector::Y * (START_GAP - drop);
        let queries = self.world.query_pipeline();
        queries
            .intersect_shape(self.pose(feet), &*self.shape)
            .next()
            .is_none()
            .then_some(feet)
    }
}

impl Controller for Theirs {
    fn step(&mut self) {
        self.world.step();
    }

    fn feet(&self) -> Vector {
        self.feet
    }

    fn teleport(&mut self, feet: Vector) -> Fallible<()> {
        self.feet = feet;
        Ok(())
    }

    fn move_by(&mut self, translation: Vector) -> Fallible<bool> {
        let (queries, pose) = (self.world.query_pipeline(), self.pose(self.feet));
        let moved =
            self.controller
                .move_shape(DT, &queries, &*self.shape, &pose, translation, |_| {});
        self.feet += moved.translation;
        Ok(moved.grounded)
    }
}

/// What one controller did in one round.
#[derive(Default)]
struct Round {
    /// A figure for each move: its nanoseconds, or its allocations.
    figures: Vec<f64>,
    metres: f64,
}

/// Runs the code that it is given, and returns a figure for it.
type Probe<'a> = &'a dyn Fn(&mut dyn FnMut()) -> f64;

impl Round {
    fn walk(
        &mut self,
        controller: &mut impl Controller,
        level: &Level,
        (seed, &start): (usize, &Vector),
        probe: Probe,
    ) -> Fallible<()> {
        let mut wander = Wander::new(seed as u64, level.speed, level.reach);
        let mut grounded = false;
        controller.teleport(start)?;
        for _ in 0..TICKS {
            if wander.is_lost() {
                // Falling past the level would be cheap, and is not walking.
                controller.teleport(start)?;
                grounded = true;
            }
            controller.step();
            let before = controller.feet();
            let translation = wander.next(before, grounded);
            let mut result = Ok(false);
            self.figures
                .push(probe(&mut || result = controller.move_by(translation)));
            grounded = result?;
            self.metres += f64::from((controller.feet() - before).with_y(0.0).length());
        }
        Ok(())
    }

    fn pace(&self) -> f64 {
        rounded(self.metres / (self.figures.len() as f64 * f64::from(DT)), 3)
    }
}

fn stopwatch(code: &mut dyn FnMut()) -> f64 {
    let start = Instant::now();
    code();
    start.elapsed().as_nanos() as f64
}

/// Each move's nanoseconds, less what reading the clock takes, from the least to the greatest.
fn move_times(rounds: &[Round]) -> Vec<f64> {
    let clock = median((0..1000).map(|_| stopwatch(&mut || {})));
    let time = |index: usize| {
        let repeats = rounds.iter().map(|round| round.figures[index]);
        (repeats.fold(f64::INFINITY, f64::min) - clock).max(0.0)
    };
    let mut times: Vec<f64> = (0..rounds[0].figures.len()).map(time).collect();
    times.sort_by(f64::total_cmp);
    times
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn controllers(level: &Level, config: Config) -> Fallible<(Ours, Theirs)> {
    let scene = Scene {
        bodies: level.bodies.clone(),
        ..Scene::default()
    };
    let shapes = Shapes::new(&scene)?;
    let [mut world, theirs] = [(); 2].map(|()| {
        let mut world = Stage::with_shapes(&scene, &shapes).world;
        world.step();
        world
    });
    let theirs = Theirs::new(theirs, &config);
    let character = Character::spawn(&mut world, config, Vector::ZERO)?;
    Ok((
        Ours {
            world,
            character,
            engine: None,
        },
        theirs,
    ))
}

pub(super) fn measure(
    name: &str,
    level: &Level,
    config: Config,
    budget: Duration,
    meter: HeapMeter,
) -> Fallible<Row> {
    let (mut ours, mut theirs) = controllers(level, config)?;
    let mut starts: Vec<_> = level
        .spots
        .iter()
        .filter_map(|spot| theirs.start_below(spot.as_vec3()))
        .take(WALKS)
        .collect();
    if starts.is_empty() {
        return Err("found no level floor with room to stand on (check --scale and --z-up)".into());
    }
    let (mut our_rounds, mut their_rounds): ([Round; ROUNDS], [Round; ROUNDS]) = Default::default();
    let began = Instant::now();
    for round in 0..ROUNDS {
        for walk in starts.clone().iter().enumerate() {
            our_rounds[round].walk(&mut ours, level, walk, &stopwatch)?;
            their_rounds[round].walk(&mut theirs, level, walk, &stopwatch)?;
            if round == 0 && began.elapsed() > budget / ROUNDS as u32 {
                starts.truncate(walk.0 + 1);
                break;
            }
        }
    }
    // Counting slows the allocator, so it has a round to itself.
    let mut counted = Round::default();
    ours.engine = Some((meter, 0.0));
    for walk in starts.iter().enumerate() {
        counted.walk(&mut ours, level, walk, &|code| {
            meter(code).allocations as f64
        })?;
    }
    let our_times = move_times(&our_rounds);
    Ok(Row {
        scene: name.to_owned(),
        charctl_ns: rounded(mean(&our_times), 1),
        rapier_ns: rounded(mean(&move_times(&their_rounds)), 1),
        charctl_p99_ns: our_times[our_times.len() * 99 / 100],
        allocations: rounded(mean(&counted.figures), 4),
        engine_allocations: rounded(
            ours.engine.map_or(0.0, |(_, count)| count) / counted.figures.len() as f64,
            4,
        ),
        charctl_pace: our_rounds[0].pace(),
        rapier_pace: their_rounds[0].pace(),
    })
}
