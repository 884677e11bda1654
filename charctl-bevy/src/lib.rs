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
mod plugin;
mod pose;
#[cfg(feature = "rapier")]
mod rapier;
mod report;
mod surface;
mod tick;
mod types;
mod world;

pub use components::{CharacterController, CharacterMode, CharacterOutcome, CharacterState};
pub use engine::CharctlSystems;
pub use events::{CharacterEvent, CharacterMotorEvent};
pub use input::{CharacterInput, CharacterTranslation};
pub use plugin::CharctlPlugin;
#[cfg(feature = "rapier")]
pub use rapier::capture;
pub use surface::CharacterSurface;
pub use types::Bevy;
pub use world::CharacterWorld;

pub use charctl_core::backend::Backend;
pub use charctl_core::{CaptureModel, CharacterShape, Config, ConfigBuilder, ConfigError};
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
        CharacterController, CharacterEvent, CharacterInput, CharacterMode, CharacterMotorEvent,
        CharacterOutcome, CharacterShape, CharacterState, CharacterSurface, CharacterTranslation,
        CharacterWorld, CharctlPlugin, CharctlSystems, Config, ControllerConfig, Mode, MotorEvent,
        MoveEvent, Surface,
    };
}
