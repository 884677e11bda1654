//! Flat, empty, coincident and absurd shapes: no NaN from finite input, and no hang or panic.

use charctl_core::geometry::{Hull, Shape, Support, cast, separation};

use crate::*;

fn flat_shapes() -> Vec<Support<'static>> {
    let (zero, x) = (V3::zeros(), V3::x());
    let mut shapes: Vec<Support<'_>> = [
        Shape::Point(zero),
        Shape::Segment([x, x]),
        Shape::Segment([-x, x]),
        Shape::Triangle([zero; 3]),
        Shape::Triangle([-x, zero, x]),
        Shape::Triangle([-x, x, V3::y() * 1e-30]),
        Shape::Sphere { radius: 0.0 },
        Shape::Hull(Hull::new(&[])),
        Shape::Hull(Hull::new(&[[0.5; 3]; 5])),
    ]
    .map(Support::new)
    .into();
    for (half_height, radius) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)] {
        shapes.push(
            Shape::Cylinder {
                half_height,
                radius,
            }
            .into(),
        );
        shapes.push(
            Shape::Cone {
                half_height,
                radius,
            }
            .into(),
        );
        shapes.push(cuboid(V3::new(radius, half_height, radius)));
    }
    for kind in 0..KINDS {
        for scale in [
            zero,
            V3::new(1.0, 0.0, 1.0),
            V3::repeat(1.0),
            V3::repeat(1e-20),
            V3::repeat(1e9),
        ] {
            shapes.push(Support::new(shape(kind)).scaled(scale));
        }
    }
    shapes
}

fn is_finite(vectors: &[V3]) -> bool {
    vectors.iter().flatten().all(|x| x.is_finite())
}

#[test]
fn any_direction_gives_a_point() {
    for shape in flat_shapes() {
        for direction in [
            V3::zeros(),
            V3::y(),
            V3::repeat(f32::MAX),
            V3::repeat(1e-44),
        ] {
            assert!(is_finite(&[shape.point(direction)]), "{shape:?}");
        }
    }
}

#[test]
fn any_pair_gives_finite_answers_with_unit_normals() {
    let shapes = flat_shapes();
    for (a, b) in shapes
        .iter()
        .flat_map(|a| shapes.iter().map(move |b| (a, b)))
    {
        for offset in [V3::zeros(), V3::x(), V3::y() * 1e-7, V3::new(0.3, 2.0, 0.0)] {
            let a = a.clone().transformed(&offset.into());
            let found = separation(&a, b);
            let parts = [found.point_a, found.point_b, V3::repeat(found.distance)];
            let is_sound = is_finite(&parts) && (found.normal.norm() - 1.0).abs() < 1e-5;
            assert!(is_sound, "{found:?}\n{a:?}\n{b:?}");

            for motion in [V3::zeros(), offset * -2.0, V3::y() * -1e30] {
                let Some(hit) = cast(&a, motion, b) else {
                    continue;
                };
                let is_sound = (0.0..=1.0).contains(&hit.fraction)
                    && is_finite(&[hit.point])
                    && (hit.normal.norm() - 1.0).abs() < 1e-5;
                assert!(is_sound, "{hit:?}\n{a:?}\n{b:?}");
            }
        }
    }
}

#[test]
fn a_shape_in_its_own_place_is_as_deep_as_it_is_narrow() {
    for (kind, width) in [
        (0, 0.0),
        (1, 0.0),
        (2, 0.0),
        (3, 0.8),
        (4, 0.8),
        (5, 0.6),
        (6, 0.8),
    ] {
        let shape = Support::new(shape(kind));
        assert_close(separation(&shape, &shape).distance, -width, 2e-3);
    }
}

#[test]
fn what_is_not_finite_is_never_hit_outside_the_motion() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let bad = V3::new(0.5, bad, 0.5);
        for good in (0..KINDS).map(|kind| Support::new(shape(kind))) {
            let far = good.clone().transformed(&(V3::x() * 5.0).into());
            for (other, motion) in [
                (cuboid(bad), V3::x()),
                (Shape::Triangle([bad, V3::x(), V3::z()]).into(), V3::x()),
                (good.clone().transformed(&bad.into()), V3::x()),
                (good.clone().scaled(bad), V3::x()),
                (far, bad),
            ] {
                let hit = cast(&good, motion, &other);
                assert!(hit.is_none_or(|hit| (0.0..=1.0).contains(&hit.fraction)));
            }
        }
    }
}
