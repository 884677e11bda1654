//! Free flight, and when it brings two shapes together.
//!
//! All is in double precision, along the world's axes, from an origin at the tool. Time 0 is now.

use nalgebra::{Isometry3, Quaternion, Translation3, UnitQuaternion};

use super::Motion;
use crate::geometry::pieces::Piece;
use crate::geometry::{Support, separation};
use crate::math::{Affine, V3d, narrow, widen};

pub(super) type Pose = Isometry3<f64>;

/// A sweep ends within this of the gap that it looks for, in metres, and aims for half of it: at
/// no gap at all there is no normal.
const TOUCH: f64 = 1e-5;
/// Only a tool that spins much faster than it closes needs more than a few.
const MAX_STEPS: usize = 128;

pub(super) fn widen_pose(pose: &Isometry3<f32>) -> Pose {
    let rotation = UnitQuaternion::new_normalize(pose.rotation.into_inner().cast());
    Pose::from_parts(widen(pose.translation.vector).into(), rotation)
}

pub(super) fn narrow_pose(pose: &Pose) -> Isometry3<f32> {
    let rotation = UnitQuaternion::new_unchecked(pose.rotation.into_inner().cast());
    Isometry3::from_parts(narrow(pose.translation.vector).into(), rotation)
}

pub(super) fn place(pose: &Pose, point: V3d) -> V3d {
    pose.rotation * point + pose.translation.vector
}

pub(super) fn moved<'w>(shape: &Support<'w>, pose: &Pose) -> Support<'w> {
    shape.clone().mapped(&Affine {
        linear: pose.rotation.to_rotation_matrix().into_inner(),
        shift: pose.translation.vector,
    })
}

/// The farthest point along the unit vector `direction`.
pub(super) fn farthest(shape: &Support<'_>, direction: V3d) -> V3d {
    shape.core_point(direction) + direction * f64::from(shape.radius())
}

/// A body that keeps its acceleration and its spin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flight {
    pub centre: V3d,
    pub velocity: V3d,
    pub acceleration: V3d,
    pub spin: V3d,
}

impl Flight {
    /// At constant velocity: what is not a tool usually rests on something.
    pub(super) fn coasting(motion: &Motion, origin: V3d) -> Self {
        Self {
            centre: widen(motion.state.centre_of_mass) - origin,
            velocity: widen(motion.state.velocity),
            acceleration: V3d::zeros(),
            spin: widen(motion.state.spin),
        }
    }

    pub(super) fn centre_at(&self, time: f64) -> V3d {
        self.centre + (self.velocity + self.acceleration * (time / 2.0)) * time
    }

    /// Takes each of its points from where it is now to where it is at `time`.
    pub(super) fn displacement(&self, time: f64) -> Pose {
        let turn = self
            .spin
            .try_normalize(0.0)
            .map_or_else(UnitQuaternion::identity, |axis| {
                let (sine, cosine) = libm::sincos(self.spin.norm() * time / 2.0);
                UnitQuaternion::new_unchecked(Quaternion::from_parts(cosine, axis * sine))
            });
        Pose::from_parts((self.centre_at(time) - turn * self.centre).into(), turn)
    }

    /// Of its material that is at `point` at `time`.
    fn velocity_at(&self, point: V3d, time: f64) -> V3d {
        self.velocity + self.acceleration * time + self.spin.cross(&(point - self.centre_at(time)))
    }
}

/// How a shape of the tool lies to a piece of the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// Negative where they overlap.
    pub distance: f64,
    /// Out of the piece.
    pub normal: V3d,
    /// The tool's nearest point.
    pub point: V3d,
}

impl Gap {
    pub(super) fn between(shape: &Support<'_>, piece: &Piece<'_>) -> Self {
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

/// The gap that a sweep looks for: `gap + doubt * time² / 2`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Level {
    pub gap: f64,
    /// An acceleration that the flight may have left out, in m/s².
    pub doubt: f64,
}

impl Level {
    pub(super) fn at(gap: f64) -> Self {
        Self { gap, doubt: 0.0 }
    }
}

/// A tool's flight as another body sees it. That body stays where it is now.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Encounter {
    pub tool: Flight,
    pub other: Flight,
    /// The point of the tool that is followed exactly.
    pub pivot: V3d,
    /// How fast the shape that is swept can move relative to `pivot`, in m/s.
    pub swing: f64,
}

impl Encounter {
    /// Along the unit vector `direction` at 1 m/s, so that time is distance.
    pub(super) fn slide(direction: V3d) -> Self {
        Self {
            tool: Flight {
                velocity: direction,
                ..Flight::default()
            },
            ..Self::default()
        }
    }

    /// Takes each point of the tool from where it is now to where it is at `time`.
    pub(super) fn pose(&self, time: f64) -> Pose {
        self.other
            .displacement(time)
            .inv_mul(&self.tool.displacement(time))
    }

    /// Of the tool's material that is at `point` at `time`.
    pub(super) fn velocity(&self, point: V3d, time: f64) -> V3d {
        let other = self.other.displacement(time);
        let point = place(&other, point);
        let relative = self.tool.velocity_at(point, time) - self.other.velocity_at(point, time);
        other.rotation.inverse() * relative
    }

    /// A bound on the acceleration of `pivot` that turning causes, up to `end`.
    pub(super) fn whirl(&self, end: f64) -> f64 {
        let (tool, other) = (&self.tool, &self.other);
        let own = tool.spin.cross(&(self.pivot - tool.centre)).norm();
        let speed = (tool.velocity - other.velocity).norm() + tool.acceleration.norm() * end + own;
        let arm = (self.pivot - other.centre).norm() + speed * end;
        let turning = other.spin.norm();
        tool.spin.norm() * own + turning * (3.0 * speed + turning * arm)
    }

    /// When, from `start` to `end`, `shape` first comes within `level` of `piece`.
    ///
    /// Each step is as long as the plane between them is sure to stay between them, so nothing is
    /// passed. If it does not converge it stops short.
    pub(super) fn first_touch(
        &self,
        shape: &Support<'_>,
        piece: &Piece<'_>,
        level: Level,
        [start, end]: [f64; 2],
    ) -> Option<(f64, Gap)> {
        let whirl = self.whirl(end) + level.doubt;
        let mut time = start;
        let mut steps = 0;
        loop {
            let pose = self.pose(time);
            let gap = Gap::between(&moved(shape, &pose), piece);
            let room = gap.distance - level.gap - level.doubt * time * time / 2.0;
            if room <= TOUCH || steps == MAX_STEPS {
                return Some((time, gap));
            }
            let room = room - TOUCH / 2.0;
            let velocity = self.velocity(place(&pose, self.pivot), time);
            let closing = self.swing + level.doubt * time - velocity.dot(&gap.normal);
            let pull = whirl + (-self.tool.acceleration.dot(&gap.normal)).max(0.0);
            time += 2.0 * room / (closing + (closing * closing + 2.0 * pull * room).sqrt());
            if !(start..=end).contains(&time) {
                return None;
            }
            steps += 1;
        }
    }
}

/// `pose`, and then a shift.
pub(super) fn shifted(pose: &Pose, shift: V3d) -> Pose {
    Translation3::from(shift) * pose
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Shape;
    use crate::math::V3;

    fn time_to_wall(encounter: &Encounter, distance: f32) -> Option<f64> {
        let wall = Piece::HalfSpace {
            normal: -V3::x(),
            offset: -distance,
        };
        let point = Shape::Point(narrow(encounter.pivot)).into();
        Some(
            encounter
                .first_touch(&point, &wall, Level::at(0.0), [0.0, 1.0])?
                .0,
        )
    }

    #[test]
    fn a_point_that_starts_by_leaving_falls_back_on_time() {
        let mut thrown = Encounter::slide(-V3d::x());
        thrown.tool.acceleration = V3d::x() * 10.0;
        assert!((time_to_wall(&thrown, 0.75).unwrap() - 0.5).abs() < 1e-5);
        assert_eq!(time_to_wall(&thrown, 4.1), None);
    }

    #[test]
    fn a_point_on_a_spinning_tool_follows_its_arc() {
        let mut turning = Encounter {
            pivot: V3d::y(),
            ..Encounter::default()
        };
        turning.tool.spin = -V3d::z() * 30.0;
        let expected = 30_f64.to_radians() / 30.0;
        assert!((time_to_wall(&turning, 0.5).unwrap() - expected).abs() < 1e-6);
        assert_eq!(time_to_wall(&turning, 1.01), None);
    }

    #[test]
    fn a_turning_wall_reaches_a_point_at_rest() {
        let mut still = Encounter {
            pivot: V3d::y(),
            ..Encounter::default()
        };
        still.other.spin = V3d::z();
        assert!((time_to_wall(&still, 0.5).unwrap() - 30_f64.to_radians()).abs() < 1e-4);
    }
}
