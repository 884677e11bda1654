//! The derive in a package whose only dependency is `charctl-rapier`.

use charctl_rapier::ControllerConfig;

/// A game's own type, with its own names and units.
#[derive(ControllerConfig)]
#[controller(preset(radius = 0.35))]
pub struct Hero {
    /// Not an option.
    pub name: String,
    /// The length of a foot, in metres.
    #[controller(min_step_width, default = 0.2)]
    pub foot: f32,
    /// In kilograms.
    #[controller(push_mass, range = 40.0..=150.0)]
    pub mass: f32,
    /// The steepest slope, in degrees.
    #[controller(max_slope, degrees, default = 50.0)]
    pub climb: f32,
    /// The height of a knee, in centimetres.
    #[controller(max_step_height, with = centimetres)]
    pub knee: u16,
    /// In metres.
    #[controller]
    pub snap_distance: f32,
}

fn centimetres(value: u16) -> f32 {
    f32::from(value) / 100.0
}
