//! Tools that stick: knives, arrows, spears and nails.
//!
//! An engine reports a contact only after it has bounced the tool, so [`Tips::step`] looks ahead.
//! At the start of each segment of a step it
//!
//! 1. surveys the pieces that each flying tool can reach (`view`, `survey`),
//! 2. forecasts when the tool comes within the engine's standoff of a target (`forecast`),
//! 3. judges the hits that cannot wait (`leading_support`, `strict_predictive`, `rules`),
//! 4. pins the tools that passed (`lodging`, `momentum`), and
//! 5. ends the segment before the next hit (`step`).
//!
//! The second and the third are pure functions. A game needs only [`Tips`] and its events; the
//! rest of this module is for a [`CaptureBackend`].

mod backend;
mod event;
#[cfg(test)]
mod fixture;
mod flight;
mod forecast;
mod leading_support;
mod leaving;
mod lodging;
mod memory;
mod momentum;
mod options;
mod rules;
mod sinking;
mod step;
mod stored;
mod strict_predictive;
mod survey;
mod tips;
mod tool;
mod verdict;
mod view;

pub use backend::{CaptureBackend, ColliderState, Inertia, Motion, Pin, Segment, Timing};
pub use event::{CaptureEvent, Rejection, Release, SearchBound};
pub use step::Step;
pub use tips::{Stuck, Tips};
