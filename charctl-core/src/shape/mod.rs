//! The character's shape: its distance to a piece, the height at which it rests, and its bounds.
//!
//! No other layer knows whether the bottom is round. Each shape is a case of [`Figure`] and of
//! [`Volume`], with its kernels in `geometry`.

mod capsule;
mod figure;
mod volume;

pub use capsule::{Capsule, self_hit_skip};
pub(crate) use figure::Figure;
pub(crate) use volume::Volume;
