//! The plugin, which puts the systems in their schedules.

use bevy::app::FixedMainScheduleOrder;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::log;
use bevy::prelude::*;

use crate::engine::{CharctlSystems, Engine, Setup};
use crate::{drawing, input, life, netplay, pose, stand_ins, surface, tick};

/// Moves every entity that has a [`CharacterController`](crate::CharacterController). Add the
/// engine's own plugin too, before or after it.
#[derive(Clone, Copy, Debug)]
pub struct CharctlPlugin {
    engine: Engine,
    schedule: Option<InternedScheduleLabel>,
}

impl CharctlPlugin {
    /// For `bevy_rapier3d`, in its default context.
    #[cfg(feature = "rapier")]
    pub fn rapier() -> Self {
        Self {
            engine: crate::rapier::ENGINE,
            schedule: None,
        }
    }

    /// For `avian3d`.
    #[cfg(feature = "avian")]
    pub fn avian() -> Self {
        Self {
            engine: crate::avian::ENGINE,
            schedule: None,
        }
    }

    /// Runs [`CharctlSystems`] in `schedule`, in place of the one that the engine steps in. Moving
    /// ground and loose bodies are exact only if the two schedules take turns at one rate.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: Some(schedule.intern()),
            ..self
        }
    }

    fn install(self, world: &mut World) {
        let Self { engine, schedule } = self;
        let Some(stepping) = engine.schedule(world.resource::<Schedules>()) else {
            return log::error!(
                "characters will not move, because {} has not been added",
                engine.plugin
            );
        };
        let moving = schedule.unwrap_or(stepping);
        let is_with_engine = moving == stepping;
        let order = world.get_resource::<FixedMainScheduleOrder>();
        let is_fixed = order.is_some_and(|order| order.labels.contains(&moving));
        world.insert_resource(Setup {
            engine,
            is_with_engine,
        });

        let schedules = &mut *world.resource_mut::<Schedules>();
        add_tick(schedules.entry(moving));
        add_around_step(schedules.entry(stepping), &engine, is_with_engine);
        (engine.install)(schedules, stepping, moving);
        schedules.add_systems(Last, input::sample);
        if is_fixed {
            add_drawing(schedules);
        }
    }
}

impl Plugin for CharctlPlugin {
    fn build(&self, app: &mut App) {
        // The engine's schedule is known only once every plugin has been added.
        let plugin = *self;
        app.add_systems(PreStartup, move |world: &mut World| plugin.install(world))
            .add_observer(life::on_remove_controller)
            .add_observer(life::on_remove_state);
    }
}

fn add_tick(schedule: &mut Schedule) {
    use CharctlSystems::{Move, Prepare, Publish};
    schedule
        .configure_sets(
            (Prepare, Move, Publish)
                .chain()
                .before(TransformSystems::Propagate),
        )
        .add_systems((
            (tick::prepare, surface::check).in_set(Prepare),
            (tick::move_all, netplay::predict).chain().in_set(Move),
            (netplay::watch, stand_ins::name_grounds, tick::publish)
                .chain()
                .in_set(Publish),
        ));
}

fn add_around_step(schedule: &mut Schedule, engine: &Engine, is_with_engine: bool) {
    let phases = (engine.phases)();
    let equip = (life::start_anew, life::equip).chain();
    schedule.add_systems((
        pose::hide_scale
            .after(phases.propagate)
            .before(phases.read_poses),
        (tick::board, life::adopt)
            .chain()
            .after(phases.sync)
            .before(phases.step),
    ));
    if is_with_engine {
        schedule
            .add_systems(equip.after(tick::prepare).in_set(CharctlSystems::Prepare))
            .configure_sets((
                CharctlSystems::Prepare.before(phases.first),
                // The engine then writes back what the moves did to its bodies.
                CharctlSystems::Move
                    .after(phases.step)
                    .before(phases.writeback),
                CharctlSystems::Publish.after(phases.writeback),
            ));
    } else {
        schedule.add_systems((
            (equip, pose::lend_to_engine).before(phases.first),
            pose::take_from_engine
                .after(phases.writeback)
                .before(TransformSystems::Propagate),
        ));
    }
}

fn add_drawing(schedules: &mut Schedules) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop, FixedMainLoop};
    // Between the sets, so that all of the game's systems in them see the drawn pose.
    let around_ticks = (
        drawing::end_frame
            .after(BeforeFixedMainLoop)
            .before(FixedMainLoop),
        drawing::begin_frame
            .after(FixedMainLoop)
            .before(AfterFixedMainLoop),
    );
    schedules
        .add_systems(RunFixedMainLoop, around_ticks)
        .add_systems(FixedFirst, drawing::begin_tick);
}
