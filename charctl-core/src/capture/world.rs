//! What the phases read from an engine and do to it, and the plain data that crosses.

use nalgebra::{Isometry3, Matrix3, Vector3};
use serde::{Deserialize, Serialize};

use crate::backend::{Backend, BodyId, BodyState, Bounds, ColliderId, Gather, Types};

/// The methods of [`CaptureBackend`](super::CaptureBackend) that are used within a step. They are
/// documented there, and every backend has them.
///
/// That trait's `run` takes a [`Step`](super::Step), which is built from the phases. They use this
/// one so that they do not depend on themselves, and cannot start another step.
pub(super) trait World<T: Types>: Backend<T> {
    fn motion(&self, body: BodyId, seconds: f32) -> Option<Motion>;
    fn is_asleep(&self, body: BodyId) -> bool;
    fn inertia(&self, body: BodyId) -> Option<Inertia>;
    fn collider(&self, collider: ColliderId) -> Option<ColliderState>;
    fn collider_bounds(&self, collider: ColliderId) -> Option<Bounds>;
    fn body_bounds(&self, body: BodyId) -> Option<Bounds>;
    fn gather_body<'w>(&'w self, body: BodyId, out: &mut Gather<'_, 'w>);
    fn set_pose(&mut self, body: BodyId, pose: &Isometry3<f32>);
    fn set_velocity(&mut self, body: BodyId, velocity: Vector3<f32>, spin: Vector3<f32>);
    fn pin(
        &mut self,
        old: Option<Pin>,
        tool: BodyId,
        target: ColliderId,
        seat: &Isometry3<f32>,
    ) -> Option<Pin>;
    fn pin_load(&self, pin: Pin, tool: BodyId) -> Option<Vector3<f32>>;
    fn unpin(&mut self, pin: Pin, tool: BodyId);
    fn watch_pairs(&mut self, body: BodyId) -> Vec<ColliderId>;
    fn unwatch_pairs(&mut self, colliders: &[ColliderId]);
}

/// The length and grain of an engine's step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// In seconds.
    pub dt: f32,
    /// How many equal substeps the solver makes of it. A step is only split between them.
    pub substeps: u32,
    /// How far short of a surface a body can stop without losing velocity to it, in metres.
    pub standoff: f32,
}

impl Timing {
    /// A step of `dt` seconds with one substep and no standoff. Set the fields that differ.
    pub fn new(dt: f32) -> Self {
        Self {
            dt,
            substeps: 1,
            standoff: 0.0,
        }
    }
}

/// A run of whole substeps, counted from the start of the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment {
    /// How many substeps are done when it starts.
    pub start: u32,
    /// How many are done when it ends.
    pub end: u32,
}

/// How a body is about to move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// The body. One that the game steers by its pose has the velocity that takes it there.
    pub state: BodyState,
    /// From gravity and added forces, in m/s². A sleeping body has none.
    pub acceleration: Vector3<f32>,
}

impl Motion {
    /// A body with no acceleration. Set the fields that differ.
    #[inline]
    pub fn new(state: BodyState) -> Self {
        Self {
            state,
            acceleration: Vector3::zeros(),
        }
    }
}

/// How a body answers an impulse, along the world's axes and about its centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Inertia {
    /// The inertia tensor, in kg·m².
    pub tensor: Matrix3<f32>,
    /// The inverse of the tensor; zero about locked axes, and for a body that is not dynamic.
    pub inverse_tensor: Matrix3<f32>,
    /// The inverse of the mass along each axis, in 1/kg; zero where `inverse_tensor` would be.
    pub inverse_mass: Vector3<f32>,
}

/// A collider at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderState {
    /// Its body. With none it is fixed.
    pub body: Option<BodyId>,
    /// Where it is in the world, in metres, even if its body has just been teleported.
    pub pose: Isometry3<f32>,
    /// False for a sensor, and for one that is switched off.
    pub solid: bool,
    /// How much farther than others the engine keeps bodies from it, in metres.
    pub skin: f32,
    /// From how far away the engine may start to slow a body that comes at it, in metres.
    pub margin: f32,
}

impl ColliderState {
    /// A solid collider with no skin or margin. Set the fields that differ.
    #[inline]
    pub fn new(body: Option<BodyId>, pose: Isometry3<f32>) -> Self {
        Self {
            body,
            pose,
            solid: true,
            skin: 0.0,
            margin: 0.0,
        }
    }
}

/// What a backend needs to find a stuck tool's joint again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Pin {
    /// The backend's own name for the joint.
    pub joint: u64,
    /// A body that the backend made for it, as for a target that has none.
    pub anchor: Option<BodyId>,
}

impl Pin {
    /// The backend's joint, and the body that it made for it, if any.
    pub fn new(joint: u64, anchor: Option<BodyId>) -> Self {
        Self { joint, anchor }
    }
}
