//! A capsule character controller for Rapier.

pub use rapier3d;

pub use charctl_core::{
    CaptureModel, Config, ConfigBuilder, ConfigError, Field, Rule, Setting, Unit, Value, Violation,
};

#[doc(hidden)]
pub use charctl_core::__derive;
// The trait alone. The core's derive of the same name needs the game to depend on the core.
#[doc(inline)]
pub use charctl_core::__derive::ControllerConfig;
pub use charctl_macros::RapierControllerConfig as ControllerConfig;
