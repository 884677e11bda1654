//! A character's `Transform`, to and from its place in the world.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::{Character, CharacterController, CharacterState};

/// The part of a `Transform` that is the character's. The scale is the game's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub translation: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub(crate) fn of(transform: &Transform) -> Self {
        Self {
            translation: transform.translation,
            rotation: transform.rotation,
        }
    }

    /// Where a character truly is in the world.
    pub(crate) fn of_character(character: &Character) -> Self {
        let (up, facing) = (character.up(), character.facing());
        Self {
            translation: character.feet(),
            rotation: Quat::from_mat3(&Mat3::from_cols(facing.cross(up), up, -facing)).normalize(),
        }
    }

    /// Leaves a `Transform` that has it already unchanged.
    pub(crate) fn write(self, transform: &mut Mut<Transform>) {
        if Self::of(transform) != self {
            (transform.translation, transform.rotation) = (self.translation, self.rotation);
        }
    }

    /// The way that it faces once its pitch and roll about `up` are taken out. It is NaN if the
    /// rotation is none.
    pub(crate) fn facing(self, up: Vec3) -> Vec3 {
        let rotation = self.rotation * self.rotation.length_recip();
        if !rotation.is_finite() || !rotation.is_normalized() {
            return Vec3::NAN;
        }
        Quat::from_rotation_arc((rotation * Vec3::Y).normalize(), up) * (rotation * Vec3::NEG_Z)
    }
}

/// The poses that a character's `Transform` has had, to tell the game's changes from the plugin's.
#[derive(Component)]
pub(crate) struct Poses {
    /// What the plugin last wrote in a tick.
    pub written: Pose,
    /// What the engine knows it by, if that runs in another schedule.
    engine: Pose,
    /// The game's, while the `Transform` has the engine's.
    set_aside: Option<Pose>,
}

impl Poses {
    pub(crate) fn new(pose: Pose) -> Self {
        Self {
            written: pose,
            engine: pose,
            set_aside: Some(pose),
        }
    }

    pub(crate) fn write(&mut self, pose: Pose, transform: &mut Mut<Transform>) {
        (self.written, self.engine) = (pose, pose);
        pose.write(transform);
    }
}

/// An engine in another schedule must not take a drawn pose or a bad value for a teleport.
pub(crate) fn lend_to_engine(mut characters: Query<(&mut Transform, &mut Poses)>) {
    for (mut transform, mut poses) in &mut characters {
        poses.set_aside = Some(Pose::of(&transform));
        poses.engine.write(&mut transform);
    }
}

/// Nor may what it writes back be taken for one.
pub(crate) fn take_from_engine(mut characters: Query<(&mut Transform, &mut Poses)>) {
    for (mut transform, mut poses) in &mut characters {
        if let Some(pose) = poses.set_aside.take() {
            poses.engine = Pose::of(&transform);
            pose.write(&mut transform);
        }
    }
}

/// An engine takes a body's rotation from its `GlobalTransform`. A scale of zero makes that NaN, and
/// a mirror or a shear makes it another, so the engine is shown none of a character's scale.
pub(crate) fn hide_scale(
    mut characters: ParamSet<(
        (
            Query<
                (
                    Entity,
                    &Transform,
                    Option<&ChildOf>,
                    Option<&CharacterState>,
                ),
                With<CharacterController>,
            >,
            Parents,
        ),
        Query<(&mut Transform, &mut GlobalTransform)>,
    )>,
    mut scaled: Local<Vec<(Entity, Pose)>>,
) {
    let (all, parents) = characters.p0();
    for (entity, transform, child_of, state) in &all {
        if transform.scale != Vec3::ONE || child_of.is_some() {
            let spawned_at = || parents.to_world(child_of, Pose::of(transform));
            scaled.push((
                entity,
                state.map_or_else(spawned_at, |state| Pose::of_character(state)),
            ));
        }
    }
    let mut transforms = characters.p1();
    for (
        entity,
        Pose {
            translation,
            rotation,
        },
    ) in scaled.drain(..)
    {
        if let Ok((mut local, mut global)) = transforms.get_mut(entity) {
            *global = Transform::from_translation(translation)
                .with_rotation(rotation)
                .into();
            // Bevy's own propagation then puts the scale back for drawing.
            local.set_changed();
        }
    }
}

/// Works out a parent's place afresh, as its `GlobalTransform` is a frame old.
#[derive(SystemParam)]
pub(crate) struct Parents<'w, 's> {
    ancestors:
        Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Without<CharacterController>>,
    characters: Query<'w, 's, &'static GlobalTransform, With<CharacterController>>,
}

impl Parents<'_, '_> {
    pub(crate) fn to_world(&self, child_of: Option<&ChildOf>, local: Pose) -> Pose {
        child_of.map_or(local, |child_of| {
            let (frame, rotation) = self.frame(child_of.parent());
            Pose {
                translation: frame.transform_point(local.translation),
                rotation: rotation * local.rotation,
            }
        })
    }

    pub(crate) fn to_local(&self, child_of: Option<&ChildOf>, world: Pose) -> Pose {
        let local = child_of.map(|child_of| {
            let (frame, rotation) = self.frame(child_of.parent());
            Pose {
                translation: frame.affine().inverse().transform_point3(world.translation),
                rotation: rotation.conjugate() * world.rotation,
            }
        });
        // A parent of no size has no inside.
        local
            .filter(|local| local.translation.is_finite() && local.rotation.is_finite())
            .unwrap_or(world)
    }

    fn frame(&self, parent: Entity) -> (GlobalTransform, Quat) {
        let Ok((transform, above)) = self.ancestors.get(parent) else {
            let frame = self.characters.get(parent).copied().unwrap_or_default();
            return (frame, frame.rotation());
        };
        let (frame, rotation) = above.map_or_else(default, |above| self.frame(above.parent()));
        (frame * *transform, rotation * transform.rotation)
    }
}
