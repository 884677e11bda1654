//! The open motor and the moves. Each test runs in every setting of `yard`.

mod air;
mod edges;
mod footing;
mod open_motor;
mod together;
mod walls;
mod water;
mod yard;
