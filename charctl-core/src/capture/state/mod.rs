//! What is kept from one step to the next. It is plain data, and never reads the world.

pub(super) mod embedding;
pub(super) mod memory;
pub(super) mod options;
pub(super) mod sinking;
pub(super) mod tool;
