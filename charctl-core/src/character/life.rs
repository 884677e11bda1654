//! Spawning, teleporting, duplicating and removing.

use super::events::ContactHistory;
use super::state::{Character, State, placement};
use crate::backend::{Avatar, Backend, Types};
use crate::check::{self, MAX_COORDINATE};
use crate::grab::Hands;
use crate::math::V3;
use crate::mover::Stance;
use crate::tuning::Tuning;
use crate::{Config, Error};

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
        let stance = Stance::new(checked(feet)?, V3::y(), config.height());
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
        let stance = Stance::new(checked(feet)?, state.stance.up, state.stance.height);
        let mut twin = Self::insert(world, state.config.clone(), stance, Some(state.avatar));
        twin.state.ignored.clone_from(&state.ignored);
        twin.state.look = state.look;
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
        self.state.stance = Stance::new(
            checked(feet)?,
            self.state.stance.up,
            self.state.stance.height,
        );
        self.state.motor.stop();
        self.state.hands = Hands::Empty;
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
            history: ContactHistory::default(),
            load: None,
            motor: Default::default(),
            look: Default::default(),
            hands: Default::default(),
        })
    }
}

fn checked(feet: impl Into<V3>) -> Result<V3, Error> {
    check::bounded("feet", feet, MAX_COORDINATE)
}
