//! What happened in a move, for observers.

use bevy::prelude::*;

use crate::stand_ins::StandIns;
use crate::{CharacterState, MotorEvent, MoveEvent};

/// A character landed, touched a collider, entered a sensor or the like.
#[derive(Clone, Copy, Debug, EntityEvent, PartialEq)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// The character.
    pub entity: Entity,
    /// What happened.
    pub kind: MoveEvent,
}

/// A character jumped, or changed its mode.
#[derive(Clone, Copy, Debug, EntityEvent, PartialEq)]
#[non_exhaustive]
pub struct CharacterMotorEvent {
    /// The character.
    pub entity: Entity,
    /// What happened.
    pub kind: MotorEvent,
}

/// Triggers the events of a character's last move, up to one whose observer despawns it.
pub(crate) fn trigger(
    commands: &mut Commands,
    (entity, state): (Entity, &CharacterState),
    stand_ins: &StandIns,
) {
    for kind in state.events().map(|kind| stand_ins.event(kind)) {
        commands
            .entity(entity)
            .queue_silenced(move |mut own: EntityWorldMut| {
                own.trigger(|entity| CharacterEvent { entity, kind });
            });
    }
    for kind in state.motor_events() {
        commands
            .entity(entity)
            .queue_silenced(move |mut own: EntityWorldMut| {
                own.trigger(|entity| CharacterMotorEvent { entity, kind });
            });
    }
}
