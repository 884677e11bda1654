//! The stations of the first avenue: walking, platforms, loose bodies and knives.

use std::f64::consts::PI;

use charctl_cli::scene::{Kind, Lathe, Rigid, Shape};
use glam::{DQuat, DVec3};

use super::{Builder, LANES, Paint, board, lane};

/// In m/s.
pub(crate) const BELT_SPEED: f64 = 2.5;

pub(crate) fn stairs(yard: &mut Builder) {
    let (top, end) = (1.2, 4.2);
    yard.name("Stairs", [end + 1.0, 3.0, 0.0]);
    for (index, (steps, tread)) in [(12, 0.3), (6, 0.45), (4, 0.55), (3, 0.6)]
        .into_iter()
        .enumerate()
    {
        let riser = top / f64::from(steps);
        let (left, right, paint) = lane(index, riser < 0.35);
        let foot = [end - tread * f64::from(steps), 0.0, left];
        yard.level.stairs(foot, [end, top, right], steps);
        yard.paint(paint);
        let label = format!("{:.0} cm", riser * 100.0);
        yard.level
            .sign(&label, [end, top + 0.3, left.midpoint(right)]);
    }
    yard.level
        .block([end, 0.0, LANES[0]], [end + 2.5, top, LANES[1]]);
    yard.paint(Paint::STONE);
}

pub(crate) fn slopes(yard: &mut Builder) {
    let (top, end) = (2.0, 4.6);
    yard.name("Slopes", [end + 1.0, 3.8, 0.0]);
    for (index, degrees) in [25.0_f64, 43.0, 47.0, 60.0].into_iter().enumerate() {
        let (left, right, paint) = lane(index, degrees < 45.0);
        let foot = [end - top / degrees.to_radians().tan(), 0.0, left];
        yard.level.ramp(foot, [end, top, right]);
        yard.paint(paint);
        yard.level.sign(
            &format!("{degrees}°"),
            [end, top + 0.3, left.midpoint(right)],
        );
    }
    yard.level
        .block([end, 0.0, LANES[0]], [end + 2.1, top, LANES[1]]);
    yard.paint(Paint::STONE);
}

pub(crate) fn shelves(yard: &mut Builder) {
    yard.name("One-way shelves", [3.0, 4.8, 0.0]);
    yard.level.sign("jump up through them", [1.2, 1.5, 0.0]);
    for top in [1.0, 2.0, 3.0] {
        yard.level
            .block([1.5, top - 0.1, -1.4], [4.0, top, 1.4])
            .one_way = true;
    }
    yard.paint(Paint::ONE_WAY);
    for (x, z) in [(1.5, -1.5), (1.5, 1.5), (4.0, -1.5), (4.0, 1.5)] {
        yard.level
            .block([x - 0.07, 0.0, z - 0.07], [x + 0.07, 3.1, z + 0.07]);
    }
    yard.paint(Paint::DARK);
}

pub(crate) fn lifts(yard: &mut Builder) {
    let top = 3.5;
    yard.name("Lifts", [4.0, top + 1.8, 0.0]);
    yard.level
        .platform("column", [1.0, -top, -1.25], [3.5, 0.1, 1.25]);
    yard.shuttle(yard.last(), [0.0, top - 0.1, 0.0], 9.0);
    yard.level
        .platform("ferry", [3.5, top - 0.3, 1.3], [6.0, top, 3.8]);
    yard.shuttle(yard.last(), [0.0, 0.0, 4.9], 9.0);
    yard.paint(Paint::MOVING);
    yard.level.block([3.5, 0.0, -1.25], [6.0, top, 1.25]);
    yard.level.block([3.5, 0.0, 8.75], [6.0, top, 11.25]);
    yard.paint(Paint::STONE);
}

pub(crate) fn turntable(yard: &mut Builder) {
    yard.name("Turntable", [4.0, 2.6, 0.0]);
    let disc = Shape::Cylinder(Lathe {
        half_height: 0.1,
        radius: 3.2,
    });
    let table = yard.solid(disc, Rigid::at([4.0, 0.1, 0.0]), Paint::MOVING);
    (table.kind, table.spin) = (Kind::Kinematic, [0.0, 0.7, 0.0]);
    yard.level.cube("rider", [5.2, 0.2, 1.0], 0.6, 8.0);
    yard.paint(Paint::LIGHT_CRATE);
}

pub(crate) fn conveyors(yard: &mut Builder) {
    yard.name("Conveyors", [5.0, 2.6, 0.0]);
    for (z, angle) in [(0.0, 0.0), (2.0, PI)] {
        let pose = Rigid::new(DVec3::new(5.0, 0.075, z), DQuat::from_rotation_y(angle));
        let belt = yard.solid(Shape::Cuboid([4.0, 0.075, 0.85]), pose, Paint::BELT);
        belt.surface_velocity = (pose.rotation * DVec3::X * BELT_SPEED).into();
    }
}

pub(crate) fn crates(yard: &mut Builder) {
    yard.name("Crates", [5.0, 3.2, 0.0]);
    for (z, side, mass, paint) in [
        (-2.0, 0.5, 3.0, Paint::LIGHT_CRATE),
        (0.0, 0.9, 25.0, Paint::LIGHT_CRATE),
        (2.2, 1.3, 600.0, Paint::HEAVY_CRATE),
    ] {
        yard.level.cube("crate", [2.0, 0.0, z], side, mass);
        yard.paint(paint);
        yard.weighed.push(yard.last());
    }
    for row in 0..4 {
        for column in 0..4 - row {
            let z = (f64::from(column) - f64::from(3 - row) / 2.0) * 0.66;
            yard.level
                .cube("stacked", [7.5, f64::from(row) * 0.6, z], 0.6, 4.0);
        }
    }
    yard.paint(Paint::LIGHT_CRATE);
    let ball = yard.solid(Shape::Ball(0.45), Rigid::at([4.5, 0.45, -2.2]), Paint::RED);
    (ball.kind, ball.mass) = (Kind::Dynamic, Some(6.0));
}

pub(crate) fn see_saw(yard: &mut Builder) {
    yard.name("See-saw", [4.0, 2.8, 0.0]);
    let (centre, half_length) = (DVec3::new(4.0, 0.7, 0.0), 3.0);
    let prism = [-0.6, 0.6].map(|z| [[-0.5, 0.0, z], [0.5, 0.0, z], [0.0, centre.y, z]]);
    yard.solid(
        Shape::Hull(prism.concat()),
        Rigid::at(centre.with_y(0.0)),
        Paint::DARK,
    );
    let holder = yard.last();
    // It starts with the near end on the floor.
    let tilt = DQuat::from_rotation_z(((centre.y - 0.06) / half_length).asin());
    let shape = Shape::Cuboid([half_length, 0.06, 0.8]);
    let plank = yard.solid(shape, Rigid::new(centre, tilt), Paint::WOOD);
    (plank.kind, plank.mass, plank.penetrable) = (Kind::Dynamic, Some(120.0), true);
    yard.hinges.push([yard.last(), holder]);
    // It holds that end down until somebody outweighs it.
    let base = centre + tilt * DVec3::new(-2.0, 0.08, 0.55);
    let weight = yard.level.cube("counterweight", base.into(), 0.4, 6.0);
    weight.rotation = Rigid::new(base, tilt).quaternion();
    weight.friction = Some(1.0);
    yard.paint(Paint::LIGHT_CRATE);
}

pub(crate) fn knives(yard: &mut Builder) {
    yard.name("Knives", [4.5, 3.8, 0.0]);
    yard.level.block([0.0, 0.0, -2.2], [0.8, 0.9, -0.8]);
    yard.paint(Paint::STONE);
    let rack = [-1.9, -1.5, -1.1].map(|z| Rigid::at([0.4, 0.93, z]));
    yard.knives.extend(rack);

    board(yard, Rigid::at([4.5, 0.0, 0.0]));
    board(
        yard,
        Rigid::new(DVec3::new(4.5, 0.0, 3.0), DQuat::from_rotation_y(0.55)),
    );
    yard.level.sign("turned away", [4.5, 3.0, 3.0]);
    yard.level.block([4.4, 0.0, -3.8], [4.6, 2.6, -2.0]);
    yard.paint(Paint::STEEL);
    yard.level.sign("steel", [4.5, 3.0, -2.9]);
}
