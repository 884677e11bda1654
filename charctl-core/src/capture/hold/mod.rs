//! Holds a tool in its target, from the hit until it is clear again.
//!
//! `attach` pins it, and `momentum` gives the motion of the two together. `stuck` keeps it in its
//! `seat` and finds when it comes loose. `ease_out` then moves it clear.

pub(super) mod attach;
pub(super) mod ease_out;
pub(super) mod momentum;
mod seat;
pub(super) mod stuck;
