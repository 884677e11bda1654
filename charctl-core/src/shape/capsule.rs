//! A character's capsule as a game sees it, and starting a ray of the game's outside it.

use crate::backend::{Plain, Types};
use crate::math::{V3d, widen};
use crate::{Error, check};

/// What [`self_hit_skip`] adds by default, in metres.
const DEFAULT_SKIN: f32 = 0.05;
/// The largest share of a ray that [`self_hit_skip`] skips.
const MOST_SKIPPED: f32 = 0.9;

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
