//! Spawning, teleporting, duplicating and removing.

use std::marker::PhantomData;

use nalgebra::Isometry3;

use super::events::Company;
use super::{Character, State};
use crate::backend::{Avatar, Backend, Placement, Types};
use crate::check::{self, MAX_COORDINATE};
use crate::math::{V3, narrow, turn_from_y, widen};
use crate::mover::{Stance, Tuning};
use crate::{Config, Error};

/// Room for a landing's events. A busier move grows it, once.
const RESERVED_EVENTS: usize = 4;

impl<T: Types> Character<T> {
    /// Puts a new character into the world with its feet at `feet` (metres). Its `up` is +Y until
    /// you [set it](Self::set_up). Its first move takes it out of anything that it overlaps.
    ///
    /// # Errors
    ///
    /// If a coordinate is not finite, or is beyond 1e9 m.
    pub fn spawn(
        world: &mut impl Backend<T>,
        config: impl Into<Config>,
        feet: T::Vector,
    ) -> Result<Self, Error> {
        let config = Tuning::new(config.into());
        let stance = Stance::new(feet, V3::y(), config.height())?;
        Ok(Self::insert(world, config, stance, None))
    }

    /// Spawns another character at `feet` (metres), at rest and empty-handed, with this one's
    /// config, `up`, height, look, filters, surface hook and user data.
    ///
    /// # Errors
    ///
    /// As for [`teleport`](Self::teleport).
    pub fn duplicate(&self, world: &mut impl Backend<T>, feet: T::Vector) -> Result<Self, Error> {
        self.check_present(world)?;
        let state = &self.state;
        let stance = Stance::new(feet, state.stance.up, state.stance.height)?;
        let mut twin = Self::insert(world, state.config.clone(), stance, Some(state.avatar));
        twin.state.ignored.clone_from(&state.ignored);
        twin.state.gaze = state.gaze;
        twin.hook.clone_from(&self.hook);
        Ok(twin)
    }

    /// Puts the feet at `feet` (metres), whatever is on the way. The character loses its ground and
    /// its motor's velocity, and drops what it holds.
    ///
    /// # Errors
    ///
    /// If a coordinate is not finite or is beyond 1e9 m, or the character's body has been removed.
    pub fn teleport(&mut self, world: &mut impl Backend<T>, feet: T::Vector) -> Result<(), Error> {
        self.check_present(world)?;
        self.state.stance = Stance::new(feet, self.state.stance.up, self.state.stance.height)?;
        self.state.motor.stop();
        self.drop_held();
        self.unload(world);
        self.place(world);
        Ok(())
    }

    /// Takes the character out of the world: its body, its collider and its weight.
    pub fn remove(mut self, world: &mut impl Backend<T>) {
        self.unload(world);
        world.remove_avatar(self.state.avatar);
    }

    fn insert(
        world: &mut impl Backend<T>,
        config: Tuning,
        stance: Stance,
        like: Option<Avatar>,
    ) -> Self {
        world.refresh();
        Self::with_state(State {
            avatar: world.insert_avatar(&placement(&config, &stance), like),
            config,
            stance,
            ignored: Vec::new(),
            company: Company::default(),
            load: None,
            motor: Default::default(),
            gaze: Default::default(),
            hands: Default::default(),
        })
    }

    pub(super) fn with_state(mut state: State) -> Self {
        state.company.reserve();
        Self {
            state,
            hook: None,
            events: Vec::with_capacity(RESERVED_EVENTS),
            types: PhantomData,
        }
    }

    #[inline]
    pub(super) fn place(&self, world: &mut impl Backend<T>) {
        world.place_avatar(
            self.state.avatar,
            &placement(&self.state.config, &self.state.stance),
        );
    }
}

impl Stance {
    fn new(feet: impl Into<V3>, up: V3, height: f32) -> Result<Self, Error> {
        Ok(Self {
            feet: widen(check::bounded("feet", feet, MAX_COORDINATE)?),
            up,
            height,
            ground: None,
            catch_height: None,
            shoved: V3::zeros(),
            fresh: true,
        })
    }
}

#[inline]
fn placement(config: &Config, stance: &Stance) -> Placement {
    let centre = narrow(stance.feet + widen(stance.up * (stance.height / 2.0)));
    let ground = stance.ground.as_ref();
    Placement {
        pose: Isometry3::from_parts(centre.into(), turn_from_y(stance.up)),
        half_height: (stance.height / 2.0 - config.radius()).max(0.0),
        radius: config.radius(),
        // A conveyor's share is walked, so other characters must not see it early.
        carried_at: ground.map_or(V3::zeros(), |ground| {
            ground.velocity - ground.footing.conveyor
        }),
    }
}
