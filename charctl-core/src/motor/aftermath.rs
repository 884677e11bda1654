//! A solved move, as the motor and its moves look back on it.

use super::state::{MAX_SPEED, Motor};
use super::tick::Tick;
use crate::backend::{BodyId, BodyKind, Plain, Source};
use crate::math::{V3, capped, is_finite};
use crate::mover::{Plan, Subject, Touched};
use crate::query::{Asker, Ledge};
use crate::surroundings::Memory;

pub(super) struct Aftermath<'a> {
    pub world: &'a dyn Source,
    /// With the stance from before the move.
    pub subject: Subject<'a>,
    pub tick: &'a Tick<'a>,
    /// The translation that was asked for.
    pub asked: V3,
    pub plan: &'a mut Plan,
    pub touches: &'a [Touched],
    pub memory: &'a mut Memory,
}

impl Aftermath<'_> {
    pub(super) fn is_grounded(&self) -> bool {
        self.plan.stance.ground.is_some()
    }

    /// The velocity of the touched surface, relative to a frame of velocity `frame`.
    pub(super) fn velocity_of(&self, touch: &Touched, frame: V3) -> V3 {
        let body = touch.body().and_then(|id| self.world.body(id));
        let velocity = body.map_or(V3::zeros(), |body| body.velocity_at(touch.point)) - frame;
        if is_finite(velocity) {
            capped(velocity, MAX_SPEED)
        } else {
            V3::zeros()
        }
    }

    /// The ledge up to `height` above the feet, in the wall with this level `normal`.
    pub(super) fn ledge(&mut self, normal: V3, height: f32) -> Option<Ledge> {
        // The move reports what cannot be read, if it comes near it.
        self.asker()
            .ledge::<Plain>(-normal, 0.0, height)
            .ok()
            .flatten()
    }

    /// Whether the ladder with this level `normal` goes on to `height` above the feet, if
    /// that can be read.
    pub(super) fn has_ladder(&mut self, normal: V3, height: f32) -> Option<bool> {
        self.asker().has_ladder(-normal, height).ok()
    }

    /// Asks from where the move ended.
    fn asker(&mut self) -> Asker<'_> {
        Asker {
            world: self.world,
            subject: Subject {
                stance: &self.plan.stance,
                ..self.subject
            },
            memory: self.memory,
        }
    }

    /// Makes `body` carry the character until its action ends, or with none the fixed world.
    pub(super) fn hang_from(&mut self, motor: &mut Motor, body: Option<BodyId>) {
        let body = body.and_then(|id| Some((id, self.world.body(id)?)));
        // What could be held carries nobody: one who was swept into its holder would drive them on.
        let most_held = self.tick.config.max_grab_mass();
        if body.is_some_and(|(_, body)| body.kind == BodyKind::Dynamic && body.mass <= most_held) {
            return;
        }
        let moving = body.filter(|(_, body)| body.kind != BodyKind::Fixed);
        let change = self.plan.stance.hang_from(moving, false);
        // A fixed body is no anchor, but may be elsewhere in a level that is built anew.
        if self.plan.stance.ground.is_none() {
            self.plan.stance.last_carrier = body.map(|(id, _)| id);
        }
        motor.add_momentum(self.tick.up, change);
    }
}
