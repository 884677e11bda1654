//! Picking up a loose body, carrying it and throwing it.
//!
//! A held body stays an ordinary dynamic body, steered by its velocity alone. Nothing about it is
//! switched off, so there is nothing to undo however it is let go.

pub(crate) mod chain;
mod clearance;
mod hands;
mod holder;
mod pull;
mod ridden;
mod steer;
mod take;

pub(crate) use hands::{Hands, Hold};
pub(crate) use holder::Holder;
pub(crate) use steer::{steer, throw};
pub use take::GrabRefusal;
pub(crate) use take::{choose, take};
