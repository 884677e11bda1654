//! A tool that has come loose, until it is clear of its target.
//!
//! It passes through the target meanwhile, so it is eased out: left alone, one that was loosed in
//! a floor would fall through it.

use crate::backend::Types;
use crate::capture::find::gather::{Outlook, View};
use crate::capture::find::path::Path;
use crate::capture::pose::{narrow_pose, place, shifted, widen_pose};
use crate::capture::state::lodging::Lodging;
use crate::capture::state::memory::Refusal;
use crate::capture::state::tool::{State, Tool};
use crate::capture::world::{Motion, Timing, World};
use crate::math::{V3, V3d, narrow, widen};

/// How fast it is moved out, in m/s. This adds nothing to its velocity.
const EASE_SPEED: f64 = 1.5;

/// Moves the tool toward the surface for one step, and ends its lodging once it is clear.
pub(crate) fn ease_out<T: Types>(
    world: &mut impl World<T>,
    tool: &mut Tool,
    motion: &Motion,
    timing: Timing,
) {
    let Some(lodging) = tool.lodging.take() else {
        return;
    };
    if let Some((depth, normal)) = overlap(world, (tool, motion), &lodging) {
        let step = EASE_SPEED * f64::from(timing.dt);
        let shift = normal * step.min(depth + f64::from(timing.standoff));
        world.set_pose(
            tool.body,
            &narrow_pose(&shifted(&widen_pose(&motion.state.pose), shift)),
        );
        let normal = narrow(normal);
        if step < depth {
            let carrier = lodging
                .target_body
                .and_then(|body| world.motion(body, timing.dt));
            let carried = carrier.map_or_else(V3::zeros, |c| {
                c.state.velocity_at(motion.state.centre_of_mass)
            });
            let mean = motion.state.velocity + motion.acceleration * (timing.dt / 2.0) - carried;
            let velocity = motion.state.velocity - normal * mean.dot(&normal).min(0.0);
            world.set_velocity(tool.body, velocity, motion.state.spin);
            tool.lodging = Some(lodging);
            return;
        }
        // Falling back on its point is not a new hit.
        tool.memory.refuse(Refusal {
            collider: lodging.target,
            normal,
        });
    }
    world.unwatch_pairs(&lodging.watched);
}

/// How far the tool reaches past the plane where it went in, and that plane's normal, if it still
/// overlaps its target.
fn overlap<T: Types, W: World<T>>(
    world: &W,
    (tool, motion): (&Tool, &Motion),
    lodging: &Lodging,
) -> Option<(f64, V3d)> {
    let target = widen_pose(&world.collider(lodging.target)?.pose);
    let path = Path::new(world, (tool, motion), 0.0, 0.0)?;
    let outlook = Outlook {
        state: &State::default(),
        movers: &[],
        collide: &|_, _, _| true,
        rest: 0.0,
        standoff: 0.0,
    };
    let view = View::new(world);
    let survey = view.survey(&outlook, tool, &path)?;
    survey
        .pairs(|near| near.collider == lodging.target)
        .find(|(_, now)| now.gap.distance <= 0.0)?;

    let normal = target.rotation * widen(lodging.normal);
    let point = place(&target, widen(lodging.point)) - path.origin;
    let depth = (point - survey.blade.tip).dot(&normal) + survey.blade.reach(-normal);
    (depth > 0.0).then_some((depth, normal))
}
