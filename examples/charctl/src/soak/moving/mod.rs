//! Plays through `drive` in closed rooms with vehicles, loose props, characters that may push, weight,
//! grabbing and knives all at once, and checks the symmetries of each play.
//!
//! A play is made at rest, and its scene is then set in steady motion. Each check takes that scene
//! alone, so a failure is a file that `check` finds fault with again.

mod account;
pub mod energy;
mod piles;
mod player;
pub mod pushing;
mod room;
mod shrink;
pub mod steady;
mod view;
mod worlds;

use std::collections::BTreeMap;
use std::ops::Range;

pub use room::Motion;

use super::{Failure, Property, Violation, builds, in_batches};
use crate::file::Fault;
use crate::geometry::ShapeKind;
use crate::random::Random;
use crate::runner::Runner;
use crate::scene::{Kind, Scene};

/// Checks a play in a moving room, and returns for how many of its ticks it could tell.
type Check = fn(&Scene) -> Result<u64, Violation>;

const CHECKS: &[Check] = &[pushing::check, energy::check, steady::check];

/// Checks `moves` moves on all cores, and returns how often each property failed.
///
/// A move is one tick of one character. The characters have this `shape`, or in each room any one.
/// The result depends on the arguments alone.
pub fn run<E>(
    moves: u64,
    seed: u64,
    shape: Option<ShapeKind>,
    report: impl FnMut(Failure) -> Result<(), E>,
) -> Result<BTreeMap<Property, u64>, E> {
    let play = |batch| run_batch(batch, seed, shape);
    in_batches(moves, play, shrink::shrink, report)
}

/// Whether a scene is for these checks: it has a moving room, or the motor plays it.
pub(super) fn applies_to(scene: &Scene) -> bool {
    Motion::of(scene).is_some() || scene.script.iter().any(|step| step.input.is_some())
}

/// Plays a checked scene, and returns the first violation of a property, if there is one.
pub(super) fn check(scene: &Scene) -> Result<Option<Violation>, Fault> {
    // A scene that cannot be set up is the file's fault, and not the controller's.
    Runner::new(scene)?;
    Ok(checked_ticks(scene).err())
}

/// For how many ticks every check could tell.
fn checked_ticks(scene: &Scene) -> Result<u64, Violation> {
    (CHECKS.iter()).try_fold(u64::MAX, |least, check| Ok(least.min(check(scene)?)))
}

/// Makes one play after another, each in a new room, until the moves of `batch` are checked.
fn run_batch(mut batch: Range<u64>, seed: u64, shape: Option<ShapeKind>) -> Vec<Failure> {
    let mut failures = Vec::new();
    while !batch.is_empty() {
        let mut random = Random::new(!Random::new(seed).bits() ^ batch.start);
        let kind = builds::kind(shape, &random);
        let (mut scene, velocity) = worlds::generate(&mut random, kind);
        scene.script = player::script(&scene, &mut random);
        let scene = Motion::through_origin(velocity, &scene).apply(&scene);
        let others = scene.bodies.iter().filter(|b| b.kind == Kind::Character);
        let characters = 1 + others.count() as u64;
        let ticks = checked_ticks(&scene).unwrap_or_else(|violation| {
            let tick = violation.tick;
            failures.push(Failure {
                name: format!("{}-{seed}-room-{}", violation.property, batch.start),
                violation,
                scene,
            });
            tick
        });
        batch.start += (ticks * characters).max(1);
    }
    failures
}
