//! The model of a character.

use charctl_rapier::CharacterShape;
use charctl_rapier::prelude::*;
use macroquad::prelude::Vertex;

use super::mesh::triangles;
use crate::level::Paint;

/// The share of a long box's height that its mount fills, and of its width that its rider does.
const MOUNT_HEIGHT: f32 = 0.45;
const RIDER_WIDTH: f32 = 0.65;

/// All that a character's model depends on. Lengths are in metres.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Robot {
    shape: CharacterShape,
    radius: f32,
    length: Option<f32>,
    height: f32,
    color: u32,
}

impl Robot {
    pub(super) fn new(config: &Config, height: f32, color: u32) -> Self {
        Self {
            shape: config.shape(),
            radius: config.radius(),
            length: config.length(),
            height,
            color,
        }
    }

    /// Its triangles, with its feet at the origin and -Z ahead.
    pub(super) fn model(self) -> Vec<Vertex> {
        match self.length {
            Some(length) => self.mounted(length),
            None => self.standing(0.0),
        }
    }

    /// Its true shape from `base` up, with a visor, eyes and a pack to show which way it faces.
    fn standing(self, base: f32) -> Vec<Vertex> {
        let Self { radius, height, .. } = self;
        let mut vertices = Vec::new();
        let mut part = |shape: &dyn Shape, centre: Vector, roll: f32, paint| {
            let turn = Rotation::from_rotation_z(roll.to_radians());
            let pose = Pose::from_parts(centre + Vector::Y * base, turn);
            vertices.extend(triangles(shape, pose, paint));
        };
        let half = height / 2.0;
        let body: &dyn Shape = match self.shape {
            CharacterShape::Cylinder => &Cylinder::new(half, radius),
            CharacterShape::Box => &Cuboid::new(Vector::new(radius, half, radius)),
            _ => &Capsule::new_y((half - radius).max(0.0), radius),
        };
        part(body, Vector::Y * half, 0.0, Paint::plain(self.color));

        // A flat shape can be wider than it is tall.
        let size = radius.min(half);
        let face = Vector::new(0.0, height - size, size - radius);
        let head = |x: f32, y: f32, z: f32| face + Vector::new(x, y, z) * size;
        let bulge = if self.shape == CharacterShape::Box {
            0.15
        } else {
            0.0
        };
        let visor = Capsule::new_y(0.3 * size, 0.45 * size);
        part(&visor, head(0.0, -0.15, -0.62 - bulge), 90.0, Paint::DARK);
        for side in [-0.3, 0.3] {
            let eye = head(side, -0.1, -1.0 - bulge);
            part(&Ball::new(0.13 * size), eye, 0.0, Paint::WHITE);
        }
        let pack = Cuboid::new(Vector::new(0.55, 0.65, 0.25) * radius.min(height / 6.0));
        let drop = (height - 2.0 * size).clamp(0.0, 1.2 * size);
        let back = Vector::new(0.0, face.y - drop, 0.95 * radius);
        part(&pack, back, 0.0, Paint::DARK);
        vertices
    }

    /// A rider on a blocky mount. The two together fill out the long box.
    fn mounted(self, length: f32) -> Vec<Vertex> {
        let back = MOUNT_HEIGHT * self.height;
        let rider = Self {
            shape: CharacterShape::Capsule,
            radius: RIDER_WIDTH * self.radius,
            height: self.height - back / 2.0,
            ..self
        };
        let mut vertices = rider.standing(back / 2.0);
        // Each part's centre and half size, in half widths, the mount's heights and half lengths.
        let unit = Vector::new(self.radius, back, length / 2.0);
        for (centre, half, paint) in [
            ([0.0, 0.1, 0.0], [1.0, 0.1, 1.0], Paint::DARK),
            ([0.0, 0.6, 0.0], [0.97, 0.4, 0.99], Paint::WHITE),
            ([0.0, 1.25, -0.76], [0.6, 0.25, 0.23], Paint::WHITE),
            ([0.0, 1.3, -0.88], [0.63, 0.08, 0.12], Paint::DARK),
            ([0.0, 0.8, 0.0], [1.0, 0.23, 0.35], Paint::RED),
        ] {
            let pose = Pose::from_translation(Vector::from(centre) * unit);
            vertices.extend(triangles(
                &Cuboid::new(Vector::from(half) * unit),
                pose,
                paint,
            ));
        }
        vertices
    }
}
