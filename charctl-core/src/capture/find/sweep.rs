//! Finds when free flight first brings a shape of a tool near a piece of the world.

use super::flight::Flight;
use crate::capture::pose::{Pose, moved, place};
use crate::geometry::pieces::Piece;
use crate::geometry::{Support, separation};
use crate::math::{V3d, widen};

/// A sweep ends within this of its threshold, in metres. It aims to stop half of this short,
/// because shapes that touch exactly give no normal.
const SWEEP_TOLERANCE: f64 = 1e-5;
/// Only a tool that spins much faster than it closes needs more than a few.
const MAX_ITERATIONS: usize = 128;

/// The farthest point along the unit vector `direction`.
pub(crate) fn farthest(shape: &Support<'_>, direction: V3d) -> V3d {
    shape.core_point(direction) + direction * f64::from(shape.radius())
}

/// The distance and direction between a shape of the tool and a piece of the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// Negative where they overlap.
    pub distance: f64,
    /// Out of the piece.
    pub normal: V3d,
    /// The tool's nearest point.
    pub point: V3d,
}

impl Gap {
    pub(crate) fn between(shape: &Support<'_>, piece: &Piece<'_>) -> Self {
        match *piece {
            Piece::Convex(ref other) => {
                let found = separation(shape, other);
                Self {
                    distance: found.distance.into(),
                    normal: widen(found.normal),
                    point: widen(found.point_a),
                }
            }
            Piece::HalfSpace { normal, offset } => {
                let normal = widen(normal);
                let point = farthest(shape, -normal);
                Self {
                    distance: normal.dot(&point) - f64::from(offset),
                    normal,
                    point,
                }
            }
        }
    }
}

/// The gap at which a sweep stops: `gap + acceleration_error * time² / 2`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Threshold {
    pub gap: f64,
    /// A bound on the acceleration that the flight leaves out, in m/s².
    pub acceleration_error: f64,
}

impl Threshold {
    pub(crate) fn at(gap: f64) -> Self {
        Self {
            gap,
            acceleration_error: 0.0,
        }
    }
}

/// A tool's flight in the frame of another body, so that the other's pieces need not be moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RelativeFlight {
    pub tool: Flight,
    pub other: Flight,
    /// The point of the tool that is followed exactly.
    pub pivot: V3d,
    /// How fast the shape that is swept can move relative to `pivot`, in m/s.
    pub spin_speed: f64,
    /// How long a metre is.
    pub unit: f64,
}

impl RelativeFlight {
    /// Along the unit vector `direction` at a speed of 1, so that time is distance.
    pub(crate) fn slide(direction: V3d, unit: f64) -> Self {
        Self {
            tool: Flight {
                velocity: direction,
                ..Flight::default()
            },
            other: Flight::default(),
            pivot: V3d::zeros(),
            spin_speed: 0.0,
            unit,
        }
    }

    /// Takes each point of the tool from where it is now to where it is at `time`.
    pub(crate) fn pose(&self, time: f64) -> Pose {
        self.other
            .displacement(time)
            .inv_mul(&self.tool.displacement(time))
    }

    /// The relative velocity of the point of the tool that is at `point` at `time`.
    pub(crate) fn velocity(&self, point: V3d, time: f64) -> V3d {
        let other = self.other.displacement(time);
        let point = place(&other, point);
        let relative = self.tool.velocity_at(point, time) - self.other.velocity_at(point, time);
        other.rotation.inverse() * relative
    }

    /// A bound on the acceleration of `pivot` that turning causes, up to `end`.
    pub(crate) fn turning_acceleration(&self, end: f64) -> f64 {
        let (tool, other) = (&self.tool, &self.other);
        let own = tool.spin.cross(&(self.pivot - tool.centre)).norm();
        let speed = (tool.velocity - other.velocity).norm() + tool.acceleration.norm() * end + own;
        let arm = (self.pivot - other.centre).norm() + speed * end;
        let turning = other.spin.norm();
        tool.spin.norm() * own + turning * (3.0 * speed + turning * arm)
    }

    /// When, from `start` to `end`, `shape` first comes within `threshold` of `piece`.
    ///
    /// This is conservative advancement: each iteration advances by the least time in which the gap
    /// could close, so no touch is missed. If it does not converge, the time is too early.
    pub(crate) fn first_touch(
        &self,
        shape: &Support<'_>,
        piece: &Piece<'_>,
        threshold: Threshold,
        [start, end]: [f64; 2],
    ) -> Option<(f64, Gap)> {
        let acceleration_bound = self.turning_acceleration(end) + threshold.acceleration_error;
        let (mut time, tolerance) = (start, SWEEP_TOLERANCE * self.unit);
        let mut iterations = 0;
        loop {
            let pose = self.pose(time);
            let gap = Gap::between(&moved(shape, &pose), piece);
            let clearance =
                gap.distance - threshold.gap - threshold.acceleration_error * time * time / 2.0;
            if clearance <= tolerance || iterations == MAX_ITERATIONS {
                return Some((time, gap));
            }
            let clearance = clearance - tolerance / 2.0;
            let velocity = self.velocity(place(&pose, self.pivot), time);
            let closing =
                self.spin_speed + threshold.acceleration_error * time - velocity.dot(&gap.normal);
            let closing_acceleration =
                acceleration_bound + (-self.tool.acceleration.dot(&gap.normal)).max(0.0);
            time += 2.0 * clearance
                / (closing + (closing * closing + 2.0 * closing_acceleration * clearance).sqrt());
            if !(start..=end).contains(&time) {
                return None;
            }
            iterations += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Shape;
    use crate::math::{V3, narrow};

    fn time_to_wall(relative: &RelativeFlight, distance: f32) -> Option<f64> {
        let wall = Piece::HalfSpace {
            normal: -V3::x(),
            offset: -distance,
        };
        let point = Shape::Point(narrow(relative.pivot)).into();
        Some(
            relative
                .first_touch(&point, &wall, Threshold::at(0.0), [0.0, 1.0])?
                .0,
        )
    }

    #[test]
    fn a_point_that_starts_by_leaving_falls_back_on_time() {
        let mut thrown = RelativeFlight::slide(-V3d::x(), 1.0);
        thrown.tool.acceleration = V3d::x() * 10.0;
        assert!((time_to_wall(&thrown, 0.75).unwrap() - 0.5).abs() < 1e-5);
        assert_eq!(time_to_wall(&thrown, 4.1), None);
    }

    #[test]
    fn a_point_on_a_spinning_tool_follows_its_arc() {
        let mut turning = RelativeFlight {
            pivot: V3d::y(),
            ..RelativeFlight::slide(V3d::zeros(), 1.0)
        };
        turning.tool.spin = -V3d::z() * 30.0;
        let expected = 30_f64.to_radians() / 30.0;
        assert!((time_to_wall(&turning, 0.5).unwrap() - expected).abs() < 1e-6);
        assert_eq!(time_to_wall(&turning, 1.01), None);
    }

    #[test]
    fn a_turning_wall_reaches_a_point_at_rest() {
        let mut still = RelativeFlight {
            pivot: V3d::y(),
            ..RelativeFlight::slide(V3d::zeros(), 1.0)
        };
        still.other.spin = V3d::z();
        assert!((time_to_wall(&still, 0.5).unwrap() - 30_f64.to_radians()).abs() < 1e-4);
    }
}
