//! What a move tells the game.

use crate::Limit;
use crate::backend::{Plain, Types};
use crate::math::narrow;
use crate::mover::{Lists, Mode, Plan, Stance, Touched, share};

const MAX_CONTACTS: usize = 8;

/// The result of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome<T: Types = Plain> {
    /// How far the feet really went, in metres, with what the ground and other bodies added.
    pub translation: T::Vector,
    /// The velocity that it really had in the world, in m/s: `translation` over `dt`.
    pub velocity: T::Vector,
    /// The same, relative to the ground, or in the air to the ground that it left. Animate by this.
    pub relative_velocity: T::Vector,
    /// What it was doing.
    pub mode: Mode,
    /// It stands on something walkable, or is wedged so that it cannot slide further.
    pub grounded: bool,
    /// What it stands on; `Some` exactly when grounded.
    pub ground: Option<Ground<T>>,
    /// It is on a slope too steep to stand on.
    pub sliding: bool,
    /// It touched something whose normal points down by more than about 6°.
    pub head_hit: bool,
    /// How far steps raised it, in metres; negative going down. Smooth the camera by this much.
    pub stepped: f32,
    /// How far the ground turned about `up`, in radians, anticlockwise from above. Its facing
    /// has turned by as much. Add it to the camera's yaw.
    pub turned: f32,
    /// It is between solids with no room for it, and overlaps one of them.
    pub crushed: bool,
    /// `max_drop` held it back from an edge.
    pub at_edge: bool,
    /// The bound that cut the move short, if one did.
    pub limit: Option<Limit>,
    contacts: Contacts,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Contacts {
    list: [Touched; MAX_CONTACTS],
    len: usize,
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground<T: Types = Plain> {
    /// The surface's unit normal. On an edge it is that of the top.
    pub normal: T::Vector,
    /// Where it is touched, in metres.
    pub point: T::Vector,
    /// Its collider.
    pub collider: T::Collider,
    /// The body that carries the character, if any. Another character does only if both push.
    pub body: Option<T::Body>,
    /// The surface's velocity at `point`, a conveyor's included, in m/s.
    pub velocity: T::Vector,
}

/// A place where the character touched the world during a move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<T: Types = Plain> {
    /// The collider that was touched.
    pub collider: T::Collider,
    /// Its body, if it has one.
    pub body: Option<T::Body>,
    /// Which triangle, voxel or child of the collider; 0 for a simple shape.
    pub part: u32,
    /// The point on the collider, in metres.
    pub point: T::Vector,
    /// The unit vector from there toward the character.
    pub normal: T::Vector,
}

impl<T: Types> Outcome<T> {
    /// What it touched, the ground included: the first eight, in the order met.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = Contact<T>> + '_ {
        self.contacts.list[..self.contacts.len]
            .iter()
            .map(|contact| Contact {
                collider: T::collider(contact.collider),
                body: contact.body().map(T::body),
                part: contact.part,
                point: contact.point.into(),
                normal: contact.normal.into(),
            })
    }

    #[inline]
    pub(super) fn new(plan: &Plan, lists: &Lists) -> Self {
        Self {
            translation: plan.translation.into(),
            velocity: (plan.translation * plan.rate).into(),
            relative_velocity: ((plan.translation - plan.carried) * plan.rate).into(),
            mode: plan.stance.mode,
            at_edge: plan.at_edge,
            grounded: plan.stance.ground.is_some(),
            ground: Ground::of(&plan.stance),
            sliding: plan.sliding,
            head_hit: plan.head_hit,
            stepped: plan.stepped,
            turned: plan.turned,
            crushed: plan.crushed,
            limit: plan.limit,
            contacts: Contacts::new(share(&lists.touches, &plan.touches)),
        }
    }
}

impl Contacts {
    #[inline]
    fn new(touches: &[Touched]) -> Self {
        let len = touches.len().min(MAX_CONTACTS);
        let mut list = [Touched::NONE; MAX_CONTACTS];
        list[..len].copy_from_slice(&touches[..len]);
        Self { list, len }
    }
}

impl<T: Types> Ground<T> {
    #[inline]
    pub(super) fn of(stance: &Stance) -> Option<Self> {
        stance.ground.as_ref().map(|ground| Self {
            normal: ground.footing.normal.into(),
            point: (narrow(stance.feet) + ground.footing.offset).into(),
            collider: T::collider(ground.footing.collider),
            body: ground.footing.body.map(T::body),
            velocity: ground.velocity.into(),
        })
    }
}
