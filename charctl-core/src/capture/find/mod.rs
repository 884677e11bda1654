//! Finds a tool's next hit, and only reads the world.
//!
//! `path` bounds where the tool can get to, and `gather` reads what lies there into a `survey`.
//! `sweep` follows the tool's `flight` to each piece, and `forecast` turns that into the time by
//! which the hit must be judged.
//!
//! All is in double precision, along the world's axes, from an origin at the tool. Time 0 is now.

#[cfg(test)]
pub(super) mod fixture;
mod flight;
pub(super) mod forecast;
pub(super) mod gather;
pub(super) mod path;
pub(super) mod survey;
pub(super) mod sweep;
