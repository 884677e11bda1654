//! Tells the game of a bad value.

use std::fmt::Display;

use bevy::ecs::name::NameOrEntityItem;
use bevy::log;

pub(crate) fn error(who: &NameOrEntityItem, cause: impl Display) {
    let entity = who.entity;
    match who.name {
        Some(name) => log::error!("entity {entity} ({name}): {cause}"),
        None => log::error!("entity {entity}: {cause}"),
    }
}
