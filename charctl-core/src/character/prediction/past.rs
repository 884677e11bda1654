//! The world as it was in an earlier tick, for a replay. Nothing in it can be changed.

use std::marker::PhantomData;

use nalgebra::{Isometry3, UnitQuaternion};

use crate::CharacterShape;
use crate::backend::{
    Avatar, Backend, BodyChange, BodyId, BodyState, Bounds, ColliderId, Gather, Placement, Press,
    Query, Shortlist, Types,
};
use crate::math::{V3, is_finite, narrow, widen};

/// For each body that has moved, the map from where it is to where it was. Sorted by id.
pub(super) type Moves = Vec<(BodyId, Isometry3<f64>)>;

/// The replayed character's body, as it would be.
pub(super) struct Own {
    pub avatar: Avatar,
    pub placement: Placement,
    pub press: Option<Press>,
}

pub(super) struct Past<'a, T, B> {
    world: &'a B,
    /// As they were, sorted by id. Any other body is as it is now.
    bodies: &'a [(BodyId, BodyState)],
    moves: &'a Moves,
    own: Own,
    types: PhantomData<T>,
}

impl<'a, T: Types, B: Backend<T>> Past<'a, T, B> {
    /// `moves` is only working memory.
    pub(super) fn new(
        world: &'a B,
        bodies: &'a [(BodyId, BodyState)],
        own: Own,
        moves: &'a mut Moves,
    ) -> Self {
        moves.clear();
        moves.extend(bodies.iter().filter_map(|(id, then)| {
            let now = world.body(*id).filter(|now| now.pose != then.pose)?;
            let back = precise(&then.pose) * precise(&now.pose).inverse();
            is_finite(narrow(back.translation.vector)).then_some((*id, back))
        }));
        Self {
            world,
            bodies,
            moves,
            own,
            types: PhantomData,
        }
    }

    /// Takes the character's body along with its frame, as a step of `dt` seconds does.
    pub(super) fn stepped(mut self, dt: f32) -> Self {
        let own = &mut self.own.placement;
        own.pose.translation.vector += own.carried_at * dt;
        own.feet += own.carried_at * dt;
        self
    }
}

/// With a rotation that is of unit length in double precision too, as a far body needs.
fn precise(pose: &Isometry3<f32>) -> Isometry3<f64> {
    let rotation = UnitQuaternion::new_normalize(pose.rotation.into_inner().cast());
    Isometry3::from_parts(widen(pose.translation.vector).into(), rotation)
}

/// The box around what is now at the places that `back` takes into `bounds`.
fn as_now(bounds: Bounds, back: &Isometry3<f64>) -> Bounds {
    let (min, max) = (widen(bounds.min), widen(bounds.max));
    let turn = back.rotation.inverse().to_rotation_matrix().into_inner();
    let centre = turn * ((min + max) / 2.0 - back.translation.vector);
    let half = turn.abs() * ((max - min) / 2.0);
    Bounds {
        min: narrow(centre - half),
        max: narrow(centre + half),
    }
}

/// Each method is written out, so that a new one is not left at its default by mistake.
#[deny(clippy::missing_trait_methods)]
impl<T: Types, B: Backend<T>> Backend<T> for Past<'_, T, B> {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        let wider = self.moves.iter().fold(query.clone(), |wider, (_, back)| {
            wider.reaching(as_now(query.fixed_bounds(), back))
        });
        out.move_bodies(self.moves);
        self.world.gather(&wider, out);
    }

    fn body(&self, id: BodyId) -> Option<BodyState> {
        let (mut now, own) = (self.world.body(id)?, &self.own.placement);
        if id == self.own.avatar.body {
            now.pose = own.pose;
            if now.origin_at_feet {
                now.pose.translation.vector = own.feet;
            }
            (now.centre_of_mass, now.velocity) = (now.pose.translation.vector, own.carried_at);
            return Some(now);
        }
        let then = self.bodies.binary_search_by_key(&id, |(id, _)| *id);
        Some(then.map_or(now, |index| self.bodies[index].1))
    }

    fn place_avatar(&mut self, avatar: Avatar, placement: &Placement) {
        if avatar == self.own.avatar {
            self.own.placement = *placement;
        }
    }

    fn press(&self, avatar: Avatar) -> Option<Press> {
        if avatar == self.own.avatar {
            self.own.press
        } else {
            self.world.press(avatar)
        }
    }

    fn set_press(&mut self, avatar: Avatar, press: Option<&Press>) {
        if avatar == self.own.avatar {
            self.own.press = press.copied();
        }
    }

    fn shortlist(&self, _: &mut Shortlist) -> bool {
        false
    }

    fn gravity(&self) -> V3 {
        self.world.gravity()
    }

    fn length_unit(&self) -> f32 {
        self.world.length_unit()
    }

    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        self.world.has_solid(body, collider)
    }

    fn may_hide_velocity(&self, body: BodyId) -> bool {
        self.world.may_hide_velocity(body)
    }

    fn has_shape(&self, shape: CharacterShape) -> bool {
        self.world.has_shape(shape)
    }

    fn has_avatar(&self, avatar: Avatar) -> bool {
        self.world.has_avatar(avatar)
    }

    fn is_avatar_enabled(&self, avatar: Avatar) -> bool {
        self.world.is_avatar_enabled(avatar)
    }

    fn avatar_size(&self, avatar: Avatar) -> Option<V3> {
        self.world.avatar_size(avatar)
    }

    fn has_weight(&self, avatar: Avatar, body: BodyId) -> bool {
        self.world.has_weight(avatar, body)
    }

    fn each_joined(&self, body: BodyId, visit: &mut dyn FnMut(BodyId)) {
        self.world.each_joined(body, visit);
    }

    fn change_body(&mut self, _: BodyId, _: &BodyChange) {}

    fn insert_avatar(&mut self, _: &Placement, _: Option<Avatar>) -> Avatar {
        Avatar::NONE
    }

    fn adopt_avatar(&mut self, _: Avatar, _: &Placement) -> bool {
        false
    }

    fn remove_avatar(&mut self, _: Avatar) {}

    fn refresh(&mut self) {}

    fn refresh_for_teleport(&mut self) {}

    fn refresh_for_first_move(&mut self, _: Avatar) {}

    fn set_weight(&mut self, _: Avatar, _: BodyId, _: V3, _: V3) -> bool {
        true
    }

    fn take_blow(&mut self, _: Avatar) -> Option<(f32, V3)> {
        None
    }
}
