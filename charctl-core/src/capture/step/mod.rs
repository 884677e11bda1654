//! Drives the three phases through one step of the world.
//!
//! Start at `stepper`. It runs `upkeep` once, and then `look_ahead` and `hits` before each segment.

mod context;
mod hits;
mod look_ahead;
pub(super) mod stepper;
mod upkeep;
