//! Lines that show a character and its last move, as data for any renderer.

use std::f32::consts::TAU;
use std::fmt;

use crate::backend::{Plain, Types};
use crate::math::{V3, is_finite, turn_from_y, unit};
use crate::{Capsule, Outcome};
use crate::{Character, CharacterShape};

/// The lines in a whole circle.
const CIRCLE: usize = 24;
/// How long a normal is drawn, in metres.
const NORMAL_LENGTH: f32 = 0.5;
/// The radii of the circles at a contact and on the ground, in metres.
const CONTACT_RADIUS: f32 = 0.05;
const GROUND_RADIUS: f32 = 0.4;

/// A line to draw.
///
/// ```
/// # use charctl_core::{Character, Outcome, nalgebra::Vector3};
/// # fn draw_line(_: [Vector3<f32>; 2], _: [f32; 4]) {}
/// fn draw(hero: &Character, outcome: &Outcome) {
///     for line in hero.debug_lines().chain(outcome.debug_lines()) {
///         draw_line(line.ends, line.kind.colour());
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine<T: Types = Plain> {
    /// Its two ends, in metres in the world. A normal starts on the surface.
    pub ends: [T::Vector; 2],
    /// What it is part of.
    pub kind: DebugKind,
}

/// What a [`DebugLine`] is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugKind {
    /// The outline of a capsule.
    Capsule,
    /// A small circle on the surface around a contact.
    Contact,
    /// A contact's normal, 0.5 m long.
    ContactNormal,
    /// A circle in the plane of the ground, around where it is touched.
    Ground,
    /// The ground's normal, 0.5 m long.
    GroundNormal,
}

impl DebugKind {
    /// A colour that tells it from the others: sRGB and alpha, from 0 to 1.
    pub const fn colour(self) -> [f32; 4] {
        match self {
            Self::Capsule => [1.0, 1.0, 1.0, 0.6],
            Self::Contact | Self::ContactNormal => [1.0, 0.15, 0.45, 1.0],
            Self::Ground | Self::GroundNormal => [0.2, 1.0, 0.45, 1.0],
        }
    }
}

/// How a move left a character, in one word. It displays as that word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GroundState {
    /// It stands on something.
    Grounded,
    /// It is on a slope too steep to stand on.
    Sliding,
    /// Nothing holds it up.
    Airborne,
    /// It is between solids with no room for it, whatever it stands on.
    Crushed,
}

impl fmt::Display for GroundState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Grounded => "grounded",
            Self::Sliding => "sliding",
            Self::Airborne => "airborne",
            Self::Crushed => "crushed",
        })
    }
}

impl<T: Types> Capsule<T> {
    /// Its outline: a circle at each end of its axis, and two loops from end to end. Lines that
    /// would not be finite are left out.
    pub fn debug_lines(&self) -> impl Iterator<Item = DebugLine<T>> + use<T> {
        let ([low, high], radius): ([V3; 2], _) = (self.ends.map(Into::into), self.radius);
        let axis = unit(high - low).unwrap_or_else(V3::y);
        let [x, z] = plane(axis, radius);
        let domes = [(low, -axis * radius), (high, axis * radius)];
        let ends = domes.into_iter().flat_map(move |(centre, pole)| {
            let over = move |from| arc(centre, [from, pole], CIRCLE / 2);
            arc(centre, [x, z], CIRCLE).chain(over(x)).chain(over(z))
        });
        let sides = [x, z, -x, -z].map(|side| [low + side, high + side]);
        lines(DebugKind::Capsule, ends.chain(sides))
    }
}

impl<T: Types> Character<T> {
    /// The outline of its shape, whichever that is, as [`DebugKind::Capsule`] lines.
    pub fn debug_lines(&self) -> impl Iterator<Item = DebugLine<T>> + use<T> {
        let (config, shape) = (self.config(), self.config().shape());
        let (feet, up, facing): (V3, V3, V3) =
            (self.feet().into(), self.up().into(), self.facing().into());
        let length = config.length().filter(|_| shape == CharacterShape::Box);
        let x = facing.cross(&up) * config.radius();
        let z = facing * length.map_or(config.radius(), |length| length / 2.0);
        let ends = [feet, feet + up * self.height()];
        let uprights = move |sides: [V3; 4]| sides.map(|side| ends.map(|end| end + side));

        let rims = ends
            .into_iter()
            .flat_map(move |end| arc(end, [x, z], CIRCLE));
        let cylinder = rims.chain(uprights([x, z, -x, -z]));
        let corners = [x + z, x - z, -x - z, z - x];
        let edges =
            move |end: V3| [0, 1, 2, 3].map(|i| [end + corners[i], end + corners[(i + 1) % 4]]);
        let cuboid = ends.into_iter().flat_map(edges).chain(uprights(corners));
        let flat = (cylinder.filter(move |_| shape == CharacterShape::Cylinder))
            .chain(cuboid.filter(move |_| shape == CharacterShape::Box));
        let round = self.capsule().debug_lines();
        (round.filter(move |_| shape == CharacterShape::Capsule))
            .chain(lines(DebugKind::Capsule, flat))
    }
}

impl<T: Types> Outcome<T> {
    /// Its flags as one state, for a label or an animation.
    pub fn ground_state(&self) -> GroundState {
        if self.crushed {
            GroundState::Crushed
        } else if self.grounded {
            GroundState::Grounded
        } else if self.sliding {
            GroundState::Sliding
        } else {
            GroundState::Airborne
        }
    }

    /// A circle and a normal for each contact, and then for the ground if there is any.
    pub fn debug_lines(&self) -> impl Iterator<Item = DebugLine<T>> + '_ {
        let contacts = self.contacts().flat_map(|contact| {
            let kinds = [DebugKind::Contact, DebugKind::ContactNormal];
            mark::<T>(contact.point, contact.normal, CONTACT_RADIUS, kinds)
        });
        contacts.chain(self.ground.iter().flat_map(|ground| {
            let kinds = [DebugKind::Ground, DebugKind::GroundNormal];
            mark::<T>(ground.point, ground.normal, GROUND_RADIUS, kinds)
        }))
    }
}

fn mark<T: Types>(
    point: T::Vector,
    normal: T::Vector,
    radius: f32,
    [circle, arrow]: [DebugKind; 2],
) -> impl Iterator<Item = DebugLine<T>> {
    let (point, normal): (V3, V3) = (point.into(), normal.into());
    lines(circle, arc(point, plane(normal, radius), CIRCLE))
        .chain(lines(arrow, [[point, point + normal * NORMAL_LENGTH]]))
}

/// Two vectors of `length` at right angles to the unit vector `normal`, and to each other.
fn plane(normal: V3, length: f32) -> [V3; 2] {
    [V3::x(), V3::z()].map(|axis| turn_from_y(normal) * axis * length)
}

/// The first `count` lines of the circle that starts at `centre + from`, and passes `centre + by`.
fn arc(centre: V3, [from, by]: [V3; 2], count: usize) -> impl Iterator<Item = [V3; 2]> {
    let point = move |index: usize| {
        let (sin, cos) = libm::sincosf(TAU * index as f32 / CIRCLE as f32);
        centre + from * cos + by * sin
    };
    (0..count).map(move |index| [point(index), point(index + 1)])
}

fn lines<T: Types>(
    kind: DebugKind,
    ends: impl IntoIterator<Item = [V3; 2]>,
) -> impl Iterator<Item = DebugLine<T>> {
    ends.into_iter()
        .filter(|ends| ends.iter().copied().all(is_finite))
        .map(move |ends| DebugLine {
            ends: ends.map(Into::into),
            kind,
        })
}
