//! Distances from an upright cylinder or box to one piece, in the character's frame.
//!
//! A flat side touches in many points at once. These kernels give the one nearest the axis under a
//! bottom or over a top, and the highest beside a side. So an edge under the bottom shows as an
//! edge until the axis is over it, and a tall wall shows at once that it is no step.

mod centred;
mod convex;
mod footprint;
mod triangle;
#[cfg(test)]
mod twin;
mod upright;

pub(crate) use convex::to_convex;
pub(crate) use footprint::{Footprint, Prism, V2};
pub(crate) use triangle::to_triangle;
pub(crate) use upright::to_upright_cuboid;
