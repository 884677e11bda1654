use charctl_core::ControllerConfig;

#[derive(ControllerConfig)]
#[controller(preset(hieght = 1.0, weight = 70.0), rename = Other)]
struct Hero {
    #[controller(max_slop, degrees, default = 50.0)]
    climb: f32,
    #[controller(max_step_height, wiht = centimetres)]
    knee: u16,
    #[controller(radius = 0.3)]
    girth: f32,
    #[controller(push_mass, default = 80.0)]
    mass: f32,
    #[controller(push_mass, default = 90.0)]
    bulk: f32,
    #[controller(default = 60.0)]
    weight: f32,
    #[controller(walk_speed, default = -1.0)]
    pace: f32,
    #[controller(default)]
    jump: u8,
}

fn main() {
    // Uses of the generated type add no errors.
    let _ = HeroConfig::default().knee();
}
