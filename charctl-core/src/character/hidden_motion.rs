//! Bodies whose velocity the engine has lost, though they moved in the last step.

use std::marker::PhantomData;

use super::state::State;
use crate::backend::{
    Avatar, Backend, BodyId, BodyKind, BodyState, ColliderId, Gather, Press, Query, Source, Types,
};
use crate::math::{Affine, V3, is_finite, narrow, unit, widen};

/// A told speed under this share of the true one is rounding.
const ROUNDING: f32 = 0.01;

/// The world, with hidden motion put right.
pub(super) struct Mended<'a, T, B> {
    world: (&'a B, PhantomData<T>),
    /// The body that carries the character, as its poses show that it moved.
    ground: Option<(BodyId, BodyState)>,
    /// No earlier pose is known of any other, so it is taken to move as the character's frame does.
    /// That is exact for the vehicle that it jumps in.
    frame_velocity: V3,
}

impl<'a, T: Types, B: Backend<T>> Mended<'a, T, B> {
    /// `None` if `world` tells all that can be known of the last `dt` seconds.
    #[inline]
    pub(super) fn new(world: &'a B, state: &State, dt: f32) -> Option<Self> {
        let stance = &state.stance;
        let (ground, frame_velocity) = match stance.carrier() {
            Some((id, _)) if world.may_hide_velocity(id) => {
                let moved = as_it_moved(world.body(id)?, state, dt)?;
                (Some((id, moved)), moved.velocity_at(narrow(stance.feet)))
            }
            _ if stance.frame_velocity == V3::zeros() || stance.ground.is_some() => return None,
            _ => (None, stance.frame_velocity),
        };
        Some(Self {
            world: (world, PhantomData),
            ground,
            frame_velocity,
        })
    }
}

/// The ground with the motion that its poses show, if it was told as at rest.
#[cold]
fn as_it_moved(told: BodyState, state: &State, dt: f32) -> Option<BodyState> {
    let before = *state.stance.carrier()?.1;
    let centre = widen(told.centre_of_mass);
    let earlier = Affine::of(&before).apply(Affine::of(&told.pose).undo(centre));
    let turn = told.pose.rotation * before.rotation.inverse();
    let angle = 2.0 * libm::atan2f(turn.imag().norm(), turn.w.abs());
    let moved = BodyState {
        velocity: narrow(centre - earlier) / dt,
        spin: unit(turn.imag()).map_or(V3::zeros(), |axis| axis * (angle * turn.w.signum() / dt)),
        ..told
    };
    let feet = narrow(state.stance.feet);
    let speed = moved.velocity_at(feet).norm();
    let is_hidden = told.velocity_at(feet).norm() < ROUNDING * speed;
    // The engine leaves no sign of which it was, so any greater change counts as a teleport.
    let change = (moved.velocity_at(feet) - state.stance.frame_velocity).norm();
    let is_motion = speed.min(change) <= state.config.max_impact_speed() && is_finite(moved.spin);
    (is_hidden && is_motion).then_some(moved)
}

impl<T: Types, B: Backend<T>> Source for Mended<'_, T, B> {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        self.world.gather(query, out);
    }

    fn body(&self, id: BodyId) -> Option<BodyState> {
        if let Some((_, ground)) = self.ground.filter(|(ground, _)| *ground == id) {
            return Some(ground);
        }
        let mut body = self.world.body(id)?;
        if body.kind == BodyKind::Kinematic
            && body.velocity.norm() < ROUNDING * self.frame_velocity.norm()
            && self.world.0.may_hide_velocity(id)
        {
            body.velocity = self.frame_velocity;
        }
        Some(body)
    }

    fn is_avatar_enabled(&self, avatar: Avatar) -> bool {
        self.world.is_avatar_enabled(avatar)
    }

    fn press(&self, avatar: Avatar) -> Option<Press> {
        self.world.press(avatar)
    }

    fn length_unit(&self) -> f32 {
        self.world.length_unit()
    }

    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        self.world.has_solid(body, collider)
    }
}
