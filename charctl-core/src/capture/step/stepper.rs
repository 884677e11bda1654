//! One step of the world, in segments that end just before a tool would hit a target.

use super::context::Context;
use super::hits::judge_due;
use super::look_ahead::{InFlight, look_ahead};
use super::upkeep::{Role, is_at_rest, prepare};
use crate::backend::{BodyId, ColliderId, Types, length_unit};
use crate::capture::event::CaptureEvent;
use crate::capture::find::gather::Collide;
use crate::capture::hold::stuck::after_step;
use crate::capture::state::embedding::Embedding;
use crate::capture::state::tool::State;
use crate::capture::world::{Segment, Timing, World};
use crate::math::V3;

/// The work behind a [`Step`](crate::capture::Step).
#[derive(Debug)]
pub(crate) struct Stepper<'a, T: Types> {
    context: Context<'a, T>,
    flights: Vec<InFlight>,
}

impl<'a, T: Types> Stepper<'a, T> {
    /// Updates every tool, and lists those that can stick.
    pub(crate) fn begin(
        world: &mut impl World<T>,
        timing: Timing,
        state: &'a mut State,
        events: &'a mut Vec<CaptureEvent<T>>,
    ) -> Self {
        let (mut flights, mut index, mut last_target) = (Vec::new(), 0, None);
        let mut in_characters = Vec::new();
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
                let stuck = tool.embedding.as_ref().filter(|e| e.attachment.is_some());
                if stuck.is_some_and(|embedding| embedding.is_in_character(world)) {
                    in_characters.push((tool.body, V3::zeros()));
                }
            }
            index += 1;
            true
        });
        let mut context = Context::new((timing, length_unit(world)), state, events);
        context.in_characters = in_characters;
        Self { context, flights }
    }

    /// Acts on the hits that are due, and gives the substeps to run before the next one.
    pub(crate) fn next_segment<W: World<T>>(
        &mut self,
        world: &mut W,
        collide: Collide<'_, W>,
    ) -> Option<Segment> {
        let Self { context, flights } = self;
        let start = context.substeps_done;
        if start >= context.timing.substeps {
            return None;
        }
        context.find_moving_targets(world, !flights.is_empty());
        for flight in flights.iter_mut() {
            flight.predicted = std::mem::take(&mut flight.forecast.parts);
            flight.forecast = look_ahead(context, world, collide, flight.index).unwrap_or_default();
        }
        judge_due(context, world, collide, flights);
        flights.retain(|flight| context.state.tools[flight.index].embedding.is_none());

        let deadline = flights
            .iter()
            .filter_map(|flight| flight.forecast.deadline)
            .reduce(f64::min);
        let splits = deadline.map_or(u32::MAX, |deadline| {
            ((deadline / context.time_left().to_split) as u32).max(1)
        });
        context.substeps_done = start
            .saturating_add(splits.saturating_mul(context.substeps_per_split()))
            .min(context.timing.substeps);
        Some(Segment {
            start,
            end: context.substeps_done,
        })
    }

    /// Records how the step left each tool, and puts stuck ones back in their seats.
    pub(crate) fn finish(self, world: &mut impl World<T>) {
        for flight in &self.flights {
            let tool = &mut self.context.state.tools[flight.index];
            if let Some(body) = world.body(tool.body) {
                tool.memory.end_step(&body, self.context.timing.dt);
            }
        }
        for tool in &mut self.context.state.tools {
            if let Some(embedding) = &mut tool.embedding {
                after_step(embedding, world, tool.body);
            }
        }
        // A character has no mass here, so the tool keeps its momentum for the next move to take.
        for &(tool, blow) in &self.context.in_characters {
            if let Some(body) = world.body(tool).filter(|_| blow != V3::zeros()) {
                world.set_velocity(tool, body.velocity + blow, body.spin);
            }
        }
    }

    /// A tool in a character meets nothing. It would push with the infinite mass that the engine
    /// gives a character.
    pub(crate) fn passes_through(&self, tool: BodyId, collider: ColliderId) -> bool {
        self.embedding(tool).is_some_and(|embedding| {
            let mut in_characters = self.context.in_characters.iter();
            embedding.target == collider || in_characters.any(|(body, _)| *body == tool)
        })
    }

    pub(crate) fn embedding(&self, tool: BodyId) -> Option<&Embedding> {
        self.context.state.tool(tool)?.embedding.as_ref()
    }
}
