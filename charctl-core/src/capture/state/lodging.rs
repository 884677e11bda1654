//! What is kept for a tool that is in a target.

use nalgebra::Isometry3;

use super::sinking::Sinking;
use crate::backend::{BodyId, ColliderId};
use crate::capture::world::Pin;
use crate::math::V3;

/// A tool that passes through one collider: because it is stuck in it, or not yet clear of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lodging {
    pub target: ColliderId,
    pub target_body: Option<BodyId>,
    /// Where the tip went in, in the target's frame.
    pub point: V3,
    pub normal: V3,
    /// The tool's colliders that are filtered only for this.
    pub watched: Vec<ColliderId>,
    pub grip: Option<Grip>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grip {
    pub pin: Pin,
    /// The tool's pose at a depth of 0, in the target's frame.
    pub entry: Isometry3<f32>,
    /// In the tool's frame.
    pub axis: V3,
    pub depth: f32,
    pub sinking: Option<Sinking>,
    pub resistance: f32,
    /// The target's pose and the tool's velocity as the last step left them.
    pub target_pose: Isometry3<f32>,
    pub velocity: V3,
    /// The step before the last ended with a pull above `resistance`.
    pub was_strained: bool,
    /// The game has let it go, which the next step carries out.
    pub is_released: bool,
}
