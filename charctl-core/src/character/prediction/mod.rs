//! Running a character ahead of a server, and replaying it from the server's word.

mod command;
mod history;
mod past;

pub use command::Command;
pub use history::{Correction, Prediction};
