//! What is kept for a tool that is in a target.

use nalgebra::Isometry3;

use super::sinking::Sinking;
use crate::backend::{Backend, BodyId, BodyKind, ColliderId, Types};
use crate::capture::world::Pin;
use crate::math::V3;

/// A tool that is inside one collider, and does not collide with it: it is either stuck there, or
/// has come loose and is not yet clear.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Embedding {
    pub target: ColliderId,
    pub target_body: Option<BodyId>,
    /// Where the tip went in, and the outward normal there, in the target's frame.
    pub point: V3,
    pub normal: V3,
    /// The tool's colliders that `watch_pairs` marked, to be unmarked once it is clear.
    pub watched: Vec<ColliderId>,
    /// `None` once it has come loose.
    pub attachment: Option<Attachment>,
}

impl Embedding {
    pub(crate) fn is_in_character<T: Types>(&self, world: &impl Backend<T>) -> bool {
        let body = self.target_body.and_then(|body| world.body(body));
        body.is_some_and(|body| body.kind == BodyKind::Character)
    }
}

/// How a stuck tool is fixed to its target.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attachment {
    pub pin: Pin,
    /// The tool's pose at a depth of 0, in the target's frame.
    pub entry: Isometry3<f32>,
    /// In the tool's frame.
    pub axis: V3,
    pub depth: f32,
    /// `None` once it has reached its final depth.
    pub sinking: Option<Sinking>,
    pub resistance: f32,
    /// The target's pose and the tool's velocity as the last step left them.
    pub target_pose: Isometry3<f32>,
    pub velocity: V3,
    /// The pin's outward load was above `resistance` when it was last read.
    pub was_overloaded: bool,
    /// The game has released it. The next step removes the pin.
    pub is_released: bool,
}
