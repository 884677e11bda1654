//! The contact that holds a character up.

use crate::backend::{BodyId, BodyKind, ColliderId, Surface};
use crate::math::{V3, is_finite};
use crate::shape::CharacterShape;
use crate::surroundings::{Contact, Surroundings};

/// A character in the middle of a move, in the frame of its surroundings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker {
    pub shape: CharacterShape,
    pub feet: V3,
    pub footing: Option<Footing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footing {
    pub collider: ColliderId,
    pub body: Option<BodyId>,
    pub kind: FootingKind,
    /// The contact point, less the feet.
    pub offset: V3,
    /// From the contact point toward the character.
    pub contact_normal: V3,
    /// Of the walkable surface, which on an edge is its top.
    pub normal: V3,
    /// The height above the feet from which steps are measured. It stays at the last real ground
    /// while a bevel or a ridge is crossed, so that those never add up to a ladder.
    pub base: f32,
    pub conveyor: V3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FootingKind {
    /// The inside of a walkable face.
    Face,
    /// A walkable curve, or a bend between walkable faces.
    Bend,
    /// The edge of a step or a ledge.
    Step,
    /// A crease between surfaces that are each too steep.
    Wedge,
}

impl Footing {
    /// The footing that `contact` gives to feet at `feet`.
    #[inline(always)]
    pub(super) fn on(
        around: &Surroundings<'_, '_>,
        contact: &Contact,
        feet: V3,
        kind: FootingKind,
        normal: V3,
    ) -> Self {
        let owner = around.owner(contact.tag);
        Self {
            collider: owner.collider,
            body: owner.body.filter(|_| owner.kind != BodyKind::Character),
            kind,
            offset: contact.at.point - feet,
            contact_normal: contact.at.normal,
            normal,
            base: contact.at.point.y - feet.y,
            conveyor: match owner.surface {
                Surface::Conveyor(velocity) if is_finite(velocity) => {
                    around.frame().vector_in(velocity)
                }
                _ => V3::zeros(),
            },
        }
    }

    /// The same, with its directions along other axes.
    #[inline]
    pub(crate) fn mapped(mut self, map: impl Fn(V3) -> V3) -> Self {
        self.offset = map(self.offset);
        self.contact_normal = map(self.contact_normal);
        self.normal = map(self.normal);
        self.conveyor = map(self.conveyor);
        self
    }
}
