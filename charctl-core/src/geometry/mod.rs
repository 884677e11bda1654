//! Pure functions on convex shapes: [`Support`], and the queries that run on it.
//!
//! A game needs none of this. A backend describes its colliders with [`Support`].

pub(crate) mod capsule;
mod cast;
mod epa;
mod gjk;
pub(crate) mod pieces;
pub(crate) mod planes;
pub(crate) mod prism;
mod shape;
mod simplex;
mod support;
pub(crate) mod trim;

pub use cast::{CastHit, cast};
pub use gjk::{Separation, separation};
pub use shape::{Custom, Hull, Shape};
pub use support::Support;
