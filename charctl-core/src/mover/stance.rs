//! What the mover keeps from one move to the next.

use nalgebra::Isometry3;
use serde::{Deserialize, Serialize};

use crate::backend::{BodyId, ColliderId};
use crate::math::{V3, V3d};

/// Where a character is and what it stands on. Vectors are along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stance {
    /// Double precision lets tiny moves add up far from the origin.
    pub feet: V3d,
    pub up: V3,
    pub height: f32,
    pub ground: Option<Standing>,
    /// After walking off the ground, the height above the feet of the highest edge that it could
    /// have stepped onto. Falling does not make a higher one ground.
    pub catch_height: Option<f32>,
    /// The velocity at which a loose body was shoving it in the last move.
    pub shoved: V3,
    /// It has not moved since it was put here.
    pub fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Standing {
    pub footing: Footing,
    /// Where the ground's body was, to tell how far it has moved since.
    pub pose: Option<Isometry3<f32>>,
    /// Of the surface underfoot, a conveyor's included.
    pub velocity: V3,
}

/// The contact that holds the character up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Footing {
    pub collider: ColliderId,
    pub body: Option<BodyId>,
    pub kind: FootingKind,
    /// The contact point, less the feet.
    pub offset: V3,
    /// From the contact point toward the capsule.
    pub contact_normal: V3,
    /// Of the walkable surface, which on an edge is its top.
    pub normal: V3,
    /// The height above the feet from which steps are measured. It stays at the last real ground
    /// while a bevel or a ridge is crossed, so that those never add up to a ladder.
    pub base: f32,
    pub conveyor: V3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FootingKind {
    /// The inside of a walkable face.
    Face,
    /// A walkable curve, or a bend between walkable faces.
    Bend,
    /// The nose of a step or a ledge.
    Step,
    /// A crease between surfaces that are each too steep.
    Wedge,
}

impl Footing {
    /// The same, with its directions along other axes.
    #[inline]
    pub(super) fn mapped(mut self, map: impl Fn(V3) -> V3) -> Self {
        self.offset = map(self.offset);
        self.contact_normal = map(self.contact_normal);
        self.normal = map(self.normal);
        self.conveyor = map(self.conveyor);
        self
    }
}
