use charctl_core::ControllerConfig;

fn centimetres(value: u16) -> f32 {
    f32::from(value) / 100.0
}

#[derive(ControllerConfig)]
#[controller(preset(capture_model = 1.0))]
struct Hero<T> {
    #[controller(push_mass, default = 80)]
    mass: u32,
    #[controller(height)]
    height: String,
    #[controller(max_step_height, with = centimetres)]
    knee: u8,
    #[controller(radius, default = "wide")]
    girth: f32,
    #[controller(weight)]
    load: T,
}

fn main() {}
