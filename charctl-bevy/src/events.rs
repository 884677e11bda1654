//! What happened in a move, for observers.

use bevy::prelude::*;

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

/// Triggers the events of a character's last move.
pub(crate) fn trigger(commands: &mut Commands, entity: Entity, state: &CharacterState) {
    for kind in state.events() {
        commands.trigger(CharacterEvent { entity, kind });
    }
    for kind in state.motor_events() {
        commands.trigger(CharacterMotorEvent { entity, kind });
    }
}
