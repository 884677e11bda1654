//! Tools and targets as components, and what happens to them as events.

use bevy::prelude::*;
use charctl_core::capture::{Rejection, Release};

use crate::Config;

/// Makes a dynamic body a tool that can stick.
#[derive(Clone, Component, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tip {
    /// Where the tip is, on the surface of the body's colliders, in metres in the body's frame.
    pub point: Vec3,
    /// The way that it goes in, in the body's frame.
    pub axis: Vec3,
    /// The options of capture, such as `max_angle` and `resistance`.
    pub config: Config,
}

impl Tip {
    /// A tip with these fields.
    pub fn new(point: Vec3, axis: Vec3, config: impl Into<Config>) -> Self {
        Self {
            point,
            axis,
            config: config.into(),
        }
    }
}

/// Lets tools stick in this entity's collider, which may be a character's.
#[derive(Clone, Component, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Penetrable {
    /// Scales a tool's `resistance` here. From 1e-6 to 1e6.
    pub toughness: f32,
}

impl Penetrable {
    /// A target with this `toughness`. The default is 1.
    pub fn new(toughness: f32) -> Self {
        Self { toughness }
    }
}

impl Default for Penetrable {
    fn default() -> Self {
        Self::new(1.0)
    }
}

/// A tool has this while it is stuck. Remove it to free the tool.
#[derive(Clone, Component, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stuck {
    /// The collider that it is in.
    pub target: Entity,
    /// How far the tip is past the entry point, in metres.
    pub depth: f32,
}

/// A tool stuck.
#[derive(Clone, Copy, Debug, EntityEvent, PartialEq)]
#[non_exhaustive]
pub struct ToolCaptured {
    /// The tool.
    pub entity: Entity,
    /// The collider that it is in.
    pub target: Entity,
    /// Where it went in, in metres.
    pub point: Vec3,
    /// The surface's unit normal there.
    pub normal: Vec3,
    /// How far it was from straight in, in radians.
    pub angle: f32,
    /// How fast it went in, in m/s.
    pub speed: f32,
}

/// A stuck tool came loose.
#[derive(Clone, Copy, Debug, EntityEvent, PartialEq)]
#[non_exhaustive]
pub struct ToolReleased {
    /// The tool.
    pub entity: Entity,
    /// The collider that it was in.
    pub target: Entity,
    /// Why.
    pub cause: Release,
}

/// A tool hit something, and did not stick.
#[derive(Clone, Copy, Debug, EntityEvent, PartialEq)]
#[non_exhaustive]
pub struct ToolRejected {
    /// The tool.
    pub entity: Entity,
    /// What it hit.
    pub collider: Entity,
    /// Why.
    pub reason: Rejection,
}
