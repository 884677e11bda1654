//! One step of the world, in segments that end just before a tool would hit a target.

mod hits;
mod upkeep;

use self::upkeep::{Role, is_at_rest, prepare};
use super::forecast::{Forecast, Span, forecast, lift_refusals};
use super::lodging::Lodging;
use super::tool::State;
use super::view::{Collide, Mover, Outlook, Path, View};
use super::{CaptureBackend, CaptureEvent, Segment, Timing};
use crate::backend::{BodyId, ColliderId, Plain, Types};
use crate::math::{V3, widen};

/// The most segments in a step, however many tools are in flight.
const MAX_SEGMENTS: u32 = 4;

/// A step under way, as [`CaptureBackend::run`] sees it.
#[derive(Debug)]
pub struct Step<'a, T: Types = Plain> {
    state: &'a mut State,
    events: &'a mut Vec<CaptureEvent<T>>,
    timing: Timing,
    /// Substeps.
    done: u32,
    flights: Vec<InFlight>,
    movers: Vec<Mover>,
    /// The backend has been told to show its new colliders.
    is_refreshed: bool,
}

/// A tool that can stick in this step.
#[derive(Debug, Default)]
struct InFlight {
    /// Into the tools.
    index: usize,
    forecast: Forecast,
    /// The sub-shapes that the forecast before this one named.
    predicted: Vec<(ColliderId, u32)>,
}

impl<'a, T: Types> Step<'a, T> {
    /// Captures and rejects the hits that cannot wait, and gives the next part of the step to
    /// advance `world` by. `collide` says whether the engine would stop the first collider at the
    /// second, for reasons that a gather does not know, such as the game's hooks.
    pub fn next_segment<W: CaptureBackend<T>>(
        &mut self,
        world: &mut W,
        collide: &dyn Fn(&W, ColliderId, ColliderId) -> bool,
    ) -> Option<Segment> {
        let start = self.done;
        if start >= self.timing.substeps {
            return None;
        }
        let mut flights = std::mem::take(&mut self.flights);
        self.find_movers(world, !flights.is_empty());
        for flight in &mut flights {
            flight.predicted = std::mem::take(&mut flight.forecast.parts);
            flight.forecast = self
                .look_ahead(world, collide, flight.index)
                .unwrap_or_default();
        }
        self.judge_due(world, collide, &mut flights);
        flights.retain(|flight| self.state.tools[flight.index].lodging.is_none());

        let deadline = flights
            .iter()
            .filter_map(|flight| flight.forecast.deadline)
            .reduce(f64::min);
        let slices = deadline.map_or(u32::MAX, |deadline| {
            ((deadline / self.span().slice) as u32).max(1)
        });
        self.done = start
            .saturating_add(slices.saturating_mul(self.stride()))
            .min(self.timing.substeps);
        self.flights = flights;
        Some(Segment {
            start,
            end: self.done,
        })
    }

    /// Whether `tool` is in `collider`, so that the two must not collide.
    #[inline]
    pub fn passes_through(&self, tool: BodyId, collider: ColliderId) -> bool {
        self.lodging(tool)
            .is_some_and(|lodging| lodging.target == collider)
    }

    /// Whether [`CaptureBackend::watch_pairs`] marked this collider of `tool`, and the game did not.
    #[inline]
    pub fn watches(&self, tool: BodyId, collider: ColliderId) -> bool {
        self.lodging(tool)
            .is_some_and(|lodging| lodging.watched.contains(&collider))
    }

    pub(super) fn begin(
        world: &mut impl CaptureBackend<T>,
        timing: Timing,
        state: &'a mut State,
        events: &'a mut Vec<CaptureEvent<T>>,
    ) -> Self {
        let (mut flights, mut index, mut last_target) = (Vec::new(), 0, None);
        state.tools.retain_mut(|tool| {
            if !is_at_rest(world, tool, &mut last_target) {
                match prepare(world, tool, timing, events) {
                    Role::Gone => return false,
                    Role::Idle => {}
                    Role::Flying => flights.push(InFlight {
                        index,
                        ..InFlight::default()
                    }),
                }
            }
            index += 1;
            true
        });
        Self {
            state,
            events,
            timing,
            done: 0,
            flights,
            movers: Vec::new(),
            is_refreshed: false,
        }
    }

    pub(super) fn finish(self, world: &mut impl CaptureBackend<T>) {
        for flight in &self.flights {
            let tool = &mut self.state.tools[flight.index];
            if let Some(body) = world.body(tool.body) {
                tool.memory.leave(&body, self.timing.dt);
            }
        }
        for tool in &mut self.state.tools {
            if let Some(lodging) = &mut tool.lodging {
                lodging.after_step(world, tool.body);
            }
        }
    }

    fn lodging(&self, tool: BodyId) -> Option<&Lodging> {
        self.state.tool(tool)?.lodging.as_ref()
    }

    /// The substeps from one point where the step can be split to the next.
    fn stride(&self) -> u32 {
        self.timing.substeps.div_ceil(MAX_SEGMENTS)
    }

    fn span(&self) -> Span {
        let substep = f64::from(self.timing.dt) / f64::from(self.timing.substeps);
        let left = self.timing.substeps - self.done;
        Span {
            slice: substep * f64::from(self.stride().min(left)),
            rest: substep * f64::from(left),
        }
    }

    fn outlook<'s, W>(&'s self, collide: Collide<'s, W>) -> Outlook<'s, W> {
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
    fn find_movers(&mut self, world: &impl CaptureBackend<T>, wanted: bool) {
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
    fn refresh(&mut self, world: &mut impl CaptureBackend<T>) {
        if self.done == 0 && !std::mem::replace(&mut self.is_refreshed, true) {
            world.refresh();
        }
    }

    fn look_ahead<W: CaptureBackend<T>>(
        &mut self,
        world: &mut W,
        collide: Collide<'_, W>,
        index: usize,
    ) -> Option<Forecast> {
        let (span, tool) = (self.span(), &self.state.tools[index]);
        // Only a target that comes to it can make a sleeping tool stick.
        let is_asleep = world.is_asleep(tool.body);
        if is_asleep && self.movers.is_empty() {
            return None;
        }
        let motion = world.motion(tool.body, span.rest as f32)?;
        let horizon = span.horizon(widen(motion.state.velocity).norm());
        let path = Path::new(world, (tool, &motion), horizon, 0.0)?;
        if is_asleep && path.crossed(&self.movers).next().is_none() {
            return None;
        }
        if path.crossed(&self.movers).any(|mover| mover.is_new) {
            self.refresh(world);
        }
        let view = View::new(world);
        let survey = view.survey(&self.outlook(collide), &self.state.tools[index], &path);
        let memory = &mut self.state.tools[index].memory;
        if self.done == 0 {
            lift_refusals(survey.as_ref(), memory);
        }
        let gravity = widen(world.gravity()).norm();
        let found = survey
            .map(|survey| forecast(&survey, memory, span, gravity))
            .unwrap_or_default();
        memory.witness(motion.state.spin, found.is_touching);
        Some(found)
    }
}
