//! Runs Rapier's step in segments, so that no other body can tell.
//!
//! A segment is a whole number of the solver's own substeps. Their length never changes, so neither
//! do the stiffness of contacts or the impulses that are carried from one to the next.

use charctl_core::capture::{Segment, Step};
use rapier3d::prelude::*;

use super::StepSets;
use super::callbacks::{Filtered, OncePerPair, collide};
use crate::Rapier;

pub(super) fn run(
    sets: &mut StepSets<'_>,
    step: &mut Step<'_, Rapier>,
    hooks: &dyn PhysicsHooks,
    events: &dyn EventHandler,
) {
    let whole = *sets.integration_parameters;
    let substeps = whole.num_solver_iterations.max(1) as u32;
    let mut last = whole;
    let mut once = OncePerPair::new(events);
    while let Some(segment) =
        step.next_segment(sets, &|sets, tool, other| collide(sets, hooks, tool, other))
    {
        let hooks = Filtered { step, game: hooks };
        if (segment.start, segment.end) == (0, substeps) {
            sets.advance(&whole, &hooks, events);
        } else {
            last = sets.advance_part(segment, substeps, &hooks, &once);
            once.end_segment();
        }
    }
    sets.note_pin_rates(step, &last);
}

impl StepSets<'_> {
    fn advance(
        &mut self,
        parameters: &IntegrationParameters,
        hooks: &dyn PhysicsHooks,
        events: &dyn EventHandler,
    ) {
        self.physics_pipeline.step(
            self.gravity,
            parameters,
            self.islands,
            self.broad_phase,
            self.narrow_phase,
            self.bodies,
            self.colliders,
            self.impulse_joints,
            self.multibody_joints,
            self.soft_bodies,
            self.ccd_solver,
            hooks,
            events,
        );
    }

    /// Gives the parameters that it stepped with.
    fn advance_part(
        &mut self,
        segment: Segment,
        substeps: u32,
        hooks: &dyn PhysicsHooks,
        events: &dyn EventHandler,
    ) -> IntegrationParameters {
        let Segment { start, end, .. } = segment;
        let mut parameters = *self.integration_parameters;
        let time_at =
            |substep: u32| self.integration_parameters.dt * (substep as f32 / substeps as f32);
        parameters.dt = time_at(end) - time_at(start);
        parameters.num_solver_iterations = (end - start) as usize;

        // A body that is steered by its pose would otherwise go all the way in the first segment.
        let goals = if end < substeps {
            self.goals()
        } else {
            Vec::new()
        };
        let share = (end - start) as f32 / (substeps - start) as f32;
        for &(handle, goal) in &goals {
            let body = &mut self.bodies[handle];
            body.set_next_kinematic_position(part_way(body, &goal, share));
        }
        self.advance(&parameters, hooks, events);
        for &(handle, goal) in &goals {
            if let Some(body) = self.bodies.get_mut(handle) {
                body.set_next_kinematic_position(goal);
            }
        }
        parameters
    }

    /// Where the game has told bodies to be at the end of the step.
    fn goals(&self) -> Vec<(RigidBodyHandle, Pose)> {
        let steered = self.bodies.iter().filter(|(_, body)| {
            body.body_type() == RigidBodyType::KinematicPositionBased
                && body.next_position() != body.position()
        });
        steered
            .map(|(handle, body)| (handle, *body.next_position()))
            .collect()
    }
}

/// As Rapier would move it: the centre of mass in a straight line, and the body turning about it.
fn part_way(body: &RigidBody, goal: &Pose, share: f32) -> Pose {
    let (from, centre) = (body.position(), body.local_center_of_mass());
    let rotation = if from.rotation == goal.rotation {
        goal.rotation
    } else {
        from.rotation.slerp(goal.rotation, share).normalize()
    };
    let [start, end] = [from, goal].map(|pose| pose * centre);
    Pose::from_parts(start + (end - start) * share - rotation * centre, rotation)
}
