//! parry as a second opinion, on shapes small enough for its single precision.

use charctl_core::geometry::{Shape, cast, separation};
use proptest::prelude::*;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::{Pose, SharedShape, Vector};

use crate::*;

/// How far parry's answers may be from ours, in metres.
const BY: f32 = 5e-3;
/// The kinds before this one have no volume.
const FIRST_SOLID: usize = 3;

fn in_parry(kind: usize) -> SharedShape {
    match shape(kind) {
        Shape::Segment([a, b]) => SharedShape::segment(a.into(), b.into()),
        Shape::Triangle([a, b, c]) => SharedShape::triangle(a.into(), b.into(), c.into()),
        Shape::Sphere { radius } => SharedShape::ball(radius),
        Shape::Capsule {
            half_height,
            radius,
        } => SharedShape::capsule_y(half_height, radius),
        Shape::Cuboid { half_extents: h } => SharedShape::cuboid(h.x, h.y, h.z),
        Shape::Cylinder {
            half_height,
            radius,
        } => SharedShape::cylinder(half_height, radius),
        Shape::Cone {
            half_height,
            radius,
        } => SharedShape::cone(half_height, radius),
        Shape::Hull(_) => SharedShape::convex_hull(&TETRAHEDRON.map(Vector::from)).unwrap(),
        other => unreachable!("parry has no {other:?}"),
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn support_points_agree(kind in 1..KINDS, pose in pose(2.0), d in direction()) {
        let theirs = in_parry(kind).as_support_map().unwrap().support_point(&pose.into(), d.into());
        assert_near(placed(kind, &pose).point(d), theirs.into(), 1e-4);
    }

    #[test]
    fn distances_and_depths_agree(
        kinds in [1..KINDS, FIRST_SOLID..KINDS], poses in [pose(0.8), pose(0.8)],
    ) {
        let [first, second] = [0, 1].map(|i| placed(kinds[i], &poses[i]));
        let ours = separation(&first, &second);
        let ([a, b], [at_a, at_b]) = (kinds.map(in_parry), poses.map(Pose::from));
        let theirs = query::contact(&at_a, &*a, &at_b, &*b, 10.0).unwrap().unwrap();
        // Now and then parry stops early, at a distance that its own normal does not bear out.
        let borne_out = gap_along(&first, &second, theirs.normal2.into());
        prop_assert!(ours.distance >= borne_out - 1e-4, "{ours:?} against {borne_out}");
        prop_assume!((borne_out - theirs.dist).abs() <= BY / 5.0);
        assert_close(ours.distance, theirs.dist, BY);
    }

    #[test]
    fn casts_agree(
        kinds in [FIRST_SOLID..KINDS, FIRST_SOLID..KINDS], poses in [pose(0.1), pose(0.1)],
        from in direction(),
    ) {
        let (mut poses, motion) = (poses, from * -3.0);
        poses[0].translation.vector -= motion;
        let ours = cast(&placed(kinds[0], &poses[0]), motion, &placed(kinds[1], &poses[1]));
        let ([a, b], [at_a, at_b]) = (kinds.map(in_parry), poses.map(Pose::from));
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let theirs = query::cast_shapes(&at_a, motion.into(), &*a, &at_b, Vector::ZERO, &*b, options);
        assert_close(ours.unwrap().fraction * 3.0, theirs.unwrap().unwrap().time_of_impact * 3.0, BY);
    }
}
