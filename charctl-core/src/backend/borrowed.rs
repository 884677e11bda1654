//! A borrowed backend is a backend. Every method is passed on, defaulted ones too.

use nalgebra::Vector3;

use super::{
    Avatar, Backend, BodyChange, BodyId, BodyState, ColliderId, Gather, Placement, Press, Query,
    Shortlist, Types,
};
use crate::CharacterShape;

#[deny(clippy::missing_trait_methods)]
impl<T: Types, B: Backend<T> + ?Sized> Backend<T> for &mut B {
    #[inline]
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        (**self).gather(query, out);
    }

    #[inline]
    fn body(&self, body: BodyId) -> Option<BodyState> {
        (**self).body(body)
    }

    #[inline]
    fn change_body(&mut self, body: BodyId, change: &BodyChange) {
        (**self).change_body(body, change);
    }

    #[inline]
    fn gravity(&self) -> Vector3<f32> {
        (**self).gravity()
    }

    fn set_press(&mut self, avatar: Avatar, press: Option<&Press>) {
        (**self).set_press(avatar, press);
    }

    fn press(&self, avatar: Avatar) -> Option<Press> {
        (**self).press(avatar)
    }

    fn shortlist(&self, list: &mut Shortlist) -> bool {
        (**self).shortlist(list)
    }

    fn has_shape(&self, shape: CharacterShape) -> bool {
        (**self).has_shape(shape)
    }

    #[inline]
    fn length_unit(&self) -> f32 {
        (**self).length_unit()
    }

    #[inline]
    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        (**self).has_solid(body, collider)
    }

    #[inline]
    fn may_hide_velocity(&self, body: BodyId) -> bool {
        (**self).may_hide_velocity(body)
    }

    #[inline]
    fn insert_avatar(&mut self, placement: &Placement, like: Option<Avatar>) -> Avatar {
        (**self).insert_avatar(placement, like)
    }

    fn adopt_avatar(&mut self, avatar: Avatar, placement: &Placement) -> bool {
        (**self).adopt_avatar(avatar, placement)
    }

    #[inline]
    fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
        (**self).place_avatar(avatar, placement);
    }

    #[inline]
    fn remove_avatar(&mut self, avatar: Avatar) {
        (**self).remove_avatar(avatar);
    }

    #[inline]
    fn has_avatar(&self, avatar: Avatar) -> bool {
        (**self).has_avatar(avatar)
    }

    #[inline]
    fn is_avatar_enabled(&self, avatar: Avatar) -> bool {
        (**self).is_avatar_enabled(avatar)
    }

    #[inline]
    fn avatar_size(&self, avatar: Avatar) -> Option<Vector3<f32>> {
        (**self).avatar_size(avatar)
    }

    #[inline]
    fn refresh_for_first_move(&mut self, avatar: Avatar) {
        (**self).refresh_for_first_move(avatar);
    }

    fn refresh_for_teleport(&mut self) {
        (**self).refresh_for_teleport();
    }

    #[inline]
    fn refresh(&mut self) {
        (**self).refresh();
    }

    #[inline]
    fn set_weight(
        &mut self,
        avatar: Avatar,
        body: BodyId,
        force: Vector3<f32>,
        torque: Vector3<f32>,
    ) -> bool {
        (**self).set_weight(avatar, body, force, torque)
    }

    #[inline]
    fn has_weight(&self, avatar: Avatar, body: BodyId) -> bool {
        (**self).has_weight(avatar, body)
    }

    #[inline]
    fn each_joined(&self, body: BodyId, visit: &mut dyn FnMut(BodyId)) {
        (**self).each_joined(body, visit);
    }

    #[inline]
    fn take_blow(&mut self, avatar: Avatar) -> Option<(f32, Vector3<f32>)> {
        (**self).take_blow(avatar)
    }
}
