//! Judging the hits that are due at one point of a step, and acting on the verdicts.

use super::context::Context;
use super::look_ahead::InFlight;
use crate::backend::{BodyId, BodyKind, BodyState, ColliderId, Types};
use crate::capture::event::{CaptureEvent, Rejection};
use crate::capture::find::forecast::standoff_time;
use crate::capture::find::gather::{Collide, Gatherer};
use crate::capture::find::path::Path;
use crate::capture::find::survey::MAX_REACH;
use crate::capture::hold::attach::attach;
use crate::capture::hold::momentum;
use crate::capture::judge::decide::{judge, judge_impenetrable};
use crate::capture::judge::verdict::{Failure, Hit, HitContext, Verdict};
use crate::capture::state::memory::{Block, Memory};
use crate::capture::state::tool::Tool;
use crate::capture::world::World;
use crate::math::narrow;

/// What a tool is about to hit.
#[derive(Clone, Copy)]
enum HitOn {
    /// A solid that is not penetrable, within this many seconds. It is judged only for the reason.
    Impenetrable(f64),
    /// A penetrable collider.
    Target,
}

/// A tool that has just stuck in a dynamic body, with its motion from before the hit.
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
    let time_left = context.time_left();
    let mut due: Vec<_> = flights
        .iter_mut()
        .filter(|flight| flight.forecast.is_due(time_left))
        .collect();
    let deadline = |flight: &InFlight| flight.forecast.deadline.unwrap_or(time_left.to_end);
    due.sort_by(|a, b| deadline(a).total_cmp(&deadline(b)));
    let mut arrivals = Vec::new();
    for flight in due {
        if let Some(seconds) = flight.forecast.impenetrable_within {
            judge_tool(
                context,
                world,
                collide,
                flight,
                HitOn::Impenetrable(seconds),
            );
        }
        if flight.forecast.is_target_due(time_left) {
            context.refresh(world);
            arrivals.extend(judge_tool(context, world, collide, flight, HitOn::Target));
        }
    }
    arrivals.sort_by_key(|arrival| (arrival.target, arrival.index));
    for arrivals in arrivals.chunk_by(|a, b| a.target == b.target) {
        share_momentum(context, world, arrivals);
    }
}

/// Judges one hit, and captures or rejects the tool.
fn judge_tool<T: Types, W: World<T>>(
    context: &mut Context<'_, T>,
    world: &mut W,
    collide: Collide<'_, W>,
    flight: &InFlight,
    hit_on: HitOn,
) -> Option<Arrival> {
    let (time_left, tool) = (context.time_left(), &context.state.tools[flight.index]);
    let motion = world.motion(tool.body, time_left.to_end as f32)?;
    let seconds = match hit_on {
        HitOn::Impenetrable(seconds) => seconds,
        HitOn::Target => {
            flight.forecast.due_within(time_left)
                + standoff_time(context.least_speed(motion.state.velocity))
        }
    };
    let options = &tool.tip.options;
    let ahead = f64::from(options.probe_length).min(MAX_REACH * context.unit)
        + f64::from(options.max_depth);
    let path = Path::new(world, (tool, &motion), seconds, ahead)?;
    let verdict = {
        let gatherer = Gatherer::new(&*world);
        let survey = gatherer.survey(&context.gather_inputs(collide), tool, &path)?;
        let retreat_left = tool
            .memory
            .block
            .map(|block| block.retreat_left(tool.tip.in_world(&motion.state), context.unit));
        let hit_context = HitContext {
            memory: &tool.memory,
            due_within: flight.forecast.due_within(time_left),
            retreat_left,
            predicted: &flight.predicted,
        };
        match hit_on {
            HitOn::Impenetrable(_) => judge_impenetrable(&survey, &tool.memory, seconds),
            HitOn::Target => judge(&survey, &hit_context),
        }
    };
    match verdict {
        Verdict::Wait => None,
        Verdict::Capture(hit) => capture(context, world, flight.index, &path, &hit),
        Verdict::Reject(failure, rejected) => {
            let tool = &mut context.state.tools[flight.index];
            rejected
                .iter()
                .for_each(|surface| tool.memory.add_rejected(*surface));
            context.events.push(reject(
                tool,
                &motion.state,
                failure,
                rejected.first()?.collider,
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
    let (seconds_left, toughness) = (
        context.time_left().to_end,
        context.state.toughness(hit.target)?,
    );
    let tool = &mut context.state.tools[index];
    let embedding = attach(
        world,
        (tool, path),
        hit,
        tool.tip.options.resistance * toughness,
        seconds_left,
    )?;
    let target = tool.embedding.insert(embedding).target_body;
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
        .and_then(|body| world.motion(body, seconds_left as f32))
        .map(|motion| motion.state);
    let carried = carrier.map(|body| (body.velocity_at(incoming.centre_of_mass), body.spin));
    let (velocity, spin) = carried.unwrap_or_default();
    world.set_velocity(tool.body, velocity, spin);
    if carrier?.kind == BodyKind::Character {
        let blow = incoming.velocity - velocity;
        context.in_characters.push((tool.body, blow));
    }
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

/// Makes the event for a rejection, and remembers a strict tip's blocker.
fn reject<T: Types>(
    tool: &mut Tool,
    body: &BodyState,
    failure: Failure,
    touched: ColliderId,
) -> CaptureEvent<T> {
    let collider = failure.blocker.unwrap_or(touched);
    if failure.reason == Rejection::Blocked && tool.tip.options.is_strict() {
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
        reason: failure.reason,
    }
}
