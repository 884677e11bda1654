use charctl_core::ControllerConfig;

#[derive(ControllerConfig)]
enum Kind {
    Hero,
}

#[derive(ControllerConfig)]
union Bits {
    radius: f32,
}

#[derive(ControllerConfig)]
struct Tuple(#[controller(radius)] f32);

#[derive(ControllerConfig)]
#[controller(preset(height), name = 3)]
struct Hero {
    #[controller(radius, default = 0.3, default = 0.4)]
    girth: f32,
    #[controller(push_mass, range = 40.0..150.0)]
    mass: f32,
    #[controller(max_slope, degrees, with = f32::to_radians, default)]
    climb: f32,
    #[controller = "weight"]
    load: f32,
    #[controller(walk_speed default = 1.0)]
    pace: f32,
}

fn main() {}
