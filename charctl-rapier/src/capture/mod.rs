//! Makes `PhysicsWorld` and [`StepSets`] worlds that [`Tips`](crate::Tips) can step.

mod callbacks;
mod pin;
mod read;
mod segments;
mod substeps;

use charctl_core::backend::{BodyId, Bounds, ColliderId, Gather, Types};
use charctl_core::capture::{CaptureBackend, ColliderState, Inertia, Motion, Pin, Step, Timing};
use charctl_core::nalgebra::{Isometry3, Vector3};
use rapier3d::prelude::*;

use crate::Rapier;
use crate::world::sealed::Access;

/// What a tool is kept clear of a surface by, beyond `allowed_linear_error`, in metres.
/// Continuous detection stops a body that error short, and a segment must end before it does.
const STANDOFF_MARGIN: f32 = 0.002;

/// All that Rapier's step takes, for a game that owns the sets itself. Pass `&mut StepSets { .. }`
/// to [`Tips`](crate::Tips) wherever a `&mut PhysicsWorld` is taken. A character takes it too.
pub struct StepSets<'a> {
    /// In m/s².
    pub gravity: Vector,
    /// As given to the step.
    pub integration_parameters: &'a IntegrationParameters,
    /// What makes the step.
    pub physics_pipeline: &'a mut PhysicsPipeline,
    /// As given to the step.
    pub islands: &'a mut IslandManager,
    /// As given to the step.
    pub broad_phase: &'a mut BroadPhaseBvh,
    /// As given to the step.
    pub narrow_phase: &'a mut NarrowPhase,
    /// As given to the step.
    pub bodies: &'a mut RigidBodySet,
    /// As given to the step.
    pub colliders: &'a mut ColliderSet,
    /// As given to the step.
    pub impulse_joints: &'a mut ImpulseJointSet,
    /// As given to the step.
    pub multibody_joints: &'a mut MultibodyJointSet,
    /// As given to the step.
    pub soft_bodies: &'a mut SoftBodySet,
    /// As given to the step.
    pub ccd_solver: &'a mut CCDSolver,
}

impl<'a> From<&'a mut PhysicsWorld> for StepSets<'a> {
    fn from(world: &'a mut PhysicsWorld) -> Self {
        Self {
            gravity: world.gravity,
            integration_parameters: &world.integration_parameters,
            physics_pipeline: &mut world.physics_pipeline,
            islands: &mut world.islands,
            broad_phase: &mut world.broad_phase,
            narrow_phase: &mut world.narrow_phase,
            bodies: &mut world.bodies,
            colliders: &mut world.colliders,
            impulse_joints: &mut world.impulse_joints,
            multibody_joints: &mut world.multibody_joints,
            soft_bodies: &mut world.soft_bodies,
            ccd_solver: &mut world.ccd_solver,
        }
    }
}

/// Both forms have fields of the same names, so one body of code serves them.
macro_rules! capture_backend {
    ($world:ty, |$this:ident| $as_sets:expr) => {
        impl CaptureBackend<Rapier> for $world {
            type Hooks<'a> = dyn PhysicsHooks + 'a;
            type Events<'a> = dyn EventHandler + 'a;

            fn run(
                &mut self,
                step: &mut Step<'_, Rapier>,
                callbacks: Option<(&Self::Hooks<'_>, &Self::Events<'_>)>,
            ) {
                let (hooks, events) = callbacks.unwrap_or((&(), &()));
                let $this = self;
                segments::run($as_sets, step, hooks, events);
            }

            fn timing(&self) -> Timing {
                let mut timing = Timing::new(self.integration_parameters.dt);
                timing.substeps = self.integration_parameters.num_solver_iterations as u32;
                timing.standoff = self.integration_parameters.allowed_linear_error()
                    + STANDOFF_MARGIN * self.integration_parameters.length_unit;
                timing
            }

            #[inline]
            fn motion(&self, body: BodyId, seconds: f32) -> Option<Motion> {
                let state = charctl_core::Backend::body(self, body)?;
                read::motion(&self.bodies, body, state, (self.gravity, seconds))
            }

            #[inline]
            fn is_asleep(&self, body: BodyId) -> bool {
                self.bodies
                    .get(Rapier::body(body))
                    .is_some_and(read::is_asleep)
            }

            fn inertia(&self, body: BodyId) -> Option<Inertia> {
                read::inertia(&self.bodies, body)
            }

            #[inline]
            fn collider(&self, collider: ColliderId) -> Option<ColliderState> {
                read::collider(
                    &self.bodies,
                    &self.colliders,
                    &self.integration_parameters,
                    collider,
                )
            }

            fn collider_bounds(&self, collider: ColliderId) -> Option<Bounds> {
                read::collider_bounds(&self.bodies, &self.colliders, collider)
            }

            fn body_bounds(&self, body: BodyId) -> Option<Bounds> {
                read::body_bounds(&self.bodies, &self.colliders, body)
            }

            fn gather_body<'w>(&'w self, body: BodyId, out: &mut Gather<'_, 'w>) {
                read::gather_body(&self.bodies, &self.colliders, body, out);
            }

            fn set_pose(&mut self, body: BodyId, pose: &Isometry3<f32>) {
                self.sets().set_pose(body, (*pose).into());
            }

            fn set_velocity(&mut self, body: BodyId, velocity: Vector3<f32>, spin: Vector3<f32>) {
                self.sets().set_velocity(body, velocity.into(), spin.into());
            }

            fn pin(
                &mut self,
                old: Option<Pin>,
                tool: BodyId,
                target: ColliderId,
                seat: &Isometry3<f32>,
            ) -> Option<Pin> {
                self.sets().pin(old, tool, target, (*seat).into())
            }

            fn pin_load(&self, pin: Pin, tool: BodyId) -> Option<Vector3<f32>> {
                pin::load(
                    &self.impulse_joints,
                    &self.integration_parameters,
                    (pin, tool),
                )
                .map(Into::into)
            }

            fn unpin(&mut self, pin: Pin, tool: BodyId) {
                self.sets().unpin(pin, tool);
            }

            fn watch_pairs(&mut self, body: BodyId) -> Vec<ColliderId> {
                self.sets().watch_pairs(body)
            }

            fn unwatch_pairs(&mut self, colliders: &[ColliderId]) {
                self.sets().unwatch_pairs(colliders);
            }
        }
    };
}

capture_backend!(PhysicsWorld, |world| &mut StepSets::from(world));
capture_backend!(StepSets<'_>, |sets| sets);
