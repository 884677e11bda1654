//! One step of the world, in segments that end just before a tool would hit a target.

use super::forecast::{Forecast, Span, forecast, lift_refusals};
use super::lodging::Lodging;
use super::memory::{Block, Memory};
use super::tool::{State, Tool};
use super::verdict::{Case, Fault, Hit, MAX_REACH, Verdict, grace, judge, judge_wall};
use super::view::{Collide, Mover, Outlook, Path, View};
use super::{
    CaptureBackend, CaptureEvent, Motion, Rejection, Release, Segment, Timing, leaving, momentum,
};
use crate::backend::{BodyId, BodyKind, BodyState, ColliderId, Plain, Types};
use crate::math::{V3, narrow, widen};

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
#[derive(Debug)]
struct InFlight {
    /// Into the tools.
    index: usize,
    forecast: Forecast,
    /// The sub-shapes that the forecast before this one named.
    predicted: Vec<(ColliderId, u32)>,
}

/// A tool that has just stuck in a dynamic body, with the motion that it came with.
struct Arrival {
    target: BodyId,
    index: usize,
    incoming: BodyState,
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
            flight.forecast = self.look_ahead(world, collide, flight.index);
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
        let (mut flights, mut index) = (Vec::new(), 0);
        state.tools.retain_mut(|tool| {
            let motion = world.motion(tool.body, timing.dt);
            events.extend(tend(world, tool, motion.as_ref(), timing));
            let is_held = std::mem::take(&mut tool.held);
            let Some(motion) = motion.filter(|_| !tool.retired || tool.lodging.is_some()) else {
                return false;
            };
            if tool.lodging.is_none() {
                if !tool.enabled || is_held || motion.state.kind != BodyKind::Dynamic {
                    tool.memory = Memory::default();
                } else if timing.dt > 0.0 {
                    recall(world, tool, &motion, timing.dt);
                    flights.push(InFlight {
                        index,
                        forecast: Forecast::default(),
                        predicted: Vec::new(),
                    });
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
            if let Some(lodging) = &mut tool.lodging
                && let Some(motion) = world.motion(tool.body, 0.0)
            {
                lodging.after_step(world, tool.body, &motion);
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
    ) -> Forecast {
        let (span, tool) = (self.span(), &self.state.tools[index]);
        let motion = world
            .motion(tool.body, span.rest as f32)
            .filter(|m| !m.asleep || !self.movers.is_empty());
        let Some((motion, path)) = motion.and_then(|m| {
            Some((
                m,
                Path::new(
                    world,
                    (tool, &m),
                    span.horizon(widen(m.state.velocity).norm()),
                    0.0,
                )?,
            ))
        }) else {
            return Forecast::default();
        };
        if motion.asleep && path.crossed(&self.movers).next().is_none() {
            return Forecast::default();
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
        found
    }

    /// Judges the tools that hit something before the step can next be split, earliest first, so
    /// that one that sticks is in the way of the next.
    fn judge_due<W: CaptureBackend<T>>(
        &mut self,
        world: &mut W,
        collide: Collide<'_, W>,
        flights: &mut [InFlight],
    ) {
        let span = self.span();
        let mut due: Vec<_> = flights
            .iter_mut()
            .filter(|flight| flight.forecast.is_due(span))
            .collect();
        let deadline = |flight: &InFlight| flight.forecast.deadline.unwrap_or(span.rest);
        due.sort_by(|a, b| deadline(a).total_cmp(&deadline(b)));
        let mut arrivals = Vec::new();
        for flight in due {
            if flight.forecast.hits_wall {
                self.rule(world, collide, flight, Question::Wall(deadline(flight)));
            }
            if flight.forecast.meets_target(span) {
                self.refresh(world);
                arrivals.extend(self.rule(world, collide, flight, Question::Target));
            }
        }
        arrivals.sort_by_key(|arrival| (arrival.target, arrival.index));
        for arrivals in arrivals.chunk_by(|a, b| a.target == b.target) {
            self.share_momentum(world, arrivals);
        }
    }

    fn rule<W: CaptureBackend<T>>(
        &mut self,
        world: &mut W,
        collide: Collide<'_, W>,
        flight: &InFlight,
        question: Question,
    ) -> Option<Arrival> {
        let (span, tool) = (self.span(), &self.state.tools[flight.index]);
        let motion = world.motion(tool.body, span.rest as f32)?;
        let seconds = match question {
            Question::Wall(seconds) => seconds,
            Question::Target => {
                flight.forecast.urgent(span) + grace(widen(motion.state.velocity).norm())
            }
        };
        let options = &tool.tip.options;
        let ahead = f64::from(options.probe_length).min(MAX_REACH) + f64::from(options.max_depth);
        let path = Path::new(world, (tool, &motion), seconds, ahead)?;
        let verdict = {
            let view = View::new(&*world);
            let survey = view.survey(&self.outlook(collide), tool, &path)?;
            let owed = tool
                .memory
                .block
                .map(|block| block.owed(tool.tip.in_world(&motion.state)));
            let case = Case {
                memory: &tool.memory,
                urgent: flight.forecast.urgent(span),
                owed,
                predicted: &flight.predicted,
            };
            match question {
                Question::Wall(_) => judge_wall(&survey, &tool.memory, seconds),
                Question::Target => judge(&survey, &case),
            }
        };
        match verdict {
            Verdict::Wait => None,
            Verdict::Capture(hit) => self.capture(world, flight.index, &path, &hit),
            Verdict::Reject(fault, refusals) => {
                let tool = &mut self.state.tools[flight.index];
                refusals
                    .iter()
                    .for_each(|refusal| tool.memory.refuse(*refusal));
                self.events.push(reject(
                    tool,
                    &motion.state,
                    fault,
                    refusals.first()?.collider,
                ));
                None
            }
        }
    }

    /// Pins a tool, and sets it moving with its target.
    fn capture(
        &mut self,
        world: &mut impl CaptureBackend<T>,
        index: usize,
        path: &Path,
        hit: &Hit,
    ) -> Option<Arrival> {
        let (rest, toughness) = (self.span().rest, self.state.toughness(hit.target)?);
        let tool = &mut self.state.tools[index];
        let lodging = Lodging::begin(
            world,
            (tool, path),
            hit,
            tool.tip.options.resistance * toughness,
            rest,
        )?;
        let target = tool.lodging.insert(lodging).target_body;
        tool.memory = Memory::default();
        self.events.push(CaptureEvent::Captured {
            tool: T::body(tool.body),
            target: T::collider(hit.target),
            point: narrow(path.origin + hit.point).into(),
            normal: narrow(hit.normal).into(),
            angle: hit.angle as f32,
            speed: hit.speed as f32,
        });

        let incoming = world.body(tool.body)?;
        let carrier = target
            .and_then(|body| world.motion(body, rest as f32))
            .map(|motion| motion.state);
        let carried = carrier.map(|body| (body.velocity_at(incoming.centre_of_mass), body.spin));
        let (velocity, spin) = carried.unwrap_or_default();
        world.set_velocity(tool.body, velocity, spin);
        (carrier?.kind == BodyKind::Dynamic).then_some(Arrival {
            target: target?,
            index,
            incoming,
        })
    }

    /// Sets one target and every tool in it moving as one, with the momentum that `arrivals` bring.
    fn share_momentum(
        &self,
        world: &mut impl CaptureBackend<T>,
        arrivals: &[Arrival],
    ) -> Option<()> {
        let id = arrivals.first()?.target;
        let mut target = world.body(id)?;
        let tools = self
            .state
            .tools
            .iter()
            .enumerate()
            .filter(|(_, tool)| tool.is_stuck_in(id));
        let loads = tools.clone().filter_map(|(index, tool)| {
            let arrival = arrivals
                .binary_search_by_key(&index, |arrival| arrival.index)
                .ok();
            let body = arrival
                .map(|found| arrivals[found].incoming)
                .or_else(|| world.body(tool.body));
            body.zip(world.inertia(tool.body))
        });
        let (velocity, spin) = momentum::merged((&target, &world.inertia(id)?), loads)?;
        (target.velocity, target.spin) = (narrow(velocity), narrow(spin));
        world.set_velocity(id, target.velocity, target.spin);
        for (_, tool) in tools {
            let centre = world.body(tool.body)?.centre_of_mass;
            world.set_velocity(tool.body, target.velocity_at(centre), target.spin);
        }
        Some(())
    }
}

#[derive(Clone, Copy)]
enum Question {
    /// Why a hit within so many seconds on something that is not penetrable does not stick.
    Wall(f64),
    /// Whether a hit on a target does.
    Target,
}

/// Looks after a tool that is in a target, and says if it comes loose. `motion` is `None` for one
/// that has been removed.
#[inline]
fn tend<T: Types>(
    world: &mut impl CaptureBackend<T>,
    tool: &mut Tool,
    motion: Option<&Motion>,
    timing: Timing,
) -> Option<CaptureEvent<T>> {
    let lodging = tool.lodging.as_mut()?;
    let cause = match motion {
        None => Some(Release::Removed),
        Some(_) if tool.held => Some(Release::Pulled),
        Some(motion) => lodging
            .before_step(world, (tool.body, motion), timing.dt)
            .err(),
    };
    let event = cause
        .filter(|_| lodging.loosen(world, tool.body))
        .map(|cause| CaptureEvent::Released {
            tool: T::body(tool.body),
            target: T::collider(lodging.target),
            cause,
        });
    match motion {
        None => world.unwatch_pairs(&lodging.watched),
        Some(motion) if lodging.grip.is_none() => leaving::ease_out(world, tool, motion, timing),
        Some(_) => {}
    }
    event
}

/// Brings a free tool's memory up to date for a step of `dt` seconds.
fn recall<T: Types>(world: &impl CaptureBackend<T>, tool: &mut Tool, motion: &Motion, dt: f32) {
    tool.memory.notice(&motion.state);
    tool.memory.block = tool.memory.block.and_then(|block| {
        let mut block = block.followed(tool.tip.in_world(&motion.state))?;
        // Drawing back is measured from the blocker, which may be moving.
        let blocker = world
            .collider(block.blocker)
            .and_then(|collider| world.motion(collider.body?, dt));
        block.farthest += blocker.map_or_else(V3::zeros, |blocker| {
            blocker.state.velocity_at(block.farthest) * dt
        });
        Some(block)
    });
}

fn reject<T: Types>(
    tool: &mut Tool,
    body: &BodyState,
    fault: Fault,
    touched: ColliderId,
) -> CaptureEvent<T> {
    let collider = fault.blocker.unwrap_or(touched);
    if fault.reason == Rejection::Blocked && tool.tip.options.is_strict() {
        let (direction, farthest) = (
            body.pose.rotation * tool.tip.axis,
            narrow(tool.tip.in_world(body)),
        );
        tool.memory.block = Some(Block {
            blocker: collider,
            direction,
            farthest,
        });
    }
    CaptureEvent::Rejected {
        tool: T::body(tool.body),
        collider: T::collider(collider),
        reason: fault.reason,
    }
}
