use charctl_core::ControllerConfig;

// It has none of the traits that a field needs, but the one mistake is the lack of `with`.
struct Metres(f32);

#[derive(ControllerConfig)]
struct Hero {
    #[controller(radius, default = Metres(0.3))]
    girth: Metres,
    #[controller]
    height: Metres,
}

fn main() {}
