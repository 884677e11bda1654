//! Format version 1 of the tips. Never change these types.
//!
//! Binary formats depend on the order of fields and variants, and text formats on their names. RON
//! can also write the name of each struct. `from_v1` shows which live field each one fills.

use serde::{Deserialize, Serialize};

use crate::stored::plain::{BodyId, ColliderId, Isometry, Vector};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum CaptureModel {
    LeadingSupport,
    StrictPredictive,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    pub targets: Vec<Target>,
    pub tools: Vec<Tool>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Target {
    pub collider: ColliderId,
    pub toughness: f32,
    pub has_body: bool,
    pub is_new: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tool {
    pub body: BodyId,
    pub tip: Tip,
    pub enabled: bool,
    pub held: bool,
    pub retired: bool,
    pub memory: Memory,
    pub lodging: Option<Lodging>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tip {
    pub point: Vector,
    pub axis: Vector,
    pub collider: ColliderId,
    pub options: Options,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Options {
    pub capture_model: CaptureModel,
    pub max_angle: f32,
    pub capture_gap: f32,
    pub capture_overlap: f32,
    pub probe_length: f32,
    pub max_spin: f32,
    pub resistance: f32,
    pub max_depth: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Memory {
    pub left: Option<Stamp>,
    pub evidence: Option<Evidence>,
    pub refusals: Vec<Refusal>,
    pub block: Option<Block>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stamp {
    pub position: Vector,
    pub rotation: [f32; 4],
    pub velocity: Vector,
    pub spin: Vector,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Evidence {
    pub spin: Vector,
    pub age: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Refusal {
    pub collider: ColliderId,
    pub normal: Vector,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Block {
    pub blocker: ColliderId,
    pub direction: Vector,
    pub farthest: Vector,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lodging {
    pub target: ColliderId,
    pub target_body: Option<BodyId>,
    pub point: Vector,
    pub normal: Vector,
    pub watched: Vec<ColliderId>,
    pub grip: Option<Grip>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Grip {
    pub pin: Pin,
    pub entry: Isometry,
    pub axis: Vector,
    pub depth: f32,
    pub sinking: Option<Sinking>,
    pub resistance: f32,
    pub target_pose: Isometry,
    pub velocity: Vector,
    pub was_strained: bool,
    pub is_released: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pin {
    pub joint: u64,
    pub anchor: Option<BodyId>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sinking {
    pub speed: f64,
    pub braking: f64,
    pub room: f64,
    pub clock: f64,
}
