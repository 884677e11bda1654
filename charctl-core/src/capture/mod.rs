//! Tools that stick: knives, arrows, spears and nails.
//!
//! An engine reports a contact only after it has bounced the tool, so [`Tips::step`] looks ahead.
//! It splits the engine's step into segments, and before each one it
//!
//! 1. finds when each flying tool will next come near a surface (`find`),
//! 2. judges the hits that cannot wait for the next segment (`judge`),
//! 3. pins the tools that passed (`hold`), and
//! 4. ends the segment before the next hit (`step`).
//!
//! A game needs only [`Tips`] and its events; the rest of this module is for a [`CaptureBackend`].

// Each module uses only those in the groups above it.
mod event;
mod pose;
mod world;

mod state;

mod find;
mod stored;

mod judge;

mod hold;

mod step;

mod backend;

mod tips;

pub use backend::{CaptureBackend, Step};
pub use event::{CaptureEvent, Rejection, Release, SearchBound};
pub use tips::{Stuck, Tips};
pub use world::{ColliderState, Inertia, Motion, Pin, Segment, Timing};
