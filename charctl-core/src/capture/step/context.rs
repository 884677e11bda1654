//! What all the tools share during a step.

use crate::backend::Types;
use crate::capture::event::CaptureEvent;
use crate::capture::find::forecast::Span;
use crate::capture::find::gather::{Collide, Outlook};
use crate::capture::find::path::Mover;
use crate::capture::state::tool::State;
use crate::capture::world::{Timing, World};
use crate::math::V3;

/// The most segments in a step, however many tools are in flight.
const MAX_SEGMENTS: u32 = 4;

#[derive(Debug)]
pub(crate) struct Context<'a, T: Types> {
    pub state: &'a mut State,
    pub events: &'a mut Vec<CaptureEvent<T>>,
    pub timing: Timing,
    /// How many substeps the world has been advanced by.
    pub done: u32,
    pub movers: Vec<Mover>,
    /// Whether the backend's queries have been refreshed in this step.
    is_refreshed: bool,
}

impl<'a, T: Types> Context<'a, T> {
    pub(crate) fn new(
        timing: Timing,
        state: &'a mut State,
        events: &'a mut Vec<CaptureEvent<T>>,
    ) -> Self {
        Self {
            state,
            events,
            timing,
            done: 0,
            movers: Vec::new(),
            is_refreshed: false,
        }
    }

    /// The substeps from one point where the step can be split to the next.
    pub(crate) fn stride(&self) -> u32 {
        self.timing.substeps.div_ceil(MAX_SEGMENTS)
    }

    pub(crate) fn span(&self) -> Span {
        let substep = f64::from(self.timing.dt) / f64::from(self.timing.substeps);
        let left = self.timing.substeps - self.done;
        Span {
            slice: substep * f64::from(self.stride().min(left)),
            rest: substep * f64::from(left),
        }
    }

    pub(crate) fn outlook<'s, W>(&'s self, collide: Collide<'s, W>) -> Outlook<'s, W> {
        let rest = self.span().rest as f32;
        Outlook {
            state: self.state,
            movers: &self.movers,
            collide,
            rest,
            standoff: self.timing.standoff,
        }
    }

    /// Lists the targets that can come to a tool, if `wanted`, and forgets those that are gone.
    pub(crate) fn find_movers(&mut self, world: &impl World<T>, wanted: bool) {
        let span = self.span();
        self.movers.clear();
        self.state.targets.retain_mut(|target| {
            let is_new = std::mem::take(&mut target.is_new);
            if !wanted || !(is_new || target.has_body) {
                return true;
            }
            let Some(collider) = world.collider(target.collider) else {
                return false;
            };
            let motion = collider
                .body
                .and_then(|body| world.motion(body, span.rest as f32));
            let moves = motion
                .is_some_and(|m| m.state.velocity != V3::zeros() || m.state.spin != V3::zeros());
            if (moves || is_new)
                && let Some(bounds) = world.collider_bounds(target.collider)
            {
                self.movers.push(Mover::new(
                    bounds,
                    motion.as_ref(),
                    span.horizon(0.0) as f32,
                    is_new,
                ));
            }
            true
        });
    }

    /// Done only near a target: it may change the order in which the engine finds contacts.
    pub(crate) fn refresh(&mut self, world: &mut impl World<T>) {
        if self.done == 0 && !std::mem::replace(&mut self.is_refreshed, true) {
            world.refresh();
        }
    }
}
