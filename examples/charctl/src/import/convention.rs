//! The unit and the up axis that a level file is written in.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::file::Fault;
use crate::scene::{MAX_MAGNITUDE, Mesh};

/// The unit and the up axis of a level file. The default is metres, with Y up.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
pub struct Convention {
    /// The metres in one unit of the level, such as 0.01 for centimetres
    #[arg(
        long,
        value_name = "METRES",
        default_value_t,
        allow_negative_numbers = true
    )]
    pub scale: Scale,
    /// The level has Z up, and is turned so that Y is
    #[arg(long)]
    pub z_up: bool,
}

impl Convention {
    /// The same mesh with Y up and in metres.
    pub(super) fn convert(self, mut mesh: Mesh) -> Result<Mesh, Fault> {
        for vertex in &mut mesh.vertices {
            let [x, y, z] = vertex.map(|value| value * self.scale.0);
            // A quarter turn about X. Swapping two axes would mirror the level.
            *vertex = if self.z_up { [x, z, -y] } else { [x, y, z] };
            if vertex.iter().any(|value| value.abs() > MAX_MAGNITUDE) {
                let cause = format!(
                    "a scale of {:?} takes a vertex past ±{MAX_MAGNITUDE:e}",
                    self.scale.0
                );
                return Err(Fault::new("", cause));
            }
        }
        Ok(mesh)
    }
}

/// The metres in one unit of a file: a finite number above zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Scale(f64);

impl Default for Scale {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TryFrom<f64> for Scale {
    type Error = String;

    fn try_from(metres: f64) -> Result<Self, String> {
        if metres.is_finite() && metres > 0.0 {
            Ok(Self(metres))
        } else {
            Err(format!(
                "a scale must be a finite number above zero, not {metres:?}"
            ))
        }
    }
}

impl FromStr for Scale {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let metres: f64 = (text.parse()).map_err(|_| "a scale is a number, such as 0.01")?;
        metres.try_into()
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
