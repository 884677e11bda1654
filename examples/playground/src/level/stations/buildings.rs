//! The stations with tight places: a stairwell, and a door.

use charctl_cli::scene::Rigid;

use super::{Builder, Paint};

/// Flights that double back over each other behind glass, with 2.09 m of headroom.
pub(crate) fn stairwell(yard: &mut Builder) {
    const FLIGHTS: u32 = 6;
    const STEPS: u32 = 7;
    let (riser, tread, slab) = (0.18, 0.28, 0.25);
    // Along X: the near landing, the flights and the far landing. Along Z: two lanes and a wall.
    let (near, foot, width) = (1.0, 2.5, 1.4);
    let head = foot + tread * f64::from(STEPS);
    let far = head + 1.5;
    let (left, middle, right) = (-width / 2.0, width / 2.0, 1.5 * width + 0.1);
    let rise = riser * f64::from(STEPS);
    let top = rise * f64::from(FLIGHTS);
    yard.name("Stairwell", [near - 0.5, 3.4, middle]);

    for flight in 0..FLIGHTS {
        let base = rise * f64::from(flight);
        let (start, run, z, landing) = match flight % 2 {
            0 => (foot, tread, left, [head, far]),
            _ => (head, -tread, right - width, [near, foot]),
        };
        for step in (0..STEPS).map(f64::from) {
            let (x, y) = (start + run * step, base + riser * (step + 1.0));
            yard.level.block([x, y - slab, z], [x + run, y, z + width]);
        }
        yard.paint(Paint::WALKABLE[flight as usize % 2]);
        let y = base + rise;
        (yard.level).block([landing[0], y - slab, left], [landing[1], y, right]);
        yard.paint(Paint::STONE);
    }
    (yard.level).block([far, 0.0, left - 0.1], [far + 0.3, top + 1.0, right + 0.1]);
    yard.paint(Paint::STONE);
    for z in [left - 0.1, right] {
        yard.level.block([near, 0.0, z], [far, top + 1.0, z + 0.1]);
    }
    yard.level
        .block([foot, 0.0, middle], [head, top, middle + 0.1]);
    // The way in is under this one.
    let lintel = [near - 0.1, 2.0 * rise - slab, left - 0.1];
    yard.level.block(lintel, [near, top + 1.0, right + 0.1]);
    yard.paint(Paint::GLASS);
}

pub(crate) fn door(yard: &mut Builder) {
    let (x, half_width, height) = (7.0, 0.6, 2.4);
    yard.name("Crowd", [x, height + 1.4, 0.0]);
    for side in [-1.0, 1.0] {
        let jamb = [x - 0.15, 0.0, side * half_width];
        yard.level.block(jamb, [x + 0.15, height, side * 6.0]);
    }
    yard.paint(Paint::STONE);
    (yard.level).block([x - 0.2, height, -0.9], [x + 0.2, height + 0.3, 0.9]);
    yard.paint(Paint::WOOD);
    yard.doors.push(Rigid::at([x, 0.0, 0.0]));
}
