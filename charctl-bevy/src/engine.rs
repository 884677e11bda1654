//! What the plugin must know of an engine, and how its systems fit around that engine's step.

use bevy::ecs::schedule::{InternedScheduleLabel, InternedSystemSet, NodeId};
use bevy::prelude::*;

/// The plugin's systems, in order. In the engine's own schedule, its step comes between the first
/// two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SystemSet)]
#[non_exhaustive]
pub enum CharctlSystems {
    /// Takes up changed `Transform`s and configs. Steer and teleport before it.
    Prepare,
    /// Moves all characters, as one crowd.
    Move,
    /// Writes `Transform`s and modes, and triggers events. Read the results after it.
    Publish,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Engine {
    /// The name of its plugin.
    pub plugin: &'static str,
    pub phases: fn() -> Phases,
    /// Inserts the components from which it makes a character's body.
    pub equip: fn(&mut EntityCommands),
    /// Adds the systems that it alone needs, given its schedule and the characters'.
    pub install: fn(&mut Schedules, InternedScheduleLabel, InternedScheduleLabel),
}

/// An engine's system sets, in order.
pub(crate) struct Phases {
    pub first: InternedSystemSet,
    /// Reads the game's components. It may be the first.
    pub sync: InternedSystemSet,
    /// Within that, brings `GlobalTransform`s up to date.
    pub propagate: InternedSystemSet,
    /// The first to read them afterwards.
    pub read_poses: InternedSystemSet,
    pub step: InternedSystemSet,
    pub writeback: InternedSystemSet,
}

#[derive(Resource)]
pub(crate) struct Setup {
    pub engine: Engine,
    /// The characters move in the engine's schedule.
    pub is_with_engine: bool,
}

impl Engine {
    /// The schedule that the game has put the engine's step in.
    pub(crate) fn schedule(&self, schedules: &Schedules) -> Option<InternedScheduleLabel> {
        let step = (self.phases)().step;
        let has_step = |schedule: &&Schedule| {
            let graph = schedule.graph();
            // A set is also known to a schedule that only orders something after it.
            let key = graph.system_sets.get_key(step);
            key.is_some_and(|key| {
                graph
                    .hierarchy()
                    .neighbors(NodeId::Set(key))
                    .next()
                    .is_some()
            })
        };
        schedules
            .iter()
            .map(|(_, schedule)| schedule)
            .find(has_step)
            .map(Schedule::label)
    }
}
