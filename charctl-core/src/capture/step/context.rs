//! What all the tools share during a step.

use crate::backend::{BodyId, Types};
use crate::capture::event::CaptureEvent;
use crate::capture::find::forecast::TimeLeft;
use crate::capture::find::gather::{Collide, GatherInputs};
use crate::capture::find::path::MovingTarget;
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
    /// How long a metre is.
    pub unit: f64,
    /// How many substeps the world has been advanced by.
    pub substeps_done: u32,
    pub moving_targets: Vec<MovingTarget>,
    /// The tools that are stuck in characters, each with the velocity relative to its character
    /// that it hit with, if that was in this step.
    pub in_characters: Vec<(BodyId, V3)>,
    /// Whether the backend's queries have been refreshed in this step.
    is_refreshed: bool,
}

impl<'a, T: Types> Context<'a, T> {
    pub(crate) fn new(
        (timing, unit): (Timing, f32),
        state: &'a mut State,
        events: &'a mut Vec<CaptureEvent<T>>,
    ) -> Self {
        Self {
            state,
            events,
            timing,
            unit: unit.into(),
            substeps_done: 0,
            moving_targets: Vec::new(),
            in_characters: Vec::new(),
            is_refreshed: false,
        }
    }

    /// The substeps from one point where the step can be split to the next.
    pub(crate) fn substeps_per_split(&self) -> u32 {
        self.timing.substeps.div_ceil(MAX_SEGMENTS)
    }

    pub(crate) fn time_left(&self) -> TimeLeft {
        let substep = f64::from(self.timing.dt) / f64::from(self.timing.substeps);
        let substeps_left = self.timing.substeps - self.substeps_done;
        TimeLeft {
            to_split: substep * f64::from(self.substeps_per_split().min(substeps_left)),
            to_end: substep * f64::from(substeps_left),
        }
    }

    /// The least speed of a tool at `velocity` relative to any target, in m/s. It is followed for
    /// longest at that speed, so a path for it holds the path for any other.
    pub(crate) fn least_speed(&self, velocity: V3) -> f64 {
        let speeds = self
            .moving_targets
            .iter()
            .map(|target| (velocity - target.velocity).norm());
        f64::from(speeds.fold(velocity.norm(), f32::min)) / self.unit
    }

    pub(crate) fn gather_inputs<'s, W>(&'s self, collide: Collide<'s, W>) -> GatherInputs<'s, W> {
        let seconds_left = self.time_left().to_end as f32;
        GatherInputs {
            state: self.state,
            moving_targets: &self.moving_targets,
            collide,
            seconds_left,
            standoff: self.timing.standoff,
        }
    }

    /// If `wanted`, lists the targets that move or are new, and forgets any of them that are gone.
    pub(crate) fn find_moving_targets(&mut self, world: &impl World<T>, wanted: bool) {
        let time_left = self.time_left();
        self.moving_targets.clear();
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
                .and_then(|body| world.motion(body, time_left.to_end as f32));
            let moves = motion
                .is_some_and(|m| m.state.velocity != V3::zeros() || m.state.spin != V3::zeros());
            if (moves || is_new)
                && let Some(bounds) = world.collider_bounds(target.collider)
            {
                self.moving_targets.push(MovingTarget::new(
                    bounds,
                    motion.as_ref(),
                    time_left.horizon(0.0) as f32,
                    is_new,
                    self.unit as f32,
                ));
            }
            true
        });
    }

    /// Makes queries see new colliders, once, at the start of the step. Call it only near a target,
    /// because it may change the order in which the engine finds contacts.
    pub(crate) fn refresh(&mut self, world: &mut impl World<T>) {
        if self.substeps_done == 0 && !std::mem::replace(&mut self.is_refreshed, true) {
            world.refresh();
        }
    }
}
