//! How a character is moving, in a form that any world can take.

mod export;
mod import;
mod state;

pub(crate) use state::{Carrier, Held, Tie, UNNAMED_BODY, UNNAMED_COLLIDER};
pub use state::{Missing, PortableState};
