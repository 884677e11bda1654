//! What the `charctl` command is made of.

pub mod bench;
pub mod file;
pub mod obj;
mod progress;
pub mod random;
pub mod runner;
pub mod scene;
pub mod stage;
pub mod trace;
