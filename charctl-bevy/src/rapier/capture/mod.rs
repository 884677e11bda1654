//! Knives and arrows that stick in what they hit, on Rapier.
//!
//! Add [`CapturePlugin`], give a dynamic body a [`Tip`], and mark colliders as [`Penetrable`].

mod callbacks;
mod components;
mod step;

use std::marker::PhantomData;

use bevy::ecs::system::SystemParamItem;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{BevyPhysicsHooks, PhysicsSet};
pub use charctl_core::capture::{Rejection, Release};

pub use self::components::{Penetrable, Stuck, Tip, ToolCaptured, ToolRejected, ToolReleased};
use crate::CharctlSystems;

/// Makes tools stick. `Hooks` must be the same as that of the game's `RapierPhysicsPlugin`.
///
/// A step has to be split just before a hit. So while any body has a [`Tip`], this makes Rapier's
/// step in place of bevy_rapier, and sends the same collision and contact force events.
pub struct CapturePlugin<Hooks = ()>(PhantomData<fn() -> Hooks>);

impl<Hooks> Default for CapturePlugin<Hooks> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Hooks> Plugin for CapturePlugin<Hooks>
where
    Hooks: BevyPhysicsHooks + 'static,
    for<'w, 's> SystemParamItem<'w, 's, Hooks>: BevyPhysicsHooks,
{
    fn build(&self, app: &mut App) {
        let install = |world: &mut World| {
            let mut schedules = world.resource_mut::<Schedules>();
            let Some(schedule) = super::ENGINE.schedule(&schedules) else {
                return error!(
                    "tools will not stick, because {} has not been added",
                    super::ENGINE.plugin
                );
            };
            let (sync, step) = (PhysicsSet::SyncBackend, PhysicsSet::StepSimulation);
            let before = (step::take_changes, step::step::<Hooks>).chain();
            let after = step::hand_back
                .before(CharctlSystems::Move)
                .before(PhysicsSet::Writeback);
            schedules.add_systems(
                schedule,
                (
                    before
                        .after(sync)
                        .after(crate::life::adopt)
                        .before(step.clone()),
                    after.after(step),
                ),
            );
        };
        app.init_resource::<step::Capture>()
            .add_observer(step::note_removal)
            .add_systems(PreStartup, install);
    }
}
