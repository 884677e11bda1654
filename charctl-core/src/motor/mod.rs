//! Turns a tick's input into a move: walking, running, crouching, jumping, falling and the `moves`.
//!
//! The motor has one velocity, which is relative to the stance's frame. A tick is [`Motor::decide`],
//! then the mover, and then `Decision::follow`.

mod aftermath;
mod contacts;
mod decide;
mod follow;
mod input;
mod jump;
mod moves;
mod state;
mod steer;
mod tick;

pub use input::Input;
pub(crate) use state::{Action, MAX_SPEED, Mantle, Motor, WallContact};
pub(crate) use tick::gravity_on;
