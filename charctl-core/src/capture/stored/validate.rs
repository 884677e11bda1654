//! Checks a loaded state, so that a corrupt file cannot put bad numbers into the world.
//!
//! Messages name each field as it is stored.

use nalgebra::Isometry3;

use crate::capture::state::embedding::{Attachment, Embedding};
use crate::capture::state::memory::{MAX_REJECTED, Memory};
use crate::capture::state::tool::{State, TOUGHNESS, Tool};
use crate::check::MAX_COORDINATE;
use crate::math::V3;
use crate::{Error, check};

/// No stored length is greater, in metres.
const MAX_LENGTH: f32 = 1e3 * MAX_COORDINATE;

pub(super) fn state(state: &State) -> Result<(), Box<dyn std::error::Error>> {
    if !state.tools.is_sorted_by(|a, b| a.body < b.body) {
        return Err("`tools` is not in rising order".into());
    }
    if !state.targets.is_sorted_by(|a, b| a.collider < b.collider) {
        return Err("`targets` is not in rising order".into());
    }
    for target in &state.targets {
        check::number("toughness", target.toughness, TOUGHNESS[0], TOUGHNESS[1])?;
    }
    for tool in &state.tools {
        tool.tip.options.check()?;
        check_tool(tool)?;
    }
    Ok(())
}

fn check_tool(tool: &Tool) -> Result<(), Error> {
    check::bounded("tip.point", tool.tip.point, MAX_COORDINATE)?;
    check::unit_length("tip.axis", tool.tip.axis.norm())?;
    check_memory(&tool.memory)?;
    tool.embedding.iter().try_for_each(check_embedding)
}

/// `last_state` is only ever compared, so it needs no check.
fn check_memory(memory: &Memory) -> Result<(), Error> {
    if let Some(clear_spin) = memory.clear_spin {
        check::finite("evidence.spin", clear_spin.spin)?;
        check::number("evidence.age", clear_spin.age, 0.0, f32::MAX)?;
    }
    if let Some(block) = memory.block {
        check::unit_length("block.direction", block.direction.norm())?;
        check::finite("block.farthest", block.farthest)?;
    }
    check::number(
        "refusals",
        memory.rejected.len() as f32,
        0.0,
        MAX_REJECTED as f32,
    )?;
    memory
        .rejected
        .iter()
        .try_for_each(|surface| check::unit_length("refusal.normal", surface.normal.norm()))
}

fn check_embedding(embedding: &Embedding) -> Result<(), Error> {
    check::bounded("lodging.point", embedding.point, MAX_LENGTH)?;
    check::unit_length("lodging.normal", embedding.normal.norm())?;
    embedding.attachment.iter().try_for_each(check_attachment)
}

fn check_attachment(attachment: &Attachment) -> Result<(), Error> {
    check_pose("grip.entry", &attachment.entry)?;
    check_pose("grip.target_pose", &attachment.target_pose)?;
    check::unit_length("grip.axis", attachment.axis.norm())?;
    check::number(
        "grip.depth",
        attachment.depth,
        -MAX_COORDINATE,
        MAX_COORDINATE,
    )?;
    check::number("grip.resistance", attachment.resistance, 0.0, f32::MAX)?;
    check::finite("grip.velocity", attachment.velocity)?;
    if let Some(sinking) = attachment.sinking {
        check::number(
            "sinking.speed",
            sinking.speed as f32,
            f32::MIN_POSITIVE,
            f32::MAX,
        )?;
        check::number("sinking.braking", sinking.braking as f32, 0.0, f32::MAX)?;
        check::bounded(
            "sinking",
            V3::new(
                sinking.depth_limit as f32,
                sinking.elapsed as f32,
                sinking.depth() as f32,
            ),
            MAX_COORDINATE,
        )?;
    }
    Ok(())
}

fn check_pose(name: &'static str, pose: &Isometry3<f32>) -> Result<(), Error> {
    check::bounded(name, pose.translation.vector, MAX_LENGTH)?;
    check::unit_length(name, pose.rotation.coords.norm())
}
