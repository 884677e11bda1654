//! Makes an Avian world a backend.

use avian3d::parry::math::Pose;
use avian3d::prelude::*;
use bevy::prelude::*;
use charctl_core::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyState, ColliderId, Gather, Placement, Press,
    Query as Search, Shortlist, Types,
};
use nalgebra::Vector3;

use super::avatar::{self, AvatarBody, Outline, Weight};
use super::leaves::Room;
use super::world::AvianWorld;
use crate::{Bevy, CharacterShape};

/// A character's leaf has room for this many moves, or this many radii if less.
const MOVES_AHEAD: f32 = 12.0;
const MOST_AHEAD: f32 = 3.0;

impl Backend<Bevy> for AvianWorld<'_, '_> {
    fn gather<'w>(&'w self, query: &Search<'_>, out: &mut Gather<'_, 'w>) {
        self.gather_colliders(query, out);
    }

    fn shortlist(&self, list: &mut Shortlist) -> bool {
        self.list_colliders(list);
        true
    }

    fn body(&self, body: BodyId) -> Option<BodyState> {
        self.state(Bevy::body(body))
    }

    fn change_body(&mut self, body: BodyId, change: &BodyChange) {
        self.change(Bevy::body(body), change);
    }

    fn gravity(&self) -> Vector3<f32> {
        self.gravity.0.into()
    }

    fn length_unit(&self) -> f32 {
        self.length_unit.0
    }

    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        let (body, collider) = (Bevy::body(body), Bevy::collider(collider));
        let proxy = self
            .keys
            .get(collider)
            .ok()
            .and_then(|&key| self.trees.get_proxy(key));
        let is_solid = proxy.is_some_and(|proxy| {
            proxy.body == Some(body) && (!proxy.is_sensor() || self.avatars.contains(collider))
        });
        is_solid && self.is_enabled(body)
    }

    fn may_hide_velocity(&self, body: BodyId) -> bool {
        self.tracks
            .get(Bevy::body(body))
            .is_ok_and(|track| track.has_moved)
    }

    /// The body is there once the system's commands have been applied.
    fn insert_avatar(&mut self, placement: &Placement, like: Option<Avatar>) -> Avatar {
        let layers = like.and_then(|like| self.layers.get(Bevy::collider(like.collider)).ok());
        let (outline, pose) = (Outline::of(placement), pose_of(placement));
        let body = AvatarBody {
            outline: Some(outline),
            ..default()
        };
        let entity = self
            .commands
            .spawn((
                avatar::bundle(outline.collider(), body),
                layers.copied().unwrap_or_default(),
                Transform::from_translation(pose.translation).with_rotation(pose.rotation),
            ))
            .id();
        Avatar::new(Bevy::body_id(entity), Bevy::collider_id(entity))
    }

    /// Components cannot be added at once, so this takes only an entity that has been given them.
    fn adopt_avatar(&mut self, avatar: Avatar, placement: &Placement) -> bool {
        let is_ready = avatar.body.0 == avatar.collider.0 && self.has_avatar(avatar);
        if is_ready {
            self.place_avatar(avatar, placement);
        }
        is_ready
    }

    fn has_shape(&self, shape: CharacterShape) -> bool {
        use CharacterShape::{Box, Capsule, Cylinder};
        matches!(shape, Capsule | Cylinder | Box)
    }

    fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
        let entity = Bevy::body(avatar.body);
        let (Ok((mut position, mut rotation)), Ok(mut body)) =
            (self.poses.get_mut(entity), self.avatars.get_mut(entity))
        else {
            return;
        };
        let (outline, pose) = (Outline::of(placement), pose_of(placement));
        let is_resized = body.outline != Some(outline);
        if is_resized && let Ok((mut collider, _)) = self.shapes.get_mut(entity) {
            (*collider, body.outline) = (outline.collider(), Some(outline));
        }
        if let Ok((mut velocity, mut spin, _)) = self.motions.get_mut(entity) {
            velocity.set_if_neq(LinearVelocity(placement.carried_at.into()));
            spin.set_if_neq(AngularVelocity::ZERO);
        }
        let before = Pose::from_parts(position.0, rotation.0);
        if before == pose && !is_resized {
            return;
        }
        // With both marked as changed, Avian does not work them out again from the `Transform`.
        (position.0, rotation.0) = (pose.translation, pose.rotation);
        let centre = Vec3::from(placement.pose.translation.vector);
        let half = match placement.shape {
            CharacterShape::Box => Mat3::from_quat(pose.rotation).abs() * outline.half_size,
            _ => (pose.rotation * Vec3::Y).abs() * placement.half_height + placement.radius,
        };
        let ahead = (pose.translation - before.translation) * MOVES_AHEAD;
        let room = Room {
            ahead: ahead.clamp_length_max(MOST_AHEAD * placement.radius),
            around: placement.radius / 4.0,
        };
        self.keep_in_tree(entity, [centre - half, centre + half], room);
        self.show_colliders(entity, Some(entity));
    }

    fn set_press(&mut self, avatar: Avatar, press: Option<&Press>) {
        if let Ok(mut own) = self.avatars.get_mut(Bevy::body(avatar.body)) {
            own.press = press.copied();
        }
    }

    fn press(&self, avatar: Avatar) -> Option<Press> {
        self.avatars
            .get(Bevy::collider(avatar.collider))
            .ok()?
            .press
    }

    fn remove_avatar(&mut self, avatar: Avatar) {
        let entity = Bevy::body(avatar.body);
        if self.avatars.contains(entity) {
            self.commands.entity(entity).try_remove::<avatar::Parts>();
        }
    }

    fn has_avatar(&self, avatar: Avatar) -> bool {
        self.kinds
            .get(Bevy::body(avatar.body))
            .is_ok_and(|(.., is_character)| is_character)
    }

    fn is_avatar_enabled(&self, avatar: Avatar) -> bool {
        self.keys.contains(Bevy::collider(avatar.collider))
            && self.is_enabled(Bevy::body(avatar.body))
    }

    fn avatar_size(&self, avatar: Avatar) -> Option<Vector3<f32>> {
        let outline = self.avatars.get(Bevy::body(avatar.body)).ok()?.outline?;
        Some((outline.half_size * 2.0).into())
    }

    fn set_weight(
        &mut self,
        avatar: Avatar,
        body: BodyId,
        force: Vector3<f32>,
        torque: Vector3<f32>,
    ) -> bool {
        let Ok(mut own) = self.avatars.get_mut(Bevy::body(avatar.body)) else {
            return false;
        };
        let (body, force, torque) = (Bevy::body(body), force.into(), torque.into());
        let weight = (force != Vec3::ZERO).then_some(Weight {
            body,
            force,
            torque,
        });
        if own.weight != weight {
            own.weight = weight;
            self.wake(body);
        }
        true
    }

    fn has_weight(&self, avatar: Avatar, body: BodyId) -> bool {
        let weight = self
            .avatars
            .get(Bevy::body(avatar.body))
            .ok()
            .and_then(|own| own.weight);
        weight.is_some_and(|weight| weight.body == Bevy::body(body))
    }

    fn each_joined(&self, body: BodyId, visit: &mut dyn FnMut(BodyId)) {
        let joined = self.joints.bodies_attached_to(Bevy::body(body));
        joined
            .filter(|&other| self.is_enabled(other))
            .for_each(|other| visit(Bevy::body_id(other)));
    }
}

fn pose_of(placement: &Placement) -> Pose {
    Pose::from_parts(placement.feet.into(), placement.pose.rotation.into())
}
