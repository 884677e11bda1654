//! The character's shape: its distance to a piece, the height at which it rests, and its bounds.
//!
//! No other layer knows that the bottom is round. Another shape is another case of
//! [`CharacterShape`] and of [`Volume`], with its kernels in `geometry`.

mod capsule;
mod character;
mod volume;

pub use capsule::{Capsule, self_hit_skip};
pub(crate) use character::CharacterShape;
pub(crate) use volume::Volume;
