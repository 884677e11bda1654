//! The types that a game sees, and what it can say about a surface.

use std::fmt::Debug;

use nalgebra::Vector3;

use super::{BodyId, ColliderId};

/// The vector and handle types of an engine, so that its games never see ours.
pub trait Types: Copy + Debug + PartialEq + Send + Sync + 'static {
    /// A vector of three `f32`.
    type Vector: Copy + Debug + PartialEq + Send + Sync + From<Vector3<f32>> + Into<Vector3<f32>>;
    /// A body's handle.
    type Body: Copy + Debug + PartialEq + Send + Sync;
    /// A collider's handle.
    type Collider: Copy + Debug + PartialEq + Send + Sync;

    /// The handle of the body with this id.
    fn body(id: BodyId) -> Self::Body;
    /// The id of this body.
    fn body_id(body: Self::Body) -> BodyId;
    /// The handle of the collider with this id.
    fn collider(id: ColliderId) -> Self::Collider;
    /// The id of this collider.
    fn collider_id(collider: Self::Collider) -> ColliderId;
}

/// The default [`Types`]: nalgebra's vectors, and ids as handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plain {}

impl Types for Plain {
    type Vector = Vector3<f32>;
    type Body = BodyId;
    type Collider = ColliderId;

    fn body(id: BodyId) -> BodyId {
        id
    }

    fn body_id(body: BodyId) -> BodyId {
        body
    }

    fn collider(id: ColliderId) -> ColliderId {
        id
    }

    fn collider_id(collider: ColliderId) -> ColliderId {
        collider
    }
}

/// A piece of the world that a character is about to touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch<T: Types = Plain> {
    /// Its collider.
    pub collider: T::Collider,
    /// The collider's body, if it has one.
    pub body: Option<T::Body>,
    /// Which triangle, voxel or child of the collider it is; 0 for a simple shape.
    pub part: u32,
    /// The collider's user data.
    pub user_data: u128,
}

/// How a character treats a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Surface<T: Types = Plain> {
    /// An ordinary surface.
    Solid,
    /// As if it were not there.
    Ignored,
    /// Blocks only feet that come from above.
    OneWay,
    /// Carries what stands on it at this velocity, in m/s along the world's axes.
    Conveyor(T::Vector),
    /// A wall however low it is. Its walkable faces are still ground.
    NotSteppable,
    /// A sensor that is swum in. It must be made of convex shapes, because a mesh has no inside. On
    /// a solid collider it means [`Solid`](Self::Solid).
    Water,
    /// Its walls are ladders.
    Climbable,
    /// Ice, with this grip from 0 to 1. That scales `acceleration` and `braking`, and is the
    /// gradient above which the character slides.
    Slippery(f32),
}

impl Touch {
    pub(crate) fn typed<T: Types>(&self) -> Touch<T> {
        Touch {
            collider: T::collider(self.collider),
            body: self.body.map(T::body),
            part: self.part,
            user_data: self.user_data,
        }
    }
}

impl<T: Types> Surface<T> {
    pub(crate) fn plain(self) -> Surface {
        match self {
            Self::Solid => Surface::Solid,
            Self::Ignored => Surface::Ignored,
            Self::OneWay => Surface::OneWay,
            Self::Conveyor(velocity) => Surface::Conveyor(velocity.into()),
            Self::NotSteppable => Surface::NotSteppable,
            Self::Water => Surface::Water,
            Self::Climbable => Surface::Climbable,
            Self::Slippery(grip) if grip < 1.0 => Surface::Slippery(grip.max(0.0)),
            Self::Slippery(_) => Surface::Solid,
        }
    }
}
