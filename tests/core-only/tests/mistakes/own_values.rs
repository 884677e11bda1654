use charctl_core::ControllerConfig;

#[derive(ControllerConfig)]
struct Ninja {
    #[controller(own, range = 0.0..=20.0, default = 25.0)]
    wall_run: f32,
    #[controller(own, range = 0.5.., default = Some(0.25))]
    reach: Option<f64>,
    #[controller(own, default = f32::INFINITY)]
    stamina: f32,
    #[controller(own, range = 1..=9, default)]
    hooks: u8,
    #[controller(own, range = 300..=400)]
    stars: u8,
    #[controller(own, range = 0..=1, default = true)]
    glides: bool,
    #[controller(own, range = 1..=8)]
    sound: String,
}

fn main() {}
