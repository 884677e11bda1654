//! A character's walk through a built-in level, told from what really happened.

mod basics;
mod moves;
mod svg;
mod visitor;

use std::error::Error;
use std::fmt;

pub use basics::{LIFT_HEIGHT, first_half};

use crate::level::Level;
use visitor::{Fallible, Visitor};

/// Whether a station went as it should, and the sentence that tells it.
type Verdict = Fallible<(bool, String)>;
type Station = (&'static str, fn(&mut Visitor) -> Verdict);

/// What happened at one station.
#[derive(Clone, Debug)]
pub struct Visit {
    /// The station's name.
    pub station: &'static str,
    /// Whether the character did what the station is there to show.
    pub passed: bool,
    /// The measured figures, as a sentence.
    pub story: String,
}

impl fmt::Display for Visit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:<6} {:<11} {}",
            if self.passed { "ok" } else { "FAILED" },
            self.station,
            self.story
        )
    }
}

/// A finished tour.
#[derive(Clone, Debug)]
pub struct Tour {
    /// Each station, in order.
    pub visits: Vec<Visit>,
    /// A side view of the level and the path, as an SVG document.
    pub svg: String,
}

/// The tour's level: a strip 4 m wide that runs along X from the origin.
pub fn level() -> Level {
    let mut level = first_half();
    moves::build(&mut level);
    level
}

/// Takes the tour of `level`, which is [`level()`] or one made from it.
pub fn run(level: &Level) -> Result<Tour, Box<dyn Error>> {
    let mut visitor = Visitor::new(&level.scene)?;
    let mut visits = Vec::new();
    for &(station, visit) in basics::STATIONS.iter().chain(moves::STATIONS) {
        let (passed, story) = visit(&mut visitor)?;
        visits.push(Visit {
            station,
            passed,
            story,
        });
    }
    Ok(Tour {
        visits,
        svg: svg::side_view(level, &visitor),
    })
}
