//! The trait that a physics engine implements, and the plain data that crosses it.
//!
//! A backend hands over shapes and changes velocities. It runs no casts, so movement is the same on
//! every engine.

mod body;
mod borrowed;
mod gather;
mod parts;
mod press;
mod scene;
mod shortlist;
mod types;

use nalgebra::Vector3;

use crate::CharacterShape;

pub use body::{Avatar, BodyChange, BodyId, BodyKind, BodyState, ColliderId, Placement};
pub use gather::{Bounds, ColliderInfo, Gather, Query};
pub use parts::Parts;
pub use press::Press;
pub use scene::MAX_PIECES;
pub(crate) use scene::{Frame, Owner, Region, Scene, Search, Source, SurfaceHook};
pub use shortlist::Shortlist;
pub use types::{Plain, Surface, Touch, Types};

/// A world that characters can move through.
///
/// Four methods are required. Most of the rest give each character a body in the world, which
/// lets rays and other characters meet it.
///
/// `T` only chooses the vector and handle types that the game sees.
pub trait Backend<T: Types = Plain> {
    /// Hands `out` every collider that touches [`Query::bounds`], where it is now, but for those
    /// that the query [leaves out](Query::leaves_out), and sensors unless it
    /// [wants them](Query::wants_sensors). Handing over farther ones costs only time.
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>);

    /// Adds to `list` every collider that a gather within its bounds could hand over, whoever asks,
    /// in the order of a gather. A crowd then passes it on in [`Query::listed`], which spares each
    /// member a search. Returns `false` if the backend does not do this.
    fn shortlist(&self, list: &mut Shortlist) -> bool {
        let _ = list;
        false
    }

    /// The body as it is now, or `None` if it has been removed. An id must never come to name
    /// another body.
    fn body(&self, body: BodyId) -> Option<BodyState>;

    /// Adds `change` to a dynamic body, once, and wakes it. Locked axes stay as they are.
    fn change_body(&mut self, body: BodyId, change: &BodyChange);

    /// The world's gravity, in m/s².
    fn gravity(&self) -> Vector3<f32>;

    /// How long a metre is in the world's unit: 100 for centimetres. The core's own lengths and
    /// speeds are scaled by it, and all that is said to be in metres is then in that unit.
    fn length_unit(&self) -> f32 {
        1.0
    }

    /// Whether `collider` is still a solid on `body`, and neither is switched off. Ground for
    /// which this is false carries nobody, wherever its body has gone.
    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        let _ = (body, collider);
        true
    }

    /// Whether a body may have moved in the last step, though [`body`](Self::body) tells no velocity.
    /// A character that stands on it then goes by its change of pose, and one in the air takes it to
    /// move as the ground that was left. It is asked in every move.
    fn may_hide_velocity(&self, body: BodyId) -> bool {
        let _ = body;
        false
    }

    /// Gives a new character a body of kind [`BodyKind::Character`], which must push nothing. With
    /// `like`, it copies that character's groups and user data.
    fn insert_avatar(&mut self, placement: &Placement, like: Option<Avatar>) -> Avatar {
        let _ = (placement, like);
        Avatar::NONE
    }

    /// Makes a body and a collider that the game made into a character's, as
    /// [`insert_avatar`](Self::insert_avatar) would have made them, but with the body's origin at
    /// [`Placement::feet`] and [`BodyState::origin_at_feet`] set. Their groups and user data stay.
    ///
    /// Returns `false`, and changes nothing, if it cannot.
    fn adopt_avatar(&mut self, avatar: Avatar, placement: &Placement) -> bool {
        let _ = (avatar, placement);
        false
    }

    /// Whether it gives a character's body the [`Placement::shape`] `shape`. If not, a character of
    /// that shape is refused, unless the backend gives characters no bodies at all.
    fn has_shape(&self, shape: CharacterShape) -> bool {
        shape == CharacterShape::Capsule
    }

    /// Moves and resizes a character's body. The next gather must see it there.
    fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
        let _ = (avatar, placement);
    }

    /// Keeps `press` with a character's body, in place of the last, where the engine's own snapshot
    /// saves it. Without this and [`press`](Self::press), characters only block each other.
    fn set_press(&mut self, avatar: Avatar, press: Option<&Press>) {
        let _ = (avatar, press);
    }

    /// What [`set_press`](Self::set_press) last kept. `None` if the collider is another on that body.
    fn press(&self, avatar: Avatar) -> Option<Press> {
        let _ = avatar;
        None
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

    /// False while the game has a character's body or collider switched off. The character then
    /// pushes, stops, holds and weighs on nothing.
    fn is_avatar_enabled(&self, avatar: Avatar) -> bool {
        let _ = avatar;
        true
    }

    /// The whole size of a character's collider along its own axes, in metres, if that is known. A
    /// snapshot is not loaded onto a character of another size.
    fn avatar_size(&self, avatar: Avatar) -> Option<Vector3<f32>> {
        let _ = avatar;
        None
    }

    /// Makes gathers see colliders that were added since the last step, for an engine where they do
    /// not at once. Called right after [`insert_avatar`](Self::insert_avatar), and before a
    /// character's first move in a new place.
    fn refresh(&mut self) {}

    /// As [`refresh`](Self::refresh), before a teleported character looks for its ground. A backend
    /// that limits its searches can tell this from the refresh for the move that follows.
    fn refresh_for_teleport(&mut self) {
        self.refresh();
    }

    /// As [`refresh`](Self::refresh), before the first move of a character in a new place. A
    /// backend whose search is slow may leave it out if there has been a step since `avatar` was
    /// placed, as it does for any other move.
    fn refresh_for_first_move(&mut self, avatar: Avatar) {
        let _ = avatar;
        self.refresh();
    }

    /// Makes `force` (newtons) and `torque` (N·m, about the centre of mass) the character's whole
    /// weight on `body` for the next step, whatever the game has done to that body's forces. Zero
    /// takes it off, even if the body is no longer dynamic. It is called after every move, also
    /// for a character with no body, whose `avatar` has only a [number](Avatar::number). For such
    /// a one it is called with zero once `body` has been removed, to free whatever kept the weight.
    ///
    /// Returns `false` if the backend does not do this. The weight then goes through
    /// [`change_body`](Self::change_body), where a reset can only be inferred from the sum.
    fn set_weight(
        &mut self,
        avatar: Avatar,
        body: BodyId,
        force: Vector3<f32>,
        torque: Vector3<f32>,
    ) -> bool {
        let _ = (avatar, body, force, torque);
        false
    }

    /// Whether [`set_weight`](Self::set_weight) has put the character's weight on `body`.
    fn has_weight(&self, avatar: Avatar, body: BodyId) -> bool {
        let _ = (avatar, body);
        false
    }

    /// Calls `visit` with each body that a joint ties to `body`. A character cannot lift itself
    /// through the joints that it is told of.
    fn each_joined(&self, body: BodyId, visit: &mut dyn FnMut(BodyId)) {
        let _ = (body, visit);
    }

    /// For an engine with [capture](crate::capture): slows the tools that are stuck in a character
    /// to its body's velocity. Gives the mass of those that it slowed (kg), and the momentum that
    /// it took from them (N·s).
    fn take_blow(&mut self, avatar: Avatar) -> Option<(f32, Vector3<f32>)> {
        let _ = avatar;
        None
    }
}

/// The world's [`Backend::length_unit`], or 1 if that is no usable length.
#[inline]
pub(crate) fn length_unit<T: Types>(world: &impl Backend<T>) -> f32 {
    const USABLE: std::ops::RangeInclusive<f32> = 1e-6..=1e6;
    let unit = world.length_unit();
    if USABLE.contains(&unit) { unit } else { 1.0 }
}
