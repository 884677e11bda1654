//! Another character, as one that may be pushed by it sees it.

use crate::backend::{BodyId, Press};
use crate::math::V3;

/// Where another character is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Beside,
    /// It carries, or could be stood on.
    Under,
    /// It rides on this one.
    Over,
}

pub(super) struct Neighbour {
    pub body: BodyId,
    pub side: Side,
    /// The level unit vector from it toward the character.
    pub away: V3,
    /// How far it may come that way before it is in the skin, in metres.
    pub gap: f32,
    /// Along the frame's axes. `None` unless both push.
    pub press: Option<Press>,
    /// How fast it presses along `away`, as seen from the character's frame, in m/s.
    pub speed: f32,
}
