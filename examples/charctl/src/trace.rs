//! What a scene's run prints: one line of JSON a tick.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::geometry::{Build, level_facing};
use crate::scene::{Quaternion, Rigid, Scene, Triple};

/// The state at the end of a tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The middle of the character's bottom.
    pub feet: Triple,
    /// Whether the character stands on something.
    pub grounded: bool,
    /// Its whole height.
    pub height: f64,
    /// The way that it really faces, if it is a box or the scene gives it a facing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facing: Option<Triple>,
    /// The name of the body that the character holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holding: Option<String>,
    /// Each body that is not fixed, by name.
    pub bodies: BTreeMap<String, BodyState>,
}

/// The state of a body that moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyState {
    /// Its position.
    pub position: Triple,
    /// Its rotation.
    pub rotation: Quaternion,
    /// Its velocity.
    pub velocity: Triple,
    /// The name of the body that its tip is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stuck_in: Option<String>,
    /// How deep its tip is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
}

impl BodyState {
    /// A body that is stuck in nothing.
    pub fn new(pose: Rigid, velocity: DVec3) -> Self {
        Self {
            position: pose.translation.into(),
            rotation: pose.quaternion(),
            velocity: velocity.into(),
            stuck_in: None,
            depth: None,
        }
    }

    /// Its pose.
    pub fn pose(&self) -> Rigid {
        Rigid::from_arrays(self.position, self.rotation)
    }
}

impl Line {
    /// The character before the first tick of `scene`.
    pub fn start(scene: &Scene) -> Self {
        let own = || level_facing(None, scene.unit_up()).into();
        Self {
            feet: scene.character.feet,
            grounded: false,
            height: scene.character.height,
            facing: (scene.character.facing).or_else(|| Build::of(scene).turns().then(own)),
            holding: None,
            bodies: BTreeMap::new(),
        }
    }

    /// The same state, turned and shifted by `motion`.
    pub fn moved(mut self, motion: Rigid) -> Self {
        self.feet = motion.point(self.feet.into()).into();
        self.facing = self
            .facing
            .map(|facing| (motion.rotation * DVec3::from(facing)).into());
        for body in self.bodies.values_mut() {
            let pose = motion * body.pose();
            (body.position, body.rotation) = (pose.translation.into(), pose.quaternion());
            body.velocity = (motion.rotation * DVec3::from(body.velocity)).into();
        }
        self
    }
}
