//! What a character holds.

use nalgebra::UnitQuaternion;

use crate::backend::BodyId;
use crate::math::{V3, turn_from_y, unit};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Hands {
    #[default]
    Empty,
    Holding(Hold),
    /// It let go of this body since its last move.
    Threw(BodyId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold {
    pub body: BodyId,
    /// The body's rotation, relative to the way that the holder faces.
    pub rotation: UnitQuaternion<f32>,
    /// How far it reaches from its centre of mass, in metres.
    pub extent: f32,
    /// The nearest that it has been to the hold point since it strayed, and for how many seconds it
    /// has come no nearer.
    pub stray: Option<(f32, f32)>,
    /// It was inside the holder after the last move too.
    pub was_inside: bool,
    /// A direction in the body's frame that is kept along the look, such as a knife's point.
    pub aim: Option<V3>,
}

impl Hands {
    #[inline]
    pub(crate) fn held(&self) -> Option<BodyId> {
        if let Self::Holding(hold) = self {
            Some(hold.body)
        } else {
            None
        }
    }

    #[inline]
    pub(crate) fn thrown(&self) -> Option<BodyId> {
        if let Self::Threw(body) = self {
            Some(*body)
        } else {
            None
        }
    }
}

impl Hold {
    /// The shortest turn that points a body at `rotation` along `look`, if it is aimed.
    pub(super) fn aiming(
        &self,
        rotation: &UnitQuaternion<f32>,
        look: V3,
    ) -> Option<UnitQuaternion<f32>> {
        let from = turn_from_y(unit(rotation * self.aim?)?);
        Some(from * turn_from_y(from.inverse() * look) * from.inverse())
    }
}
