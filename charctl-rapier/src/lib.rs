#![doc = include_str!("../README.md")]
//!
//! Start at [`Character`], whose options are a [`Config`]. A game that owns Rapier's sets itself
//! passes [`Sets`] as the world.

mod capture;
mod change;
mod gather;
mod identity;
mod links;
mod names;
mod outline;
mod pending;
mod press;
mod read;
mod refresh;
mod sets;
mod soft;
mod stuck;
mod types;
mod weight;
mod world;

pub use rapier3d;

pub use capture::StepSets;
pub use charctl_core::backend::{BodyId, ColliderId, MAX_PIECES, Types};
pub use charctl_core::capture::{Rejection, Release, SearchBound};
pub use charctl_core::{Backend, Command, Missing, PortableState};
pub use charctl_core::{CrowdError, Error, GrabRefusal, Limit, Snapshot, self_hit_skip};
pub use charctl_core::{DebugKind, GroundState, Jump, Mode, MotorEvent};
pub use names::Names;
pub use sets::Sets;
pub use types::Rapier;
pub use world::{CharacterExt, RapierWorld};

pub use charctl_core::{
    CaptureModel, CharacterShape, Config, ConfigBuilder, ConfigError, Field, Rule, Setting, Unit,
    Value, Violation,
};

#[doc(hidden)]
pub use charctl_core::__derive;
// The trait alone. The core's derive of the same name needs the game to depend on the core.
#[doc(inline)]
pub use charctl_core::__derive::ControllerConfig;
pub use charctl_macros::RapierControllerConfig as ControllerConfig;

/// A character that walks through a Rapier world. Its methods are those of
/// [`charctl_core::Character`] and [`CharacterExt`].
pub type Character = charctl_core::Character<Rapier>;
/// Moves many characters in one call. See [`charctl_core::Crowd`].
pub type Crowd = charctl_core::Crowd<Rapier>;
/// What the player wants this tick.
pub type Input = charctl_core::Input<Rapier>;
/// How one character of a [`Crowd`] is to move.
pub type Intent = charctl_core::Intent<Rapier>;
/// Runs one character ahead of a server. Its methods are those of [`charctl_core::Prediction`].
pub type Prediction<C = Input> = charctl_core::Prediction<Rapier, C>;
/// What a server's state changed in a [`Prediction`].
pub type Correction = charctl_core::Correction<Rapier>;
/// The result of one move.
pub type Outcome = charctl_core::Outcome<Rapier>;
/// What a character stands on.
pub type Ground = charctl_core::Ground<Rapier>;
/// A place where a character touched the world.
pub type Contact = charctl_core::Contact<Rapier>;
/// Something that happened in a move.
pub type Event = charctl_core::Event<Rapier>;
/// A ledge that a character has room to climb onto.
pub type Ledge = charctl_core::Ledge<Rapier>;
/// Where to draw a character.
pub type DrawnPose = charctl_core::DrawnPose<Rapier>;
/// What a ray or a sweep met.
pub type RayHit = charctl_core::RayHit<Rapier>;
/// A capsule in the world, for [`self_hit_skip`].
pub type Capsule = charctl_core::Capsule<Rapier>;
/// A line that shows a character or its last move.
pub type DebugLine = charctl_core::DebugLine<Rapier>;
/// A piece of the world that a character is about to touch.
pub type Touch = charctl_core::Touch<Rapier>;
/// How a character treats a surface.
pub type Surface = charctl_core::Surface<Rapier>;
/// The tools that can stick in a Rapier world, and their targets. Its methods are those of
/// [`charctl_core::capture::Tips`].
pub type Tips = charctl_core::capture::Tips<Rapier>;
/// Something that happened to a tool in a step.
pub type CaptureEvent = charctl_core::capture::CaptureEvent<Rapier>;
/// Where a tool is stuck.
pub type Stuck = charctl_core::capture::Stuck<Rapier>;

/// All that a game mostly needs, Rapier's own prelude included.
pub mod prelude {
    #[doc(no_inline)]
    pub use rapier3d::prelude::*;

    pub use crate::{
        CaptureEvent, CaptureModel, Character, CharacterExt, Config, ControllerConfig, Crowd,
        Event, Input, Limit, Outcome, RapierWorld, Sets, Surface, Tips, Touch,
    };
}
