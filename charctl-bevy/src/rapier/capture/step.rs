//! Makes Rapier's step through [`Tips`], and has bevy_rapier skip its own.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::{StaticSystemParam, SystemParamItem};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use charctl_rapier::{CaptureEvent, StepSets, Tips};

use super::callbacks::{Hooks, Inbox};
use super::components::{Penetrable, Stuck, Tip, ToolCaptured, ToolRejected, ToolReleased};
use crate::types::entity;
use crate::{CharacterState, report};

#[derive(Default, Resource)]
pub(super) struct Capture {
    tips: Tips,
    inbox: Inbox,
    /// The step has been made, and bevy_rapier is paused until its own would be over.
    has_stepped: bool,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Context {
    simulation: &'static mut RapierContextSimulation,
    bodies: &'static mut RapierRigidBodySet,
    colliders: &'static mut RapierContextColliders,
    joints: &'static mut RapierContextJoints,
    config: &'static mut RapierConfiguration,
}

impl ContextItem<'_, '_> {
    fn sets(&mut self) -> StepSets<'_> {
        let (simulation, bodies, joints) =
            (&mut *self.simulation, &mut *self.bodies, &mut *self.joints);
        StepSets {
            gravity: self.config.gravity,
            integration_parameters: &simulation.integration_parameters,
            physics_pipeline: &mut simulation.pipeline,
            islands: &mut simulation.islands,
            broad_phase: &mut simulation.broad_phase,
            narrow_phase: &mut simulation.narrow_phase,
            bodies: &mut bodies.bodies,
            colliders: &mut self.colliders.colliders,
            impulse_joints: &mut joints.impulse_joints,
            multibody_joints: &mut joints.multibody_joints,
            soft_bodies: &mut bodies.soft_bodies,
            ccd_solver: &mut simulation.ccd_solver,
        }
    }
}

pub(super) fn note_removal(
    removed: On<Remove<RapierColliderHandle>>,
    handles: Query<&RapierColliderHandle>,
    mut capture: ResMut<Capture>,
) {
    if let Ok(handle) = handles.get(removed.entity) {
        capture.inbox.removed.insert(handle.0, removed.entity);
    }
}

pub(super) fn take_changes(
    mut context: Single<Context, With<DefaultRapierContext>>,
    tools: Query<(
        NameOrEntity,
        Ref<Tip>,
        Ref<RapierRigidBodyHandle>,
        Has<Stuck>,
    )>,
    targets: Query<
        (NameOrEntity, &Penetrable, &RapierColliderHandle),
        Or<(Changed<Penetrable>, Added<RapierColliderHandle>)>,
    >,
    (mut blunted, mut hardened): (RemovedComponents<Tip>, RemovedComponents<Penetrable>),
    mut capture: ResMut<Capture>,
) {
    let tips = &mut capture.tips;
    for handle in blunted
        .read()
        .filter_map(|tool| context.bodies.entity2body().get(&tool))
    {
        tips.remove(*handle);
    }
    for handle in hardened
        .read()
        .filter_map(|target| context.colliders.entity2collider().get(&target))
    {
        tips.set_impenetrable(*handle);
    }
    let sets = context.sets();
    for (who, tip, handle, is_stuck) in &tools {
        if (tip.is_changed() || handle.is_added())
            && let Err(error) = tips.insert(&sets, handle.0, tip.point, tip.axis, tip.config)
        {
            report::error(&who, error);
        }
        if !is_stuck {
            tips.release(handle.0);
        }
    }
    for (who, target, handle) in &targets {
        if let Err(error) = tips.set_penetrable(&sets, handle.0, target.toughness) {
            report::error(&who, error);
        }
    }
}

pub(super) fn step<H>(
    mut context: Single<Context, With<DefaultRapierContext>>,
    mut characters: Query<&mut CharacterState>,
    (mode, time): (Res<TimestepMode>, Res<Time>),
    hooks: StaticSystemParam<H>,
    mut capture: ResMut<Capture>,
    mut commands: Commands,
) where
    H: BevyPhysicsHooks + 'static,
    for<'w, 's> SystemParamItem<'w, 's, H>: BevyPhysicsHooks,
{
    let Capture {
        tips,
        inbox,
        has_stepped,
    } = &mut *capture;
    let is_simulating = context.config.physics_pipeline_active
        && context.config.simulation_mode == SimulationMode::Full;
    if !tips.has_tools() || !is_simulating {
        return inbox.removed.clear();
    }
    let (dt, substeps) = match *mode {
        TimestepMode::Fixed { dt, substeps } => (dt, substeps),
        TimestepMode::Variable {
            max_dt,
            time_scale,
            substeps,
        } => ((time.delta_secs() * time_scale).min(max_dt), substeps),
        TimestepMode::Interpolated { .. } => {
            error_once!("tools do not stick under `TimestepMode::Interpolated`");
            return inbox.removed.clear();
        }
    };
    if !(dt > 0.0 && dt.is_finite()) {
        return;
    }

    let hooks = Hooks(hooks.into_inner());
    context.simulation.integration_parameters.dt = dt / substeps as f32;
    for _ in 0..substeps {
        for mut character in characters
            .iter_mut()
            .filter(|character| character.held().is_some())
        {
            let held = character
                .held()
                .and_then(|held| context.bodies.entity2body().get(&held));
            if let Some(axis) = held.and_then(|&held| tips.hold(held)) {
                // A tip's axis is a unit vector, so this cannot fail.
                let _ = character.aim_held(axis);
            }
        }
        let mut sets = context.sets();
        // It fails only for a `dt` that was ruled out above.
        let _ = tips.step_with_events(&mut sets, &hooks, inbox);
        for event in tips.events() {
            trigger(&mut commands, event, &sets, inbox);
        }
    }
    inbox.removed.clear();
    context.simulation.integration_parameters.dt = dt;
    context
        .config
        .bypass_change_detection()
        .physics_pipeline_active = false;
    *has_stepped = true;
}

fn trigger(commands: &mut Commands, event: &CaptureEvent, sets: &StepSets<'_>, inbox: &Inbox) {
    let body = |handle| {
        entity(
            sets.bodies
                .get(handle)
                .map_or(0, |body| body.user_data as u64),
        )
    };
    let named = |handle| inbox.entity(sets.colliders, handle);
    match *event {
        CaptureEvent::Captured {
            tool,
            target,
            point,
            normal,
            angle,
            speed,
            ..
        } => {
            let (entity, target) = (body(tool), named(target));
            commands
                .entity(entity)
                .try_insert(Stuck { target, depth: 0.0 });
            commands.trigger(ToolCaptured {
                entity,
                target,
                point,
                normal,
                angle,
                speed,
            });
        }
        CaptureEvent::Released {
            tool,
            target,
            cause,
            ..
        } => {
            let (entity, target) = (body(tool), named(target));
            commands.entity(entity).try_remove::<Stuck>();
            commands.trigger(ToolReleased {
                entity,
                target,
                cause,
            });
        }
        CaptureEvent::Rejected {
            tool,
            collider,
            reason,
            ..
        } => {
            commands.trigger(ToolRejected {
                entity: body(tool),
                collider: named(collider),
                reason,
            });
        }
        _ => {}
    }
}

/// Lets bevy_rapier go on, and tells the game what the step did.
pub(super) fn hand_back(
    mut config: Single<&mut RapierConfiguration, With<DefaultRapierContext>>,
    mut tools: Query<(&RapierRigidBodyHandle, &mut Stuck)>,
    (mut collisions, mut forces): (
        MessageWriter<CollisionEvent>,
        MessageWriter<ContactForceEvent>,
    ),
    mut capture: ResMut<Capture>,
) {
    if !std::mem::take(&mut capture.has_stepped) {
        return;
    }
    config.bypass_change_detection().physics_pipeline_active = true;
    capture.inbox.send(&mut collisions, &mut forces);
    for (handle, mut stuck) in &mut tools {
        if let Some(depth) = capture.tips.stuck(handle.0).map(|now| now.depth) {
            stuck.set_if_neq(Stuck { depth, ..*stuck });
        }
    }
}
