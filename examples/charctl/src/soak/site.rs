//! What the checks measure with: a scene's fixed solids, its character's limits and its tolerances.

use glam::{DQuat, DVec3};

use crate::geometry::{Build, Figure, Near, Segment, Solid, level_facing};
use crate::judge::OVERLAP_LIMIT;
use crate::scene::Scene;
use crate::trace::Line;

/// The error of a result in 32-bit floats, in units of the last place of its largest input.
const ROUNDINGS: f64 = 4.0;
/// The error that is allowed anywhere, as a share of the radius: solvers stop when near enough.
const SLOP: f64 = 3e-4;
/// The angle by which a slope may be past the limit and still pass for walkable, in degrees.
const SLOPE_TOLERANCE: f64 = 1.0;

/// The guarantees do not cover detail under this many radii.
pub(super) const FINEST: f64 = 0.125;
/// How far above a touch the surface is looked at, in radii.
const LIFT: f64 = 1e-3;
/// A normal with less than this along `up` bears no weight.
const SIDEWAYS: f64 = 0.05;
/// Unit normals that are nearer than this are the same.
const SAME_NORMAL: f64 = 1e-6;
/// The same for a flat shape, whose normals at an edge come from a search.
const SAME_FLAT_NORMAL: f64 = 1e-4;

/// How far a position may be out through rounding alone, in metres.
pub(super) fn noise(radius: f64, extent: f64) -> f64 {
    SLOP * radius + ROUNDINGS * f64::from(f32::EPSILON) * extent
}

pub(super) struct Site<'a> {
    pub(super) scene: &'a Scene,
    pub(super) solid: &'a Solid,
    pub(super) up: DVec3,
    pub(super) build: Build,
    pub(super) radius: f64,
    pub(super) skin: f64,
    /// See [`noise`].
    pub(super) noise: f64,
    /// The most height that walkable ground gains in a metre across `up`.
    pub(super) gradient: f64,
    walkable_cosine: f64,
}

/// Where the character is, and all else that decides the room that it takes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) feet: DVec3,
    pub(super) facing: DVec3,
    pub(super) height: f64,
}

/// The character at the end of a tick, and what it touches.
pub(super) struct Stance<'a> {
    pub(super) place: Place,
    pub(super) grounded: bool,
    /// Where it landed, until it has moved on from there.
    pub(super) landed_at: Option<DVec3>,
    pub(super) touches: Vec<Near<'a>>,
    /// How far the nearest solid is inside the skin, or 0. Past the skin's width it is an overlap.
    pub(super) squeeze: f64,
}

/// One tick.
pub(super) struct Move<'a, 'b> {
    pub(super) from: &'b Stance<'a>,
    pub(super) to: &'b Stance<'a>,
    /// The part of the wanted translation that is across `up`.
    pub(super) walk: DVec3,
    /// The part that is along it.
    pub(super) rise: f64,
    /// How far a box turned about `up`, in radians. It is 0 for the other shapes.
    pub(super) turn: f64,
}

impl Move<'_, '_> {
    /// How far the feet went.
    pub(super) fn way(&self) -> DVec3 {
        self.to.place.feet - self.from.place.feet
    }

    /// How far the turn took a corner.
    pub(super) fn swing(&self, site: &Site) -> f64 {
        self.turn.abs() * site.build.corner()
    }

    /// The place a `share` of the way along, if it had gone straight and turned evenly.
    pub(super) fn between(&self, site: &Site, share: f64) -> Place {
        let from = self.from.place;
        Place {
            feet: from.feet + self.way() * share,
            facing: DQuat::from_axis_angle(site.up, self.turn * share) * from.facing,
            ..from
        }
    }
}

impl<'a> Site<'a> {
    pub(super) fn new(scene: &'a Scene, solid: &'a Solid) -> Self {
        let slope = (scene.config.max_slope_degrees + SLOPE_TOLERANCE)
            .min(89.9)
            .to_radians();
        let extent = solid
            .extent()
            .max(DVec3::from(scene.character.feet).length());
        Self {
            scene,
            solid,
            up: scene.unit_up(),
            build: Build::of(scene),
            radius: scene.character.radius,
            skin: scene.config.skin_width,
            noise: noise(scene.character.radius, extent),
            gradient: slope.tan(),
            walkable_cosine: slope.cos(),
        }
    }

    /// Allows for the rounding of a character that has gone far from the solids, as on a half-space.
    pub(super) fn allow_for(&mut self, feet: DVec3) {
        self.noise = self.noise.max(noise(self.radius, feet.length()));
    }

    pub(super) fn stance(&self, line: &Line) -> Stance<'a> {
        let place = Place {
            feet: line.feet.into(),
            facing: level_facing(line.facing, self.up),
            height: line.height,
        };
        let touches = self.near(place, 0.0);
        let squeeze = touches
            .iter()
            .map(|touch| self.depth(touch))
            .fold(0.0, f64::max);
        Stance {
            place,
            grounded: line.grounded,
            landed_at: None,
            touches,
            squeeze,
        }
    }

    /// The pieces that the character touches with its skin, or would if it moved by `reach`.
    pub(super) fn near(&self, place: Place, reach: f64) -> Vec<Near<'a>> {
        let touching = self.build.rounding() + 1.25 * self.skin + 2.0 * self.noise;
        self.solid.near(self.figure(place), touching + reach)
    }

    pub(super) fn figure(&self, place: Place) -> Figure {
        (self.build).at(place.feet, self.up, place.facing, place.height)
    }

    /// How deep in a solid the character may be: the scene format's limit, and less for a small one.
    pub(super) fn overlap_limit(&self) -> f64 {
        OVERLAP_LIMIT.min(self.radius / 100.0) + self.noise
    }

    pub(super) fn is_walkable(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= self.walkable_cosine
    }

    /// Whether a touch is on a walkable face, or on the edge of one.
    pub(super) fn is_ground(&self, touch: &Near) -> bool {
        // A flat side touches a riser all the way up, so the point may be at the top by chance.
        if self.build.is_flat() && touch.normal.dot(self.up) < SAME_FLAT_NORMAL {
            return false;
        }
        let lift = LIFT * self.radius;
        let above = touch.point + self.up * lift;
        let below = self.solid.nearest(Segment::new(above, above), 2.0 * lift);
        below.is_some_and(|near| self.is_walkable(near.normal))
    }

    /// Whether a touch is inside a face that is surely walkable.
    pub(super) fn is_floor(&self, touch: &Near) -> bool {
        let above = touch.point + self.up * self.skin;
        let face = (above - touch.piece.nearest(above)).normalize_or_zero();
        let limit = self.scene.config.max_slope_degrees - SLOPE_TOLERANCE;
        let same = if self.build.is_flat() {
            SAME_FLAT_NORMAL
        } else {
            SAME_NORMAL
        };
        face.distance(touch.normal) < same && face.dot(self.up) >= limit.to_radians().cos()
    }

    /// If two steep `touches` make a walkable crease, the height at which a floor of its grade would
    /// touch the character.
    pub(super) fn crease_height(&self, touches: &[Near]) -> Option<f64> {
        let sides: Vec<_> = touches
            .iter()
            .filter(|touch| touch.normal.dot(self.up) < SIDEWAYS || !self.is_ground(touch))
            .collect();
        let pairs = sides
            .iter()
            .flat_map(|&a| sides.iter().map(move |&b| (a, b)));
        let creases = pairs.filter_map(|(a, b)| {
            let along = a.normal.cross(b.normal).try_normalize()?;
            let normal = self.up.reject_from_normalized(along).normalize_or_zero();
            let is_between =
                a.normal.cross(normal).dot(along) > 0.0 && normal.cross(b.normal).dot(along) > 0.0;
            let under = a.point + (a.normal - normal) * a.distance;
            (is_between && self.is_walkable(normal)).then(|| under.dot(self.up))
        });
        creases.reduce(f64::min)
    }

    /// The height of the point that a stance rests on, if that is ground or a walkable crease. Of a
    /// floor and an edge that are as near, it is the lower.
    pub(super) fn ground_height(&self, stance: &Stance) -> Option<f64> {
        let grounds = || stance.touches.iter().filter(|touch| self.is_ground(touch));
        let nearest = grounds()
            .map(|touch| touch.distance)
            .fold(f64::INFINITY, f64::min);
        let resting = grounds().filter(|touch| touch.distance <= nearest + 2.0 * self.noise);
        let height = resting
            .map(|touch| touch.point.dot(self.up))
            .reduce(f64::min);
        height.or_else(|| self.crease_height(&stance.touches))
    }

    /// How far a piece is inside the skin; negative if it is outside.
    pub(super) fn depth(&self, near: &Near) -> f64 {
        self.build.rounding() + self.skin - near.distance
    }

    pub(super) fn across(&self, vector: DVec3) -> DVec3 {
        vector.reject_from_normalized(self.up)
    }
}

/// A length for a message.
pub(super) fn mm(metres: f64) -> String {
    format!("{:.2} mm", metres * 1e3)
}
