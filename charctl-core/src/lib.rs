//! A capsule character controller for any physics engine.

mod config;

pub use charctl_macros::ControllerConfig;
#[doc(hidden)]
pub use config::derive as __derive;
pub use config::{
    CaptureModel, Config, ConfigBuilder, ConfigError, ControllerConfig, Field, Rule, Setting, Unit,
    Value, Violation,
};
