//! The character, and what can be read from it.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use nalgebra::Isometry3;

use super::events::{ContactHistory, Event, MotorChanges};
use super::outcome::Ground;
use super::trail::Trail;
use super::weight::Load;
use crate::backend::{Avatar, Backend, BodyId, Placement, Plain, Press, SurfaceHook, Types};
use crate::grab::Hands;
use crate::look::Look;
use crate::math::{V3, narrow, widen};
use crate::motor::Motor;
use crate::mover::{self, Stance, Subject};
use crate::surroundings::Filter;
use crate::tuning::Tuning;
use crate::{CharacterShape, Config, Error};

/// Room for a landing's events. A busier move grows it, once.
const RESERVED_EVENTS: usize = 4;

/// A capsule, cylinder or box that walks through a world.
///
/// Each tick, step the world and then move the character once: with [`move_by`](Self::move_by), or
/// with [`drive`](Self::drive) to have running, jumping and gravity done for you.
///
/// Its position is its `feet`, the middle of its bottom, which rest `skin_width` above flat
/// ground. Call [`remove`](Self::remove) when you are done with it: dropping it cannot take its
/// body out of the world.
pub struct Character<T: Types = Plain> {
    pub(super) state: State,
    pub(super) hook: Option<Arc<SurfaceHook>>,
    pub(super) events: Vec<Event>,
    pub(super) motor_changes: MotorChanges,
    pub(super) trail: Trail,
    takes_shortcuts: bool,
    types: PhantomData<T>,
}

/// All that a [`Snapshot`](crate::Snapshot) holds. `stored` converts it to and from each format.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    pub config: Tuning,
    pub avatar: Avatar,
    pub stance: Stance,
    /// Sorted.
    pub ignored: Vec<BodyId>,
    pub history: ContactHistory,
    pub load: Option<Load>,
    pub motor: Motor,
    pub look: Look,
    pub hands: Hands,
    /// What its last move told other characters. A body in the world has a copy.
    pub press: Option<Press>,
}

impl<T: Types> Character<T> {
    /// The middle of its bottom, in metres.
    pub fn feet(&self) -> T::Vector {
        narrow(self.state.stance.feet).into()
    }

    /// The unit vector from its feet to its head.
    pub fn up(&self) -> T::Vector {
        self.state.stance.up.into()
    }

    /// Its whole height just now, in metres.
    pub fn height(&self) -> f32 {
        self.state.stance.height
    }

    /// Its options.
    pub fn config(&self) -> &Config {
        &self.state.config
    }

    /// What it stood on when its last move ended.
    pub fn ground(&self) -> Option<Ground<T>> {
        Ground::of(&self.state.stance)
    }

    /// Whether its last move ended on the ground.
    pub fn is_grounded(&self) -> bool {
        self.state.stance.ground.is_some()
    }

    /// Its own kinematic body. Read it, but move it only through the character. If it was
    /// [spawned without one](Self::spawn_without_body), this names nothing in the world.
    pub fn body(&self) -> T::Body {
        T::body(self.state.avatar.body)
    }

    /// Its own collider.
    pub fn collider(&self) -> T::Collider {
        T::collider(self.state.avatar.collider)
    }

    /// What happened in the last move. The next move replaces it.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event<T>> + '_ {
        self.events.iter().map(Event::typed)
    }

    /// For charctl's own tests: with `false`, every move takes the full solver.
    #[doc(hidden)]
    pub fn take_shortcuts(&mut self, takes: bool) {
        self.takes_shortcuts = takes;
    }

    #[cfg(feature = "conformance")]
    pub(crate) fn avatar(&self) -> Avatar {
        self.state.avatar
    }

    pub(super) fn with_state(mut state: State) -> Self {
        state.history.reserve();
        Self {
            motor_changes: MotorChanges::of(&state.stance, None),
            trail: Trail::at(&state.stance),
            state,
            hook: None,
            takes_shortcuts: true,
            events: Vec::with_capacity(RESERVED_EVENTS),
            types: PhantomData,
        }
    }

    #[inline]
    pub(super) fn check_present(&self, world: &impl Backend<T>) -> Result<(), Error> {
        if self.state.avatar.is_present(world) {
            Ok(())
        } else {
            Err(Error::CharacterRemoved)
        }
    }

    /// Refuses a shape that the backend would give the wrong body.
    pub(super) fn check_shape(
        world: &impl Backend<T>,
        avatar: Avatar,
        config: &Config,
    ) -> Result<(), Error> {
        let shape = config.shape();
        let has_body = avatar != Avatar::NONE && !avatar.is_stand_in();
        if shape == CharacterShape::Capsule || !has_body || world.has_shape(shape) {
            Ok(())
        } else {
            Err(Error::UnsupportedShape { shape })
        }
    }

    #[inline]
    pub(super) fn subject(&self) -> Subject<'_> {
        let state = &self.state;
        Subject {
            config: &state.config,
            stance: &state.stance,
            filter: Filter {
                avatar: state.avatar,
                ignored: &state.ignored,
                held: state.hands.held(),
                hook: self.hook.as_deref(),
                sensors: false,
                dt: 0.0,
            },
            released: state.hands.thrown(),
            takes_shortcuts: self.takes_shortcuts,
        }
    }

    /// Puts its body where its stance says.
    #[inline]
    pub(super) fn place(&self, world: &mut impl Backend<T>) {
        place_at(world, &self.state, &self.state.stance);
    }

    /// Makes its body show what its last move told other characters.
    pub(super) fn tell_again(&self, world: &mut impl Backend<T>) {
        tell(world, self.state.avatar, self.state.press.as_ref());
    }

    /// How far a step has taken its body with its frame since its last move.
    pub(super) fn drift(&self, world: &impl Backend<T>) -> V3 {
        mover::drift(&(world, PhantomData), &self.subject())
    }

    /// Its stance, where a `drift` has taken it.
    pub(super) fn drifted(&self, drift: V3) -> Stance {
        let stance = self.state.stance;
        Stance {
            feet: stance.feet + widen(drift),
            ..stance
        }
    }

    /// As [`Self::place`] after a change of shape, which must not take back the body's `drift`.
    pub(super) fn place_drifted(&self, world: &mut impl Backend<T>, drift: V3) {
        place_at(world, &self.state, &self.drifted(drift));
    }
}

/// Puts a character's body, if it has one, where `stance` says.
#[inline(always)]
pub(super) fn place_at<T: Types>(world: &mut impl Backend<T>, state: &State, stance: &Stance) {
    if !state.avatar.is_stand_in() {
        world.place_avatar(state.avatar, &placement(&state.config, stance));
    }
}

pub(super) fn tell<T: Types>(world: &mut impl Backend<T>, avatar: Avatar, press: Option<&Press>) {
    if !avatar.is_stand_in() {
        world.set_press(avatar, press);
    }
}

/// The velocity of its body. A conveyor's share is walked, so other characters must not see it early.
#[inline(always)]
pub(super) fn carried_at(stance: &Stance) -> V3 {
    let ground = stance.ground.as_ref();
    stance.frame_velocity - ground.map_or(V3::zeros(), |ground| ground.footing.conveyor)
}

#[inline(always)]
pub(super) fn placement(config: &Tuning, stance: &Stance) -> Placement {
    let centre = narrow(stance.centre());
    Placement {
        pose: Isometry3::from_parts(centre.into(), stance.rotation(config)),
        feet: narrow(stance.feet),
        shape: config.shape(),
        half_height: (stance.height / 2.0 - config.figure().rounding()).max(0.0),
        half_length: config.figure().half_size().y,
        radius: config.radius(),
        carried_at: carried_at(stance),
    }
}

impl<T: Types> fmt::Debug for Character<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Character")
            .field("state", &self.state)
            .finish_non_exhaustive()
    }
}
