//! The pieces of the world around a character, and the answer to "what is near this place?".
//!
//! Positions are in a frame near the character, with Y along `up`.

mod contacts;
mod convoy;
mod gathered;
mod pairs;
mod queries;

pub(crate) use contacts::{Contact, Contacts, Role, Seam, Top, drop_seams};
pub(crate) use convoy::{Convoy, is_immovable};
pub use gathered::Limit;
pub(crate) use gathered::{Filter, Memory, Obstacles, Stop, Surroundings};
pub(crate) use queries::{Hit, is_solid};
