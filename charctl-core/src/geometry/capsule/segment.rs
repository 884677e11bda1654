//! The axis against a segment: balls, capsules, wires and other characters.

use super::{Axis, Proximity, TOUCHING};
use crate::math::{V3, unit};

#[inline]
pub(crate) fn to_segment(axis: &Axis, [a, b]: [V3; 2]) -> Proximity {
    let edge = b - a;
    let share = |along: f32, squared: f32| {
        if along > 0.0 {
            (along / squared).min(1.0)
        } else {
            0.0
        }
    };
    let from = axis.base - a;
    // Nearest as seen from above, then corrected for the axis having ends.
    let level = share(
        from.x * edge.x + from.z * edge.z,
        edge.x * edge.x + edge.z * edge.z,
    );
    let on_axis = axis.nearest(a + edge * level);
    let point = a + edge * share((on_axis - a).dot(&edge), edge.norm_squared());
    let offset = axis.nearest(point) - point;
    let distance = offset.norm();
    let normal = if distance > TOUCHING {
        offset / distance
    } else {
        unit(edge.cross(&V3::y())).unwrap_or_else(V3::x)
    };
    Proximity {
        distance,
        normal,
        point,
        on_face: false,
    }
}
