//! Throws at made-up pieces, for tests that need no world. The tip starts at the origin.

use nalgebra::{Isometry3, UnitQuaternion};

use super::flight::Flight;
use super::survey::{Nearby, Projectile, Survey};
use crate::backend::{BodyKind, ColliderId};
use crate::capture::pose::{Pose, moved};
use crate::capture::state::options::Options;
use crate::geometry::pieces::Piece;
use crate::geometry::{Hull, Shape, Support};
use crate::math::{V3, V3d, narrow};
use crate::{CaptureModel, Config};

pub(crate) const TARGET: ColliderId = ColliderId(1);
const SPIKE: [[f32; 3]; 5] = [
    [0.0; 3],
    [-0.3, -0.01, -0.01],
    [-0.3, -0.01, 0.01],
    [-0.3, 0.01, -0.01],
    [-0.3, 0.01, 0.01],
];

pub(crate) fn options() -> Options {
    Options::of(&Config::default())
}

/// X, turned toward Z.
pub(crate) fn heading(degrees: f64) -> V3d {
    V3d::new(degrees.to_radians().cos(), 0.0, degrees.to_radians().sin())
}

fn cuboid(centre: V3, half_extents: V3) -> Support<'static> {
    Support::new(Shape::Cuboid { half_extents }).transformed(&Isometry3::from(centre))
}

fn target(shape: Support<'static>) -> Nearby<'static> {
    Nearby {
        piece: Piece::Convex(shape),
        collider: TARGET,
        part: 0,
        kind: BodyKind::Fixed,
        flight: Flight::default(),
        standoff: 0.007,
        margin: 0.04,
        penetrable: true,
        is_free_tool: false,
    }
}

pub(crate) fn block(centre: [f64; 3], half_extents: [f32; 3]) -> Nearby<'static> {
    target(cuboid(narrow(centre.into()), half_extents.into()))
}

pub(crate) fn ball(centre: V3d, radius: f64) -> Nearby<'static> {
    target(Support::new(Shape::Point(narrow(centre))).rounded(radius as f32))
}

/// A target that faces -X, with its face at `x`.
pub(crate) fn wall(x: f64) -> Nearby<'static> {
    block([x + 0.25, 0.0, 0.0], [0.25, 5.0, 5.0])
}

/// As [`wall`], but thin and not penetrable.
pub(crate) fn plate(x: f64) -> Nearby<'static> {
    impenetrable(block([x + 0.001, 0.0, 0.0], [0.001, 5.0, 5.0]))
}

pub(crate) fn impenetrable(piece: Nearby<'_>) -> Nearby<'_> {
    Nearby {
        collider: ColliderId(2),
        penetrable: false,
        ..piece
    }
}

/// A tool 0.3 m long that flies along its axis, X, at 10 m/s.
#[derive(Clone)]
pub(crate) struct Throw {
    pub parts: Vec<Support<'static>>,
    pub rotation: UnitQuaternion<f64>,
    pub velocity: V3d,
    pub spin: V3d,
    pub options: Options,
    pub to_split: f64,
}

impl Throw {
    /// Blunt, and 2 cm thick.
    pub(crate) fn rod() -> Self {
        Self {
            parts: vec![cuboid(V3::x() * -0.15, V3::new(0.15, 0.01, 0.01))],
            rotation: UnitQuaternion::identity(),
            velocity: V3d::x() * 10.0,
            spin: V3d::zeros(),
            options: options(),
            to_split: 0.004,
        }
    }

    pub(crate) fn spike() -> Self {
        Self {
            parts: vec![Shape::Hull(Hull::new(&SPIKE)).into()],
            ..Self::rod().strict()
        }
    }

    pub(crate) fn strict(mut self) -> Self {
        self.options.capture_model = CaptureModel::StrictPredictive;
        self
    }

    /// With its axis and its velocity along [`heading`].
    pub(crate) fn turned(self, degrees: f64) -> Self {
        let rotation = UnitQuaternion::from_scaled_axis(V3d::y() * -degrees.to_radians());
        Self {
            rotation,
            velocity: rotation * self.velocity,
            ..self
        }
    }

    pub(crate) fn with_block(mut self, centre: [f32; 3], half_extents: [f32; 3]) -> Self {
        self.parts.push(cuboid(centre.into(), half_extents.into()));
        self
    }

    pub(crate) fn at(&self, pieces: Vec<Nearby<'static>>) -> Survey<'static> {
        let pose = Pose::from_parts(V3d::zeros().into(), self.rotation);
        let corner = |i: usize| {
            let pick = |bit: usize, low: f64, high: f64| if i >> bit & 1 == 0 { low } else { high };
            self.rotation
                * V3d::new(
                    pick(0, -0.3, 0.0),
                    pick(1, -0.01, 0.01),
                    pick(2, -0.01, 0.01),
                )
        };
        let axis = self.rotation * V3d::x();
        let (velocity, spin) = (self.velocity, self.spin);
        let tool = Projectile {
            parts: self.parts.iter().map(|part| moved(part, &pose)).collect(),
            corners: std::array::from_fn(corner),
            tip: V3d::zeros(),
            axis,
            flight: Flight {
                centre: axis * -0.15,
                velocity,
                acceleration: V3d::zeros(),
                spin,
            },
            options: self.options,
            unit: 1.0,
        };
        Survey {
            tool,
            pieces,
            complete: true,
        }
    }
}
