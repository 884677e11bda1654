//! Questions about the world, with the character's own shape and filters.

use std::marker::PhantomData;

use super::settings::MAX_HEIGHT;
use super::state::Character;
use crate::Error;
use crate::backend::{Backend, Types, length_unit};
use crate::check::{self, MAX_COORDINATE};
use crate::look::{MAX_RAY, RayHit};
use crate::math::{V3, V3d, capped, heading, widen};
use crate::mover::{Scratch, Subject};
use crate::query::{Asker, Ledge};
use crate::shape::Figure;

impl<T: Types> Character<T> {
    /// Whether it would overlap no solid with its feet at `feet` and this `height`, in metres.
    /// Touching is no overlap, and one-way platforms do not count.
    ///
    /// # Errors
    ///
    /// If a number is not finite or is out of its range, the character's body has been removed, or
    /// the query comes to a shape that cannot be read or has too many pieces.
    pub fn has_room(
        &self,
        world: &impl Backend<T>,
        feet: T::Vector,
        height: f32,
    ) -> Result<bool, Error> {
        let least = Figure::min_height(self.config());
        let (feet, height) = (
            place("feet", feet)?,
            check::number("height", height, least, MAX_HEIGHT)?,
        );
        self.ask(world, |asker| asker.has_room(feet, height))
    }

    /// The first solid that it would meet, going from `feet` by `motion` (metres, up to 10 km) with no
    /// sliding or stepping. It can go along what it touches.
    ///
    /// # Errors
    ///
    /// As for [`has_room`](Self::has_room).
    pub fn sweep(
        &self,
        world: &impl Backend<T>,
        feet: T::Vector,
        motion: T::Vector,
    ) -> Result<Option<RayHit<T>>, Error> {
        let (feet, motion) = (place("feet", feet)?, way(world, motion)?);
        self.ask(world, |asker| asker.sweep(feet, motion))
    }

    /// The first solid that a ball of `radius` meets, going from `centre` by `motion`, as on a camera
    /// boom. All are in metres, and `motion` up to 10 km. A one-way platform stops it only from above.
    ///
    /// # Errors
    ///
    /// As for [`has_room`](Self::has_room).
    pub fn sweep_ball(
        &self,
        world: &impl Backend<T>,
        centre: T::Vector,
        radius: f32,
        motion: T::Vector,
    ) -> Result<Option<RayHit<T>>, Error> {
        let (centre, motion) = (place("centre", centre)?, way(world, motion)?);
        let radius = check::number("radius", radius, 0.0, MAX_HEIGHT)?;
        self.ask(world, |asker| asker.sweep_ball(centre, radius, motion))
    }

    /// The first surface straight below `point`, within `max_drop` metres or 10 km. The hit's
    /// `distance` is the drop, and `walkable` tells ground from a steep slope.
    ///
    /// # Errors
    ///
    /// As for [`has_room`](Self::has_room). `max_drop` may be infinite.
    pub fn ground_below(
        &self,
        world: &impl Backend<T>,
        point: T::Vector,
        max_drop: f32,
    ) -> Result<Option<RayHit<T>>, Error> {
        let (point, range) = (place("point", point)?, range(world, "max_drop", max_drop)?);
        self.ask(world, |asker| asker.ground_below(point, range))
    }

    /// The lowest ledge that it has room to climb onto, within `max_distance` of its side along
    /// `direction`, and up to `max_height` above its feet. Both are in metres, up to 64 radii.
    /// Other characters and what is [`NotSteppable`](crate::Surface::NotSteppable) have no ledges.
    ///
    /// # Errors
    ///
    /// As for [`has_room`](Self::has_room), or if `direction` has no part across `up`.
    pub fn ledge_ahead(
        &self,
        world: &impl Backend<T>,
        direction: T::Vector,
        max_distance: f32,
        max_height: f32,
    ) -> Result<Option<Ledge<T>>, Error> {
        let direction = self.level_direction("direction", direction)?;
        let distance = range(world, "max_distance", max_distance)?;
        let height = range(world, "max_height", max_height)?;
        self.ask(world, |asker| asker.ledge(direction, distance, height))
    }

    /// The unit vector along the part of `direction` across `up`.
    pub(super) fn level_direction(
        &self,
        name: &'static str,
        direction: T::Vector,
    ) -> Result<V3, Error> {
        heading(check::finite(name, direction)?, self.state.stance.up)
            .ok_or(Error::ZeroDirection { name })
    }

    /// Asks from where moving ground has taken it since its last move.
    fn ask<R>(
        &self,
        world: &impl Backend<T>,
        question: impl FnOnce(&mut Asker<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.check_present(world)?;
        let stance = &self.drifted(self.drift(world));
        Scratch::with(|scratch| {
            question(&mut Asker {
                world: &(world, PhantomData),
                subject: Subject {
                    stance,
                    ..self.subject()
                },
                memory: &mut scratch.work.memory,
            })
        })
    }
}

fn place(name: &'static str, point: impl Into<V3>) -> Result<V3d, Error> {
    check::bounded(name, point, MAX_COORDINATE).map(widen)
}

fn way<T: Types>(world: &impl Backend<T>, motion: T::Vector) -> Result<V3, Error> {
    Ok(capped(
        check::finite("motion", motion)?,
        MAX_RAY * length_unit(world),
    ))
}

/// A length that may be infinite, cut to the longest ray.
pub(super) fn range<T: Types>(
    world: &impl Backend<T>,
    name: &'static str,
    length: f32,
) -> Result<f32, Error> {
    let longest = MAX_RAY * length_unit(world);
    check::number(
        name,
        if length > longest { longest } else { length },
        0.0,
        longest,
    )
}
