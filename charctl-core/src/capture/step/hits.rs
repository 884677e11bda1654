//! Judging the hits that are due at one point of a step, and acting on the verdicts.

use super::context::Context;
use super::look_ahead::InFlight;
use crate::backend::{BodyId, BodyKind, BodyState, ColliderId, Types};
use crate::capture::event::{CaptureEvent, Rejection};
use crate::capture::find::forecast::grace;
use crate::capture::find::gather::{Collide, View};
use crate::capture::find::path::Path;
use crate::capture::hold::attach::attach;
use crate::capture::hold::momentum;
use crate::capture::judge::decide::{judge, judge_wall};
use crate::capture::judge::verdict::{Case, Fault, Hit, MAX_REACH, Verdict};
use crate::capture::state::memory::{Block, Memory};
use crate::capture::state::tool::Tool;
use crate::capture::world::World;
use crate::math::{narrow, widen};

#[derive(Clone, Copy)]
enum Question {
    /// Why a hit within so many seconds on something that is not penetrable does not stick.
    Wall(f64),
    /// Whether a hit on a target does.
    Target,
}

/// A tool that has just stuck in a dynamic body, with the motion that it came with.
struct Arrival {
    target: BodyId,
    index: usize,
    incoming: BodyState,
}

/// Judges the tools that hit something before the step can next be split, earliest first, so
/// that one that sticks is in the way of the next.
pub(crate) fn judge_due<T: Types, W: World<T>>(
    context: &mut Context<'_, T>,
    world: &mut W,
    collide: Collide<'_, W>,
    flights: &mut [InFlight],
) {
    let span = context.span();
    let mut due: Vec<_> = flights
        .iter_mut()
        .filter(|flight| flight.forecast.is_due(span))
        .collect();
    let deadline = |flight: &InFlight| flight.forecast.deadline.unwrap_or(span.rest);
    due.sort_by(|a, b| deadline(a).total_cmp(&deadline(b)));
    let mut arrivals = Vec::new();
    for flight in due {
        if let Some(seconds) = flight.forecast.wall {
            rule(context, world, collide, flight, Question::Wall(seconds));
        }
        if flight.forecast.meets_target(span) {
            context.refresh(world);
            arrivals.extend(rule(context, world, collide, flight, Question::Target));
        }
    }
    arrivals.sort_by_key(|arrival| (arrival.target, arrival.index));
    for arrivals in arrivals.chunk_by(|a, b| a.target == b.target) {
        share_momentum(context, world, arrivals);
    }
}

fn rule<T: Types, W: World<T>>(
    context: &mut Context<'_, T>,
    world: &mut W,
    collide: Collide<'_, W>,
    flight: &InFlight,
    question: Question,
) -> Option<Arrival> {
    let (span, tool) = (context.span(), &context.state.tools[flight.index]);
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
        let survey = view.survey(&context.outlook(collide), tool, &path)?;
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
        Verdict::Capture(hit) => capture(context, world, flight.index, &path, &hit),
        Verdict::Reject(fault, refusals) => {
            let tool = &mut context.state.tools[flight.index];
            refusals
                .iter()
                .for_each(|refusal| tool.memory.refuse(*refusal));
            context.events.push(reject(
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
fn capture<T: Types>(
    context: &mut Context<'_, T>,
    world: &mut impl World<T>,
    index: usize,
    path: &Path,
    hit: &Hit,
) -> Option<Arrival> {
    let (rest, toughness) = (context.span().rest, context.state.toughness(hit.target)?);
    let tool = &mut context.state.tools[index];
    let lodging = attach(
        world,
        (tool, path),
        hit,
        tool.tip.options.resistance * toughness,
        rest,
    )?;
    let target = tool.lodging.insert(lodging).target_body;
    tool.memory = Memory::default();
    context.events.push(CaptureEvent::Captured {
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
fn share_momentum<T: Types>(
    context: &Context<'_, T>,
    world: &mut impl World<T>,
    arrivals: &[Arrival],
) -> Option<()> {
    let id = arrivals.first()?.target;
    let mut target = world.body(id)?;
    let tools = context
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
