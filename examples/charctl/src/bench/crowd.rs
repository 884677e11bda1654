//! Many characters wandering over hills, on one thread and on all, and the same in other ways.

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
use crate::random::Random;
use crate::scene::{self, Scene};
use crate::stage::{Stage, vector};

/// The side of the square that each character has, in metres.
const PITCH: f64 = 2.0;
/// Ticks in which the characters land and leave their ranks, untimed.
const WARM_TICKS: u64 = 60;
/// How often each way of moving takes a turn.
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
    /// A whole tick on all threads when they were spawned in a shuffled order, in milliseconds.
    pub tick_ms_shuffled: f64,
    /// A whole tick on all threads when they have no bodies, in milliseconds.
    pub tick_ms_no_bodies: f64,
    /// The time of a loop of single moves in place of the crowd, in nanoseconds a character.
    pub move_ns_singly: f64,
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
        writeln!(f, "Rapier's step is {:.2} ms of each tick", self.step_ms)?;
        writeln!(
            f,
            "Spawned in a shuffled order, a tick is {:.2} ms: {:.2} times as long",
            self.tick_ms_shuffled,
            self.tick_ms_shuffled / self.tick_ms
        )?;
        writeln!(
            f,
            "With no bodies, a tick is {:.2} ms",
            self.tick_ms_no_bodies
        )?;
        write!(
            f,
            "In a loop of single moves, a move is {:.2} µs: {:.2} times the crowd's on one thread",
            self.move_ns_singly / 1e3,
            self.move_ns_singly / self.move_ns_one_thread
        )
    }
}

/// One tick's seconds, and the metres that the characters covered.
struct Tick {
    step: f64,
    moves: f64,
    metres: f64,
}

/// How a field differs from the plain one.
#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Plain,
    Shuffled,
    NoBodies,
    Singly,
}

struct Field {
    variant: Variant,
    world: PhysicsWorld,
    crowd: Crowd,
    characters: Vec<Character>,
    wanders: Vec<Wander>,
    translations: Vec<Vector>,
    /// Whether each one's last single move ended on the ground, and its translation.
    singles: Vec<(bool, Vector)>,
}

impl Field {
    fn new(count: usize, config: Config, variant: Variant) -> Result<Self, Box<dyn Error>> {
        let columns = (count as f64).sqrt().ceil();
        let reach = (count as f64).sqrt() * PITCH / 2.0;
        let ground = hills(2 * ((reach + 2.0 * PITCH) / CELL).ceil() as usize).to_mesh();
        let mut world = Stage::new(&Scene {
            bodies: alone(scene::Shape::Mesh(ground)),
            ..Scene::default()
        })?
        .world;
        let mut characters = Vec::with_capacity(count);
        let mut places: Vec<u32> = (0..count as u32).collect();
        if variant == Variant::Shuffled {
            let mut random = Random::new(0);
            (1..count).for_each(|last| places.swap(last, random.below(last + 1)));
        }
        for &place in &places {
            let index = f64::from(place);
            let [x, z] = [index % columns, (index / columns).floor()]
                .map(|rank| (rank + 0.5 - columns / 2.0) * PITCH);
            let feet = vector([x, hill_height(x, z) + 0.1, z]);
            characters.push(match variant {
                Variant::NoBodies => {
                    Character::spawn_without_body(&mut world, config, feet, place)?
                }
                _ => Character::spawn(&mut world, config, feet)?,
            });
        }
        let wanders = places
            .iter()
            .map(|&place| Wander::new(place.into(), SPEED, reach as f32))
            .collect();
        Ok(Self {
            variant,
            singles: Vec::with_capacity(count),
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
        self.move_all().map_err(|error| error.to_string())?;
        let moves = began.elapsed().as_secs_f64() - step;
        let outcomes =
            (self.crowd.outcomes()).map(|outcome| (outcome.grounded, outcome.translation));
        let mut metres = 0.0;
        for (index, (grounded, moved)) in outcomes.chain(self.singles.drain(..)).enumerate() {
            self.translations[index] =
                self.wanders[index].next(self.characters[index].feet(), grounded);
            metres += f64::from(moved.with_y(0.0).length());
        }
        Ok(Tick {
            step,
            moves,
            metres,
        })
    }

    fn move_all(&mut self) -> Result<(), Box<dyn Error>> {
        let (world, characters) = (&mut self.world, &mut self.characters);
        if self.variant != Variant::Singly {
            return Ok(self
                .crowd
                .move_by(world, characters, &self.translations, DT)?);
        }
        for (character, &translation) in characters.iter_mut().zip(&self.translations) {
            let outcome = character.move_by(world, translation, DT)?;
            self.singles.push((outcome.grounded, outcome.translation));
        }
        Ok(())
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
    let bar = progress::bar(4 * WARM_TICKS + 5 * TURNS * TURN_TICKS);
    let (one_thread, all_threads) = (
        ThreadPoolBuilder::new().num_threads(1).build()?,
        ThreadPoolBuilder::new().build()?,
    );
    let warm = |variant| {
        let mut field = Field::new(count, config(shape)?, variant)?;
        field.ticks(&all_threads, WARM_TICKS)?;
        bar.inc(WARM_TICKS);
        Ok::<_, Box<dyn Error>>(field)
    };
    let (mut field, mut shuffled) = (warm(Variant::Plain)?, warm(Variant::Shuffled)?);
    let (mut bodiless, mut singles) = (warm(Variant::NoBodies)?, warm(Variant::Singly)?);
    let [
        mut one,
        mut all,
        mut out_of_order,
        mut no_bodies,
        mut singly,
    ] = [(); 5].map(|()| Vec::new());
    for _ in 0..TURNS {
        singly.extend(singles.ticks(&one_thread, TURN_TICKS)?);
        one.extend(field.ticks(&one_thread, TURN_TICKS)?);
        all.extend(field.ticks(&all_threads, TURN_TICKS)?);
        out_of_order.extend(shuffled.ticks(&all_threads, TURN_TICKS)?);
        no_bodies.extend(bodiless.ticks(&all_threads, TURN_TICKS)?);
        bar.inc(5 * TURN_TICKS);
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
        tick_ms_shuffled: tick_ms(&out_of_order),
        tick_ms_no_bodies: tick_ms(&no_bodies),
        move_ns_singly: move_ns(&singly),
        step_ms: rounded(median(all.iter().map(|tick| tick.step)) * 1e3, 3),
        bytes_each: (freed as f64 / count as f64).round(),
        pace: rounded(
            median(all.iter().map(|tick| tick.metres)) / (count as f64 * f64::from(DT)),
            3,
        ),
    })
}
