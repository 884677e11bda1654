//! A prism against a box that is upright too, in closed form: one gap from above, and one along Y.

use super::footprint::{Footprint, Prism, V2, axes};
use crate::geometry::capsule::{Proximity, Upright};
use crate::math::V3;

/// An axis of the box wins over one of the footprint's that is better by less than this, in metres.
const TIE: f32 = 1e-6;
/// A point within this share of the footprint's size of the contact is part of it.
const PART_OF_CONTACT: f32 = 1e-3;

/// The gap as seen from above, along the box's axes and from the prism's.
struct Gap {
    distance: f32,
    normal: V2,
    point: V2,
}

pub(crate) fn to_upright_cuboid(prism: &Prism, cuboid: &Upright, within: f32) -> Option<Proximity> {
    let (above, below) = (-cuboid.top, cuboid.bottom - prism.height);
    let (vertical, up, edge) = if above >= below {
        (above, 1.0, cuboid.top)
    } else {
        (below, -1.0, cuboid.bottom)
    };
    if vertical > within {
        return None;
    }
    let nearest = cuboid.clamp(V2::zeros());
    let is_over = nearest == V2::zeros();
    // With the axis over or under it, its face is the nearest part.
    if is_over && vertical >= 0.0 {
        return Some(Proximity {
            distance: vertical,
            normal: V3::y() * up,
            point: prism.base + V3::y() * edge,
            on_face: true,
        });
    }
    let footprint = match prism.footprint {
        Footprint::Rectangle { half, facing } => Footprint::Rectangle {
            half,
            facing: V2::from(cuboid.axes.map(|axis| axis.dot(&facing))),
        },
        disc => disc,
    };
    let mut level = match footprint {
        Footprint::Disc { radius } if !is_over => Gap {
            distance: nearest.norm() - radius,
            normal: -nearest.normalize(),
            point: nearest,
        },
        Footprint::Disc { .. } => by_sides(&footprint, cuboid),
        Footprint::Rectangle { half, facing } => {
            to_rectangle(&footprint, (half, facing), cuboid, within)?
        }
    };
    let is_beside = level.distance > vertical.min(0.0);
    let shifted = nearest + level.normal * if is_beside { level.distance } else { 0.0 };
    let is_part =
        (footprint.nearest(shifted) - shifted).norm() <= PART_OF_CONTACT * footprint.outer_radius();
    if is_part && !(is_over && is_beside) {
        level.point = nearest;
    }

    let (distance, [across, along], height, on_face) = if !is_beside {
        (vertical, [0.0, up], edge, is_over)
    } else if vertical > 0.0 {
        let distance = V2::new(level.distance, vertical).norm();
        (
            distance,
            [level.distance / distance, up * vertical / distance],
            edge,
            false,
        )
    } else {
        let is_a_side = level.normal.x == 0.0 || level.normal.y == 0.0;
        (
            level.distance,
            [1.0, 0.0],
            cuboid.top.min(prism.height),
            is_a_side && prism.height < cuboid.top,
        )
    };
    let in_frame = |v: V2, y: f32| {
        let level = cuboid.axes[0] * v.x + cuboid.axes[1] * v.y;
        V3::new(level.x, y, level.y)
    };
    (distance <= within).then(|| Proximity {
        distance,
        normal: in_frame(level.normal * across, along),
        point: prism.base + in_frame(level.point, height),
        on_face,
    })
}

/// The greatest gap along the normal of one of the box's sides.
fn by_sides(footprint: &Footprint, cuboid: &Upright) -> Gap {
    let along = |axis: V2| {
        let (past, short) = (-cuboid.high.dot(&axis), cuboid.low.dot(&axis));
        let normal = if past >= short { axis } else { -axis };
        (
            past.max(short) - footprint.extent(axis),
            normal,
            past.max(short),
        )
    };
    let (x, z) = (along(V2::x()), along(V2::y()));
    let (distance, normal, to_side) = if x.0 >= z.0 { x } else { z };
    let corner = footprint.farthest(-normal);
    Gap {
        distance,
        normal,
        point: cuboid.clamp(corner - normal * (to_side + corner.dot(&normal))),
    }
}

fn to_rectangle(
    footprint: &Footprint,
    (half, facing): (V2, V2),
    cuboid: &Upright,
    within: f32,
) -> Option<Gap> {
    let mut best = by_sides(footprint, cuboid);
    if best.distance > within {
        return None;
    }
    let [right, ahead] = axes(facing);
    for (normal, half) in [
        (right, half.x),
        (-right, half.x),
        (ahead, half.y),
        (-ahead, half.y),
    ] {
        let point =
            cuboid
                .low
                .zip_zip_map(&cuboid.high, &normal, |l, h, n| if n < 0.0 { l } else { h });
        let distance = -normal.dot(&point) - half;
        if distance > best.distance + TIE {
            best = Gap {
                distance,
                normal,
                point,
            };
        }
    }
    // Past the end of that side, the nearest points are two corners.
    let offset = footprint.nearest(best.point) - best.point;
    if best.distance > 0.0 && offset.norm() > best.distance + TIE {
        let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
        let own = signs.map(|[x, z]| cuboid.clamp(right * (x * half.x) + ahead * (z * half.y)));
        let gaps = own.into_iter().chain([best.point]).map(|point| {
            let offset = footprint.nearest(point) - point;
            Gap {
                distance: offset.norm(),
                normal: offset / offset.norm(),
                point,
            }
        });
        let nearest = gaps.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        // Between parallel sides the normal is exact already.
        best = if nearest.distance > best.distance + TIE {
            nearest
        } else {
            Gap {
                point: nearest.point,
                ..best
            }
        };
    }
    Some(best)
}
