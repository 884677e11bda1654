//! Where a character looks, and rays from its eye.

use crate::Error;
use crate::backend::{Frame, Plain, Region, Source, Types};
use crate::math::{V3, V3d, heading, narrow, perpendicular, turn_from_y, widen};
use crate::mover::Subject;
use crate::surroundings::{Memory, Stop};

/// The longest ray or sweep, in metres.
pub(crate) const MAX_RAY: f32 = 10_000.0;
/// A ray gathers this many metres at a time, so that its cost follows its length.
pub(crate) const RAY_STAGE: f32 = 4.0;
/// Half the width of that gather, in metres.
const RAY_WIDTH: f32 = 1e-3;

/// What a ray or a sweep met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<T: Types = Plain> {
    /// The collider.
    pub collider: T::Collider,
    /// Its body, if it has one.
    pub body: Option<T::Body>,
    /// How far the ray or the shape went, in metres.
    pub distance: f32,
    /// Where, in metres.
    pub point: T::Vector,
    /// The surface's unit normal there.
    pub normal: T::Vector,
    /// That normal is within `max_slope` of `up`.
    pub walkable: bool,
}

/// Unit vectors along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub direction: V3,
    /// The level part of the last direction that was not straight up or down.
    pub last_heading: V3,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            direction: -V3::z(),
            last_heading: -V3::z(),
        }
    }
}

impl Look {
    pub(crate) fn set(&mut self, direction: V3, up: V3) {
        self.direction = direction;
        self.last_heading = heading(direction, up).unwrap_or(self.last_heading);
    }

    /// The unit vector across `up` that the character faces.
    pub(crate) fn heading(&self, up: V3) -> V3 {
        heading(self.last_heading, up).unwrap_or_else(|| narrow(perpendicular(widen(up))))
    }

    /// The first solid within `length` metres of the eye.
    pub(crate) fn ray<T: Types>(
        &self,
        world: &dyn Source,
        subject: &Subject<'_>,
        length: f32,
        memory: &mut Memory,
    ) -> Result<Option<RayHit<T>>, Error> {
        let turn = turn_from_y(self.direction);
        let (mut done, unit) = (0.0, world.length_unit());
        while done < length {
            let stage = V3::y() * (length - done).min(RAY_STAGE * unit);
            let start = eye(subject) + widen(self.direction) * f64::from(done);
            let frame = Frame::new(start, &turn);
            let hit = memory.with(world, subject.config, subject.filter, frame, |around| {
                let region = Region::default().swept(stage).grown(RAY_WIDTH * unit);
                around
                    .gather(V3::zeros(), region)
                    .map_err(Stop::into_error)?;
                Ok(around.ray(V3::zeros(), stage).map(|(owner, hit)| RayHit {
                    collider: T::collider(owner.collider),
                    body: owner.body.map(T::body),
                    distance: done + stage.y * hit.fraction,
                    point: narrow(frame.point_out(stage * hit.fraction)).into(),
                    normal: frame.vector_out(hit.normal).into(),
                    walkable: frame.vector_out(hit.normal).dot(&subject.stance.up)
                        >= around.limits.walkable,
                }))
            })?;
            if hit.is_some() {
                return Ok(hit);
            }
            done += RAY_STAGE * unit;
        }
        Ok(None)
    }
}

/// Where the eye is in the world.
pub(crate) fn eye(subject: &Subject<'_>) -> V3d {
    let Subject { config, stance, .. } = subject;
    stance.above_feet(stance.height * config.eye_height_factor())
}
