//! The tools and the targets, as they are kept between steps.

use super::embedding::Embedding;
use super::memory::Memory;
use super::options::Options;
use crate::backend::{BodyId, BodyState, ColliderId};
use crate::capture::pose::{place, widen_pose};
use crate::math::{V3, V3d, widen};

/// The range of a target's scale on `resistance`.
pub(crate) const TOUGHNESS: [f32; 2] = [1e-6, 1e6];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tool {
    pub body: BodyId,
    pub tip: Tip,
    pub enabled: bool,
    /// A character holds it during the next step.
    pub held: bool,
    /// Its tip has been removed, and it is kept only until it is clear of its target.
    pub is_removed: bool,
    pub memory: Memory,
    pub embedding: Option<Embedding>,
}

/// In the frame of the tool's body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tip {
    pub point: V3,
    pub axis: V3,
    /// The collider that it is on, whose filters say what it can hit.
    pub collider: ColliderId,
    pub options: Options,
}

impl Tip {
    pub(crate) fn in_world(&self, body: &BodyState) -> V3d {
        place(&widen_pose(&body.pose), widen(self.point))
    }
}

impl Tool {
    /// Its embedding, unless it has come loose.
    pub(crate) fn stuck(&self) -> Option<&Embedding> {
        self.embedding
            .as_ref()
            .filter(|embedding| embedding.attachment.is_some())
    }

    /// Subtracts `origin` from each place in the world that it remembers. That is done in single
    /// precision, as the game does it, so that no body is seen to have been moved.
    pub(crate) fn shift_origin(&mut self, origin: V3) {
        if let Some(stamp) = &mut self.memory.last_state {
            stamp.position -= origin;
        }
        if let Some(block) = &mut self.memory.block {
            block.farthest -= origin;
        }
        // A pin in a target with no body is placed in the world. Such a target is left to look moved,
        // so that the next step makes the pin anew.
        let in_body = self.embedding.as_mut().filter(|e| e.target_body.is_some());
        if let Some(attachment) = in_body.and_then(|e| e.attachment.as_mut()) {
            attachment.target_pose.translation.vector -= origin;
        }
    }

    pub(crate) fn is_stuck_in(&self, body: BodyId) -> bool {
        self.stuck()
            .is_some_and(|embedding| embedding.target_body == Some(body))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    pub collider: ColliderId,
    /// Scales `resistance`.
    pub toughness: f32,
    /// Only a collider with a body can run into a tool, so no step need look at the others.
    pub has_body: bool,
    /// It was marked since the last step, so the engine's queries may not find it yet.
    pub is_new: bool,
}

/// Both lists are sorted by id, which fixes the order of everything in a step.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct State {
    pub targets: Vec<Target>,
    pub tools: Vec<Tool>,
}

impl State {
    pub(crate) fn find_tool(&self, body: BodyId) -> Result<usize, usize> {
        self.tools.binary_search_by_key(&body, |tool| tool.body)
    }

    pub(crate) fn tool(&self, body: BodyId) -> Option<&Tool> {
        Some(&self.tools[self.find_tool(body).ok()?])
    }

    pub(crate) fn tool_mut(&mut self, body: BodyId) -> Option<&mut Tool> {
        let index = self.find_tool(body).ok()?;
        Some(&mut self.tools[index]).filter(|tool| !tool.is_removed)
    }

    pub(crate) fn find_target(&self, collider: ColliderId) -> Result<usize, usize> {
        self.targets
            .binary_search_by_key(&collider, |target| target.collider)
    }

    pub(crate) fn toughness(&self, collider: ColliderId) -> Option<f32> {
        Some(self.targets[self.find_target(collider).ok()?].toughness)
    }
}
