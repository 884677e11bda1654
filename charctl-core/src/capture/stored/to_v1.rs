//! Converts the live state to format version 1.

use super::v1;
use crate::CaptureModel;
use crate::capture::state::embedding::{Attachment, Embedding};
use crate::capture::state::memory::{Block, BodyStamp, Memory, RejectedSurface, SpinSample};
use crate::capture::state::options::Options;
use crate::capture::state::sinking::Sinking;
use crate::capture::state::tool::{State, Target, Tip, Tool};
use crate::capture::world::Pin;
use crate::stored::plain::all;

pub(super) fn state(live: &State) -> v1::State {
    v1::State {
        targets: live.targets.iter().map(target).collect(),
        tools: live.tools.iter().map(tool).collect(),
    }
}

fn target(live: &Target) -> v1::Target {
    v1::Target {
        collider: live.collider.into(),
        toughness: live.toughness,
        has_body: live.has_body,
        is_new: live.is_new,
    }
}

fn tool(live: &Tool) -> v1::Tool {
    v1::Tool {
        body: live.body.into(),
        tip: tip(&live.tip),
        enabled: live.enabled,
        held: live.held,
        retired: live.is_removed,
        memory: memory(&live.memory),
        lodging: live.embedding.as_ref().map(embedding),
    }
}

fn tip(live: &Tip) -> v1::Tip {
    v1::Tip {
        point: live.point.into(),
        axis: live.axis.into(),
        collider: live.collider.into(),
        options: options(&live.options),
    }
}

fn options(live: &Options) -> v1::Options {
    v1::Options {
        capture_model: model(&live.capture_model),
        max_angle: live.max_angle,
        capture_gap: live.capture_gap,
        capture_overlap: live.capture_overlap,
        probe_length: live.probe_length,
        max_spin: live.max_spin,
        resistance: live.resistance,
        max_depth: live.max_depth,
    }
}

fn memory(live: &Memory) -> v1::Memory {
    v1::Memory {
        left: live.last_state.as_ref().map(stamp),
        evidence: live.clear_spin.as_ref().map(spin_sample),
        refusals: live.rejected.iter().map(surface).collect(),
        block: live.block.as_ref().map(block),
    }
}

fn stamp(live: &BodyStamp) -> v1::Stamp {
    v1::Stamp {
        position: live.position.into(),
        rotation: live.rotation,
        velocity: live.velocity.into(),
        spin: live.spin.into(),
    }
}

fn spin_sample(live: &SpinSample) -> v1::Evidence {
    v1::Evidence {
        spin: live.spin.into(),
        age: live.age,
    }
}

fn surface(live: &RejectedSurface) -> v1::Refusal {
    v1::Refusal {
        collider: live.collider.into(),
        normal: live.normal.into(),
    }
}

fn block(live: &Block) -> v1::Block {
    v1::Block {
        blocker: live.blocker.into(),
        direction: live.direction.into(),
        farthest: live.farthest.into(),
    }
}

fn embedding(live: &Embedding) -> v1::Lodging {
    v1::Lodging {
        target: live.target.into(),
        target_body: live.target_body.map(Into::into),
        point: live.point.into(),
        normal: live.normal.into(),
        watched: all(live.watched.iter().copied()),
        grip: live.attachment.as_ref().map(attachment),
    }
}

fn attachment(live: &Attachment) -> v1::Grip {
    v1::Grip {
        pin: pin(&live.pin),
        entry: live.entry.into(),
        axis: live.axis.into(),
        depth: live.depth,
        sinking: live.sinking.as_ref().map(sinking),
        resistance: live.resistance,
        target_pose: live.target_pose.into(),
        velocity: live.velocity.into(),
        was_strained: live.was_overloaded,
        is_released: live.is_released,
    }
}

fn pin(live: &Pin) -> v1::Pin {
    v1::Pin {
        joint: live.joint,
        anchor: live.anchor.map(Into::into),
    }
}

fn sinking(live: &Sinking) -> v1::Sinking {
    v1::Sinking {
        speed: live.speed,
        braking: live.braking,
        room: live.depth_limit,
        clock: live.elapsed,
    }
}

fn model(live: &CaptureModel) -> v1::CaptureModel {
    match live {
        CaptureModel::LeadingSupport => v1::CaptureModel::LeadingSupport,
        CaptureModel::StrictPredictive => v1::CaptureModel::StrictPredictive,
    }
}
