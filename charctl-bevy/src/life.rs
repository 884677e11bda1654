//! How an entity becomes a character, and stops being one.
//!
//! The engine makes the body, so that its own maps know the entity. The character then adopts it.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::drawing::Drawing;
use crate::engine::Setup;
use crate::pose::{Parents, Pose, Poses};
use crate::stand_ins::StandIn;
use crate::tick::Progress;
use crate::world::Nowhere;
use crate::{
    Character, CharacterController, CharacterOutcome, CharacterState, CharacterWorld, Error, report,
};

/// It has the engine's components, and is to be adopted.
#[derive(Component)]
pub(crate) struct Equipped {
    has_body: bool,
    is_refused: bool,
}

/// A character cannot gain or lose a body, so another takes its place.
pub(crate) fn start_anew(
    changed: Query<(Entity, &CharacterController, &Equipped), Changed<CharacterController>>,
    mut commands: Commands,
) {
    for (entity, controller, equipped) in &changed {
        if controller.has_body != equipped.has_body {
            commands
                .entity(entity)
                .try_remove::<(CharacterState, Equipped)>();
        }
    }
}

/// Gives the engine's components to new characters. One with a bad `Transform` waits for a good one.
pub(crate) fn equip(
    new: Query<
        (
            NameOrEntity,
            &CharacterController,
            Ref<Transform>,
            Option<&ChildOf>,
        ),
        Without<Equipped>,
    >,
    parents: Parents,
    setup: Res<Setup>,
    mut commands: Commands,
) {
    for (who, controller, transform, child_of) in &new {
        let pose = parents.to_world(child_of, Pose::of(&transform));
        // The engine must never see what the character would refuse.
        let trial = Character::spawn(&mut Nowhere, controller.config, pose.translation)
            .and_then(|mut trial| trial.set_facing(&mut Nowhere, pose.facing(Vec3::Y)));
        match trial {
            Ok(()) => {
                let (mut entity, has_body) = (commands.entity(who.entity), controller.has_body);
                entity.try_insert(Equipped {
                    has_body,
                    is_refused: false,
                });
                if has_body {
                    (setup.engine.equip)(&mut entity);
                } else {
                    entity.try_insert(StandIn);
                }
            }
            Err(error) if transform.is_changed() => report::error(&who, error),
            Err(_) => {}
        }
    }
}

pub(crate) fn adopt(
    mut new: Query<
        (
            NameOrEntity,
            &CharacterController,
            &Transform,
            Option<&ChildOf>,
            &mut Equipped,
        ),
        Without<CharacterState>,
    >,
    parents: Parents,
    mut world: CharacterWorld,
    mut commands: Commands,
) {
    for (who, controller, transform, child_of, mut equipped) in &mut new {
        let (entity, local, world) = (who.entity, Pose::of(transform), &mut world.backend());
        let pose = parents.to_world(child_of, local);
        let mut adopt = || -> Result<Character, Error> {
            let (config, feet) = (controller.config, pose.translation);
            let mut character = if equipped.has_body {
                Character::adopt(world, config, feet, entity, entity)?
            } else {
                Character::spawn_without_body(world, config, feet, entity.index_u32())?
            };
            character.set_facing(world, pose.facing(Vec3::Y))?;
            Ok(character)
        };
        match adopt() {
            Ok(character) => {
                commands.entity(entity).try_insert((
                    CharacterState(character),
                    Poses::new(local),
                    Drawing::new(local.rotation),
                    Progress::default(),
                ));
            }
            Err(error) if !std::mem::replace(&mut equipped.is_refused, true) => {
                report::error(&who, error)
            }
            Err(_) => {}
        }
    }
}

pub(crate) fn on_remove_controller(
    removed: On<Remove<CharacterController>>,
    mut commands: Commands,
) {
    commands
        .entity(removed.entity)
        .try_remove::<(CharacterState, Equipped)>();
}

/// Takes a character's weight and body out of the world, on a despawn too.
pub(crate) fn on_remove_state(
    removed: On<Remove<CharacterState>>,
    mut states: Query<&mut CharacterState, Allow<Disabled>>,
    mut world: CharacterWorld,
    mut commands: Commands,
) {
    // An observer cannot move the character out of its component, so one with no body stands in.
    if let Ok(mut state) = states.get_mut(removed.entity)
        && let Ok(stand_in) = Character::spawn(&mut Nowhere, *state.config(), state.feet())
    {
        std::mem::replace(&mut state.0, stand_in).remove(&mut world.backend());
    }
    commands.entity(removed.entity).try_remove::<(
        Equipped,
        Poses,
        Drawing,
        Progress,
        StandIn,
        CharacterOutcome,
    )>();
}
