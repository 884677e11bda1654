//! The ground rules: whether a contact is a floor, a step, a wall or part of a wedge, and which
//! contact bears the character.
//!
//! `step` tells a step from a wall, with the probes in `probe`. `walk` and `fall` run the solvers by
//! these rules. Each ends with one supporting contact, from which `footing` makes the footing.

mod fall;
mod footing;
mod guard;
mod one_way;
mod perch;
mod probe;
mod rehearsal;
mod step;
mod support;
mod walk;

pub(crate) use fall::{fall, slide_down};
pub(crate) use footing::{Footing, FootingKind, Walker};
pub(crate) use guard::guarded;
pub(crate) use one_way::one_way_holds;
pub(crate) use step::Verdicts;
pub(crate) use walk::{Walked, give_way, stand, turn_in_place, walk};
