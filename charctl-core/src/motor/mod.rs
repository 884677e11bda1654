//! Turns a tick's input into a move: walking, running, crouching, jumping and falling.
//!
//! The motor has one velocity, which is relative to the stance's frame. A tick is [`Motor::decide`],
//! then the mover, and then [`Motor::follow`].

mod contacts;
mod decide;
mod follow;
mod input;
mod jump;
mod state;
mod steer;

pub(crate) use decide::Decision;
pub use input::Input;
pub(crate) use jump::gravity_on;
pub(crate) use state::{MAX_SPEED, Motor};
