//! `Support`: each kind, its radii, and its transforms.

use std::any::Any;

use charctl_core::geometry::{Custom, Hull, Shape, Support};
use proptest::prelude::*;

use crate::*;

const BY: f32 = 1e-5;

/// Points on an egg, spread by the golden angle.
fn egg(count: u16) -> Vec<[f32; 3]> {
    let point = |i: u16| {
        let y = 1.0 - (2.0 * f32::from(i) + 1.0) / f32::from(count);
        let (around, out) = (2.399_963 * f32::from(i), (1.0 - y * y).sqrt());
        [out * around.cos(), 0.6 * y, 1.4 * out * around.sin()]
    };
    (0..count).map(point).collect()
}

/// Uniform, non-uniform, and either of those mirrored.
fn scale() -> impl Strategy<Value = V3> {
    let size = || 0.2..3.0_f32;
    let sizes = prop_oneof![
        size().prop_map(V3::repeat),
        [size(), size(), size()].prop_map(V3::from)
    ];
    (sizes, vector(1.0)).prop_map(|(size, sign)| size.zip_map(&sign, f32::copysign))
}

#[test]
fn each_kind_gives_its_farthest_point() {
    let [a, b, _, _] = TETRAHEDRON;
    let slant = V3::new(3.0, -12.0, 4.0);
    let ball = slant * (0.4 / 13.0);
    let wanted: [V3; KINDS] = [
        a.into(),
        b.into(),
        b.into(),
        ball,
        ball - V3::y() * 0.6,
        V3::new(0.3, -0.5, 0.7),
        V3::new(0.24, -0.6, 0.32),
        V3::new(0.24, -0.6, 0.32),
        b.into(),
    ];
    for (kind, wanted) in wanted.into_iter().enumerate() {
        for length in [1e-30, 1.0, 1e30] {
            assert_near(Support::new(shape(kind)).point(slant * length), wanted, BY);
        }
    }
    assert_near(Support::new(shape(7)).point(-slant), V3::y() * 0.6, BY);
}

#[test]
fn a_custom_shape_is_asked_along_unit_vectors() {
    let closure = |direction: V3| direction * 2.0;
    let by_data =
        |radius: &dyn Any, direction: V3| direction * *radius.downcast_ref::<f32>().unwrap();
    for custom in [Custom::new(&closure), Custom::with_data(&2.0_f32, by_data)] {
        let ball = Support::new(Shape::Custom(custom)).scaled(V3::repeat(3.0));
        assert_near(
            ball.point(V3::new(0.0, 30.0, 40.0)),
            V3::new(0.0, 3.6, 4.8),
            BY,
        );
    }
}

#[test]
fn a_sphere_that_is_scaled_unevenly_is_an_ellipsoid() {
    let ball = Support::new(Shape::Sphere { radius: 1.0 }).excluding_radius();
    let egg = ball.scaled(V3::new(3.0, -4.0, 1.0));
    assert_eq!(egg.convex_radius(), 0.0);
    assert_near(
        egg.point(V3::new(1.0, 1.0, 0.0)),
        V3::new(1.8, 3.2, 0.0),
        BY,
    );
}

#[test]
fn neighbour_lists_that_do_not_fit_are_not_used() {
    let vertices = egg(40);
    let offsets: Vec<u32> = (0..=40).collect();
    let scanned = Support::new(Shape::Hull(Hull::new(&vertices)));
    for (offsets, neighbours) in [
        (&offsets[..7], &[0; 40][..]),
        (&offsets, &[]),
        (&offsets, &[999; 40]),
        (&[0; 41], &[0; 40]),
    ] {
        let hull = Hull::new(&vertices).with_neighbours(offsets, neighbours);
        let found = Support::new(Shape::Hull(hull)).point(-V3::y());
        assert_eq!(found, scanned.point(-V3::y()));
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_other_point_is_farther(
        kind in 0..KINDS, scale in scale(), pose in pose(3.0), d in direction(), other in direction(),
    ) {
        let shape = Support::new(shape(kind)).rounded(0.1).scaled(scale).transformed(&pose);
        prop_assert!(shape.point(d).dot(&d) >= shape.point(other).dot(&d) - BY);
    }

    #[test]
    fn an_excluded_radius_is_reported(kind in 0..KINDS, size in -3.0..3.0_f32, d in direction()) {
        let whole = Support::new(shape(kind)).rounded(0.1).scaled(V3::repeat(size));
        let core = whole.clone().excluding_radius();
        let own = if matches!(shape(kind), Shape::Sphere { .. } | Shape::Capsule { .. }) { 0.4 } else { 0.0 };
        assert_eq!(whole.convex_radius(), 0.0);
        assert_close(core.convex_radius(), (own + 0.1) * size.abs(), BY);
        assert_near(core.point(d) + d * core.convex_radius(), whole.point(d), BY);
    }

    #[test]
    fn an_extra_radius_is_never_scaled_or_left_out(kind in 0..KINDS, scale in scale(), d in direction()) {
        let bare = Support::new(shape(kind)).excluding_radius();
        let grown = bare.clone().with_extra_radius(0.25).scaled(scale);
        let bare = bare.scaled(scale);
        assert_eq!(grown.convex_radius(), bare.convex_radius());
        assert_near(grown.point(d * 7.0), bare.point(d * 7.0) + d * 0.25, BY);
    }

    #[test]
    fn transforms_apply_in_order(kind in 0..KINDS, first in pose(3.0), then in pose(3.0), d in direction()) {
        let both = then * first;
        let local = Support::new(shape(kind)).point(both.inverse_transform_vector(&d));
        let found = placed(kind, &first).transformed(&then).point(d);
        assert_near(found, both.transform_point(&local.into()).coords, 10.0 * BY);
    }

    #[test]
    fn scaling_a_hull_is_scaling_its_vertices(scale in scale(), d in direction()) {
        let scaled = TETRAHEDRON.map(|p| V3::from(p).component_mul(&scale).into());
        let wanted = Support::new(Shape::Hull(Hull::new(&scaled))).point(d);
        assert_near(Support::new(shape(8)).scaled(scale).point(d), wanted, BY);
    }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn a_climb_finds_what_a_scan_does(
        count in 33..300_u16, scale in scale(), directions in prop::collection::vec(direction(), 100),
    ) {
        let vertices = egg(count);
        let (offsets, neighbours) = neighbour_lists(&vertices);
        let [scanned, climbed] = [Hull::new(&vertices), Hull::new(&vertices).with_neighbours(&offsets, &neighbours)]
            .map(|hull| Support::new(Shape::Hull(hull)).scaled(scale));
        for d in directions {
            assert_close(climbed.point(d).dot(&d), scanned.point(d).dot(&d), BY);
        }
    }
}
