//! The stations whose visitor starts aboard.

use charctl_cli::scene::Rigid;

use super::{Builder, Paint, board, rungs};

/// An open deck, and ahead of it a cabin with a crate, a target and a ladder to its roof.
pub(crate) fn train(yard: &mut Builder) {
    let (deck, sill, eaves, roof) = (0.3, 1.2, 3.5, 3.7);
    let (tail, rear, front, side, journey) = (-5.0, 1.0, 8.0, 2.0, 58.0);
    yard.name("Train", [front, 5.5, 0.0]);
    for z in [-1.2, 1.2] {
        let rail = [front + journey, 0.05, z + 0.08];
        yard.level.block([tail, 0.0, z - 0.08], rail);
    }
    yard.paint(Paint::DARK);

    (yard.level).platform("train", [tail, 0.05, -side], [front, deck, side]);
    let body = yard.last();
    yard.paint(Paint::MOVING);
    for z in [-side, side - 0.1] {
        yard.level.block([rear, deck, z], [front, sill, z + 0.1]);
    }
    for (left, right) in [(-side, -0.8), (0.8, side)] {
        yard.level
            .block([rear - 0.1, deck, left], [rear, eaves, right]);
    }
    (yard.level).block([front, 0.05, -side], [front + 0.1, eaves, side]);
    (yard.level).block([rear - 0.1, eaves, -side], [front + 0.1, roof, side]);
    yard.paint(Paint::CABIN);
    for z in [-side, side - 0.1] {
        yard.level.block([rear, sill, z], [front, eaves, z + 0.1]);
    }
    yard.paint(Paint::GLASS);
    board(yard, Rigid::at([front - 0.1, deck, 0.0]));
    rungs(yard, Rigid::at([rear - 0.1, deck, 1.4]), roof - deck);
    yard.vehicle(body, [journey, 0.0, 0.0], 26.0);

    (yard.level.cube("cargo", [4.0, deck, -1.2], 0.6, 8.0)).friction = Some(1.5);
    yard.paint(Paint::LIGHT_CRATE);
    yard.aboard = Some([-1.5, deck + 0.02, 0.0]);
}

/// A cabin that is open at both ends, and runs up the side of a tower.
pub(crate) fn fast_lift(yard: &mut Builder) {
    let (floor, roof, rise) = (0.1, 3.6, 36.0);
    let (depth, side) = (4.0, 2.0);
    yard.name("Fast lift", [-0.2, 4.4, 0.0]);
    (yard.level).platform("fast lift", [0.0, -0.2, -side], [depth, floor, side]);
    let body = yard.last();
    (yard.level).block([0.0, roof, -side], [depth, roof + 0.2, side]);
    yard.paint(Paint::MOVING);
    for z in [-side, side - 0.1] {
        yard.level.block([0.0, floor, z], [depth, roof, z + 0.1]);
    }
    yard.paint(Paint::GLASS);
    yard.vehicle(body, [0.0, rise, 0.0], 18.0);

    (yard.level).block([depth, 0.0, -side], [depth + 3.0, floor + rise, side]);
    yard.paint(Paint::STONE);
    yard.aboard = Some([depth / 2.0, floor + 0.02, 0.0]);
}
