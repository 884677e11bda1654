//! The yard's stations. Each is in its own frame: its visitor looks along X, with Z to the right.

mod basics;
mod buildings;
mod moves;
mod vehicles;

use std::f64::consts::FRAC_PI_2;

use charctl_cli::scene::{Lathe, Rigid, Shape};
use glam::{DQuat, DVec3};

pub(crate) use basics::BELT_SPEED;
pub(super) use basics::{conveyors, crates, knives, lifts, see_saw};
pub(super) use basics::{shelves, slopes, stairs, turntable};
pub(super) use buildings::{door, stairwell};
pub(super) use moves::{POOL, ice, ladder, ledges, pool, shaft};
pub(super) use vehicles::{fast_lift, train};

use super::Paint;
use super::builder::Builder;

/// The width of a flight of stairs or of a ramp, in metres.
const LANE: f64 = 1.7;
/// The two sides of four lanes. The visitor faces the second.
const LANES: [f64; 2] = [-1.5 * LANE, 2.5 * LANE];

/// The two sides of one of four lanes, and the paint that says if the character gets up it.
fn lane(index: usize, is_walkable: bool) -> (f64, f64, Paint) {
    let left = LANES[0] + index as f64 * LANE;
    let shades = if is_walkable {
        Paint::WALKABLE
    } else {
        Paint::TOO_MUCH
    };
    (left + 0.05, left + LANE - 0.05, shades[index % 2])
}

/// A wooden board that stands at `base` and faces -X, with a target on it.
fn board(yard: &mut Builder, base: Rigid) {
    let shape = Shape::Cuboid([0.1, 1.3, 1.1]);
    yard.solid(shape, base * Rigid::at([0.0, 1.3, 0.0]), Paint::WOOD)
        .penetrable = true;
    for ring in 0..5 {
        let disc = Shape::Cylinder(Lathe {
            half_height: 0.003 * f64::from(ring + 1),
            radius: 0.9 - 0.19 * f64::from(ring),
        });
        let pose = Rigid::new(
            DVec3::new(-0.1, 1.5, 0.0),
            DQuat::from_rotation_z(FRAC_PI_2),
        );
        let paint = [Paint::RED, Paint::WHITE][ring as usize % 2];
        // The rings are only to look at.
        yard.solid(disc, base * pose, paint).sensor = true;
    }
}

/// A ladder that stands at `base` against a wall, and faces -X.
fn rungs(yard: &mut Builder, base: Rigid, height: f64) {
    const SPACING: f64 = 0.3;
    let at = |x: f64, y: f64, z: f64| base * Rigid::at([x, y, z]);
    let panel = Shape::Cuboid([0.03, height / 2.0, 0.45]);
    (yard.solid(panel, at(-0.03, height / 2.0, 0.0), Paint::DARK)).climbable = true;
    // The panel is what is climbed. The rails and rungs are only to look at.
    for z in [-0.45, 0.45] {
        let rail = Shape::Cuboid([0.045, height / 2.0 + 0.01, 0.04]);
        (yard.solid(rail, at(-0.045, height / 2.0, z), Paint::LADDER)).sensor = true;
    }
    for index in 1..(height / SPACING).ceil() as u32 {
        let rung = Shape::Cuboid([0.02, 0.025, 0.45]);
        let pose = at(-0.06, f64::from(index) * SPACING, 0.0);
        yard.solid(rung, pose, Paint::LADDER).sensor = true;
    }
}
