//! Checks the kernels against the general distance between two convex shapes.

use nalgebra::{Isometry3, UnitQuaternion};

use super::{Footprint, Prism, V2};
use crate::geometry::capsule::{Cuboid, Triangle};
use crate::geometry::pieces::{Piece, Pieces, Solid, Tag};
use crate::geometry::{Shape, Support, separation};
use crate::math::{Affine, V3};

const TAG: Tag = Tag { owner: 0, part: 0 };

struct Random(u64);

impl Random {
    fn range(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        low + (high - low) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn vector(&mut self, low: f32, high: f32) -> V3 {
        V3::from_fn(|_, _| self.range(low, high))
    }

    /// Often zero, so that sides are parallel.
    fn angle(&mut self) -> f32 {
        self.range(-3.0, 6.3).max(0.0)
    }
}

fn prism(random: &mut Random) -> (Prism, Support<'static>) {
    let (size, angle) = (random.vector(0.2, 1.0), random.angle());
    let (footprint, shape) = if random.range(0.0, 1.0) < 0.5 {
        let (radius, half_height) = (size.x, size.y);
        (
            Footprint::Disc { radius },
            Shape::Cylinder {
                half_height,
                radius,
            },
        )
    } else {
        let (half, facing) = (size.xz(), V2::new(angle.sin(), angle.cos()));
        (
            Footprint::Rectangle { half, facing },
            Shape::Cuboid { half_extents: size },
        )
    };
    let (base, height) = (random.vector(-0.3, 0.3), 2.0 * size.y);
    let pose = Isometry3::new(base + V3::y() * size.y, V3::y() * angle);
    (
        Prism {
            base,
            height,
            footprint,
        },
        Support::new(shape).transformed(&pose),
    )
}

fn piece(random: &mut Random, kind: u32) -> Pieces<'static> {
    let (mut pieces, centre) = (Pieces::default(), random.vector(-1.5, 2.0));
    let turn = match kind {
        0 => V3::y() * random.angle(),
        _ => random.vector(-2.0, 2.0),
    };
    let pose = Isometry3::from_parts(centre.into(), UnitQuaternion::new(turn));
    match kind {
        0 | 1 => pieces.add_cuboid(
            Cuboid::new(random.vector(0.05, 1.5), &Affine::of(&pose)),
            0.0,
            TAG,
        ),
        5 => {
            let along = random.vector(-1.0, 2.0).map(|part| part.max(0.0));
            pieces.add_solid(Solid::Segment([centre - along, centre + along]), 0.0, TAG);
        }
        6 => {
            // Edges that are level or upright, in a face that may be neither.
            let corners = [(); 3].map(|()| centre + random.vector(-2.0, 2.0).map(f32::round));
            pieces.add_triangle(Triangle::new(corners), TAG);
        }
        _ => {
            // Level, upright or neither.
            let flatten = [
                V3::new(1.0, 0.0, 1.0),
                V3::new(0.0, 1.0, 1.0),
                V3::repeat(1.0),
            ][kind as usize - 2];
            let corners =
                [(); 3].map(|()| centre + random.vector(-2.0, 2.0).component_mul(&flatten));
            pieces.add_triangle(Triangle::new(corners), TAG);
        }
    }
    pieces
}

#[test]
fn each_kernel_agrees_with_the_general_distance() {
    let (mut random, mut overlaps) = (Random(1), 0);
    for case in 0..140_000 {
        let ((prism, general), pieces) = (prism(&mut random), piece(&mut random, case % 7));
        let Some((_, Piece::Convex(other))) = pieces.iter().next() else {
            unreachable!("no half-space is made");
        };
        let wanted = separation(&general, &other).distance;
        // No move goes deeper than this.
        if !(-0.1..0.3).contains(&wanted) {
            continue;
        }
        overlaps += u32::from(wanted < 0.0);
        let mut found = None;
        pieces.near_prism(&prism, wanted + 1e-3, &|_| true, &mut |_, _, at| {
            found = Some(at)
        });
        let at = found.unwrap_or_else(|| panic!("case {case}: nothing at {wanted}"));
        assert!(
            (at.distance - wanted).abs() < 2e-4,
            "case {case}: {at:?} is not at {wanted}"
        );
        let along_normal = at
            .normal
            .dot(&(general.point(-at.normal) - other.point(at.normal)));
        assert!(
            (along_normal - wanted).abs() < 1e-3,
            "case {case}: the normal of {at:?}"
        );
        let on_prism = at.point + at.normal * at.distance;
        let off_piece = separation(&Shape::Point(at.point).into(), &other)
            .distance
            .abs();
        let off_prism = (prism.nearest(on_prism) - on_prism).norm();
        assert!(
            off_piece.max(off_prism) < 5e-3,
            "case {case}: the point of {at:?}"
        );
    }
    assert!(overlaps > 1000, "only {overlaps} overlapped");
}

#[test]
fn the_contact_point_is_the_highest_beside_and_the_innermost_under() {
    let (mut random, mut flush) = (Random(2), 0);
    for case in 0..20_000 {
        let ((prism, _), pieces) = (prism(&mut random), piece(&mut random, 2 + case % 2));
        let Some((_, Piece::Convex(other))) = pieces.iter().next() else {
            unreachable!("no half-space is made");
        };
        let (Shape::Triangle([a, b, c]), mut found) = (other.shape, None) else {
            unreachable!("only triangles are made");
        };
        pieces.near_prism(&prism, 0.3, &|_| true, &mut |_, _, at| found = Some(at));
        let is_flat = |normal: V3| normal.y == 0.0 || normal.xz() == V2::zeros();
        let Some(at) = found.filter(|at| at.distance > -0.1 && is_flat(at.normal)) else {
            continue;
        };
        let rank = |point: V3| match at.normal.y {
            0.0 => -point.y,
            _ => (point - prism.base).xz().norm(),
        };
        for _ in 0..50 {
            let weights = random.vector(0.0, 1.0);
            let point = (a * weights.x + b * weights.y + c * weights.z) / weights.sum();
            let on_prism = point + at.normal * at.distance;
            if (prism.nearest(on_prism) - on_prism).norm() < 1e-6 {
                flush += 1;
                assert!(
                    rank(at.point) < rank(point) + 0.02,
                    "case {case}: {point} is better than {at:?}"
                );
            }
        }
    }
    assert!(flush > 10_000, "only {flush} points were in contact");
}
