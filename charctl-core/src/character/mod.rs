//! The state that lasts between moves, and its public methods.

mod apply;
mod crowd;
mod events;
mod life;
mod outcome;
mod settings;
mod snapshot;
mod weight;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use crowd::{Crowd, CrowdError};
pub use events::Event;
pub use outcome::{Contact, Ground, Outcome};
pub use snapshot::Snapshot;

use self::events::Company;
use self::weight::Load;
use crate::backend::{Avatar, Backend, BodyId, Plain, SurfaceHook, Types};
use crate::grab::Hands;
use crate::look::Gaze;
use crate::math::{V3, narrow};
use crate::motor::Motor;
use crate::mover::{self, Lists, Plan, Request, Scratch, Stance, Subject, Tuning, Work};
use crate::{Config, Error, check};

/// A capsule that walks through a world.
///
/// Each tick, step the world and then move the character once: with [`move_by`](Self::move_by), or
/// with [`drive`](Self::drive) to have running, jumping and gravity done for you.
///
/// Its position is its `feet`, the capsule's lowest point, which rest `skin_width` above flat
/// ground. Call [`remove`](Self::remove) when you are done with it: dropping it cannot take its
/// body out of the world.
pub struct Character<T: Types = Plain> {
    pub(crate) state: State,

    hook: Option<Arc<SurfaceHook>>,
    events: Vec<Event>,
    types: PhantomData<T>,
}

/// All that a [`Snapshot`] holds. Changing it changes the stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {
    pub config: Tuning,
    pub avatar: Avatar,
    pub stance: Stance,
    /// Sorted.
    pub ignored: Vec<BodyId>,
    company: Company,
    load: Option<Load>,
    pub motor: Motor,
    pub gaze: Gaze,
    pub hands: Hands,
}

impl<T: Types> Character<T> {
    /// Moves by `translation` (metres) as far as the world allows, over a tick of `dt` seconds.
    ///
    /// Gravity is yours to add to the translation. A `dt` of 0 is a paused game: with no
    /// translation either, nothing changes, and the outcome lists no contacts.
    ///
    /// # Errors
    ///
    /// If an argument is not finite, `dt` is negative, the character's body has been removed, or a
    /// shape within reach cannot be read.
    pub fn move_by(
        &mut self,
        world: &mut impl Backend<T>,
        translation: T::Vector,
        dt: f32,
    ) -> Result<Outcome<T>, Error> {
        let request = self.request(translation, dt)?;
        self.run(world, &request, |_, _, _| {})
    }

    /// What [`move_by`](Self::move_by) would return, with no change to the character or the world.
    ///
    /// # Errors
    ///
    /// As for [`move_by`](Self::move_by).
    pub fn preview(
        &self,
        world: &impl Backend<T>,
        translation: T::Vector,
        dt: f32,
    ) -> Result<Outcome<T>, Error> {
        let request = self.request(translation, dt)?;
        Scratch::with(|scratch| {
            scratch.lists.clear();
            let plan = self.plan(world, &request, &mut scratch.work, &mut scratch.lists)?;
            Ok(Outcome::new(&plan, &scratch.lists))
        })
    }

    /// The capsule's lowest point, in metres.
    pub fn feet(&self) -> T::Vector {
        narrow(self.state.stance.feet).into()
    }

    /// The unit vector from its feet to its head.
    pub fn up(&self) -> T::Vector {
        self.state.stance.up.into()
    }

    /// The capsule's whole length just now, in metres.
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

    /// Its own kinematic body. Read it, but move it only through the character.
    pub fn body(&self) -> T::Body {
        T::body(self.state.avatar.body)
    }

    /// Its own collider.
    pub fn collider(&self) -> T::Collider {
        T::collider(self.state.avatar.collider)
    }

    #[inline]
    fn request(&self, translation: T::Vector, dt: f32) -> Result<Request, Error> {
        Ok(Request {
            translation: check::finite("translation", translation)?,
            dt: check::dt(dt)?,
            height: self.state.stance.height,
            snaps: true,
        })
    }

    /// Solves a move and applies it. `solved` sees the plan just before that.
    #[inline]
    pub(crate) fn run(
        &mut self,
        world: &mut impl Backend<T>,
        request: &Request,
        solved: impl FnOnce(&mut Self, &Plan, &Lists),
    ) -> Result<Outcome<T>, Error> {
        if self.state.stance.fresh {
            world.refresh();
        }
        Scratch::with(|scratch| {
            scratch.lists.clear();
            let plan = self.plan(world, request, &mut scratch.work, &mut scratch.lists)?;
            let outcome = Outcome::new(&plan, &scratch.lists);
            solved(self, &plan, &scratch.lists);
            self.apply(world, request, &plan, &scratch.lists, &mut scratch.work);
            Ok(outcome)
        })
    }

    #[inline]
    fn plan(
        &self,
        world: &impl Backend<T>,
        request: &Request,
        work: &mut Work,
        lists: &mut Lists,
    ) -> Result<Plan, Error> {
        self.check_present(world)?;
        if self.is_paused(request) {
            let mut plan = Plan::staying(&self.state.stance, lists);
            plan.crushed = self.state.company.crushed;
            return Ok(plan);
        }
        mover::solve(&(world, PhantomData), self.subject(), *request, work, lists)
    }

    /// Solving a move of nothing could find ground in mid-jump, so a pause would change the game.
    #[inline]
    fn is_paused(&self, request: &Request) -> bool {
        request.dt == 0.0 && request.translation == V3::zeros() && !self.state.stance.fresh
    }

    #[inline]
    pub(crate) fn check_present(&self, world: &impl Backend<T>) -> Result<(), Error> {
        if world.has_avatar(self.state.avatar) {
            Ok(())
        } else {
            Err(Error::CharacterRemoved)
        }
    }

    #[inline]
    pub(crate) fn subject(&self) -> Subject<'_> {
        let state = &self.state;
        Subject {
            config: &state.config,

            stance: &state.stance,
            avatar: state.avatar,
            ignored: &state.ignored,
            held: state.hands.held(),
            released: state.hands.thrown(),
            hook: self.hook.as_deref(),
        }
    }
}

impl<T: Types> fmt::Debug for Character<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Character")
            .field("state", &self.state)
            .finish_non_exhaustive()
    }
}
