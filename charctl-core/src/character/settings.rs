//! What can change between moves: height, `up`, config and filters.

use std::marker::PhantomData;
use std::sync::Arc;

use super::state::Character;
use super::trail::Trail;
use crate::backend::{Backend, Surface, Touch, Types};
use crate::math::{V3, widen};
use crate::mover::{self, Scratch, Stance};
use crate::shape::Figure;
use crate::tuning::Tuning;
use crate::{Config, Error, check};

/// The cosine of the largest turn of `up`, 10°, that is made about the feet.
const SMALL_TURN: f32 = 0.985;
/// The tallest that a character can be made, in metres.
pub(crate) const MAX_HEIGHT: f32 = 100_000.0;

impl<T: Types> Character<T> {
    /// Makes it `height` metres tall, feet in place. Returns `false`, and changes nothing,
    /// if it would grow and there is no room. [`drive`](Self::drive) sets the height itself, and so
    /// undoes this.
    ///
    /// # Errors
    ///
    /// If `height` is over 100,000 m or under the least (twice the radius, or for a flat shape half
    /// the config's height if that is less), the character's body has been
    /// removed, or a shape within reach cannot be read.
    pub fn set_height(&mut self, world: &mut impl Backend<T>, height: f32) -> Result<bool, Error> {
        check::number(
            "height",
            height,
            Figure::min_height(&self.state.config),
            MAX_HEIGHT,
        )?;
        self.check_present(world)?;
        let fits = self.can_grow_to(world, height)?;
        if fits {
            self.reshape(
                world,
                Stance {
                    height,
                    ..self.state.stance
                },
            );
        }
        Ok(fits)
    }

    /// Turns the character so that `up`, of any length, points from its feet to its head.
    ///
    /// The feet stay in place for a turn of up to 10°, as on a small planet, and for any turn before
    /// the first move from a spawn or teleport. A larger turn is about its centre, so that
    /// flipping gravity does not swing it through the floor. Its centre never swings through a fixed
    /// solid: with no room, the feet give way and the next move reports `crushed`.
    ///
    /// # Errors
    ///
    /// If `up` is zero or not finite, or the character's body has been removed.
    pub fn set_up(&mut self, world: &mut impl Backend<T>, up: T::Vector) -> Result<(), Error> {
        let up = check::direction("up", up)?;
        self.check_present(world)?;
        let mut stance = self.state.stance;
        if up.dot(&stance.up) < SMALL_TURN && !stance.just_placed {
            stance.feet += widen((stance.up - up) * (stance.height / 2.0));
            if let Some(left) = stance.ground.take() {
                stance.last_carrier = left.footing.body;
            }
        }
        self.state
            .motor
            .turn(stance.up, up, stance.ground.is_some());
        self.reshape(world, stance.with_up(up));
        Ok(())
    }

    /// Changes the options. A character at its old full height takes the new one if there is room;
    /// a crouching one stays down. The next move resolves any overlap that a larger shape makes,
    /// or reports `crushed` if there is no room.
    ///
    /// # Errors
    ///
    /// If the character's body has been removed, the backend has no body of the new shape, or a
    /// shape within reach cannot be read.
    pub fn set_config(
        &mut self,
        world: &mut impl Backend<T>,
        config: impl Into<Config>,
    ) -> Result<(), Error> {
        let config = config.into();
        self.check_present(world)?;
        Self::check_shape(world, self.state.avatar, &config)?;
        let mut height = self.height();
        let is_standing = height == self.state.config.height();
        if (is_standing || height > config.height()) && self.can_grow_to(world, config.height())? {
            height = config.height();
        }
        let height = height.max(Figure::min_height(&config));
        self.reshape(
            world,
            Stance {
                height,
                ..self.state.stance
            },
        );
        if !config.pushes_characters() {
            self.stop_pressing(world);
        }
        self.state.config = Tuning::new(config);
        if !self.state.config.figure().turns() {
            let stance = &mut self.state.stance;
            stance.facing = stance.turning_to.take().unwrap_or(stance.facing);
        }
        self.place_drifted(world, self.drift(world));
        Ok(())
    }

    /// Lets this character, and its rays, pass through `body`.
    ///
    /// # Errors
    ///
    /// If `body` is not in the world.
    pub fn ignore(&mut self, world: &impl Backend<T>, body: T::Body) -> Result<(), Error> {
        let body = T::body_id(body);
        world.body(body).ok_or(Error::BodyRemoved { body })?;
        let ignored = &mut self.state.ignored;
        // Removed bodies would otherwise pile up.
        if ignored.len() == ignored.capacity() {
            ignored.retain(|&known| world.body(known).is_some());
        }
        if let Err(place) = ignored.binary_search(&body) {
            ignored.insert(place, body);
        }
        Ok(())
    }

    /// Makes `body` solid again. Returns whether it was ignored.
    pub fn stop_ignoring(&mut self, body: T::Body) -> bool {
        let place = self.state.ignored.binary_search(&T::body_id(body));
        place.map(|place| self.state.ignored.remove(place)).is_ok()
    }

    /// The bodies that the game has told it to ignore. Some may have been removed since.
    pub fn ignored(&self) -> impl Iterator<Item = T::Body> + '_ {
        self.state.ignored.iter().copied().map(T::body)
    }

    /// Sets the hook that says how to treat each piece of the world near this character.
    ///
    /// It may be called several times a move for one piece, and must answer alike each time.
    pub fn set_surfaces(&mut self, hook: impl Fn(&Touch<T>) -> Surface<T> + Send + Sync + 'static) {
        self.hook = Some(Arc::new(move |touch: &Touch| hook(&touch.typed()).plain()));
    }

    /// Removes the hook, so that every surface is [`Surface::Solid`], or as the backend gives it.
    pub fn clear_surfaces(&mut self) {
        self.hook = None;
    }

    /// Takes on `wanted` as far as it safely can, and gives its body that shape.
    fn reshape(&mut self, world: &mut impl Backend<T>, wanted: Stance) {
        let (drift, is_turned) = (self.drift(world), wanted.up != self.state.stance.up);
        self.state.stance = Scratch::with(|scratch| {
            let world = (&*world, PhantomData);
            mover::reshaped(&world, &self.subject(), wanted, &mut scratch.work.memory)
        });
        if wanted.just_placed && is_turned && drift == V3::zeros() {
            self.board(world);
        }
        self.place_drifted(world, drift);
        if wanted.just_placed {
            self.trail = Trail::at(&self.state.stance);
        }
    }

    fn can_grow_to(&self, world: &mut impl Backend<T>, height: f32) -> Result<bool, Error> {
        if height <= self.height() {
            return Ok(true);
        }
        if self.state.stance.just_placed {
            world.refresh();
        }
        Scratch::with(|scratch| {
            mover::has_room(&(&*world, PhantomData), &self.subject(), height, scratch)
        })
    }
}
