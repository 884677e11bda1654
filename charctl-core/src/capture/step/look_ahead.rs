//! Forecasts the next hit of one flying tool.

use super::context::Context;
use crate::backend::{ColliderId, Types};
use crate::capture::find::forecast::{Forecast, forecast, lift_refusals};
use crate::capture::find::gather::{Collide, View};
use crate::capture::find::path::Path;
use crate::capture::world::World;
use crate::math::widen;

/// A tool that can stick in this step.
#[derive(Debug, Default)]
pub(crate) struct InFlight {
    /// Into the tools.
    pub index: usize,
    pub forecast: Forecast,
    /// The sub-shapes that the forecast before this one named.
    pub predicted: Vec<(ColliderId, u32)>,
}

/// `None` if nothing can make the tool at `index` stick.
pub(crate) fn look_ahead<T: Types, W: World<T>>(
    context: &mut Context<'_, T>,
    world: &mut W,
    collide: Collide<'_, W>,
    index: usize,
) -> Option<Forecast> {
    let (span, tool) = (context.span(), &context.state.tools[index]);
    // Only a target that comes to it can make a sleeping tool stick.
    let is_asleep = world.is_asleep(tool.body);
    if is_asleep && context.movers.is_empty() {
        return None;
    }
    let motion = world.motion(tool.body, span.rest as f32)?;
    let horizon = span.horizon(widen(motion.state.velocity).norm());
    let path = Path::new(world, (tool, &motion), horizon, 0.0)?;
    if is_asleep && path.crossed(&context.movers).next().is_none() {
        return None;
    }
    if path.crossed(&context.movers).any(|mover| mover.is_new) {
        context.refresh(world);
    }
    let view = View::new(world);
    let survey = view.survey(
        &context.outlook(collide),
        &context.state.tools[index],
        &path,
    );
    let memory = &mut context.state.tools[index].memory;
    if context.done == 0 {
        lift_refusals(survey.as_ref(), memory);
    }
    let gravity = widen(world.gravity()).norm();
    let found = survey
        .map(|survey| forecast(&survey, memory, span, gravity))
        .unwrap_or_default();
    memory.witness(motion.state.spin, found.is_touching);
    Some(found)
}
