//! Tests each fast kernel against a slow twin in double precision.
//!
//! The twin knows only the distance from a point to a shape. That is convex along the axis, so a
//! ternary search finds its least.

use nalgebra::{Isometry3, UnitQuaternion, Vector2};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestCaseResult};

use super::{Axis, Convex, Cuboid, Proximity, Triangle, TrianglePack, to_half_space, to_segment};
use crate::geometry::{Hull, Shape, Support};
use crate::math::{Affine, V3, V3d, narrow, widen};

/// How far a kernel may be out on shapes a few metres wide, in metres.
const TOLERANCE: f64 = 2e-5;
/// Nearer than this, in metres, the axis may count as inside.
const INSIDE: f64 = 1e-4;
/// Farther than anything here, in metres.
const ANYWHERE: f32 = 1e3;

fn twin(axis: &Axis, to_shape: &impl Fn(V3d) -> f64) -> f64 {
    let at = |height: f64| to_shape(widen(axis.base) + V3d::y() * height);
    let (mut low, mut high) = (0.0, f64::from(axis.length));
    for _ in 0..50 {
        let third = (high - low) / 3.0;
        if at(low + third) < at(high - third) {
            high -= third;
        } else {
            low += third;
        }
    }
    at(low)
}

fn point_to_segment(p: V3d, a: V3d, b: V3d) -> f64 {
    let share = (p - a).dot(&(b - a)) / (b - a).norm_squared().max(f64::MIN_POSITIVE);
    (a.lerp(&b, share.clamp(0.0, 1.0)) - p).norm()
}

fn point_to_triangle(p: V3d, corners: [V3; 3]) -> f64 {
    let [a, b, c] = corners.map(widen);
    let edges = [(a, b), (b, c), (c, a)];
    if let Some(normal) = (b - a).cross(&(c - a)).try_normalize(1e-12)
        && (edges.iter()).all(|(from, to)| (to - from).cross(&(p - from)).dot(&normal) >= 0.0)
    {
        return (p - a).dot(&normal).abs();
    }
    let distances = edges.map(|(from, to)| point_to_segment(p, from, to));
    distances.into_iter().fold(f64::INFINITY, f64::min)
}

fn point_to_box(p: V3d, half: V3) -> f64 {
    (p.abs() - widen(half)).sup(&V3d::zeros()).norm()
}

/// The hull's faces are among the triangles of any three vertices. A point is inside if it is
/// behind every triangle that has all the vertices behind it.
fn point_to_hull(p: V3d, vertices: &[V3]) -> f64 {
    let (mut nearest, mut is_inside) = (f64::INFINITY, true);
    for (i, &a) in vertices.iter().enumerate() {
        for (j, &b) in vertices[..i].iter().enumerate() {
            for &c in &vertices[..j] {
                nearest = nearest.min(point_to_triangle(p, [a, b, c]));
                let normal = (widen(b) - widen(a)).cross(&(widen(c) - widen(a)));
                let side = normal.dot(&(p - widen(a))).signum();
                let height = |v: &V3| side * normal.dot(&(widen(*v) - widen(a)));
                is_inside &= vertices.iter().any(|v| height(v) > 1e-12);
            }
        }
    }
    if is_inside { 0.0 } else { nearest }
}

/// What holds of every answer: its normal is a unit vector, and its point is on the shape.
fn check_sound(found: &Proximity, to_shape: &impl Fn(V3d) -> f64, by: f64) -> TestCaseResult {
    prop_assert!((found.normal.norm() - 1.0).abs() < 1e-4, "{found:?}");
    let off = to_shape(widen(found.point));
    prop_assert!(off <= by, "{found:?} is {off} m off the shape");
    Ok(())
}

/// Compares a kernel's answer, where it looked no farther than `within`, with the twin's.
fn check(
    found: Option<Proximity>,
    (axis, within): (&Axis, f32),
    to_shape: impl Fn(V3d) -> f64,
    by: f64,
) -> TestCaseResult {
    let wanted = twin(axis, &to_shape);
    let Some(found) = found else {
        prop_assert!(wanted >= f64::from(within) - by, "missed, {wanted} m away");
        return Ok(());
    };
    let distance = f64::from(found.distance);
    prop_assert!(found.distance <= within + 1e-6, "{found:?}");
    prop_assert!(
        (distance.max(0.0) - wanted).abs() <= by,
        "{found:?}: {wanted}"
    );
    if wanted < INSIDE {
        prop_assert!((found.normal.norm() - 1.0).abs() < 1e-4, "{found:?}");
        return Ok(());
    }
    check_sound(&found, &to_shape, by)?;
    let reached = found.point + found.normal * found.distance;
    let off = f64::from((axis.nearest(reached) - reached).norm());
    prop_assert!(off <= by, "the normal of {found:?} misses by {off} m");
    Ok(())
}

/// An axis that is inside a solid must be just free after the way out, and after no shorter one.
fn check_way_out(found: &Proximity, axis: &Axis, to_shape: impl Fn(V3d) -> f64) -> TestCaseResult {
    let after = |motion: V3| {
        let base = axis.base + motion;
        twin(&Axis { base, ..*axis }, &to_shape)
    };
    let (depth, margin) = (-found.distance, 1e-3);
    let gap = after(found.normal * (depth + margin));
    prop_assert!((gap - f64::from(margin)).abs() < INSIDE, "{found:?}: {gap}");
    for direction in (0..3).flat_map(|i| [V3::ith(i, 1.0), V3::ith(i, -1.0)]) {
        let direction = (direction + found.normal * 0.9).normalize();
        prop_assert!(after(direction * depth) < INSIDE, "{direction:?} is better");
    }
    Ok(())
}

fn check_triangles(corners: &[[V3; 3]], axis: &Axis, within: f32, by: f64) -> TestCaseResult {
    let triangles: Vec<_> = corners.iter().copied().map(Triangle::new).collect();
    let mut found = vec![None; corners.len()];
    TrianglePack::new(&triangles).proximities(&triangles, axis, within, |lane, proximity| {
        assert!(
            found[lane].replace(proximity).is_none(),
            "lane {lane} twice"
        );
    });
    (found.into_iter().zip(corners))
        .try_for_each(|(found, &t)| check(found, (axis, within), |p| point_to_triangle(p, t), by))
}

/// Asks one `Convex` again and again as the axis wanders, so that it starts from its last answer.
fn check_warm(shape: Support<'_>, path: &Path, to_shape: impl Fn(V3d) -> f64) -> TestCaseResult {
    let convex = Convex::new(shape);
    let mut axis = path.0;
    for &(stride, within) in &path.1 {
        axis.base += stride;
        let found = convex.proximity(&axis, within);
        check(found, (&axis, within), &to_shape, TOLERANCE)?;
    }
    Ok(())
}

/// Often a round number, so that things are parallel, level or coincident, as in real levels.
fn number(most: f32) -> impl Strategy<Value = f32> {
    prop_oneof![
        -most..most,
        (-2..=2_i8).prop_map(move |i| f32::from(i) * most / 2.0)
    ]
}

fn vector(most: f32) -> impl Strategy<Value = V3> {
    [number(most), number(most), number(most)].prop_map(V3::from)
}

/// With no three in a line and no four in a plane.
fn general_vector() -> impl Strategy<Value = V3> {
    [-1.5..1.5_f32, -1.5..1.5, -1.5..1.5].prop_map(V3::from)
}

fn axis() -> impl Strategy<Value = Axis> {
    (vector(2.0), number(2.0)).prop_map(|(base, length)| Axis {
        base,
        length: length.abs(),
    })
}

fn within() -> impl Strategy<Value = f32> {
    prop_oneof![Just(ANYWHERE), 0.05..2.0_f32]
}

fn pose() -> impl Strategy<Value = Isometry3<f32>> {
    let turn = prop_oneof![
        Just(V3::zeros()),
        vector(1e-4),
        vector(std::f32::consts::PI)
    ];
    (vector(1.0), turn)
        .prop_map(|(at, turn)| Isometry3::from_parts(at.into(), UnitQuaternion::new(turn)))
}

/// Where an axis starts, and each stride with how far to look after it.
type Path = (Axis, Vec<(V3, f32)>);

fn path() -> impl Strategy<Value = Path> {
    let stride = prop_oneof![Just(V3::zeros()), vector(0.05), vector(1.0)];
    (axis(), vec((stride, within()), 6))
}

fn triangle() -> impl Strategy<Value = [V3; 3]> {
    [vector(2.0), vector(2.0), vector(2.0)]
}

/// From 1 cm wide down to a line, a segment with a doubled corner, or a point.
fn sliver() -> impl Strategy<Value = [V3; 3]> {
    let width = prop_oneof![Just(0.0), (-7.0..-2.0_f32).prop_map(|e| 10_f32.powf(e))];
    (triangle(), number(1.0), width, 0..3_usize).prop_map(|([a, b, out], share, width, first)| {
        let mut corners = [a, b, a.lerp(&b, share) + out * width];
        corners.rotate_left(first);
        corners
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn segments(axis in axis(), a in vector(2.0), b in vector(2.0), size in number(1.0)) {
        let b = a.lerp(&b, size.powi(3));
        let to_shape = |p| point_to_segment(p, widen(a), widen(b));
        check(Some(to_segment(&axis, [a, b])), (&axis, ANYWHERE), to_shape, TOLERANCE)?;
    }

    #[test]
    fn half_spaces(axis in axis(), pose in pose(), offset in number(2.0)) {
        let normal = pose.rotation * V3::y();
        let height = |p: V3d| widen(normal).dot(&p) - f64::from(offset);
        let found = to_half_space(&axis, normal, offset);
        prop_assert!((f64::from(found.distance) - twin(&axis, &height)).abs() <= TOLERANCE);
        check_sound(&found, &|p| height(p).abs(), TOLERANCE)?;
    }

    #[test]
    fn cuboids(axis in axis(), pose in pose(), half in vector(2.0), within in within()) {
        let pose = Affine::of(&pose);
        let to_shape = |p| point_to_box(pose.undo(p), half.abs());
        let found = Cuboid::new(half, &pose).proximity(&axis, within);
        check(found, (&axis, within), to_shape, TOLERANCE)?;
        if let Some(found) = found.filter(|found| found.distance < 0.0) {
            check_way_out(&found, &axis, to_shape)?;
        }
    }

    #[test]
    fn the_top_of_a_cuboid_ten_kilometres_wide(axis in axis(), pose in pose(), at in vector(4e3)) {
        let half = V3::new(5e3, 10.0, 5e3);
        let mut pose = Affine::of(&pose);
        pose.shift -= pose.linear * widen(V3::new(at.x, half.y, at.z));
        let found = Cuboid::new(half, &pose).proximity(&axis, ANYWHERE);
        check(found, (&axis, ANYWHERE), |p| point_to_box(pose.undo(p), half), TOLERANCE)?;
    }

    #[test]
    fn triangles(axis in axis(), corners in vec(triangle(), 1..=4), within in within()) {
        check_triangles(&corners, &axis, within, TOLERANCE)?;
    }

    /// A sliver counts as its edges, which may be half its width from its middle.
    #[test]
    fn slivers(axis in axis(), corners in vec(sliver(), 1..=4), within in within()) {
        check_triangles(&corners, &axis, within, 10.0 * TOLERANCE)?;
    }

    #[test]
    fn a_triangle_is_alike_in_every_lane(axis in axis(), corners in triangle(), other in sliver()) {
        let triangles = [corners, other, corners, corners].map(Triangle::new);
        let mut found = Vec::new();
        TrianglePack::new(&triangles).proximities(&triangles, &axis, ANYWHERE, |_, p| found.push(p));
        prop_assert_eq!([found[2], found[3]], [found[0]; 2]);
    }

    #[test]
    fn a_pierced_triangle_is_left_along_its_normal(
        corners in [general_vector(), general_vector(), general_vector()],
        below in 0.1..0.9_f32,
    ) {
        let base = corners.iter().sum::<V3>() / 3.0 - V3::y() * below;
        let (mut axis, triangles) = (Axis { base, length: 1.0 }, [Triangle::new(corners)]);
        let mut found = None;
        TrianglePack::new(&triangles).proximities(&triangles, &axis, 0.3, |_, p| found = Some(p));
        let found = found.unwrap();
        axis.base -= found.normal * found.distance;
        let gap = found.normal.dot(&(axis.end_against(found.normal) - corners[0]));
        prop_assert!(f64::from(gap.abs()) < INSIDE, "{found:?} leaves {gap} m");
    }

    #[test]
    fn warm_cuboids(path in path(), pose in pose(), half in vector(2.0)) {
        let half_extents = half.abs();
        let shape = Support::new(Shape::Cuboid { half_extents }).transformed(&pose);
        check_warm(shape, &path, |p| point_to_box(Affine::of(&pose).undo(p), half_extents))?;
    }

    #[test]
    fn warm_cylinders(path in path(), pose in pose(), half_height in 0.01..2_f32, radius in 0.01..2_f32) {
        let shape = Support::new(Shape::Cylinder { half_height, radius }).transformed(&pose);
        check_warm(shape, &path, |p| {
            let p = Affine::of(&pose).undo(p);
            let section = V3d::new(Vector2::new(p.x, p.z).norm(), p.y, 0.0);
            point_to_box(section, V3::new(radius, half_height, 0.0))
        })?;
    }

    #[test]
    fn warm_cones(path in path(), pose in pose(), half_height in 0.01..2_f32, radius in 0.01..2_f32) {
        let shape = Support::new(Shape::Cone { half_height, radius }).transformed(&pose);
        let (apex, rim) = (V3::y() * half_height, V3::x() * radius);
        check_warm(shape, &path, |p| {
            let p = Affine::of(&pose).undo(p);
            let section = V3d::new(Vector2::new(p.x, p.z).norm(), p.y, 0.0);
            point_to_triangle(section, [apex, rim - apex, -rim - apex])
        })?;
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn warm_hulls(path in path(), vertices in vec(general_vector(), 4..8)) {
        let arrays: Vec<[f32; 3]> = vertices.iter().map(|&v| v.into()).collect();
        let hull = Support::new(Shape::Hull(Hull::new(&arrays)));
        let to_shape = |p| point_to_hull(p, &vertices);
        check_warm(hull.clone(), &path, to_shape)?;

        let middle = narrow(vertices.iter().map(|&v| widen(v)).sum::<V3d>() / vertices.len() as f64);
        let axis = Axis { base: middle, ..path.0 };
        check_way_out(&Convex::new(hull).proximity(&axis, 1.0).unwrap(), &axis, to_shape)?;
    }
}
