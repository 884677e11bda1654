//! The benchmark's scenes.

use std::path::Path;

use glam::DVec3;

use super::wander::SPEED;
use crate::file::FileError;
use crate::import::{self, Convention};
use crate::random::Random;
use crate::scene::{Body, Heightfield, Rigid, Shape, Triple, Voxels};

/// Half the side of the square that the built-in scenes are walked in, in metres.
const REACH: f64 = 19.0;
/// The side of a cell of the hills, in metres.
pub(super) const CELL: f64 = 0.5;
/// How many places to start from are tried.
const SPOTS: usize = 400;

/// Something to walk in.
pub(super) struct Level {
    pub(super) bodies: Vec<Body>,
    /// Points above places to start from.
    pub(super) spots: Vec<DVec3>,
    pub(super) reach: f32,
    pub(super) speed: f32,
}

/// A level that is built only when its turn comes, as the large ones fill much memory.
pub(super) struct Plan {
    pub(super) name: String,
    pub(super) build: Box<dyn FnOnce() -> Level>,
}

pub(super) fn built_in() -> Vec<Plan> {
    let plan = |name: &str, speed, bodies: fn() -> Vec<Body>| {
        let build = move || {
            let mut random = Random::new(0);
            let spots =
                (0..SPOTS).map(|_| random.in_box(DVec3::new(REACH, 0.0, REACH)) + DVec3::Y * 6.0);
            Level {
                bodies: bodies(),
                spots: spots.collect(),
                reach: REACH as f32,
                speed,
            }
        };
        Plan {
            name: name.to_owned(),
            build: Box::new(build),
        }
    };
    vec![
        plan("boxes", SPEED, || boxes(0)),
        plan("hills", SPEED, || alone(Shape::Mesh(hills(100).to_mesh()))),
        plan("hulls", SPEED, hulls),
        plan("heightfield", SPEED, || {
            alone(Shape::Heightfield(hills(100)))
        }),
        plan("voxels", SPEED, || alone(voxel_hills())),
        // 27 by 27 blocks of 140 colliders, and 708 by 708 cells of two triangles.
        plan("boxes-100k", SPEED, || boxes(13)),
        plan("hills-1m", SPEED, || {
            alone(Shape::Mesh(hills(708).to_mesh()))
        }),
        plan("standing", 0.0, || boxes(0)),
    ]
}

pub(super) fn from_file(path: &Path, convention: Convention) -> Result<Plan, FileError> {
    let mesh = import::read(path, convention)?;
    let spots = mesh
        .floor_points(&mut Random::new(0), SPOTS)
        .into_iter()
        .map(|point| point + DVec3::Y)
        .collect();
    let level = Level {
        bodies: alone(Shape::Mesh(mesh)),
        spots,
        reach: f32::INFINITY,
        speed: SPEED,
    };
    let name = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    Ok(Plan {
        name,
        build: Box::new(|| level),
    })
}

pub(super) fn alone(shape: Shape) -> Vec<Body> {
    vec![Body::new(shape, Rigid::IDENTITY)]
}

/// The height of the hills at a place, in metres.
pub fn hill_height(x: f64, z: f64) -> f64 {
    (0.3 * x).sin() * (0.3 * z).cos()
}

/// Hills of `cells` by `cells` squares of 0.5 m.
///
/// An even number of `cells` puts the vertices at the same places whatever the size.
pub fn hills(cells: usize) -> Heightfield {
    Heightfield::sampled(cells, cells as f64 * CELL, hill_height)
}

/// The hills in cubes low enough to step onto, three deep.
fn voxel_hills() -> Shape {
    let size = 0.25;
    let column = |i: i32, k: i32| {
        let top = (hill_height(f64::from(i) * size, f64::from(k) * size) / size).floor() as i32;
        (top - 2..=top).map(move |j| [i, j, k])
    };
    let cells = (-100..100).flat_map(|i| (-100..100).flat_map(move |k| column(i, k)));
    Shape::Voxels(Voxels {
        size,
        cells: cells.collect(),
    })
}

fn floor(x: f64, z: f64) -> Body {
    Body::new(Shape::Cuboid([50.0, 0.5, 50.0]), Rigid::at([x, -0.5, z]))
}

/// One block of boxes and stairs with `rings` of copies around it, on floors of 100 m.
fn boxes(rings: i32) -> Vec<Body> {
    let square = |rings: i32, pitch: f64| {
        (-rings..=rings).flat_map(move |i| {
            (-rings..=rings).map(move |k| (f64::from(i) * pitch, f64::from(k) * pitch))
        })
    };
    let block = block();
    let mut bodies: Vec<_> = square((rings * 40 + 69) / 100, 100.0)
        .map(|(x, z)| floor(x, z))
        .collect();
    for (x, z) in square(rings, 40.0) {
        let copy = block
            .iter()
            .map(|&(half, pose)| Body::new(Shape::Cuboid(half), Rigid::at([x, 0.0, z]) * pose));
        bodies.extend(copy);
    }
    bodies
}

/// 60 boxes and 10 flights of 8 stairs within 40 by 40 m, as half extents and poses.
fn block() -> Vec<(Triple, Rigid)> {
    let mut random = Random::new(1);
    let place =
        |random: &mut Random| Rigid::new(random.in_box(DVec3::new(18.0, 0.0, 18.0)), random.yaw());
    let mut block = Vec::new();
    for _ in 0..60 {
        let half = [
            random.range(0.25, 1.25),
            random.range(0.1, 1.0),
            random.range(0.25, 1.25),
        ];
        block.push((half, place(&mut random) * Rigid::at([0.0, half[1], 0.0])));
    }
    for _ in 0..10 {
        let flight = place(&mut random);
        for step in (1..=8).map(f64::from) {
            block.push((
                [0.15, 0.09 * step, 1.0],
                flight * Rigid::at([0.3 * step - 1.35, 0.09 * step, 0.0]),
            ));
        }
    }
    block
}

/// 400 rocks of 32 points, 1 to 3 m wide and half sunk in a floor, within 44 by 44 m.
fn hulls() -> Vec<Body> {
    let mut random = Random::new(2);
    let rocks = (0..400).map(|_| {
        let radius = random.range(0.5, 1.5);
        let size = DVec3::new(radius, radius * random.range(0.3, 0.8), radius);
        let points = (0..32)
            .map(|_| (random.direction() * size).into())
            .collect();
        Body::new(
            Shape::Hull(points),
            Rigid::new(random.in_box(DVec3::new(22.0, 0.0, 22.0)), random.yaw()),
        )
    });
    rocks.chain([floor(0.0, 0.0)]).collect()
}
