//! One character: charctl and Rapier's controller on the same walks.

use std::fmt;
use std::time::{Duration, Instant};

use charctl_rapier::prelude::*;
use serde::Serialize;

use super::controllers::{Controller, Fallible, controllers};
use super::levels::Level;
use super::wander::{DT, Wander};
use super::{HeapMeter, median, rounded};

/// How many places are walked from.
const WALKS: usize = 24;
/// The ticks of a walk.
const TICKS: usize = 360;
/// How often each walk is repeated. A move does the same work each time and a busy machine only
/// adds to it, so its time is the least of its repeats, for both controllers.
const ROUNDS: usize = 5;

/// The figures of one scene.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// Its name.
    pub scene: String,
    /// The mean time of charctl's whole move, in nanoseconds.
    pub charctl_ns: f64,
    /// The mean time of Rapier's `move_shape`, in nanoseconds.
    pub rapier_ns: f64,
    /// The time that 99% of charctl's moves are within, in nanoseconds. Every repeat counts, so
    /// the machine's interruptions are in it.
    pub charctl_p99_ns: f64,
    /// The same for Rapier's.
    pub rapier_p99_ns: f64,
    /// The mean time of the world's step and charctl's move together, in nanoseconds.
    pub charctl_tick_ns: f64,
    /// The same for Rapier's controller, when that too has a body in the world.
    pub rapier_tick_ns: f64,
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
    pub const HEADING: &str = concat!(
        "               move, µs                  p99, µs          whole tick, µs                          pace, m/s\n",
        "scene          charctl  Rapier   ratio   charctl  Rapier  charctl  Rapier   ratio  allocations  charctl  Rapier",
    );
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair = |ours: f64, theirs: f64| format!("{:>8.2} {:>7.2}", ours / 1e3, theirs / 1e3);
        write!(
            f,
            "{:<14}{} {:>6.1}x  {} {} {:>6.1}x {:>12} {:>8.2} {:>7.2}",
            self.scene,
            pair(self.charctl_ns, self.rapier_ns),
            self.rapier_ns / self.charctl_ns,
            pair(self.charctl_p99_ns, self.rapier_p99_ns),
            pair(self.charctl_tick_ns, self.rapier_tick_ns),
            self.rapier_tick_ns / self.charctl_tick_ns,
            self.allocations,
            self.charctl_pace,
            self.rapier_pace
        )
    }
}

/// What one controller did in one round.
#[derive(Default)]
struct Round {
    /// A figure for each move: its nanoseconds, or its allocations.
    figures: Vec<f64>,
    /// The nanoseconds of the step before each move.
    steps: Vec<f64>,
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
            self.steps.push(stopwatch(&mut || controller.step()));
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

/// What reading the clock takes, in nanoseconds.
fn clock() -> f64 {
    median((0..1000).map(|_| stopwatch(&mut || {})))
}

/// The mean of these `times`, with each taken as the least of its repeats.
fn least_mean(rounds: &[Round], times: fn(&Round) -> &[f64]) -> f64 {
    let least = |index: usize| {
        let repeats = rounds.iter().map(|round| times(round)[index]);
        repeats.fold(f64::INFINITY, f64::min)
    };
    let leasts: Vec<f64> = (0..times(&rounds[0]).len()).map(least).collect();
    (mean(&leasts) - clock()).max(0.0)
}

fn move_time(rounds: &[Round]) -> f64 {
    rounded(least_mean(rounds, |round| &round.figures), 1)
}

fn tick_time(rounds: &[Round]) -> f64 {
    rounded(
        move_time(rounds) + least_mean(rounds, |round| &round.steps),
        1,
    )
}

/// The 99th percentile of every timed move.
fn tail(rounds: &[Round]) -> f64 {
    let mut times: Vec<f64> = rounds
        .iter()
        .flat_map(|round| round.figures.clone())
        .collect();
    times.sort_by(f64::total_cmp);
    (times[times.len() * 99 / 100] - clock()).max(0.0)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(super) fn measure(
    name: &str,
    level: &Level,
    config: Config,
    budget: Duration,
    meter: HeapMeter,
) -> Fallible<Row> {
    let (mut ours, [mut theirs, mut bodied]) = controllers(level, config)?;
    let mut starts: Vec<_> = level
        .spots
        .iter()
        .filter_map(|spot| theirs.start_below(spot.as_vec3()))
        .take(WALKS)
        .collect();
    if starts.is_empty() {
        return Err("found no level floor with room to stand on (check --scale and --z-up)".into());
    }
    let [mut our_rounds, mut their_rounds, mut bodied_rounds]: [[Round; ROUNDS]; 3] =
        Default::default();
    let began = Instant::now();
    for round in 0..ROUNDS {
        for walk in starts.clone().iter().enumerate() {
            our_rounds[round].walk(&mut ours, level, walk, &stopwatch)?;
            their_rounds[round].walk(&mut theirs, level, walk, &stopwatch)?;
            bodied_rounds[round].walk(&mut bodied, level, walk, &stopwatch)?;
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
    Ok(Row {
        scene: name.to_owned(),
        charctl_ns: move_time(&our_rounds),
        rapier_ns: move_time(&their_rounds),
        charctl_p99_ns: tail(&our_rounds),
        rapier_p99_ns: tail(&their_rounds),
        charctl_tick_ns: tick_time(&our_rounds),
        rapier_tick_ns: tick_time(&bodied_rounds),
        allocations: rounded(mean(&counted.figures), 4),
        engine_allocations: rounded(
            ours.engine.map_or(0.0, |(_, count)| count) / counted.figures.len() as f64,
            4,
        ),
        charctl_pace: our_rounds[0].pace(),
        rapier_pace: their_rounds[0].pace(),
    })
}
