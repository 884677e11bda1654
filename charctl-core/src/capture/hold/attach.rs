//! Pins a tool whose hit has passed.

use super::seat::advance;
use crate::backend::{BodyKind, Types};
use crate::capture::find::path::Path;
use crate::capture::judge::verdict::Hit;
use crate::capture::pose::{Pose, narrow_pose, place, shifted, widen_pose};
use crate::capture::state::embedding::{Attachment, Embedding};
use crate::capture::state::sinking::Sinking;
use crate::capture::state::tool::Tool;
use crate::capture::world::World;
use crate::math::{V3, V3d, narrow};

/// Pins `tool` at the depth that it will have at the end of the step. Its velocity is not changed.
pub(crate) fn attach<T: Types>(
    world: &mut impl World<T>,
    (tool, path): (&Tool, &Path),
    hit: &Hit,
    resistance: f32,
    seconds_left: f64,
) -> Option<Embedding> {
    let target = world.collider(hit.target)?;
    let to_target = shifted(&widen_pose(&target.pose), -path.origin).inverse();
    let now = Pose::from_parts(V3d::zeros().into(), path.rotation);
    let entry = narrow_pose(&(to_target * shifted(&(hit.pose * now), hit.axis * hit.ahead)));
    let pin = world.pin(None, tool.body, hit.target, &entry)?;

    let mass = |body| {
        world
            .body(body)
            .filter(|body| body.kind == BodyKind::Dynamic)
            .map(|body| body.mass)
    };
    let masses = (
        mass(tool.body).unwrap_or_default(),
        target.body.and_then(mass),
    );
    let sinking = Sinking {
        speed: hit.speed,
        braking: Sinking::braking(resistance, masses),
        depth_limit: hit.depth_limit,
        elapsed: -hit.time - hit.ahead / hit.speed,
    };
    let mut attachment = Attachment {
        pin,
        entry,
        axis: tool.tip.axis,
        depth: 0.0,
        sinking: Some(sinking),
        resistance,
        target_pose: target.pose,
        velocity: V3::zeros(),
        was_overloaded: false,
        is_released: false,
    };
    advance(
        &mut attachment,
        world,
        tool.body,
        (hit.target, &target),
        seconds_left,
    );
    Some(Embedding {
        target: hit.target,
        target_body: target.body,
        point: narrow(place(&to_target, hit.point)),
        normal: narrow(to_target.rotation * hit.normal),
        watched: world.watch_pairs(tool.body),
        attachment: Some(attachment),
    })
}
