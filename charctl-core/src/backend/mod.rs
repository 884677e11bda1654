//! The trait that a physics engine implements, and the plain data that crosses it.
//!
//! A backend hands over shapes and changes velocities. It runs no casts, so movement is the same on
//! every engine.

mod body;
mod borrowed;
mod gather;
mod parts;
mod scene;
mod types;

use nalgebra::Vector3;

pub use body::{Avatar, BodyChange, BodyId, BodyKind, BodyState, ColliderId, Placement};
pub use gather::{Bounds, ColliderInfo, Gather, Query};
pub use parts::Parts;
pub use scene::MAX_PIECES;
pub(crate) use scene::{Frame, Owner, Region, Scene, Search, Source, SurfaceHook};
pub use types::{Plain, Surface, Touch, Types};

/// A world that characters can move through.
///
/// Four methods are required. The rest give each character a body in the world, which lets rays
/// and other characters meet it. `T` only chooses the vector and handle types that the game sees.
pub trait Backend<T: Types = Plain> {
    /// Hands `out` every collider that touches [`Query::bounds`], where it is now, but for those
    /// that the query [leaves out](Query::leaves_out), and sensors unless it
    /// [wants them](Query::wants_sensors). Handing over farther ones costs only time.
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>);

    /// The body as it is now, or `None` if it has been removed. An id must never come to name
    /// another body.
    fn body(&self, body: BodyId) -> Option<BodyState>;

    /// Adds `change` to a dynamic body, once, and wakes it. Locked axes stay as they are.
    fn change_body(&mut self, body: BodyId, change: &BodyChange);

    /// The world's gravity, in m/s².
    fn gravity(&self) -> Vector3<f32>;

    /// Gives a new character a body of kind [`BodyKind::Character`], which must push nothing. With
    /// `like`, it copies that character's groups and user data.
    fn insert_avatar(&mut self, placement: &Placement, like: Option<Avatar>) -> Avatar {
        let _ = (placement, like);
        Avatar::NONE
    }

    /// Moves and resizes a character's body. The next gather must see it there.
    fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
        let _ = (avatar, placement);
    }

    /// Removes a character's body, if it is still there.
    fn remove_avatar(&mut self, avatar: Avatar) {
        let _ = avatar;
    }

    /// Whether a character's body is still in the world.
    fn has_avatar(&self, avatar: Avatar) -> bool {
        let _ = avatar;
        true
    }

    /// Makes gathers see colliders that were added since the last step, for an engine where they do
    /// not at once. Called before a character's first move in a new place.
    fn refresh(&mut self) {}
}
