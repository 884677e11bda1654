#![doc = include_str!("../README.md")]
// With no engine the types still compile, but nothing can make the plugin.
#![cfg_attr(not(any(feature = "avian", feature = "rapier")), allow(unused))]

#[cfg(feature = "avian")]
mod avian;
mod components;
mod drawing;
mod engine;
mod events;
mod input;
mod life;
mod netplay;
mod plugin;
mod pose;
#[cfg(feature = "rapier")]
mod rapier;
mod report;
mod stand_ins;
mod surface;
mod tick;
mod types;
mod world;

pub use components::{CharacterController, CharacterMode, CharacterOutcome, CharacterState};
pub use engine::CharctlSystems;
pub use events::{CharacterEvent, CharacterMotorEvent};
pub use input::{CharacterInput, CharacterTranslation};
pub use netplay::{CharacterManual, CharacterPrediction};
pub use plugin::CharctlPlugin;
#[cfg(feature = "rapier")]
pub use rapier::capture;
pub use surface::CharacterSurface;
pub use types::Bevy;
pub use world::CharacterWorld;

pub use charctl_core::backend::{Backend, BodyId, ColliderId, Types};
pub use charctl_core::{CaptureModel, CharacterShape, Config, ConfigBuilder, ConfigError};
pub use charctl_core::{Command, Missing, PortableState, self_hit_skip};
pub use charctl_core::{DebugKind, GroundState, Jump, Mode, MotorEvent};
pub use charctl_core::{Error, GrabRefusal, Limit, Snapshot};
pub use charctl_core::{Field, Rule, Setting, Unit, Value, Violation};

#[doc(hidden)]
pub use charctl_core::__derive;
// The trait alone. The core's derive of the same name needs the game to depend on the core.
#[doc(inline)]
pub use charctl_core::__derive::ControllerConfig;
pub use charctl_macros::BevyControllerConfig as ControllerConfig;

/// What a [`CharacterState`] holds. Its methods are those of [`charctl_core::Character`].
pub type Character = charctl_core::Character<Bevy>;
/// What a [`CharacterInput`] holds.
pub type Input = charctl_core::Input<Bevy>;
/// What a [`CharacterOutcome`] holds.
pub type Outcome = charctl_core::Outcome<Bevy>;
/// What a [`CharacterEvent`] holds.
pub type MoveEvent = charctl_core::Event<Bevy>;
/// What a [`CharacterSurface`] holds.
pub type Surface = charctl_core::Surface<Bevy>;
/// What a [`CharacterPrediction`] holds. Its methods are those of [`charctl_core::Prediction`].
pub type Prediction<C = Input> = charctl_core::Prediction<Bevy, C>;
/// What a server's state changed in a [`Prediction`].
pub type Correction = charctl_core::Correction<Bevy>;
/// Where to draw a character.
pub type DrawnPose = charctl_core::DrawnPose<Bevy>;
/// A capsule in the world, for [`self_hit_skip`].
pub type Capsule = charctl_core::Capsule<Bevy>;
/// A line that shows a character or its last move.
pub type DebugLine = charctl_core::DebugLine<Bevy>;
/// What a character stands on.
pub type Ground = charctl_core::Ground<Bevy>;
/// A place where a character touched the world.
pub type Contact = charctl_core::Contact<Bevy>;
/// A ledge that a character has room to climb onto.
pub type Ledge = charctl_core::Ledge<Bevy>;
/// What a ray or a sweep met.
pub type RayHit = charctl_core::RayHit<Bevy>;
/// A piece of the world that a character is about to touch.
pub type Touch = charctl_core::Touch<Bevy>;

/// All that a game mostly needs. No name is also in the prelude of Bevy or of an engine.
pub mod prelude {
    pub use crate::{
        CharacterController, CharacterEvent, CharacterInput, CharacterManual, CharacterMode,
        CharacterMotorEvent, CharacterOutcome, CharacterPrediction, CharacterShape, CharacterState,
        CharacterSurface, CharacterTranslation, CharacterWorld, CharctlPlugin, CharctlSystems,
        Config, ControllerConfig, Mode, MotorEvent, MoveEvent, Surface,
    };
}
