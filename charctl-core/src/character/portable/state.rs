//! The state that travels, and what a world may lack of it.

use nalgebra::Isometry3;

use crate::backend::{Avatar, BodyId, ColliderId, Press};
use crate::grab::Hold;
use crate::look::Look;
use crate::motor::Motor;
use crate::mover::Stance;

/// These stand where a live state has the handles of one world.
pub(crate) const UNNAMED_BODY: BodyId = Avatar::NONE.body;
pub(crate) const UNNAMED_COLLIDER: ColliderId = Avatar::NONE.collider;

/// How a character is moving, for a saved game or for another machine: its place, `up`, facing,
/// height, velocity, mode and timers, and what it stands on, hangs from and holds.
///
/// It names bodies by the game's own ids, so it fits a level that was built anew. It leaves out what
/// the game sets: the config, the ignored bodies, the surface hook and, with empty hands, the look.
/// Through serde it carries a format version, and loading refuses one that is newer or invalid.
///
/// [`Character::export`](crate::Character::export) makes one, and
/// [`Character::import`](crate::Character::import) takes one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PortableState {
    /// It names no body, and its ground has no pose or velocity. On a carrier's ground it has
    /// no frame velocity either, since that is the carrier's.
    pub(crate) stance: Stance,
    pub(crate) motor: Motor,
    pub(crate) carrier: Option<Carrier>,
    pub(crate) held: Option<Held>,
    pub(crate) press: Option<Press>,
}

impl PortableState {
    /// Makes a place in the air relative to the world, unless `is_kept` says yes to its vehicle's id.
    pub(in crate::character) fn drop_vehicle_unless(&mut self, is_kept: impl Fn(u64) -> bool) {
        let is_in_air = self.stance.ground.is_none();
        (self.carrier).take_if(|body| is_in_air && body.tie == Tie::Ground && !is_kept(body.id));
    }
}

/// The body that the place is relative to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Carrier {
    pub id: u64,
    /// Where it was. A place in the body's own frame would be of no use without the body, and would
    /// not come back to the bit.
    pub pose: Isometry3<f32>,
    pub tie: Tie,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tie {
    /// What it stands on, or in the air the body that it last stood on or hung from. A fixed body
    /// that it still hangs from is no anchor, and so is this too.
    Ground,
    Anchor {
        is_games: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Held {
    pub id: u64,
    pub hold: Hold,
    /// The body is held along it.
    pub look: Look,
}

/// The game's ids in a [`PortableState`] that named no usable body, and so were dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Missing {
    /// What it stood on or had jumped from. It is in the air, at the place that it had in the world.
    pub ground: Option<u64>,
    /// What it hung from, slid down or swam in. It has let go, at the place that it had in the world.
    pub anchor: Option<u64>,
    /// What it held. Its hands are empty.
    pub held: Option<u64>,
}

impl Missing {
    /// Whether every id was known.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
