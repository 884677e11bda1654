//! The table of options, and the configs that are derived from it.

mod derived;
mod editing;
mod manual;
mod options;
mod own;
mod storage;

use charctl_rapier::{CaptureModel, ConfigError, ControllerConfig};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ControllerConfig)]
#[serde(rename_all = "UPPERCASE")]
#[controller(preset(radius = 0.35))]
struct Hero {
    name: String,
    /// The length of a foot,
    /// in metres.
    #[controller(min_step_width, default = 0.2)]
    #[serde(default)]
    foot: f32,
    #[controller(push_mass, range = 40.0..=150.0)]
    mass: f32,
    #[controller(max_slope, degrees, default = 50.0)]
    climb: f32,
    #[controller(max_step_height, with = centimetres)]
    knee: u16,
    #[controller]
    snap_distance: f32,
}

fn centimetres(value: u16) -> f32 {
    f32::from(value) / 100.0
}

fn hero() -> Hero {
    Hero {
        name: "Ada".into(),
        foot: 0.25,
        mass: 80.0,
        climb: 33.3,
        knee: 45,
        snap_distance: 0.1,
    }
}

/// Has each type of option, and both sides of a rule across options.
#[derive(ControllerConfig)]
struct Alien {
    #[controller(radius, default = 0.5)]
    girth: f32,
    #[controller(height, default)]
    tall: f32,
    #[controller(gravity, default = Some(3.5))]
    pull: Option<f32>,
    #[controller(capture_model, default)]
    r#type: CaptureModel,
}

fn lines(error: &ConfigError) -> Vec<String> {
    error.to_string().lines().map(String::from).collect()
}
