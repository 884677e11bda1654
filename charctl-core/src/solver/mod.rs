//! The two solvers that find the nearest free place. Each takes its problem as arguments, and
//! returns a position with the contacts there.
//!
//! Neither sweeps. A substep is too short to cross anything, so a solver starts at its end and
//! moves out of what it overlaps there, the deepest penetration first. Seams cannot catch that
//! way: in a flat wall the deepest contact is always the face, and never an inner edge.

mod active;
mod crease;
mod project;
mod rest;
mod retry;
mod walk;

pub(crate) use crease::{is_hidden, wedge, wedge_floor};
pub(crate) use project::{Hold, NO_LEDGES, Place, nearest_free, slide_vertically};
pub(crate) use retry::or_shorter;
pub(crate) use walk::{Landing, Roles, Walk, walk};
