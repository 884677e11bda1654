//! The core's public geometry, against closed forms, parry, and other implementations' values.

mod degenerate;
mod parry;
mod queries;
mod reference;
mod self_hit;
mod support;

use charctl_core::geometry::{Hull, Shape, Support};
use charctl_core::nalgebra::{Isometry3, Vector3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type V3 = Vector3<f32>;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn vector(most: f32) -> impl Strategy<Value = V3> {
    [-most..most, -most..most, -most..most].prop_map(V3::from)
}

fn direction() -> impl Strategy<Value = V3> {
    vector(1.0).prop_filter_map("too short", |v| v.try_normalize(0.1))
}

fn pose(most: f32) -> impl Strategy<Value = Isometry3<f32>> {
    (vector(most), vector(3.0)).prop_map(|(place, turn)| Isometry3::new(place, turn))
}

const TETRAHEDRON: [[f32; 3]; 4] = [
    [0.1, 0.9, 0.0],
    [0.8, -0.4, 0.1],
    [-0.5, -0.3, 0.7],
    [-0.4, -0.5, -0.6],
];
const KINDS: usize = 9;

/// A shape of each kind but `Custom`, about a metre wide.
fn shape(kind: usize) -> Shape<'static> {
    let [a, b, c, _] = TETRAHEDRON.map(V3::from);
    let (half_extents, half_height, radius) = (V3::new(0.3, 0.5, 0.7), 0.6, 0.4);
    match kind {
        0 => Shape::Point(a),
        1 => Shape::Segment([a, b]),
        2 => Shape::Triangle([a, b, c]),
        3 => Shape::Sphere { radius },
        4 => Shape::Capsule {
            half_height,
            radius,
        },
        5 => Shape::Cuboid { half_extents },
        6 => Shape::Cylinder {
            half_height,
            radius,
        },
        7 => Shape::Cone {
            half_height,
            radius,
        },
        _ => Shape::Hull(Hull::new(&TETRAHEDRON)),
    }
}

fn placed(kind: usize, pose: &Isometry3<f32>) -> Support<'static> {
    Support::new(shape(kind)).transformed(pose)
}

fn cuboid(half_extents: V3) -> Support<'static> {
    Shape::Cuboid { half_extents }.into()
}

/// The gap between the shapes' shadows on `normal`.
fn gap_along(a: &Support<'_>, b: &Support<'_>, normal: V3) -> f32 {
    (a.point(-normal) - b.point(normal)).dot(&normal)
}

#[track_caller]
fn assert_near(found: V3, wanted: V3, by: f32) {
    let error = (found - wanted).norm();
    assert!(error <= by, "{found:?} is {error} from {wanted:?}");
}

#[track_caller]
fn assert_close(found: f32, wanted: f32, by: f32) {
    assert!((found - wanted).abs() <= by, "{found} is not {wanted}");
}

/// The lists that `Hull::with_neighbours` takes, from parry's triangulation of the hull.
fn neighbour_lists(vertices: &[[f32; 3]]) -> (Vec<u32>, Vec<u32>) {
    let points: Vec<_> = vertices.iter().map(|&p| p.into()).collect();
    let (corners, faces) = rapier3d::parry::transformation::convex_hull(&points);
    assert_eq!(corners.len(), points.len(), "each vertex must be a corner");
    let index = |corner: u32| points.iter().position(|&p| p == corners[corner as usize]);
    let mut lists = vec![Vec::new(); points.len()];
    for [a, b, c] in faces.iter().map(|face| face.map(|i| index(i).unwrap())) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            lists[from].push(to as u32);
        }
    }
    let mut offsets = vec![0];
    for list in &lists {
        offsets.push(offsets[offsets.len() - 1] + list.len() as u32);
    }
    (offsets, lists.concat())
}
