//! Whether a world is the one that a character was saved with. In a level that was built anew, any
//! body may have a saved id.

use super::state::{Character, placement};
use crate::Error;
use crate::backend::{Backend, BodyId, BodyState, Types};
use crate::grab::{self, Hands};
use crate::math::{Affine, V3, narrow, unit, widen};
use crate::mover::Scratch;

/// Sizes that differ by less than this share are the same.
const SAME_SIZE: f32 = 0.01;
/// A place may be out by this share of its distance from the origin, as steps round it.
const ROUNDING: f32 = 1e-5;
/// For how long a body may have moved otherwise than the character, in seconds.
const LEEWAY: f32 = 1.0;

impl<T: Types> Character<T> {
    pub(super) fn check_saved_with(&self, world: &impl Backend<T>) -> Result<(), Error> {
        let (stance, own) = (&self.state.stance, world.body(self.state.avatar.body));
        // The world may have been stepped since the last move, which takes its body along.
        let drift =
            own.map(|own| narrow(widen(own.pose.translation.vector) - stance.origin_of(&own)));
        let is_in_place = (own.zip(drift)).is_none_or(|(own, drift)| self.is_on_way(&own, drift));
        if !(is_in_place && self.has_its_size(world)) {
            return Err(Error::CharacterRemoved);
        }
        let drift = drift.unwrap_or_default();
        let stranger = (self.strange_carrier(world, drift)).or(self.strange_load(world, drift));
        stranger.map_or(Ok(()), |body| Err(Error::BodyRemoved { body }))
    }

    /// Whether its body's velocity can have taken that by `drift`.
    fn is_on_way(&self, own: &BodyState, drift: V3) -> bool {
        let way = unit(own.velocity).unwrap_or_default();
        let aside = drift - way * drift.dot(&way).max(0.0);
        let reach = own.pose.translation.vector.norm() + drift.norm();
        aside.norm() <= self.state.config.radius() + ROUNDING * reach
    }

    fn has_its_size(&self, world: &impl Backend<T>) -> bool {
        world.avatar_size(self.state.avatar).is_none_or(|size| {
            let own = placement(&self.state.config, &self.state.stance);
            let own = [2.0 * own.radius, self.height(), 2.0 * own.half_length];
            size.iter().zip(own).all(|(&a, b)| is_same_size(a, b))
        })
    }

    /// Its ground or anchor, if that has gone farther from under it than their velocities explain.
    fn strange_carrier(&self, world: &impl Backend<T>, drift: V3) -> Option<BodyId> {
        let stance = &self.state.stance;
        let (id, before) = stance.carrier()?;
        let body = world.body(id).filter(|body| body.enabled)?;
        // Ground that is out of play carries nobody, wherever it is.
        if (stance.ground).is_some_and(|ground| !world.has_solid(id, ground.footing.collider)) {
            return None;
        }
        let feet = Affine::of(&body.pose).apply(Affine::of(before).undo(stance.feet));
        let mut speed = (body.velocity_at(narrow(feet)) - stance.frame_velocity).norm();
        if world.may_hide_velocity(id) {
            speed += self.state.config.max_impact_speed();
        }
        let apart = (narrow(feet - stance.feet) - drift).norm();
        (apart > stance.height + drift.norm() + speed * LEEWAY).then_some(id)
    }

    /// What it holds, if that is unlike it in two ways. A game may change a held body in any one.
    fn strange_load(&self, world: &impl Backend<T>, drift: V3) -> Option<BodyId> {
        let Hands::Holding(hold) = self.state.hands else {
            return None;
        };
        let (config, stance) = (&self.state.config, &self.state.stance);
        let body = world.body(hold.body).filter(|body| body.enabled)?;
        let anew = Scratch::with(|Scratch { work, .. }| {
            grab::take(world, &self.holder(), hold.body, &body, &mut work.memory)
        });
        let distance = (narrow(widen(body.centre_of_mass) - stance.centre()) - drift).norm();
        let reach = config.grab_reach().max(config.hold_distance()) + hold.extent + stance.height;
        let speed = (body.velocity - stance.frame_velocity).norm();
        let signs = [
            !is_same_size(anew.extent, hold.extent),
            body.mass > config.max_grab_mass(),
            distance > reach + speed * LEEWAY,
        ];
        (signs.into_iter().filter(|&sign| sign).count() >= 2).then_some(hold.body)
    }
}

fn is_same_size(a: f32, b: f32) -> bool {
    (a - b).abs() <= SAME_SIZE * a.max(b)
}
