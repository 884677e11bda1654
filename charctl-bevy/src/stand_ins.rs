//! The entities of characters that have no body.
//!
//! The core names one by a number, which is its entity's index, and a generation of the core's own.

use bevy::ecs::entity::Entities;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::{CharacterOutcome, CharacterState, MoveEvent};

/// Marks a character that has no body.
#[derive(Component)]
pub(crate) struct StandIn;

#[derive(SystemParam)]
pub(crate) struct StandIns<'w, 's> {
    entities: &'w Entities,
    states: Query<'w, 's, &'static CharacterState, With<StandIn>>,
}

impl StandIns<'_, '_> {
    fn entity(&self, named: Entity) -> Entity {
        let entity = self.entities.resolve_from_index(named.index());
        let is_it = |state: &CharacterState| state.body() == named;
        if self.states.get(entity).is_ok_and(is_it) {
            entity
        } else {
            named
        }
    }

    pub(crate) fn event(&self, event: MoveEvent) -> MoveEvent {
        match event {
            MoveEvent::ContactBegan(other) => MoveEvent::ContactBegan(self.entity(other)),
            MoveEvent::ContactEnded(other) => MoveEvent::ContactEnded(self.entity(other)),
            _ => event,
        }
    }
}

pub(crate) fn name_grounds(mut outcomes: Query<&mut CharacterOutcome>, stand_ins: StandIns) {
    if stand_ins.states.is_empty() {
        return;
    }
    for mut outcome in &mut outcomes {
        if let Some(ground) = &mut outcome.bypass_change_detection().0.ground {
            ground.collider = stand_ins.entity(ground.collider);
            ground.body = ground.body.map(|body| stand_ins.entity(body));
        }
    }
}
