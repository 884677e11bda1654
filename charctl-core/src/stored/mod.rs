//! The stored forms of the live state.
//!
//! Live types have no serde impls, so changing one cannot change a saved game. Each format version
//! has frozen types of its own, which are converted to and from the live ones.

pub(crate) mod envelope;
mod exact;
mod input;
pub(crate) mod plain;
mod portable;
mod snapshot;
