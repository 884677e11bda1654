//! A tool that has come loose, until it is clear of its target.
//!
//! It passes through the target meanwhile, so it is eased out: otherwise one that came loose in a
//! floor would fall through it.

use crate::backend::{Types, length_unit};
use crate::capture::find::gather::{GatherInputs, Gatherer};
use crate::capture::find::path::Path;
use crate::capture::pose::{narrow_pose, place, shifted, widen_pose};
use crate::capture::state::embedding::Embedding;
use crate::capture::state::memory::RejectedSurface;
use crate::capture::state::tool::{State, Tool};
use crate::capture::world::{Motion, Timing, World};
use crate::math::{V3, V3d, narrow, widen};

/// How fast it is moved out, in m/s. This adds nothing to its velocity.
const EASE_SPEED: f64 = 1.5;

/// Moves the tool toward the surface for one step, and ends its embedding once it is clear.
pub(crate) fn ease_out<T: Types>(
    world: &mut impl World<T>,
    tool: &mut Tool,
    motion: &Motion,
    timing: Timing,
) {
    let Some(embedding) = tool.embedding.take() else {
        return;
    };
    if let Some((depth, normal)) = overlap(world, (tool, motion), &embedding) {
        // It leaves a character at once, whose next move would otherwise step out of it.
        let step = if embedding.is_in_character(world) {
            f64::INFINITY
        } else {
            EASE_SPEED * f64::from(timing.dt * length_unit(world))
        };
        let shift = normal * step.min(depth + f64::from(timing.standoff));
        world.set_pose(
            tool.body,
            &narrow_pose(&shifted(&widen_pose(&motion.state.pose), shift)),
        );
        let normal = narrow(normal);
        if step < depth {
            let carrier = embedding
                .target_body
                .and_then(|body| world.motion(body, timing.dt));
            let carried = carrier.map_or_else(V3::zeros, |c| {
                c.state.velocity_at(motion.state.centre_of_mass)
            });
            let mean = motion.state.velocity + motion.acceleration * (timing.dt / 2.0) - carried;
            let velocity = motion.state.velocity - normal * mean.dot(&normal).min(0.0);
            world.set_velocity(tool.body, velocity, motion.state.spin);
            tool.embedding = Some(embedding);
            return;
        }
        // Count the surface as rejected. Otherwise the tool would fall back and stick again.
        tool.memory.add_rejected(RejectedSurface {
            collider: embedding.target,
            normal,
        });
    }
    world.unwatch_pairs(&embedding.watched);
}

/// How far the tool reaches past the plane where it went in, and that plane's normal, if it still
/// overlaps its target.
fn overlap<T: Types, W: World<T>>(
    world: &W,
    (tool, motion): (&Tool, &Motion),
    embedding: &Embedding,
) -> Option<(f64, V3d)> {
    let target = widen_pose(&world.collider(embedding.target)?.pose);
    let path = Path::new(world, (tool, motion), 0.0, 0.0)?;
    let inputs = GatherInputs {
        state: &State::default(),
        moving_targets: &[],
        collide: &|_, _, _| true,
        seconds_left: 0.0,
        standoff: 0.0,
    };
    let gatherer = Gatherer::new(world);
    let survey = gatherer.survey(&inputs, tool, &path)?;
    survey
        .pairs(|near| near.collider == embedding.target)
        .find(|(_, now)| now.gap.distance <= 0.0)?;

    let normal = target.rotation * widen(embedding.normal);
    let point = place(&target, widen(embedding.point)) - path.origin;
    let depth = (point - survey.tool.tip).dot(&normal) + survey.tool.reach(-normal);
    (depth > 0.0).then_some((depth, normal))
}
