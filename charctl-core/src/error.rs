//! Why a call was refused.

use thiserror::Error;

use crate::CharacterShape;
use crate::backend::{BodyId, ColliderId};

/// Why a call was refused. The character and the world are as they were before it.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A vector or number holds NaN or infinity.
    #[error("`{name}` holds NaN or infinity")]
    #[non_exhaustive]
    NotFinite {
        /// The argument's name.
        name: &'static str,
    },
    /// A direction has no length.
    #[error("`{name}` is zero, so it gives no direction")]
    #[non_exhaustive]
    ZeroDirection {
        /// The argument's name.
        name: &'static str,
    },
    /// A number, or a coordinate of a vector, is outside what it may be.
    #[error("`{name}` is {value}; it must be from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// The argument's name.
        name: &'static str,
        /// What it was, in the argument's unit.
        value: f32,
        /// The least that it may be.
        min: f32,
        /// The most that it may be.
        max: f32,
    },
    /// The character's own body or collider is not in this world.
    #[error("the character's body is not in this world; it was removed, or belongs to another")]
    CharacterRemoved,
    /// A body that was named is not in this world.
    #[error("{body:?} is not in this world; it was removed, or belongs to another")]
    #[non_exhaustive]
    BodyRemoved {
        /// The body.
        body: BodyId,
    },
    /// A collider within reach has a shape that the backend cannot read.
    #[error(
        "{collider:?} has a shape that cannot be read; give it a support map, or filter it out"
    )]
    #[non_exhaustive]
    UnreadableShape {
        /// The collider.
        collider: ColliderId,
    },
    /// The backend cannot give a character's body this shape.
    #[error("this backend has no bodies of the shape {shape:?}; it must implement `has_shape`")]
    #[non_exhaustive]
    UnsupportedShape {
        /// The shape.
        shape: CharacterShape,
    },
    /// The backend cannot make this body and collider a character's.
    #[error(
        "{body:?} cannot be adopted; {collider:?} is not on it, or the backend adopts no bodies"
    )]
    #[non_exhaustive]
    NotAdopted {
        /// The body.
        body: BodyId,
        /// The collider.
        collider: ColliderId,
    },
    /// A ray met more pieces in one place than a gather holds.
    #[error("more than {} pieces lie in one place", crate::backend::MAX_PIECES)]
    TooManyPieces,
    /// A collider that was named is not in this world.
    #[error("{collider:?} is not in this world; it was removed, or belongs to another")]
    #[non_exhaustive]
    ColliderRemoved {
        /// The collider.
        collider: ColliderId,
    },
    /// A tip was put on a fixed or kinematic body.
    #[error("{body:?} is not dynamic, so it cannot have a tip")]
    #[non_exhaustive]
    NotDynamic {
        /// The body.
        body: BodyId,
    },
    /// A tip was put on a body that has only sensors, or shapes that cannot be read.
    #[error("{body:?} has no solid collider of a known shape, so it cannot have a tip")]
    #[non_exhaustive]
    NoSolidShape {
        /// The body.
        body: BodyId,
    },
    /// A tip was put inside its tool, or in the air beside it.
    #[error("the tip is {distance} m from its tool's surface; the tolerance is {limit} m")]
    #[non_exhaustive]
    TipOffSurface {
        /// In metres.
        distance: f32,
        /// `tip_surface_tolerance`, in metres.
        limit: f32,
    },
    /// A body that was named as a tool has no tip.
    #[error("{body:?} has no tip")]
    #[non_exhaustive]
    NoTip {
        /// The body.
        body: BodyId,
    },
    /// A prediction was given a tick that is not after its latest.
    #[error("tick {tick} is not after tick {latest}, which was predicted or confirmed")]
    #[non_exhaustive]
    TickOutOfOrder {
        /// The tick that was given.
        tick: u64,
        /// The latest one before it.
        latest: u64,
    },
}
