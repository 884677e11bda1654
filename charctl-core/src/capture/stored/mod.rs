//! The stored form of [`Tips`](super::Tips).
//!
//! The live types have no serde impls, so changing them cannot change a saved game. Each format
//! version has frozen types of its own, which are converted to and from the live ones.

pub(super) mod envelope;
mod from_v1;
mod to_v1;
mod v1;
mod validate;
