//! Forecasts the next hit of one flying tool.

use super::context::Context;
use crate::backend::{ColliderId, Types};
use crate::capture::find::forecast::{Forecast, forecast, forget_left_surfaces};
use crate::capture::find::gather::{Collide, Gatherer};
use crate::capture::find::path::Path;
use crate::capture::world::World;
use crate::math::widen;

/// A tool that can stick in this step.
#[derive(Debug, Default)]
pub(crate) struct InFlight {
    /// Its index in `State::tools`.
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
    let (time_left, tool) = (context.time_left(), &context.state.tools[index]);
    // A sleeping tool can stick only if a target moves into it.
    let is_asleep = world.is_asleep(tool.body);
    if is_asleep && context.moving_targets.is_empty() {
        return None;
    }
    let motion = world.motion(tool.body, time_left.to_end as f32)?;
    let horizon = time_left.horizon(context.least_speed(motion.state.velocity));
    let path = Path::new(world, (tool, &motion), horizon, 0.0)?;
    if is_asleep && path.crossed(&context.moving_targets).next().is_none() {
        return None;
    }
    if path
        .crossed(&context.moving_targets)
        .any(|target| target.is_new)
    {
        context.refresh(world);
    }
    let gatherer = Gatherer::new(world);
    let survey = gatherer.survey(
        &context.gather_inputs(collide),
        &context.state.tools[index],
        &path,
    );
    let memory = &mut context.state.tools[index].memory;
    if context.substeps_done == 0 {
        forget_left_surfaces(survey.as_ref(), memory);
    }
    let gravity = widen(world.gravity()).norm();
    let found = survey
        .map(|survey| forecast(&survey, memory, time_left, gravity))
        .unwrap_or_default();
    memory.record_spin(motion.state.spin, found.is_touching);
    Some(found)
}
