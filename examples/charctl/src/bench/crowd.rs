//! Many characters wandering over hills, on one thread and on all.

use std::error::Error;
use std::fmt;
use std::time::Instant;

use charctl_rapier::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;

use super::levels::{CELL, alone, hill_height, hills};
use super::wander::{DT, SPEED, Wander};
use super::{HeapMeter, config, median, rounded};
use crate::geometry::ShapeKind;
use crate::progress;
use crate::scene::{self, Scene};
use crate::stage::{Stage, vector};

/// The side of the square that each character has, in metres.
const PITCH: f64 = 2.0;
/// Ticks in which the characters land and leave their ranks, untimed.
const WARM_TICKS: u64 = 60;
/// How often the two pools take a turn.
const TURNS: u64 = 8;
/// The ticks of a turn: enough for a pool's threads and caches to be warm on most of them.
const TURN_TICKS: u64 = 10;

/// The figures of a crowd. Times are medians over the ticks.
#[derive(Clone, Debug, Serialize)]
pub struct CrowdReport {
    /// How many characters there were.
    pub characters: usize,
    /// How many threads "all" is.
    pub threads: usize,
    /// The time of the moves on all threads, in nanoseconds a character.
    pub move_ns: f64,
    /// The same on one thread.
    pub move_ns_one_thread: f64,
    /// The time of a whole tick, Rapier's step and the moves on all threads, in milliseconds.
    pub tick_ms: f64,
    /// The same on one thread.
    pub tick_ms_one_thread: f64,
    /// The part of a tick that is Rapier's step, in milliseconds.
    pub step_ms: f64,
    /// The memory of the characters and the crowd, without Rapier's, in bytes a character.
    pub bytes_each: f64,
    /// The speed that they really made across the ground, in m/s.
    pub pace: f64,
}

impl fmt::Display for CrowdReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} characters at {:.2} m/s, {} bytes each",
            self.characters, self.pace, self.bytes_each
        )?;
        writeln!(f, "threads  µs a move  ms for the moves  ms a tick")?;
        let rows = [
            (1, self.move_ns_one_thread, self.tick_ms_one_thread),
            (self.threads, self.move_ns, self.tick_ms),
        ];
        for (threads, move_ns, tick_ms) in rows {
            let moves_ms = move_ns * self.characters as f64 / 1e6;
            writeln!(
                f,
                "{threads:>7} {:>10.2} {moves_ms:>17.2} {tick_ms:>10.2}",
                move_ns / 1e3
            )?;
        }
        write!(f, "Rapier's step is {:.2} ms of each tick", self.step_ms)
    }
}

/// One tick's seconds, and the metres that the characters covered.
struct Tick {
    step: f64,
    moves: f64,
    metres: f64,
}

struct Field {
    world: PhysicsWorld,
    crowd: Crowd,
    characters: Vec<Character>,
    wanders: Vec<Wander>,
    translations: Vec<Vector>,
}

impl Field {
    fn new(count: usize, config: Config) -> Result<Self, Box<dyn Error>> {
        let columns = (count as f64).sqrt().ceil();
        let reach = (count as f64).sqrt() * PITCH / 2.0;
        let ground = hills(2 * ((reach + 2.0 * PITCH) / CELL).ceil() as usize).to_mesh();
        let mut world = Stage::new(&Scene {
            bodies: alone(scene::Shape::Mesh(ground)),
            ..Scene::default()
        })?
        .world;
        let mut characters = Vec::with_capacity(count);
        for index in (0..count).map(|index| index as f64) {
            let [x, z] = [index % columns, (index / columns).floor()]
                .map(|rank| (rank + 0.5 - columns / 2.0) * PITCH);
            let feet = vector([x, hill_height(x, z) + 0.1, z]);
            characters.push(Character::spawn(&mut world, config, feet)?);
        }
        let wanders = (0..count as u64)
            .map(|seed| Wander::new(seed, SPEED, reach as f32))
            .collect();
        Ok(Self {
            world,
            crowd: Crowd::new(),
            characters,
            wanders,
            translations: vec![Vector::ZERO; count],
        })
    }

    fn tick(&mut self) -> Result<Tick, String> {
        let began = Instant::now();
        self.world.step();
        let step = began.elapsed().as_secs_f64();
        (self.crowd.move_by(
            &mut self.world,
            &mut self.characters,
            &self.translations,
            DT,
        ))
        .map_err(|error| error.to_string())?;
        let moves = began.elapsed().as_secs_f64() - step;
        let mut metres = 0.0;
        for (index, outcome) in self.crowd.outcomes().enumerate() {
            self.translations[index] =
                self.wanders[index].next(self.characters[index].feet(), outcome.grounded);
            metres += f64::from(outcome.translation.with_y(0.0).length());
        }
        Ok(Tick {
            step,
            moves,
            metres,
        })
    }

    fn ticks(&mut self, pool: &ThreadPool, count: u64) -> Result<Vec<Tick>, String> {
        pool.install(|| (0..count).map(|_| self.tick()).collect())
    }
}

/// Measures `count` characters of this `shape`, one for each 4 m² of hills.
pub fn crowd(
    count: usize,
    shape: ShapeKind,
    meter: HeapMeter,
) -> Result<CrowdReport, Box<dyn Error>> {
    let bar = progress::bar(WARM_TICKS + 2 * TURNS * TURN_TICKS);
    let (one_thread, all_threads) = (
        ThreadPoolBuilder::new().num_threads(1).build()?,
        ThreadPoolBuilder::new().build()?,
    );
    let mut field = Field::new(count, config(shape)?)?;
    field.ticks(&all_threads, WARM_TICKS)?;
    bar.inc(WARM_TICKS);
    let (mut one, mut all) = (Vec::new(), Vec::new());
    for _ in 0..TURNS {
        one.extend(field.ticks(&one_thread, TURN_TICKS)?);
        all.extend(field.ticks(&all_threads, TURN_TICKS)?);
        bar.inc(2 * TURN_TICKS);
    }
    bar.finish_and_clear();
    // What is freed with them is theirs: the bodies and colliders stay in the world.
    let mut ours = Some((field.characters, field.crowd));
    let freed = -meter(&mut || drop(ours.take())).bytes;
    let move_ns = |ticks: &[Tick]| {
        rounded(
            median(ticks.iter().map(|tick| tick.moves)) * 1e9 / count as f64,
            1,
        )
    };
    let tick_ms = |ticks: &[Tick]| {
        rounded(
            median(ticks.iter().map(|tick| tick.step + tick.moves)) * 1e3,
            3,
        )
    };
    Ok(CrowdReport {
        characters: count,
        threads: all_threads.current_num_threads(),
        move_ns: move_ns(&all),
        move_ns_one_thread: move_ns(&one),
        tick_ms: tick_ms(&all),
        tick_ms_one_thread: tick_ms(&one),
        step_ms: rounded(median(all.iter().map(|tick| tick.step)) * 1e3, 3),
        bytes_each: (freed as f64 / count as f64).round(),
        pace: rounded(
            median(all.iter().map(|tick| tick.metres)) / (count as f64 * f64::from(DT)),
            3,
        ),
    })
}
