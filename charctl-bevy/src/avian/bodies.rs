//! Tells a body's state, and changes it.

use avian3d::parry::math::Pose;
use bevy::prelude::*;
use charctl_core::backend::{BodyChange, BodyKind, BodyState};
use charctl_parry::isometry;

use super::world::AvianWorld;

impl AvianWorld<'_, '_> {
    #[inline]
    pub(super) fn is_enabled(&self, body: Entity) -> bool {
        self.kinds
            .get(body)
            .is_ok_and(|(_, is_disabled, _)| !is_disabled)
    }

    pub(super) fn state(&self, body: Entity) -> Option<BodyState> {
        let ((kind, is_disabled, is_character), pose) =
            (self.kinds.get(body).ok()?, self.pose(body)?);
        let mut state = BodyState::new(BodyKind::Fixed, isometry(&pose));
        state.enabled = !is_disabled;
        if kind.is_static() {
            return Some(state);
        }
        let (velocity, spin, centre) = self.motions.get(body).ok()?;
        (state.velocity, state.spin) = (velocity.0.into(), spin.0.into());
        state.centre_of_mass = (pose * centre.0).into();
        state.origin_at_feet = is_character;
        state.kind = if is_character {
            BodyKind::Character
        } else {
            BodyKind::Kinematic
        };
        // To Avian, a dynamic body of no mass is one of infinite mass.
        if kind.is_dynamic()
            && let Ok((mass, inertia, pending, _)) = self.masses.get(body)
            && mass.inverse() > 0.0
        {
            (state.kind, state.mass) = (BodyKind::Dynamic, mass.value());
            if let Some(pending) = pending {
                state.force = (pending.linear_increment * state.mass).into();
                if pending.angular_increment != Vec3::ZERO {
                    state.torque =
                        (inertia.rotated(pose.rotation).value() * pending.angular_increment).into();
                }
            }
        }
        Some(state)
    }

    pub(super) fn change(&mut self, body: Entity, change: &BodyChange) -> Option<()> {
        self.kinds
            .get(body)
            .ok()
            .filter(|(kind, ..)| kind.is_dynamic())?;
        let pose = self.pose(body)?;
        let (mass, inertia, pending, locks) = self.masses.get_mut(body).ok()?;
        let locks = locks.copied().unwrap_or_default();
        let slides = BVec3::new(
            locks.is_translation_x_locked(),
            locks.is_translation_y_locked(),
            locks.is_translation_z_locked(),
        );
        let turns = BVec3::new(
            locks.is_rotation_x_locked(),
            locks.is_rotation_y_locked(),
            locks.is_rotation_z_locked(),
        );
        let free = |locked, vector: Vec3| Vec3::select(locked, Vec3::ZERO, vector);
        let inverse_inertia = inertia.rotated(pose.rotation).inverse();
        if let Some(mut pending) = pending {
            pending.apply_linear_acceleration(Vec3::from(change.force) * mass.inverse());
            pending.apply_angular_acceleration(inverse_inertia * Vec3::from(change.torque));
        }

        let (mut velocity, mut spin, centre) = self.motions.get_mut(body).ok()?;
        velocity.0 += free(slides, change.velocity.into());
        let turned = inverse_inertia * free(turns, change.angular_impulse.into());
        spin.0 += free(turns, Vec3::from(change.spin) + turned);

        let (shift, turn) = (free(slides, change.shift.into()), Quat::from(change.turn));
        let mut new = Pose::from_parts(pose.translation + shift, pose.rotation);
        if turn != Quat::IDENTITY && !turns.any() {
            new.rotation = (turn * pose.rotation).normalize();
            new.translation += pose.rotation * centre.0 - new.rotation * centre.0;
        }
        if self.set_pose(body, new) {
            self.show_colliders(body, None);
        }
        self.wake(body);
        Some(())
    }
}
