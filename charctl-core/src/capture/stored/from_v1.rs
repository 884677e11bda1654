//! Converts format version 1 to the live state, which must then be validated.

use super::v1;
use crate::CaptureModel;
use crate::capture::state::embedding::{Attachment, Embedding};
use crate::capture::state::memory::{Block, BodyStamp, Memory, RejectedSurface, SpinSample};
use crate::capture::state::options::Options;
use crate::capture::state::sinking::Sinking;
use crate::capture::state::tool::{State, Target, Tip, Tool};
use crate::capture::world::Pin;
use crate::stored::plain::all;

pub(super) fn state(stored: v1::State) -> State {
    State {
        targets: stored.targets.into_iter().map(target).collect(),
        tools: stored.tools.into_iter().map(tool).collect(),
    }
}

fn target(stored: v1::Target) -> Target {
    Target {
        collider: stored.collider.into(),
        toughness: stored.toughness,
        has_body: stored.has_body,
        is_new: stored.is_new,
    }
}

fn tool(stored: v1::Tool) -> Tool {
    Tool {
        body: stored.body.into(),
        tip: tip(stored.tip),
        enabled: stored.enabled,
        held: stored.held,
        is_removed: stored.retired,
        memory: memory(stored.memory),
        embedding: stored.lodging.map(embedding),
    }
}

fn tip(stored: v1::Tip) -> Tip {
    Tip {
        point: stored.point.into(),
        axis: stored.axis.into(),
        collider: stored.collider.into(),
        options: options(stored.options),
    }
}

fn options(stored: v1::Options) -> Options {
    Options {
        capture_model: model(stored.capture_model),
        max_angle: stored.max_angle,
        capture_gap: stored.capture_gap,
        capture_overlap: stored.capture_overlap,
        probe_length: stored.probe_length,
        max_spin: stored.max_spin,
        resistance: stored.resistance,
        max_depth: stored.max_depth,
    }
}

fn memory(stored: v1::Memory) -> Memory {
    Memory {
        last_state: stored.left.map(stamp),
        clear_spin: stored.evidence.map(spin_sample),
        rejected: stored.refusals.into_iter().map(surface).collect(),
        block: stored.block.map(block),
    }
}

fn stamp(stored: v1::Stamp) -> BodyStamp {
    BodyStamp {
        position: stored.position.into(),
        rotation: stored.rotation,
        velocity: stored.velocity.into(),
        spin: stored.spin.into(),
    }
}

fn spin_sample(stored: v1::Evidence) -> SpinSample {
    SpinSample {
        spin: stored.spin.into(),
        age: stored.age,
    }
}

fn surface(stored: v1::Refusal) -> RejectedSurface {
    RejectedSurface {
        collider: stored.collider.into(),
        normal: stored.normal.into(),
    }
}

fn block(stored: v1::Block) -> Block {
    Block {
        blocker: stored.blocker.into(),
        direction: stored.direction.into(),
        farthest: stored.farthest.into(),
    }
}

fn embedding(stored: v1::Lodging) -> Embedding {
    Embedding {
        target: stored.target.into(),
        target_body: stored.target_body.map(Into::into),
        point: stored.point.into(),
        normal: stored.normal.into(),
        watched: all(stored.watched),
        attachment: stored.grip.map(attachment),
    }
}

fn attachment(stored: v1::Grip) -> Attachment {
    Attachment {
        pin: pin(stored.pin),
        entry: stored.entry.into(),
        axis: stored.axis.into(),
        depth: stored.depth,
        sinking: stored.sinking.map(sinking),
        resistance: stored.resistance,
        target_pose: stored.target_pose.into(),
        velocity: stored.velocity.into(),
        was_overloaded: stored.was_strained,
        is_released: stored.is_released,
    }
}

fn pin(stored: v1::Pin) -> Pin {
    Pin {
        joint: stored.joint,
        anchor: stored.anchor.map(Into::into),
    }
}

fn sinking(stored: v1::Sinking) -> Sinking {
    Sinking {
        speed: mended(stored.speed),
        braking: mended(stored.braking),
        depth_limit: mended(stored.room),
        elapsed: mended(stored.clock),
    }
}

/// Takes back the error that a reader of text may have put in a figure of single precision.
fn mended(figure: f64) -> f64 {
    const READING_ERROR: f64 = 4.0 * f64::EPSILON;
    let single = f64::from(figure as f32);
    if (single - figure).abs() <= READING_ERROR * figure.abs() {
        single
    } else {
        figure
    }
}

fn model(stored: v1::CaptureModel) -> CaptureModel {
    match stored {
        v1::CaptureModel::LeadingSupport => CaptureModel::LeadingSupport,
        v1::CaptureModel::StrictPredictive => CaptureModel::StrictPredictive,
    }
}
