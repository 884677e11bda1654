//! Times charctl's move beside Rapier's controller, and a crowd on one thread and on all.

mod arrows;
mod controllers;
mod crowd;
mod levels;
mod single;
pub mod wander;

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use charctl_rapier::{CharacterShape, Config, ConfigError};

pub use arrows::{ArrowReport, arrows};
pub use crowd::{CrowdReport, crowd};
pub use levels::{hill_height, hills};
pub use single::Row;

use crate::geometry::ShapeKind;
use crate::import::Convention;
use crate::progress;

/// The time for all the timed walks. A scene that would overrun its share gets fewer walks.
const TIME_BUDGET: Duration = Duration::from_secs(80);

/// What some code did to the heap.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeapUse {
    /// How many times it allocated or reallocated.
    pub allocations: u64,
    /// The bytes that it took, less those that it freed.
    pub bytes: i64,
}

/// Runs some code and tells what it did to the heap. Only a program's allocator can know.
pub type HeapMeter = fn(&mut dyn FnMut()) -> HeapUse;

/// Measures the built-in scenes, then one for each level file, and hands over each row as it is done.
///
/// If `only` names any scenes, the rest are left out.
pub fn scenes(
    files: &[PathBuf],
    only: &[String],
    meter: HeapMeter,
    report: impl FnMut(&Row) -> std::io::Result<()>,
) -> Result<(), Box<dyn Error>> {
    scenes_in(
        files,
        Convention::default(),
        ShapeKind::Capsule,
        only,
        meter,
        report,
    )
}

/// As [`scenes`], for files that are written in `convention` and characters of this `shape`.
pub fn scenes_in(
    files: &[PathBuf],
    convention: Convention,
    shape: ShapeKind,
    only: &[String],
    meter: HeapMeter,
    mut report: impl FnMut(&Row) -> std::io::Result<()>,
) -> Result<(), Box<dyn Error>> {
    let mut plans = levels::built_in();
    for file in files {
        plans.push(levels::from_file(file, convention)?);
    }
    if let Some(name) = only
        .iter()
        .find(|&name| plans.iter().all(|plan| plan.name != *name))
    {
        let known: Vec<_> = plans.iter().map(|plan| plan.name.as_str()).collect();
        return Err(format!(
            "no scene is called {name:?}; there are {}",
            known.join(", ")
        )
        .into());
    }
    plans.retain(|plan| only.is_empty() || only.contains(&plan.name));
    let (bar, share) = (
        progress::bar(plans.len() as u64),
        TIME_BUDGET / plans.len() as u32,
    );
    for plan in plans {
        bar.set_message(plan.name.clone());
        let row = single::measure(&plan.name, &(plan.build)(), config(shape)?, share, meter)
            .map_err(|error| format!("{}: {error}", plan.name))?;
        bar.suspend(|| report(&row))?;
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(())
}

/// The default character, in this shape.
fn config(shape: ShapeKind) -> Result<Config, ConfigError> {
    let shape = match shape {
        ShapeKind::Capsule => CharacterShape::Capsule,
        ShapeKind::Cylinder => CharacterShape::Cylinder,
        ShapeKind::Box => CharacterShape::Box,
    };
    Config::builder().shape(shape).build()
}

/// The middle value, which a moment's interruption by another program does not move.
fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals)
}
