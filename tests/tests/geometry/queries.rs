//! `separation` and `cast`, against closed forms and against their own definitions.

use charctl_core::geometry::{Shape, Support, cast, separation};
use charctl_core::nalgebra::Isometry3;
use proptest::prelude::*;

use crate::*;

const BY: f32 = 2e-5;
/// Where two curved cores overlap, the depth comes from a polytope of bounded size.
const DEPTH_BY: f32 = 2e-3;

fn ball(centre: V3, radius: f32) -> Support<'static> {
    Support::new(Shape::Sphere { radius }).transformed(&centre.into())
}

#[test]
fn a_cast_that_starts_in_touch_hits_at_once() {
    let block = cuboid(V3::repeat(1.0));
    for height in [0.0, 1.2, 1.5] {
        let hit = cast(&ball(V3::y() * height, 0.5), V3::y(), &block);
        assert_eq!(hit.unwrap().fraction, 0.0);
    }
}

#[test]
fn a_cast_misses_what_is_behind_beside_or_beyond_it() {
    let (block, ball) = (cuboid(V3::repeat(1.0)), ball(V3::y() * 1.501, 0.5));
    for motion in [V3::y(), V3::x() * 9.0, V3::y() * -0.0009, V3::zeros()] {
        assert_eq!(cast(&ball, motion, &block), None, "{motion:?}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn two_balls(centre in vector(2.0), d in direction(), apart in 0.01..3.0_f32) {
        let found = separation(&ball(centre + d * apart, 0.4), &ball(centre, 0.7));
        assert_close(found.distance, apart - 1.1, BY);
        assert_near(found.normal, d, 1e-4);
        assert_near(found.point_a, centre + d * (apart - 0.4), 1e-4);
        assert_near(found.point_b, centre + d * 0.7, 1e-4);
    }

    /// Along the axes, two boxes lie as a point does to a box of both their sizes.
    #[test]
    fn two_boxes(a in vector(1.0), b in vector(1.0), offset in vector(1.5), frame in pose(2.0)) {
        let excess = offset.abs() - a.abs() - b.abs();
        let wanted = excess.sup(&V3::zeros()).norm() + excess.max().min(0.0);
        let a = cuboid(a.abs()).transformed(&offset.into()).transformed(&frame);
        assert_close(separation(&a, &cuboid(b.abs()).transformed(&frame)).distance, wanted, BY);
    }

    /// The distance is the greatest gap along any direction, and the normal is that direction.
    #[test]
    fn any_two_shapes(
        kinds in [0..KINDS, 0..KINDS], poses in [pose(0.7), pose(0.7)],
        others in prop::collection::vec(direction(), 20),
    ) {
        let [a, b] = [0, 1].map(|i| placed(kinds[i], &poses[i]));
        let found = separation(&a, &b);
        let by = if found.distance < 0.0 { DEPTH_BY } else { 10.0 * BY };
        assert_close(found.normal.norm(), 1.0, BY);
        assert_close(gap_along(&a, &b, found.normal), found.distance, 10.0 * BY);
        assert_close(separation(&b, &a).distance, found.distance, by);
        assert_near(found.point_a - found.point_b, found.normal * found.distance, by);
        for (shape, point) in [(&a, found.point_a), (&b, found.point_b)] {
            assert_close(separation(&Shape::Point(point).into(), shape).distance, 0.0, by);
        }
        for other in others {
            prop_assert!(gap_along(&a, &b, other) <= found.distance + by);
        }
    }

    #[test]
    fn a_ball_cast_at_a_ball(from in direction(), aim in vector(1.1)) {
        let (start, motion) = (from * 4.0, (aim - from * 4.0) * 2.0);
        let nearest = -start.dot(&motion) / motion.norm_squared();
        let inside = 1.1 * 1.1 - (start + motion * nearest).norm_squared();
        prop_assume!(inside.abs() > 1e-2);
        let hit = cast(&ball(start, 0.4), motion, &ball(V3::zeros(), 0.7));
        prop_assert_eq!(hit.is_some(), inside > 0.0);
        if let Some(hit) = hit {
            let fraction = nearest - inside.sqrt() / motion.norm();
            assert_close(hit.fraction, fraction, BY);
            assert_near(hit.normal, (start + motion * fraction) / 1.1, 10.0 * BY);
            assert_near(hit.point, hit.normal * 0.7, BY);
        }
    }

    #[test]
    fn any_shape_cast_at_a_floor_ten_kilometres_wide(
        kind in 0..KINDS, pose in pose(0.5), drift in vector(20.0), far in vector(4e3),
    ) {
        let centre = V3::new(far.x, -3.0, far.z);
        let floor = cuboid(V3::new(5e3, 1.0, 5e3)).transformed(&centre.into());
        let shape = placed(kind, &pose);
        let hit = cast(&shape, V3::new(drift.x, -4.0, drift.z), &floor).unwrap();
        assert_close(hit.fraction * 4.0, shape.point(-V3::y()).y + 2.0, BY);
        assert_near(hit.normal, V3::y(), 1e-3);
    }

    #[test]
    fn a_cast_is_free_up_to_its_hit(
        kinds in [0..KINDS, 0..KINDS], poses in [pose(0.5), pose(0.5)], from in direction(),
    ) {
        let (start, motion) = (from * 4.0, from * -8.0);
        let at = |fraction: f32| placed(kinds[0], &poses[0]).transformed(&Isometry3::from(start + motion * fraction));
        let target = placed(kinds[1], &poses[1]);
        let hit = cast(&at(0.0), motion, &target);
        let free = hit.map_or(1.0, |hit| hit.fraction);
        for i in 0..40_u8 {
            prop_assert!(separation(&at(free * f32::from(i) / 40.0), &target).distance > 0.0);
        }
        if let Some(hit) = hit {
            assert_close(separation(&at(hit.fraction), &target).distance, 0.0, BY);
            assert_close(separation(&Shape::Point(hit.point).into(), &target).distance, 0.0, BY);
            assert_close(gap_along(&at(hit.fraction), &target, hit.normal), 0.0, 1e-3);
        }
    }
}
