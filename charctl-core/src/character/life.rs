//! Spawning, adopting, teleporting, duplicating and removing.

use std::marker::PhantomData;

use super::events::ContactHistory;
use super::state::{Character, State, placement};
use super::trail::Trail;
use crate::backend::{Avatar, Backend, BodyKind, Types};
use crate::check::{self, MAX_COORDINATE};
use crate::grab::Hands;
use crate::math::V3;
use crate::mover::{self, Mode, Scratch, Stance};
use crate::tuning::Tuning;
use crate::{Config, Error};

impl<T: Types> Character<T> {
    /// Puts a new character into the world with its feet at `feet` (metres). Its `up` is +Y until
    /// you [set it](Self::set_up). Its first move takes it out of anything that it overlaps.
    /// Put on moving ground, or within `snap_distance` above it, it rides at once.
    ///
    /// # Errors
    ///
    /// If a coordinate is not finite or is beyond 1e9 m, or the backend has no body of its shape.
    pub fn spawn(
        world: &mut impl Backend<T>,
        config: impl Into<Config>,
        feet: T::Vector,
    ) -> Result<Self, Error> {
        let config = Tuning::new(config.into());
        let stance = Stance::new(checked(feet)?, V3::y(), config.height());
        let character = Self::insert(world, config, stance, None);
        // Only now is it known whether the backend gives it a body.
        if let Err(error) = Self::check_shape(world, character.state.avatar, character.config()) {
            character.remove(world);
            return Err(error);
        }
        Ok(character)
    }

    /// As [`spawn`](Self::spawn), but the engine gets no body for it, which makes a large crowd much
    /// cheaper. Rays, sensors' own events and tools miss it, and it has no collision groups. Other
    /// characters meet it only while they move in one [`Crowd`](crate::Crowd) with it.
    ///
    /// Give each a `number` of its own. Its [`body`](Self::body) and [`collider`](Self::collider)
    /// are made from that, and name it in others' contacts and events, but nothing in the world.
    ///
    /// # Errors
    ///
    /// If a coordinate is not finite or is beyond 1e9 m.
    pub fn spawn_without_body(
        world: &mut impl Backend<T>,
        config: impl Into<Config>,
        feet: T::Vector,
        number: u32,
    ) -> Result<Self, Error> {
        let config = Tuning::new(config.into());
        let stance = Stance::new(checked(feet)?, V3::y(), config.height());
        Ok(Self::begin(world, config, stance, Avatar::stand_in(number)))
    }

    /// As [`spawn`](Self::spawn), with a body and a collider on it that the game has made, as an ECS
    /// does. The body becomes kinematic, and the collider takes the character's shape.
    ///
    /// The body's origin is kept at the feet, so what is attached to it stays level in a crouch.
    /// [`remove`](Self::remove) removes it.
    ///
    /// # Errors
    ///
    /// As for [`spawn`](Self::spawn), or if `body` is not in the world, `collider` is not on it, or
    /// the backend adopts no bodies.
    pub fn adopt(
        world: &mut impl Backend<T>,
        config: impl Into<Config>,
        feet: T::Vector,
        body: T::Body,
        collider: T::Collider,
    ) -> Result<Self, Error> {
        let config = Tuning::new(config.into());
        let stance = Stance::new(checked(feet)?, V3::y(), config.height());
        let (body, collider) = (T::body_id(body), T::collider_id(collider));
        let avatar = Avatar::new(body, collider);
        world.body(body).ok_or(Error::BodyRemoved { body })?;
        Self::check_shape(world, avatar, &config)?;
        if !world.adopt_avatar(avatar, &placement(&config, &stance)) {
            return Err(Error::NotAdopted { body, collider });
        }
        Ok(Self::begin(world, config, stance, avatar))
    }

    /// Spawns another character at `feet` (metres), at rest and empty-handed, with this one's
    /// config, `up`, facing, height, look, filters, surface hook and user data. The twin of one
    /// [with no body](Self::spawn_without_body) has none either, and has the same number.
    ///
    /// # Errors
    ///
    /// As for [`teleport`](Self::teleport).
    pub fn duplicate(&self, world: &mut impl Backend<T>, feet: T::Vector) -> Result<Self, Error> {
        self.check_present(world)?;
        let state = &self.state;
        let stance = Stance {
            mode: Mode::Falling,
            ..state.stance.put_at(checked(feet)?)
        };
        let mut twin = Self::insert(world, state.config.clone(), stance, Some(state.avatar));
        twin.state.ignored.clone_from(&state.ignored);
        twin.state.look = state.look;
        twin.hook.clone_from(&self.hook);
        Ok(twin)
    }

    /// Puts the feet at `feet` (metres), whatever is on the way. The character loses its ground and
    /// its motor's velocity, and drops what it holds. It rides moving ground at once, as after a
    /// [`spawn`](Self::spawn).
    ///
    /// # Errors
    ///
    /// If a coordinate is not finite or is beyond 1e9 m, or the character's body has been removed.
    pub fn teleport(&mut self, world: &mut impl Backend<T>, feet: T::Vector) -> Result<(), Error> {
        self.check_present(world)?;
        self.state.stance = self.state.stance.put_at(checked(feet)?);
        self.trail = Trail::at(&self.state.stance);
        self.state.motor.stop();
        self.state.hands = Hands::Empty;
        self.unload(world);
        self.stop_pressing(world);
        world.refresh_for_teleport();
        self.board(world);
        self.place(world);
        Ok(())
    }

    /// Takes the character out of the world: its body, its collider and its weight.
    pub fn remove(mut self, world: &mut impl Backend<T>) {
        self.unload(world);
        if !self.state.avatar.is_stand_in() {
            world.remove_avatar(self.state.avatar);
        }
    }

    /// Takes back what its last move told other characters.
    pub(super) fn stop_pressing(&mut self, world: &mut impl Backend<T>) {
        if self.state.press.take().is_some() {
            self.tell_again(world);
        }
    }

    /// Takes the ground that it has just been put on as its frame. A step then takes its body
    /// along, which tells the first move whether there has been one.
    pub(super) fn board(&mut self, world: &impl Backend<T>) {
        // With no frame, it is looked for at the feet, wherever its body is just now.
        self.state.stance.frame_velocity = V3::zeros();
        self.state.stance.anchor.take_if(|anchor| !anchor.is_games);
        let mover::Below {
            velocity,
            body,
            is_belt,
        } = Scratch::with(|scratch| {
            mover::ground_below(&(world, PhantomData), &self.subject(), scratch)
        });
        let (stance, has_body) = (&mut self.state.stance, !self.state.avatar.is_stand_in());
        // The game may steer a platform before the next step, so it is followed by its pose. So is
        // any ground of a character that has no body for the step to take along.
        let platform = body.and_then(|id| Some((id, world.body(id)?)));
        let platform = platform.filter(|(_, body)| match body.kind {
            BodyKind::Kinematic => true,
            BodyKind::Dynamic => !has_body,
            _ => false,
        });
        if platform.is_some() && !(is_belt && has_body) && stance.anchor.is_none() {
            stance.hang_from(platform, false);
        }
        if stance.ground.is_none() && stance.anchor.is_none() {
            stance.last_carrier = body;
        }
        stance.frame_velocity = velocity;
    }

    fn insert(
        world: &mut impl Backend<T>,
        config: Tuning,
        stance: Stance,
        like: Option<Avatar>,
    ) -> Self {
        let avatar = (like.filter(|like| like.is_stand_in()))
            .unwrap_or_else(|| world.insert_avatar(&placement(&config, &stance), like));
        Self::begin(world, config, stance, avatar)
    }

    fn begin(world: &mut impl Backend<T>, config: Tuning, stance: Stance, avatar: Avatar) -> Self {
        world.refresh();
        let mut character = Self::with_state(State {
            avatar,
            config,
            stance,
            ignored: Vec::new(),
            history: ContactHistory::default(),
            load: None,
            motor: Default::default(),
            look: Default::default(),
            hands: Default::default(),
            press: None,
        });
        character.board(world);
        if character.state.stance.frame_velocity != V3::zeros() {
            character.place(world);
        }
        character
    }
}

fn checked(feet: impl Into<V3>) -> Result<V3, Error> {
    check::bounded("feet", feet, MAX_COORDINATE)
}
