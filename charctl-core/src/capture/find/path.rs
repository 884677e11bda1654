//! The space that a tool or a moving target can reach in a step.

use nalgebra::UnitQuaternion;

use super::flight::Flight;
use crate::backend::{Bounds, Region, Types, length_unit};
use crate::capture::pose::widen_pose;
use crate::capture::state::tool::Tool;
use crate::capture::world::{Motion, World};
use crate::math::{V3, V3d, is_finite, narrow, widen};

/// No tool reaches farther than this from its body, in metres.
pub(crate) const LARGEST_TOOL: f32 = 1e3;
/// Covers any usual standoff and skin, in metres.
const MARGIN: f64 = 0.05;

/// A target that moves, or is so new that queries may miss it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovingTarget {
    /// Around all the places that it can reach in this step.
    pub bounds: Bounds,
    /// The farthest that any of its points goes.
    pub travel: f32,
    pub velocity: V3,
    pub is_new: bool,
}

impl MovingTarget {
    pub(crate) fn new(
        bounds: Bounds,
        motion: Option<&Motion>,
        seconds: f32,
        is_new: bool,
        unit: f32,
    ) -> Self {
        let travel = motion.map_or(0.0, |Motion { state, .. }| {
            let [low, high] =
                [bounds.min, bounds.max].map(|corner| (corner - state.centre_of_mass).abs());
            let speed = widen(state.velocity).norm()
                + widen(state.spin).norm() * widen(low.sup(&high)).norm();
            (speed as f32 * seconds).min(LARGEST_TOOL * unit)
        });
        let bounds = Bounds {
            min: bounds.min.add_scalar(-travel),
            max: bounds.max.add_scalar(travel),
        };
        Self {
            bounds,
            travel,
            velocity: motion.map_or(V3::zeros(), |motion| motion.state.velocity),
            is_new,
        }
    }
}

/// Where a tool can get to, from an origin at its body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    pub origin: V3d,
    pub rotation: UnitQuaternion<f64>,
    /// Of a box around the tool.
    pub corners: [V3d; 8],
    pub flight: Flight,
    pub region: Region,
}

impl Path {
    /// Over `seconds`, and then `ahead` metres along the axis. `None` for a tool with no solid
    /// shape, or whose state is not finite.
    pub(crate) fn new<T: Types>(
        world: &impl World<T>,
        (tool, motion): (&Tool, &Motion),
        seconds: f64,
        ahead: f64,
    ) -> Option<Self> {
        let pose = widen_pose(&motion.state.pose);
        let (origin, rotation) = (pose.translation.vector, pose.rotation);
        let Bounds { min, max } = world.body_bounds(tool.body)?;
        let axes = rotation.to_rotation_matrix().into_inner();
        let corners: [V3d; 8] = std::array::from_fn(|corner| {
            axes * V3d::from_fn(|i, _| {
                f64::from(if corner >> i & 1 == 0 { min[i] } else { max[i] })
            })
        });
        let acceleration = widen(motion.acceleration);
        let flight = Flight {
            acceleration,
            ..Flight::coasting(motion, origin)
        };

        let (centre, half) = (
            axes * widen(min + max) / 2.0,
            axes.abs() * widen(max - min) / 2.0,
        );
        let radius = (centre - flight.centre).norm() + half.norm();
        let turning = (radius + ahead) * (flight.spin.norm() * seconds).min(2.0);
        // Gather farther while a surface has rejected the tool. Otherwise that surface would drop
        // out of the survey, and be forgotten before the tool has left it.
        let rejection_margin = if tool.memory.rejected.is_empty() {
            0.0
        } else {
            radius
        };
        let near = MARGIN * f64::from(length_unit(world))
            + rejection_margin
            + f64::from(tool.tip.options.capture_gap);
        let region = Region::new(narrow(centre - half), narrow(centre + half))
            .swept(narrow(flight.velocity * seconds))
            .swept(narrow(acceleration * (seconds * seconds / 2.0)))
            .swept(narrow(axes * widen(tool.tip.axis) * ahead))
            .grown((turning + near) as f32);
        let [low, high] = region.corners();
        let is_valid = [narrow(origin), low, high].into_iter().all(is_finite);
        is_valid.then_some(Self {
            origin,
            rotation,
            corners,
            flight,
            region,
        })
    }

    /// The `moving_targets` that it may meet.
    pub(crate) fn crossed<'m>(
        &self,
        moving_targets: &'m [MovingTarget],
    ) -> impl Iterator<Item = &'m MovingTarget> + use<'m> {
        let [min, max] = self.region.corners().map(|side| side + narrow(self.origin));
        moving_targets
            .iter()
            .filter(move |target| target.bounds.touches(&Bounds { min, max }))
    }
}
