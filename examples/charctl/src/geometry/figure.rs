//! A character's shape: its kind and width, and the room that it takes in one place.

use clap::ValueEnum;
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::prism::Prism;
use super::tree::Bounds;
use super::{Near, Piece, Segment};
use crate::scene::Scene;

/// The shapes that a character may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum ShapeKind {
    /// Round at both ends
    #[default]
    Capsule,
    /// Round from above, with a flat bottom
    Cylinder,
    /// Flat on every side, and turned by its facing
    Box,
}

/// All of a character's shape that no move changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    /// Its kind.
    pub kind: ShapeKind,
    /// Half its width.
    pub radius: f64,
    /// A box's whole length along its facing, unless it is square.
    pub length: Option<f64>,
}

impl Build {
    /// That of a scene's character.
    pub fn of(scene: &Scene) -> Self {
        let option = |name: &str| scene.config.others.get(name);
        let kind = option("shape").and_then(|name| ShapeKind::deserialize(name).ok());
        Self {
            kind: kind.unwrap_or_default(),
            radius: scene.character.radius,
            length: option("length").and_then(serde_json::Value::as_f64),
        }
    }

    /// Gives it to a scene's character.
    pub fn apply(self, scene: &mut Scene) {
        let options = &mut scene.config.others;
        options.retain(|name, _| name != "shape" && name != "length");
        if self.is_flat() {
            options.insert("shape".to_owned(), serde_json::json!(self.kind));
        }
        options.extend((self.length).map(|length| ("length".to_owned(), length.into())));
        scene.character.radius = self.radius;
    }

    /// Whether its bottom is flat.
    pub fn is_flat(self) -> bool {
        self.kind != ShapeKind::Capsule
    }

    /// Whether its facing changes the room that it takes.
    pub fn turns(self) -> bool {
        self.kind == ShapeKind::Box
    }

    /// Half its extent along its facing.
    pub fn half_length(self) -> f64 {
        let length = self.length.filter(|_| self.turns());
        length.map_or(self.radius, |length| length / 2.0)
    }

    /// How far from its axis it reaches at most.
    pub fn corner(self) -> f64 {
        if self.turns() {
            self.radius.hypot(self.half_length())
        } else {
            self.radius
        }
    }

    /// The radius of its edges, which is how far its surface is from its [`Figure`].
    pub fn rounding(self) -> f64 {
        if self.is_flat() { 0.0 } else { self.radius }
    }

    /// The radius of the largest ball in it, at this height.
    pub fn thickness(self, height: f64) -> f64 {
        if self.is_flat() {
            self.radius.min(self.half_length()).min(height / 2.0)
        } else {
            self.radius
        }
    }

    /// The least height of one that stands `height` tall.
    pub fn least_height(self, height: f64) -> f64 {
        if self.is_flat() {
            (2.0 * self.radius).min(height / 2.0)
        } else {
            2.0 * self.radius
        }
    }

    /// The cylinder that it sweeps as it turns.
    pub fn swept(self) -> Self {
        Self {
            kind: ShapeKind::Cylinder,
            radius: self.corner(),
            length: None,
        }
    }

    /// Standing on `feet`. `up` and `facing` are unit vectors, square to each other.
    pub fn at(self, feet: DVec3, up: DVec3, facing: DVec3, height: f64) -> Figure {
        if !self.is_flat() {
            return Figure::Axis(Segment::axis(feet, up, self.radius, height));
        }
        Figure::Prism(Prism {
            centre: feet + up * height / 2.0,
            axes: [up.cross(facing), up, facing],
            half: DVec3::new(self.radius, height / 2.0, self.half_length()),
            is_round: !self.turns(),
        })
    }
}

/// The unit vector across `up` that `facing` stands for. With none, it is where a character faces
/// at first.
pub fn level_facing(facing: Option<[f64; 3]>, up: DVec3) -> DVec3 {
    facing
        .and_then(|facing| (DVec3::from(facing).reject_from_normalized(up)).try_normalize())
        .unwrap_or_else(|| DQuat::from_rotation_arc(DVec3::Y, up) * -DVec3::Z)
}

/// What distances are measured from. A character is all within [`Build::rounding`] of it.
#[derive(Clone, Copy, Debug)]
pub enum Figure {
    /// A capsule's axis, or any segment or point.
    Axis(Segment),
    /// The whole of a flat shape.
    Prism(Prism),
}

impl From<Segment> for Figure {
    fn from(segment: Segment) -> Self {
        Self::Axis(segment)
    }
}

impl Figure {
    /// Its farthest point along `direction`.
    pub fn farthest(&self, direction: DVec3) -> DVec3 {
        match self {
            Self::Axis(Segment { a, b }) if (b - a).dot(direction) > 0.0 => *b,
            Self::Axis(segment) => segment.a,
            Self::Prism(prism) => prism.farthest(direction),
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        match self {
            Self::Axis(segment) => Bounds::of([segment.a, segment.b]),
            Self::Prism(prism) => prism.bounds(),
        }
    }

    /// How `piece` lies to it, if that is within `reach`.
    pub(super) fn near<'a>(&self, piece: &'a Piece, reach: f64) -> Option<Near<'a>> {
        match self {
            Self::Axis(segment) => piece.closest(*segment, reach).map(|(own, point)| Near {
                piece,
                point,
                normal: (own - point).normalize_or_zero(),
                distance: own.distance(point),
            }),
            Self::Prism(prism) => prism.near(piece, reach),
        }
    }
}
