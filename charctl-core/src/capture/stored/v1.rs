//! Format version 1, as the first release wrote it. Never change these types.
//!
//! Binary formats depend on the order of fields and variants, and text formats on their names. RON
//! can also write the name of each struct. `from_v1` shows which live field each one fills.

use std::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Vector(#[serde(deserialize_with = "exact_array")] pub [f32; 3]);

/// x, y, z, w.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Quaternion(#[serde(deserialize_with = "exact_array")] pub [f32; 4]);

#[derive(Serialize, Deserialize)]
pub(super) struct BodyId(pub u64);

#[derive(Serialize, Deserialize)]
pub(super) struct ColliderId(pub u64);

/// The layout of nalgebra's isometry, which allows unknown fields.
#[derive(Serialize, Deserialize)]
pub(super) struct Isometry {
    pub rotation: Quaternion,
    pub translation: Vector,
}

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

/// Refuses extra numbers. Serde's own arrays leave that to the format, and TOML ignores them.
fn exact_array<'de, D: Deserializer<'de>, const N: usize>(
    deserializer: D,
) -> Result<[f32; N], D::Error> {
    struct Exact<const N: usize>;

    impl<'de, const N: usize> Visitor<'de> for Exact<N> {
        type Value = [f32; N];

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a matrix array")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<[f32; N], A::Error> {
            let wrong_length = |length| A::Error::invalid_length(length, &self);
            let mut numbers = [0.0; N];
            for (index, number) in numbers.iter_mut().enumerate() {
                *number = seq.next_element()?.ok_or_else(|| wrong_length(index))?;
            }
            match seq.next_element::<f32>()? {
                None => Ok(numbers),
                Some(_) => Err(wrong_length(N)),
            }
        }
    }

    deserializer.deserialize_tuple(N, Exact)
}
