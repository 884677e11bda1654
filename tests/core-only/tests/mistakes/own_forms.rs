use charctl_core::__derive::serde::{Deserialize, Serialize};
use charctl_core::ControllerConfig;

// It lacks `Clone`, which is one error however often the field is cloned.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(crate = "charctl_core::__derive::serde")]
struct Rope;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(crate = "charctl_core::__derive::serde")]
struct Hook;

#[derive(ControllerConfig)]
struct Ninja {
    #[controller(radius, own)]
    girth: f32,
    #[controller(own = true)]
    glides: bool,
    #[controller(own, with = f32::from)]
    lives: u8,
    #[controller(own, degrees, unit = "rad")]
    lean: f32,
    #[controller(own, unit)]
    reach: f32,
    #[controller(own, unit = 3)]
    toll: f32,
    #[controller(height, unit = "cm")]
    tall: f32,
    #[controller(own, default = 1.5)]
    stars: u8,
    #[controller(own)]
    rope: Rope,
    #[controller(own, default)]
    hook: Hook,
}

fn main() {}
