#![doc = include_str!("../README.md")]
//!
//! Start at [`Character`], whose options are a [`Config`]. To support an engine, start at
//! [`Backend`].

pub mod backend;
pub mod capture;
mod character;
mod check;
mod config;
#[cfg(feature = "conformance")]
pub mod conformance;
mod debug;
mod error;
pub mod geometry;
mod grab;
mod ground;
mod look;
mod math;
mod motor;
mod mover;
mod query;
mod shape;
mod solver;
mod stored;
mod surroundings;
mod tolerance;
mod tuning;

pub use nalgebra;

pub use backend::{Backend, Surface, Touch};
pub use character::{
    Character, Contact, Crowd, CrowdError, DrawnPose, Event, Ground, Intent, MotorEvent, Outcome,
    Snapshot,
};
pub use character::{Command, Correction, Missing, PortableState, Prediction};
pub use debug::{DebugKind, DebugLine, GroundState};
pub use error::Error;
pub use grab::GrabRefusal;
pub use look::RayHit;
pub use motor::Input;
pub use mover::{Jump, Mode};
pub use query::Ledge;
pub use shape::{Capsule, self_hit_skip};
pub use surroundings::Limit;

pub use charctl_macros::ControllerConfig;
#[doc(hidden)]
pub use config::derive as __derive;
pub use config::{
    CaptureModel, CharacterShape, Config, ConfigBuilder, ConfigError, ControllerConfig, Field,
    Rule, Setting, Unit, Value, Violation,
};
