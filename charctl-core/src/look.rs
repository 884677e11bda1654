//! Where a character looks, and rays from its eye.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use crate::backend::{Backend, Frame, Plain, Region, Search, Types};
use crate::math::{V3, V3d, across, narrow, perpendicular, turn_from_y, unit, widen};
use crate::mover::Scratch;
use crate::{Character, Error, check};

/// The longest ray, in metres.
const MAX_RAY: f32 = 10_000.0;
/// A ray gathers this many metres at a time, so that its cost follows its length.
const RAY_STAGE: f32 = 4.0;
/// Half the width of that gather, in metres.
const RAY_WIDTH: f32 = 1e-3;
/// A look with less than this across `up` has no heading of its own.
const LEAST_LEVEL: f32 = 1e-3;
/// What [`self_hit_skip`] adds by default, in metres.
const DEFAULT_SKIN: f32 = 0.05;
/// [`self_hit_skip`] leaves at least the rest of a ray.
const MOST_SKIPPED: f32 = 0.9;

/// What a ray from the eye met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<T: Types = Plain> {
    /// The collider.
    pub collider: T::Collider,
    /// Its body, if it has one.
    pub body: Option<T::Body>,
    /// From the eye, in metres.
    pub distance: f32,
    /// Where, in metres.
    pub point: T::Vector,
    /// The surface's unit normal there.
    pub normal: T::Vector,
}

/// A capsule in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Capsule<T: Types = Plain> {
    /// The two ends of its axis, in metres.
    pub ends: [T::Vector; 2],
    /// In metres.
    pub radius: f32,
}

impl<T: Types> Capsule<T> {
    /// All within `radius` of the segment between `ends`, in metres.
    pub fn new(ends: [T::Vector; 2], radius: f32) -> Self {
        Self { ends, radius }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Gaze {
    pub look: V3,
    /// The last look that was not straight up or down.
    heading: V3,
}

impl Default for Gaze {
    fn default() -> Self {
        Self {
            look: -V3::z(),
            heading: -V3::z(),
        }
    }
}

impl Gaze {
    /// The unit vector across `up` that the character faces.
    pub(crate) fn heading(&self, up: V3) -> V3 {
        level_part(self.heading, up).unwrap_or_else(|| narrow(perpendicular(widen(up))))
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check::unit_length("look", self.look.norm())?;
        check::unit_length("heading", self.heading.norm())
    }
}

fn level_part(direction: V3, up: V3) -> Option<V3> {
    let level = across(direction, up);
    unit(across(level, up)).filter(|_| level.norm() > LEAST_LEVEL)
}

impl<T: Types> Character<T> {
    /// Looks along `look`, of any length. Until this is called, it looks along -Z.
    ///
    /// # Errors
    ///
    /// If `look` is zero or not finite.
    pub fn set_look(&mut self, look: T::Vector) -> Result<(), Error> {
        let gaze = &mut self.state.gaze;
        gaze.look = check::direction("look", look)?;
        gaze.heading = level_part(gaze.look, self.state.stance.up).unwrap_or(gaze.heading);
        Ok(())
    }

    /// The unit vector that it looks along.
    pub fn look(&self) -> T::Vector {
        self.state.gaze.look.into()
    }

    /// The eye, in metres: `eye_height_factor` of its present height above the feet.
    pub fn eye(&self) -> T::Vector {
        narrow(self.exact_eye()).into()
    }

    /// Its capsule just now.
    pub fn capsule(&self) -> Capsule<T> {
        let (stance, radius) = (&self.state.stance, self.state.config.radius());
        let end = |height: f32| narrow(stance.feet + widen(stance.up * height)).into();
        Capsule::new([end(radius), end(stance.height - radius)], radius)
    }

    /// The first solid along the look within `max_distance` metres, or 10 km if that is less.
    ///
    /// It uses the character's own filters, so it never hits the character, what it holds or what it
    /// ignores.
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
        let length = if max_distance > MAX_RAY {
            MAX_RAY
        } else {
            max_distance
        };
        check::number("max_distance", length, 0.0, MAX_RAY)?;
        self.check_present(world)?;
        let (eye, look, source) = (self.exact_eye(), self.state.gaze.look, (world, PhantomData));
        let turn = turn_from_y(look);
        Scratch::with(|scratch| {
            scratch.work.with_scene(|scene| {
                let mut done = 0.0;
                while done < length {
                    let stage = V3::y() * (length - done).min(RAY_STAGE);
                    let frame = Frame::new(eye + widen(look) * f64::from(done), &turn);
                    let region = Region::default().swept(stage).grown(RAY_WIDTH);
                    scene.gather(
                        &source,
                        &Search {
                            held: self.state.hands.held(),
                            ..self.search(frame, region)
                        },
                    )?;
                    if scene.overflowed {
                        return Err(Error::TooManyPieces);
                    }
                    let hits = scene
                        .pieces
                        .iter()
                        .filter_map(|(tag, piece)| Some((tag, piece.ray(V3::zeros(), stage)?)));
                    if let Some((tag, hit)) =
                        hits.min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction))
                    {
                        let owner = &scene.owners[tag.owner as usize];
                        return Ok(Some(RayHit {
                            collider: T::collider(owner.collider),
                            body: owner.body.map(T::body),
                            distance: done + stage.y * hit.fraction,
                            point: narrow(frame.point_out(stage * hit.fraction)).into(),
                            normal: frame.vector_out(hit.normal).into(),
                        }));
                    }
                    done += RAY_STAGE;
                }
                Ok(None)
            })
        })
    }

    /// A search of `region` with the game's filters for this character.
    pub(crate) fn search(&self, frame: Frame, region: Region) -> Search<'_> {
        let subject = self.subject();
        Search {
            ignored: subject.ignored,
            hook: subject.hook,
            ..Search::new(frame, region, subject.avatar)
        }
    }

    pub(crate) fn exact_eye(&self) -> V3d {
        let stance = &self.state.stance;
        stance.feet + widen(stance.up * (stance.height * self.state.config.eye_height_factor()))
    }
}

/// How far along a ray of your own to start, in metres, so that it does not hit `capsule`.
///
/// That is where the ray leaves the capsule, plus `skin` (0.05 m if `None`). From outside the
/// capsule it is `skin`. It is never more than 90% of `max_distance`. `direction` has any length.
///
/// # Errors
///
/// If `direction` is zero, a length is negative, or anything but `max_distance` is not finite.
pub fn self_hit_skip<T: Types>(
    origin: T::Vector,
    direction: T::Vector,
    capsule: &Capsule<T>,
    max_distance: f32,
    skin: impl Into<Option<f32>>,
) -> Result<f32, Error> {
    let origin = widen(check::finite("origin", origin)?);
    let direction = widen(check::direction("direction", direction)?);
    let a = widen(check::finite("capsule", capsule.ends[0])?) - origin;
    let b = widen(check::finite("capsule", capsule.ends[1])?) - origin;
    let radius = check::number("capsule.radius", capsule.radius, 0.0, f32::MAX)?;
    let skin = check::number("skin", skin.into().unwrap_or(DEFAULT_SKIN), 0.0, f32::MAX)?;
    let length = if max_distance > f32::MAX {
        f32::MAX
    } else {
        max_distance
    };
    check::number("max_distance", length, 0.0, f32::MAX)?;
    Ok((exit_distance(direction, a, b, radius.into()) as f32 + skin).min(MOST_SKIPPED * length))
}

/// Where the ray from zero leaves a capsule that it starts in; 0 if it starts outside. The capsule
/// is convex, so that is the last of its exits from the two balls and the tube between them.
fn exit_distance(direction: V3d, a: V3d, b: V3d, radius: f64) -> f64 {
    let (axis, length) = (
        (b - a).try_normalize(0.0).unwrap_or_else(V3d::y),
        (b - a).norm(),
    );
    let along = |point: V3d| (point - a).dot(&axis);
    if (a + axis * along(V3d::zeros()).clamp(0.0, length)).norm() > radius {
        return 0.0;
    }
    // The larger root of |t * direction - centre| = radius.
    let exit = |direction: V3d, centre: V3d| {
        let (square, middle) = (direction.norm_squared(), direction.dot(&centre));
        let spread = middle * middle - square * (centre.norm_squared() - radius * radius);
        (square > 0.0 && spread >= 0.0).then(|| (middle + spread.sqrt()) / square)
    };
    let flatten = |v: V3d| v - axis * v.dot(&axis);
    let tube = exit(flatten(direction), flatten(a))
        .filter(|&t| (0.0..=length).contains(&along(direction * t)));
    [tube, exit(direction, a), exit(direction, b)]
        .into_iter()
        .flatten()
        .fold(0.0, f64::max)
}
