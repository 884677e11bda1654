use charctl_core::{CaptureModel, ControllerConfig};

#[derive(ControllerConfig)]
#[controller(preset(radius = 0.0, max_angle = 40.0))]
struct Hero {
    #[controller(min_step_width, default = -0.2)]
    foot: f32,
    #[controller(push_mass, range = 40.0..=150.0, default = 20.0)]
    mass: f32,
    #[controller(max_slope, degrees, default = 95.0)]
    climb: f32,
    #[controller(snap_distance, degrees, default = 5000.0)]
    snap: f32,
    #[controller(air_control, range = 2.0..=3.0)]
    steering: f32,
    #[controller(gravity, default = Some(f32::NAN))]
    fall: Option<f32>,
    #[controller(capture_model, range = 0..=1)]
    model: CaptureModel,
    #[controller(max_step_height, with = f32::from, range = 1..=3, default = 4)]
    knee: u16,
    #[controller(walk_speed, range = 5.0.., default)]
    pace: f32,
}

#[derive(ControllerConfig)]
#[controller(preset(radius = 1.0))]
struct Wide;

#[derive(ControllerConfig)]
#[controller(preset(radius = 0.4))]
struct Short {
    #[controller(height, default = 0.5)]
    tall: f32,
}

fn main() {}
