//! Ground whose velocity the engine has lost, though its change of pose shows it.

use super::state::State;
use crate::backend::{Backend, BodyId, BodyState, ColliderId, Gather, Query, Source, Types};
use crate::math::{Affine, V3, is_finite, narrow, unit, widen};

/// A told speed under this share of the one that the poses show is rounding.
const ROUNDING: f32 = 0.01;

/// The world, with the motion of one body put right.
pub(super) struct Mended<'a> {
    world: &'a dyn Source,
    ground: (BodyId, BodyState),
}

impl<'a> Mended<'a> {
    /// `None` if `world` tells how the ground moved in the last `dt` seconds. `source` reads it.
    #[inline]
    pub(super) fn new<T: Types>(
        world: &impl Backend<T>,
        source: &'a dyn Source,
        state: &State,
        dt: f32,
    ) -> Option<Self> {
        let (id, _) = state.stance.carrier()?;
        if !world.may_hide_velocity(id) {
            return None;
        }
        Some(Self {
            world: source,
            ground: (id, as_it_moved(world.body(id)?, state, dt)?),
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
    // The engine leaves no sign of which it was, so anything faster counts as a teleport.
    let is_motion = speed <= state.config.max_impact_speed() && is_finite(moved.spin);
    (is_hidden && is_motion).then_some(moved)
}

impl Source for Mended<'_> {
    fn gather<'w>(&'w self, query: &Query<'_>, out: &mut Gather<'_, 'w>) {
        self.world.gather(query, out);
    }

    fn body(&self, body: BodyId) -> Option<BodyState> {
        match self.ground {
            (id, ground) if id == body => Some(ground),
            _ => self.world.body(body),
        }
    }

    fn length_unit(&self) -> f32 {
        self.world.length_unit()
    }

    fn has_solid(&self, body: BodyId, collider: ColliderId) -> bool {
        self.world.has_solid(body, collider)
    }
}
