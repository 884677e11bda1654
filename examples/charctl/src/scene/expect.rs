//! What a scene expects of its trace.

use serde::{Deserialize, Deserializer, Serialize};

use super::{io, is_default};

/// The least and the greatest value allowed.
pub type Range = [f64; 2];

/// A range for some of a vector's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AxisRanges {
    /// The range of x.
    #[serde(skip_serializing_if = "is_default")]
    pub x: Option<Range>,
    /// The range of y.
    #[serde(skip_serializing_if = "is_default")]
    pub y: Option<Range>,
    /// The range of z.
    #[serde(skip_serializing_if = "is_default")]
    pub z: Option<Range>,
}

/// Checks that hold on every tick of a window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    /// The first and last tick, counted from 1. The scene's last tick if not given.
    #[serde(
        deserialize_with = "io::whole_pair",
        skip_serializing_if = "is_default"
    )]
    pub ticks: Option<[u32; 2]>,
    /// Where the feet are.
    #[serde(skip_serializing_if = "is_default")]
    pub feet: AxisRanges,
    /// The way that it faces.
    #[serde(skip_serializing_if = "is_default")]
    pub facing: AxisRanges,
    /// Whether the character is grounded.
    #[serde(skip_serializing_if = "is_default")]
    pub grounded: Option<bool>,
    /// The name of what it holds. `null` means nothing.
    #[serde(deserialize_with = "given", skip_serializing_if = "is_default")]
    pub holding: Option<Option<String>>,
    /// The capsule's height.
    #[serde(skip_serializing_if = "is_default")]
    pub height: Option<f64>,
    /// Each tick's speed across `up`.
    #[serde(skip_serializing_if = "is_default")]
    pub speed: Option<Range>,
    /// The distance covered across `up` in the window.
    #[serde(skip_serializing_if = "is_default")]
    pub path: Option<Range>,
    /// How far the feet may stray from where the window starts.
    #[serde(skip_serializing_if = "is_default")]
    pub still: Option<f64>,
    /// The body in whose frame `still` is measured.
    #[serde(skip_serializing_if = "is_default")]
    pub on: Option<String>,
    /// The greatest height along `up` in the window.
    #[serde(skip_serializing_if = "is_default")]
    pub peak: Option<Range>,
    /// How deep the capsule may be in a solid during the window.
    #[serde(skip_serializing_if = "is_default")]
    pub overlap: Option<f64>,
    /// The body that the keys below are about.
    #[serde(skip_serializing_if = "is_default")]
    pub body: Option<String>,
    /// The body's position.
    #[serde(skip_serializing_if = "is_default")]
    pub position: AxisRanges,
    /// The body's velocity.
    #[serde(skip_serializing_if = "is_default")]
    pub velocity: AxisRanges,
    /// The body's position less the feet.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: AxisRanges,
    /// The name of what its tip is in. `null` means nothing.
    #[serde(deserialize_with = "given", skip_serializing_if = "is_default")]
    pub stuck_in: Option<Option<String>>,
    /// How deep its tip is.
    #[serde(skip_serializing_if = "is_default")]
    pub depth: Option<Range>,
}

/// Tells `null` from a missing key.
fn given<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(input).map(Some)
}
