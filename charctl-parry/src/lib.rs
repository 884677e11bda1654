#![doc = include_str!("../README.md")]

mod pose;
mod shapes;
mod tree;

pub use pose::isometry;
pub use shapes::add_collider;
pub use tree::Probe;
