//! A capsule character controller for Rapier.

pub use rapier3d;

pub use charctl_core::{
    CaptureModel, Config, ConfigBuilder, ConfigError, Field, Rule, Setting, Unit, Value, Violation,
};
