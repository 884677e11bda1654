//! What the `charctl` command is made of.

pub mod bench;
pub mod file;
pub mod geometry;
pub mod import;
pub mod judge;
pub mod level;
pub mod obj;
pub mod peer;
mod polygon;
mod progress;
pub mod random;
pub mod runner;
pub mod scene;
pub mod soak;
pub mod stage;
pub mod tips;
pub mod tour;
pub mod trace;
