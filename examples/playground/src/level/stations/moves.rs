//! The stations for swimming, climbing, ice, wall jumps and mantling.

use std::f64::consts::FRAC_PI_2;

use charctl_cli::scene::Rigid;
use glam::{DQuat, DVec3};

use super::{Builder, Paint, lane, rungs};

/// The length, depth and width of the hole in the floor that the pool fills, in metres.
pub(crate) const POOL: DVec3 = DVec3::new(11.0, 3.0, 8.0);

pub(crate) fn pool(yard: &mut Builder) {
    let (rim, level, bottom, side) = (0.5, -0.25, -POOL.y, POOL.z / 2.0);
    yard.name("Pool", [POOL.x / 2.0, 2.6, 0.0]);
    yard.level.sign("C dives", [3.0, 0.6, 2.0]);
    (yard.level).block([0.0, bottom - rim, -side], [POOL.x, bottom, side]);
    for x in [0.0, POOL.x - rim] {
        yard.level.block([x, bottom, -side], [x + rim, 0.0, side]);
    }
    for z in [-side, side - rim] {
        (yard.level).block([rim, bottom, z], [POOL.x - rim, 0.0, z + rim]);
    }
    yard.paint(Paint::TILES);
    (yard.level).stairs([5.3, bottom, rim - side], [rim, 0.0, -1.7], 12);
    yard.paint(Paint::WALKABLE[0]);
    let wall = DVec3::new(6.0, bottom, side - rim);
    rungs(
        yard,
        Rigid::new(wall, DQuat::from_rotation_y(-FRAC_PI_2)),
        POOL.y,
    );

    // It reaches into the walls, so that only its surface shows.
    let low = [rim / 2.0, bottom - rim / 2.0, rim / 2.0 - side];
    let water = (yard.level).block(low, [POOL.x - rim / 2.0, level, side - rim / 2.0]);
    (water.sensor, water.water) = (true, true);
    yard.paint(Paint::WATER);
}

pub(crate) fn ladder(yard: &mut Builder) {
    let top = 6.0;
    yard.name("Ladder", [1.5, 3.4, -1.3]);
    yard.level.block([2.0, 0.0, -2.0], [5.0, top, 1.5]);
    yard.paint(Paint::STONE);
    rungs(yard, Rigid::at([2.0, 0.0, 0.0]), top);
}

pub(crate) fn ice(yard: &mut Builder) {
    let (grip, top) = (Some(0.1), 0.05);
    yard.name("Ice", [5.0, 2.6, 0.0]);
    yard.level.block([0.0, 0.0, -4.0], [9.0, top, 4.0]).grip = grip;
    (yard.level.ramp([9.0, top, -4.0], [13.0, top + 0.7, 4.0])).grip = grip;
    yard.paint(Paint::ICE);
    yard.level.sign("10°: take a run at it", [11.0, 1.2, 0.0]);
    yard.level.block([13.0, 0.0, -4.0], [15.0, top + 0.7, 4.0]);
    yard.paint(Paint::STONE);
}

/// Two walls to jump between, and a third behind them.
pub(crate) fn shaft(yard: &mut Builder) {
    let (top, side) = (7.0, 1.2);
    yard.name("Wall jumps", [0.8, 3.4, 0.0]);
    yard.level.sign("jump from wall to wall", [0.8, 2.8, 0.0]);
    for (z, paint) in [-side - 1.0, side].into_iter().zip(Paint::WALKABLE) {
        yard.level.block([1.0, 0.0, z], [4.5, top, z + 1.0]);
        yard.paint(paint);
    }
    (yard.level).block([4.5, 0.0, -side - 1.0], [6.5, top, side + 1.0]);
    yard.paint(Paint::STONE);
}

pub(crate) fn ledges(yard: &mut Builder) {
    yard.name("Ledges", [3.0, 5.2, 0.0]);
    for (index, top) in [1.6, 2.0, 3.0, 4.0].into_iter().enumerate() {
        let (left, right, paint) = lane(index, top < 3.5);
        yard.level.block([2.0, 0.0, left], [5.0, top, right]);
        yard.paint(paint);
        let sign = [1.9, top - 0.4, left.midpoint(right)];
        yard.level.sign(&format!("{top} m"), sign);
    }
}
