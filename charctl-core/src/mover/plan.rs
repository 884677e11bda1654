//! What goes into a move, and what comes out. Nothing here has touched the world yet.

use std::ops::Range;

use super::mode::{Jump, Mode};
use super::stance::{Hint, Stance};
use crate::backend::{BodyId, ColliderId, Press};
use crate::math::{V3, across};
use crate::shape::Figure;
use crate::surroundings::{Filter, Limit};
use crate::tuning::Tuning;

const USUAL_TOUCHES: usize = 3;
/// A shorter tick has no velocity, in seconds. Dividing by it could overflow.
const SHORTEST_TICK: f32 = 1e-12;
/// Under this many radii a second, it is standing.
const STILL: f32 = 0.1;

/// Who moves.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub config: &'a Tuning,
    pub stance: &'a Stance,
    pub filter: Filter<'a>,
    /// A body let go since the last move. Its velocity does not tell where it has been.
    pub released: Option<BodyId>,
    pub takes_shortcuts: bool,
}

impl Subject<'_> {
    #[inline]
    pub(crate) fn shape(&self) -> Figure {
        self.stance.figure(self.config)
    }
}

/// What is wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    /// Relative to the ground, or in the air to `air_velocity`.
    pub translation: V3,
    /// The velocity of the frame, if the move begins in the air.
    pub air_velocity: V3,
    /// The share of the ground's downward speed that the frame keeps, if the move leaves it.
    pub downward_carry: f32,
    pub dt: f32,
    /// The height to take first, if there is room.
    pub height: f32,
    /// It follows the ground down, as it does not while it flies, swims or climbs.
    pub snaps: bool,
    /// What it goes down by only feels for the ground, and is no fall.
    pub is_set_down: bool,
}

/// A solved move. Its lists are ranges of a [`Lists`].
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub stance: Stance,
    pub translation: V3,
    /// How far it went by itself: what became of the request's translation.
    pub travelled: V3,
    /// The velocity of the frame that the move was made in.
    pub start_velocity: V3,
    /// How far that frame and a conveyor took it.
    pub carried: V3,
    /// One over the length of the tick, or 0.
    pub rate: f32,
    pub jumped: Option<Jump>,
    /// The body of the water that it ended in.
    pub water: Option<BodyId>,
    pub at_edge: bool,
    pub stepped: f32,
    pub turned: f32,
    pub sliding: bool,
    /// Its flat bottom slipped off a perch.
    pub slips: bool,
    pub head_hit: bool,
    pub crushed: bool,
    pub limit: Option<Limit>,
    /// What to tell other characters, if it pushes them.
    pub press: Option<Press>,
    pub touches: Range<u32>,
    pub pushes: Range<u32>,
    pub sensors: Range<u32>,
}

/// The lists of any number of plans, end to end.
#[derive(Debug, Default)]
pub(crate) struct Lists {
    pub touches: Vec<Touched>,
    pub pushes: Vec<Push>,
    /// Each sensor that the move was in, and whether it ended there.
    pub sensors: Vec<(ColliderId, bool)>,
}

/// A contact, along the world's axes. A crowd holds many, so it is kept small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Touched {
    pub collider: ColliderId,
    /// Valid only if `has_body`.
    pub(super) body: BodyId,
    pub(super) has_body: bool,
    pub part: u32,
    pub point: V3,
    pub normal: V3,
    /// It is exactly at the skin. The next edge of a seam is only near it.
    pub(super) is_tight: bool,
    /// It is a wall or a ceiling, not something to stand on.
    pub blocks: bool,
    pub is_loose: bool,
    pub is_character: bool,
    pub is_climbable: bool,
}

/// Brings a loose body up to `speed` along `direction`, and moves it by `shift`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Push {
    pub body: BodyId,
    pub direction: V3,
    pub speed: f32,
    pub shift: V3,
}

impl Request {
    /// No move, in no time, for a question about a character that is `height` tall.
    #[inline(always)]
    pub(crate) fn none(height: f32) -> Self {
        Self {
            translation: V3::zeros(),
            air_velocity: V3::zeros(),
            downward_carry: 1.0,
            dt: 0.0,
            height,
            snaps: true,
            is_set_down: false,
        }
    }

    /// Whether it is a paused game's, and must not be solved. Solving a move of nothing could find
    /// ground in mid-jump, so the pause would change the game.
    #[inline]
    pub(crate) fn is_pause(&self, stance: &Stance) -> bool {
        self.dt == 0.0 && self.translation == V3::zeros() && !stance.just_placed
    }
}

impl Touched {
    /// Fills an unused place in a list.
    pub(crate) const NONE: Self = Self {
        collider: ColliderId(0),
        body: BodyId(0),
        has_body: false,
        part: 0,
        point: V3::new(0.0, 0.0, 0.0),
        normal: V3::new(0.0, 0.0, 0.0),
        is_tight: false,
        blocks: false,
        is_loose: false,
        is_character: false,
        is_climbable: false,
    };

    #[inline]
    pub(crate) fn body(&self) -> Option<BodyId> {
        self.has_body.then_some(self.body)
    }
}

impl Plan {
    /// A move that goes nowhere and touches nothing, with its lists at the end of `lists`.
    #[inline]
    pub(crate) fn staying(stance: &Stance, lists: &Lists) -> Self {
        let end = |len: usize| len as u32..len as u32;
        let mut plan = Self {
            stance: *stance,
            translation: V3::zeros(),
            travelled: V3::zeros(),
            start_velocity: V3::zeros(),
            carried: V3::zeros(),
            rate: 0.0,
            jumped: None,
            water: None,
            at_edge: false,
            stepped: 0.0,
            turned: 0.0,
            sliding: false,
            slips: false,
            head_hit: false,
            crushed: false,
            limit: None,
            press: None,
            touches: end(lists.touches.len()),
            pushes: end(lists.pushes.len()),
            sensors: end(lists.sensors.len()),
        };
        // Set afterward, the stance is copied in one piece.
        let after = &mut plan.stance;
        (after.shove_velocity, after.just_placed, after.was_busy) =
            (V3::zeros(), false, Hint(false));
        plan
    }

    /// Fills in what follows from the rest, for a character of this `radius` and a tick of `dt`.
    #[inline(always)]
    pub(super) fn complete(&mut self, radius: f32, dt: f32, lists: &Lists) {
        let (stance, least) = (&mut self.stance, STILL * radius * dt);
        if stance.ground.is_some() {
            (stance.anchor, stance.walked_off) = (None, false);
        }
        stance.mode = match stance.ground {
            None if self.sliding => Mode::Sliding,
            None => Mode::Falling,
            Some(_) if across(self.travelled, stance.up).norm_squared() > least * least => {
                Mode::Walking
            }
            Some(_) => Mode::Standing,
        };
        self.rate = if dt > SHORTEST_TICK { dt.recip() } else { 0.0 };
        self.touches.end = lists.touches.len() as u32;
        self.pushes.end = lists.pushes.len() as u32;
        self.sensors.end = lists.sensors.len() as u32;
    }
}

impl Lists {
    /// Makes room for a usual move's contacts, without the doubling that would bloat a crowd.
    #[inline]
    pub(crate) fn make_room(&mut self) {
        if self.touches.capacity() - self.touches.len() < USUAL_TOUCHES {
            self.touches.reserve_exact(2 * USUAL_TOUCHES);
        }
    }

    /// With room for `count` usual moves, of which a few push a body or are in a sensor.
    pub(crate) fn for_moves(count: usize) -> Self {
        Self {
            touches: Vec::with_capacity(2 * count),
            ..Self::with_capacity(count / 4)
        }
    }

    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self {
            touches: Vec::with_capacity(capacity),
            pushes: Vec::with_capacity(capacity),
            sensors: Vec::with_capacity(capacity),
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.touches.clear();
        self.pushes.clear();
        self.sensors.clear();
    }
}

/// One plan's share of a list.
#[inline]
pub(crate) fn share<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}
