//! Converts format version 1 to the live state, which must then be validated.

use nalgebra::{Isometry3, UnitQuaternion};

use super::v1;
use crate::CaptureModel;
use crate::backend::{BodyId, ColliderId};
use crate::capture::state::embedding::{Attachment, Embedding};
use crate::capture::state::memory::{Block, BodyStamp, Memory, RejectedSurface, SpinSample};
use crate::capture::state::options::Options;
use crate::capture::state::sinking::Sinking;
use crate::capture::state::tool::{State, Target, Tip, Tool};
use crate::capture::world::Pin;

pub(super) fn state(stored: v1::State) -> State {
    State {
        targets: stored.targets.into_iter().map(target).collect(),
        tools: stored.tools.into_iter().map(tool).collect(),
    }
}

fn target(stored: v1::Target) -> Target {
    Target {
        collider: collider(stored.collider),
        toughness: stored.toughness,
        has_body: stored.has_body,
        is_new: stored.is_new,
    }
}

fn tool(stored: v1::Tool) -> Tool {
    Tool {
        body: body(stored.body),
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
        point: stored.point.0.into(),
        axis: stored.axis.0.into(),
        collider: collider(stored.collider),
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
        position: stored.position.0.into(),
        rotation: stored.rotation,
        velocity: stored.velocity.0.into(),
        spin: stored.spin.0.into(),
    }
}

fn spin_sample(stored: v1::Evidence) -> SpinSample {
    SpinSample {
        spin: stored.spin.0.into(),
        age: stored.age,
    }
}

fn surface(stored: v1::Refusal) -> RejectedSurface {
    RejectedSurface {
        collider: collider(stored.collider),
        normal: stored.normal.0.into(),
    }
}

fn block(stored: v1::Block) -> Block {
    Block {
        blocker: collider(stored.blocker),
        direction: stored.direction.0.into(),
        farthest: stored.farthest.0.into(),
    }
}

fn embedding(stored: v1::Lodging) -> Embedding {
    Embedding {
        target: collider(stored.target),
        target_body: stored.target_body.map(body),
        point: stored.point.0.into(),
        normal: stored.normal.0.into(),
        watched: stored.watched.into_iter().map(collider).collect(),
        attachment: stored.grip.map(attachment),
    }
}

fn attachment(stored: v1::Grip) -> Attachment {
    Attachment {
        pin: pin(stored.pin),
        entry: pose(stored.entry),
        axis: stored.axis.0.into(),
        depth: stored.depth,
        sinking: stored.sinking.map(sinking),
        resistance: stored.resistance,
        target_pose: pose(stored.target_pose),
        velocity: stored.velocity.0.into(),
        was_overloaded: stored.was_strained,
        is_released: stored.is_released,
    }
}

fn pin(stored: v1::Pin) -> Pin {
    Pin {
        joint: stored.joint,
        anchor: stored.anchor.map(body),
    }
}

fn sinking(stored: v1::Sinking) -> Sinking {
    Sinking {
        speed: stored.speed,
        braking: stored.braking,
        depth_limit: stored.room,
        elapsed: stored.clock,
    }
}

fn model(stored: v1::CaptureModel) -> CaptureModel {
    match stored {
        v1::CaptureModel::LeadingSupport => CaptureModel::LeadingSupport,
        v1::CaptureModel::StrictPredictive => CaptureModel::StrictPredictive,
    }
}

fn pose(stored: v1::Isometry) -> Isometry3<f32> {
    // Normalising would change the last bits, and a replay with them.
    let rotation = UnitQuaternion::new_unchecked(stored.rotation.0.into());
    Isometry3::from_parts(stored.translation.0.into(), rotation)
}

fn body(stored: v1::BodyId) -> BodyId {
    BodyId(stored.0)
}

fn collider(stored: v1::ColliderId) -> ColliderId {
    ColliderId(stored.0)
}
