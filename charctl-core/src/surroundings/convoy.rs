//! Immovable bodies that move as one.

use crate::backend::{BodyId, BodyKind, Owner};
use crate::math::V3;

/// The fixed and kinematic bodies of one velocity. Seen from any of them, the others stand still.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Convoy {
    /// Along the frame's axes.
    pub velocity: V3,
    /// How far a member's velocity may be from that, in m/s.
    pub spread: f32,
    /// A member whatever its velocity, which for a turning body differs from place to place.
    pub leader: Option<BodyId>,
    /// The body that carries the character, which is no member.
    pub ground: Option<BodyId>,
}

impl Convoy {
    pub(crate) fn contains(&self, owner: &Owner) -> bool {
        let is = |body: Option<BodyId>| body.is_some() && owner.body == body;
        is_immovable(owner)
            && !is(self.ground)
            && (is(self.leader) || (owner.velocity - self.velocity).norm() <= self.spread)
    }

    /// Whether fixed geometry is part of it.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.velocity.norm() <= self.spread
    }
}

/// Whether nothing that a character does can move it.
pub(crate) fn is_immovable(owner: &Owner) -> bool {
    matches!(owner.kind, BodyKind::Fixed | BodyKind::Kinematic)
}
