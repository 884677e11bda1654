//! The facing, the look, the eye, and rays from it.

use std::marker::PhantomData;

use super::queries::range;
use super::state::Character;
use super::trail::Trail;
use crate::backend::{Backend, Types};
use crate::look::{RayHit, eye};
use crate::math::narrow;
use crate::mover::{Scratch, Subject};
use crate::shape::Capsule;
use crate::{Error, check};

impl<T: Types> Character<T> {
    /// Looks along `look`, of any length. Until this is called, it looks along -Z.
    ///
    /// # Errors
    ///
    /// If `look` is zero or not finite.
    pub fn set_look(&mut self, look: T::Vector) -> Result<(), Error> {
        let direction = check::direction("look", look)?;
        self.state.look.set(direction, self.state.stance.up);
        Ok(())
    }

    /// The unit vector that it looks along.
    pub fn look(&self) -> T::Vector {
        self.state.look.direction.into()
    }

    /// Faces along the part of `facing` across `up`, of any length. From then on its body in the
    /// engine has that turn, as do the colliders that you attach to it. The look is separate.
    ///
    /// A box turns in its next move. It moves out from walls if there is room. Otherwise it turns as
    /// far as it fits, and goes on in later moves. Right after a spawn, the first call says how it
    /// stands. After a teleport it stands as asked if it fits only so.
    ///
    /// # Errors
    ///
    /// If `facing` is not finite or has no part across `up`, or the character's body has been removed.
    pub fn set_facing(
        &mut self,
        world: &mut impl Backend<T>,
        facing: T::Vector,
    ) -> Result<(), Error> {
        let facing = self.level_direction("facing", facing)?;
        self.check_present(world)?;
        let (turns, stance) = (self.state.config.figure().turns(), &mut self.state.stance);
        let is_first = !std::mem::replace(&mut stance.is_faced, true);
        if turns && !(is_first && stance.just_placed) {
            stance.turning_to = Some(facing).filter(|&facing| facing != stance.facing);
            return Ok(());
        }
        stance.facing = facing;
        self.place_drifted(world, self.drift(world));
        if self.state.stance.just_placed {
            self.trail = Trail::at(&self.state.stance);
        }
        Ok(())
    }

    /// The unit vector across `up` that it faces: -Z at first. It turns with the ground.
    pub fn facing(&self) -> T::Vector {
        self.state.stance.facing.into()
    }

    /// The eye, in metres: `eye_height_factor` of its present height above the feet.
    pub fn eye(&self) -> T::Vector {
        narrow(eye(&self.subject())).into()
    }

    /// Its capsule just now. For a flat shape, it is one that has the shape inside it.
    pub fn capsule(&self) -> Capsule<T> {
        let (stance, shape) = (&self.state.stance, self.subject().shape());
        let ends = (shape.axis_heights()).map(|height| narrow(stance.above_feet(height)).into());
        let radius = if shape.is_flat() {
            shape.with_skin(0.0).outer_reach()
        } else {
            shape.radius()
        };
        Capsule::new(ends, radius)
    }

    /// The first solid along the look within `max_distance` metres, or 10 km if that is less.
    ///
    /// It uses the character's own filters, so it never hits the character, what it holds or what it
    /// ignores. Between a step and the next move, it starts where moving ground has taken the eye.
    ///
    /// # Errors
    ///
    /// If `max_distance` is negative or NaN, the character's body has been removed, or the ray comes
    /// to a shape that cannot be read or has too many pieces.
    pub fn look_ray(
        &self,
        world: &impl Backend<T>,
        max_distance: f32,
    ) -> Result<Option<RayHit<T>>, Error> {
        let length = range(world, "max_distance", max_distance)?;
        self.check_present(world)?;
        let subject = Subject {
            stance: &self.drifted(self.drift(world)),
            ..self.subject()
        };
        let (world, look) = ((world, PhantomData), &self.state.look);
        Scratch::with(|scratch| look.ray(&world, &subject, length, &mut scratch.work.memory))
    }
}
