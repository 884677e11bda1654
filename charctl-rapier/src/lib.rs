//! A capsule character controller for Rapier.

pub use rapier3d;
