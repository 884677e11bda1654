//! The look, the eye, and rays from it.

use std::marker::PhantomData;

use super::state::Character;
use crate::backend::{Backend, Types, length_unit};
use crate::look::{RayHit, eye};
use crate::math::narrow;
use crate::mover::{Scratch, Subject};
use crate::shape::Capsule;
use crate::{Error, check};

/// The longest ray, in metres.
const MAX_RAY: f32 = 10_000.0;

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

    /// The eye, in metres: `eye_height_factor` of its present height above the feet.
    pub fn eye(&self) -> T::Vector {
        narrow(eye(&self.subject())).into()
    }

    /// Its capsule just now.
    pub fn capsule(&self) -> Capsule<T> {
        let (stance, shape) = (&self.state.stance, self.subject().shape());
        let ends = shape
            .axis_heights()
            .map(|height| narrow(stance.above_feet(height)).into());
        Capsule::new(ends, shape.radius())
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
        let longest = MAX_RAY * length_unit(world);
        let length = if max_distance > longest {
            longest
        } else {
            max_distance
        };
        check::number("max_distance", length, 0.0, longest)?;
        self.check_present(world)?;
        let subject = Subject {
            stance: &self.drifted(self.drift(world)),
            ..self.subject()
        };
        let (world, look) = ((world, PhantomData), &self.state.look);
        Scratch::with(|scratch| look.ray(&world, &subject, length, &mut scratch.work.memory))
    }
}
