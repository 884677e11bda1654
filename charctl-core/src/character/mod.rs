//! The state that lasts between moves, and the public methods on it.

mod apply;
mod crowd;
mod drawing;
mod drive;
mod events;
mod grabbing;
mod hidden_motion;
mod life;
mod looking;
mod moving;
mod nearby;
mod origin;
mod outcome;
mod portable;
mod prediction;
mod queries;
mod recoil;
mod saved_world;
mod settings;
mod snapshot;
mod state;
mod trail;
mod weight;

pub use crowd::{Crowd, CrowdError, Intent};
pub use drawing::DrawnPose;
pub(crate) use events::ContactHistory;
pub use events::{Event, MotorEvent};
pub use outcome::{Contact, Ground, Outcome};
pub(crate) use portable::{Carrier, Held, Tie, UNNAMED_BODY, UNNAMED_COLLIDER};
pub use portable::{Missing, PortableState};
pub use prediction::{Command, Correction, Prediction};
pub(crate) use settings::MAX_HEIGHT;
pub use snapshot::Snapshot;
pub use state::Character;
pub(crate) use state::State;
pub(crate) use weight::{Load, Wrench};
