//! Questions about places where the character is not, with its own filters and shape.

mod asker;
mod ladder;
mod ledge;
mod sweep;

pub(crate) use asker::Asker;
pub use ledge::Ledge;
