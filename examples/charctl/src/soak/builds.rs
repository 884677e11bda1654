//! Draws the shapes of characters.

use glam::{DQuat, DVec3};

use crate::geometry::{Build, ShapeKind};
use crate::random::Random;
use crate::scene::{Capsule, Scene};
use crate::trace::Line;

/// The shares of flat shapes that are wider than tall, of boxes that are not square, and of boxes
/// that start square to the axes, where ties are exact.
const WIDE_SHARE: f64 = 0.25;
const OBLONG_SHARE: f64 = 0.6;
const ALIGNED_SHARE: f64 = 0.5;

/// The shape for the world that `random` is about to make. It takes nothing from `random`, so a
/// world is the same whether its shape was drawn or asked for.
pub(super) fn kind(only: Option<ShapeKind>, random: &Random) -> ShapeKind {
    let all = [ShapeKind::Capsule, ShapeKind::Cylinder, ShapeKind::Box];
    only.unwrap_or_else(|| Random::new(random.clone().bits()).pick(&all))
}

/// Gives the capsule of a scene with Y up this shape, and a box a length of up to `longest`.
pub(super) fn reshape(scene: &mut Scene, kind: ShapeKind, longest: f64, random: &mut Random) {
    let mut build = Build {
        kind,
        ..Build::of(scene)
    };
    if build.is_flat() && random.chance(WIDE_SHARE) {
        scene.character.height = build.radius * random.range(0.6, 2.0);
    }
    if build.turns() {
        let length = random.range(build.radius, longest);
        build.length = random.chance(OBLONG_SHARE).then_some(length);
        let facing = if random.chance(ALIGNED_SHARE) {
            random.pick(&[DVec3::X, DVec3::Z, -DVec3::X, -DVec3::Z])
        } else {
            random.heading()
        };
        scene.character.facing = Some(facing.into());
    }
    build.apply(scene);
}

/// `facing`, turned about `up` by up to `most` radians.
pub(super) fn swayed(facing: DVec3, up: DVec3, most: f64, random: &mut Random) -> DVec3 {
    DQuat::from_axis_angle(up, random.range(-most, most)) * facing
}

/// The character of `scene`, to start from where `line` is.
pub(super) fn resumed(scene: &Scene, line: &Line) -> Capsule {
    Capsule {
        feet: line.feet,
        // Rounding may leave a ball a little lower than it is wide.
        height: line.height.max(2.0 * Build::of(scene).rounding()),
        facing: line.facing,
        ..scene.character
    }
}
