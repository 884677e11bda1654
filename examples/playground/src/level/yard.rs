//! The built-in level: the tour's strip, two avenues of stations before it, and hills all round.

use charctl_cli::random::Random;
use charctl_cli::scene::{Heightfield, Kind, Lathe, Rigid, Shape};
use charctl_cli::tour;
use charctl_rapier::prelude::Vector;
use glam::{DVec2, DVec3};

use super::builder::Builder;
use super::{Paint, Place, Spot, stations};
use crate::Fallible;

/// The corners of the paved floor and of the tour's strip, as X and Z.
const FLOOR: [DVec2; 2] = [DVec2::new(-4.0, -4.0), DVec2::new(49.0, 71.0)];
const STRIP: [DVec2; 2] = [DVec2::new(-1.0, -2.0), DVec2::new(36.0, 2.0)];
/// The two sides of each avenue, along Z.
const AVENUES: [[f64; 2]; 2] = [[13.0, 20.0], [47.0, 54.0]];
/// The middle of the pool's near end along X, and the corners of the hole that it fills.
const POOL_X: f64 = 8.0;
const BASIN: [DVec2; 2] = [
    DVec2::new(
        POOL_X - stations::POOL.z / 2.0,
        AVENUES[1][0] - stations::POOL.x,
    ),
    DVec2::new(POOL_X + stations::POOL.z / 2.0, AVENUES[1][0]),
];
const TREES: usize = 110;

pub(crate) fn yard() -> Fallible<Place> {
    let mut yard = Builder::default();
    tour_strip(&mut yard)?;
    floor(&mut yard);
    hills(&mut yard);
    let [north, south] = AVENUES[0];
    yard.station([2.5, 0.0, north], 90.0, stations::stairs);
    yard.station([11.0, 0.0, north], 90.0, stations::slopes);
    yard.station([20.0, 0.0, north], 90.0, stations::shelves);
    yard.station([26.0, 0.0, north], 90.0, stations::lifts);
    yard.station([28.0, 0.0, south], -90.0, stations::turntable);
    yard.station([20.5, 0.0, south], -90.0, stations::conveyors);
    yard.station([12.0, 0.0, south], -90.0, stations::crates);
    yard.station([4.0, 0.0, south], -90.0, stations::see_saw);
    yard.station([33.0, 0.0, north.midpoint(south)], 0.0, stations::knives);
    let meadow = [(5.0, north + 2.2), (29.0, south - 2.2)];

    let [north, south] = AVENUES[1];
    yard.station([45.0, 0.0, 2.0], -90.0, stations::train);
    yard.station([35.0, 0.0, south], -90.0, stations::fast_lift);
    yard.station([POOL_X, 0.0, north], 90.0, stations::pool);
    yard.station([15.5, 0.0, north], 90.0, stations::ladder);
    yard.station([6.0, 0.0, south], -90.0, stations::ice);
    yard.station([21.5, 0.0, north], 90.0, stations::shaft);
    yard.station([28.0, 0.0, north], 90.0, stations::ledges);
    yard.station([36.0, 0.0, north], 90.0, stations::stairwell);
    yard.station([21.0, 0.0, south], -90.0, stations::door);

    let mut place = yard.finish()?;
    place.start = place.spots.len();
    // The end of the first avenue, with the stations in view.
    place.spots.push(Spot::new(
        Vector::new(-0.5, 0.02, 16.5),
        -68_f32.to_radians(),
    ));
    place.meadow = Some(meadow.map(|(x, z)| Vector::new(x, 0.02, z as f32)));
    Ok(place)
}

fn tour_strip(yard: &mut Builder) -> Fallible {
    yard.level = tour::first_half();
    // The tour's signs are placed for a side view.
    yard.level.signs.clear();
    yard.name("The tour", [-0.5, 2.6, 0.0]);
    yard.level.sign("tunnel: crouch", [13.2, 2.0, 0.0]);
    yard.spots.push(Spot::new(
        Vector::new(-1.0, 0.02, 0.0),
        -90_f32.to_radians(),
    ));
    let paints = yard.level.scene.bodies.iter().map(|body| match body.kind {
        Kind::Dynamic => Paint::LIGHT_CRATE,
        Kind::Kinematic => Paint::MOVING,
        _ if body.position[1] < 0.0 => Paint::FLOOR,
        _ => Paint::STONE,
    });
    yard.paints = paints.collect();

    // The lift becomes a column that sinks into the floor, so that nobody can get under it.
    let index = (yard.level.scene.find("lift")).ok_or("the tour has no lift")?;
    let lift = &mut yard.level.scene.bodies[index];
    if let Shape::Cuboid(half) = &mut lift.shape {
        half[1] += tour::LIFT_HEIGHT / 2.0;
        lift.position[1] -= tour::LIFT_HEIGHT / 2.0;
    }
    yard.shuttle(index, [0.0, tour::LIFT_HEIGHT, 0.0], 8.0);
    Ok(())
}

/// Slabs around the strip and the pool, which have floors of their own.
fn floor(yard: &mut Builder) {
    let [low, high] = FLOOR;
    let mut slab = |[x0, z0, x1, z1]: [f64; 4]| {
        yard.level.block([x0, -0.5, z0], [x1, 0.0, z1]);
    };
    let mut z = low.y;
    for [near, far] in [STRIP, BASIN] {
        slab([low.x, z, high.x, near.y]);
        slab([low.x, near.y, near.x, far.y]);
        slab([far.x, near.y, high.x, far.y]);
        z = far.y;
    }
    slab([low.x, z, high.x, high.y]);
    yard.paint(Paint::FLOOR);
}

fn hills(yard: &mut Builder) {
    let centre = FLOOR[0].midpoint(FLOOR[1]);
    let outside = |at: DVec2| at.distance(at.clamp(FLOOR[0], FLOOR[1]));
    let height = |at: DVec2| {
        // Well under the paving, it keeps out of the pool.
        if (at - FLOOR[0]).min(FLOOR[1] - at).min_element() > 4.0 {
            return -2.0 * stations::POOL.y;
        }
        let swell = (at.x * 0.13 + 1.0).sin() * (at.y * 0.11).cos()
            + 0.35 * (at.x * 0.31 - at.y * 0.27).sin();
        ((outside(at) - 4.0) / 30.0).clamp(0.0, 1.3) * (5.5 + 4.0 * swell) - 0.15
    };
    let field = Heightfield::sampled(52, 180.0, |x, z| height(centre + DVec2::new(x, z)));
    let pose = Rigid::at([centre.x, 0.0, centre.y]);
    yard.solid(Shape::Heightfield(field), pose, Paint::GRASS);

    let mut random = Random::new(3);
    let places = std::iter::repeat_with(|| {
        let offset = random.in_box(DVec3::splat(66.0));
        (
            centre + DVec2::new(offset.x, offset.z),
            random.range(0.8, 1.5),
        )
    });
    for (at, size) in places.filter(|&(at, _)| outside(at) > 3.0).take(TREES) {
        let lathe = |half_height: f64, radius: f64| Lathe {
            half_height: half_height * size,
            radius: radius * size,
        };
        let up = |y: f64| Rigid::at([at.x, height(at) + y * size, at.y]);
        yard.solid(Shape::Cylinder(lathe(1.0, 0.18)), up(0.3), Paint::WOOD)
            .penetrable = true;
        yard.solid(Shape::Cone(lathe(1.2, 1.3)), up(2.3), Paint::LEAVES);
        yard.solid(Shape::Cone(lathe(1.0, 0.95)), up(3.4), Paint::LEAVES);
    }
}
