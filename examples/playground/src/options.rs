//! The options that have a slider. A field that is added here gets one.

use charctl_rapier::{CaptureModel, CharacterShape, Config, ConfigError, ControllerConfig};

/// Each page of sliders, and its first field.
pub(crate) const PAGES: &[(&str, &str)] = &[
    ("Body", "shape"),
    ("Walking", "walk_speed"),
    ("Moves", "air_jumps"),
    ("Pushing", "push_mass"),
    ("Hands", "max_grab_mass"),
];

/// The long box's half width and height, in metres.
const RIDING_RADIUS: f32 = 0.45;
const RIDING_HEIGHT: f32 = 2.0;

#[derive(ControllerConfig)]
#[controller(preset(hold_distance = 2.0, grab_reach = 4.0))]
pub(crate) struct Player {
    #[controller(default)]
    shape: CharacterShape,
    #[controller(default, range = 0.1..=0.8)]
    radius: f32,
    #[controller(default, range = 0.4..=3.0)]
    height: f32,
    /// The length of the box that B rides. Too long cannot turn in the stairwell.
    #[controller(own, default = 2.4, range = 1.5..=5.0, unit = "m")]
    riding_length: f32,
    #[controller(default, range = 0.005..=0.2)]
    skin_width: f32,
    /// The steepest walkable ground. Too low slides off ramps; too high walks up cliffs.
    #[controller(default = 45.0, degrees, range = 0.0..=80.0)]
    max_slope: f32,
    #[controller(default, range = 0.0..=1.0)]
    max_step_height: f32,
    #[controller(default, range = 0.0..=0.6)]
    min_step_width: f32,
    #[controller(default, range = 0.0..=1.0)]
    snap_distance: f32,
    #[controller(default, range = 0.0..=4.0)]
    max_drop: Option<f32>,
    #[controller(default, range = 0.0..=0.8)]
    perch_distance: Option<f32>,
    #[controller(default, range = 0.0..=0.5)]
    smoothing_time: f32,

    #[controller(default, range = 0.5..=12.0)]
    walk_speed: f32,
    #[controller(default, range = 1.0..=4.0)]
    run_factor: f32,
    #[controller(default, range = 2.0..=120.0)]
    acceleration: f32,
    #[controller(default, range = 2.0..=120.0)]
    braking: f32,
    #[controller(default)]
    air_control: f32,
    /// The character's own gravity. Too weak makes jumps floaty; too strong makes them abrupt.
    #[controller(default = Some(18.0), range = 1.0..=40.0)]
    gravity: Option<f32>,
    #[controller(default, range = 0.0..=4.0)]
    jump_height: f32,
    #[controller(default, range = 0.0..=0.5)]
    coyote_time: f32,
    #[controller(default = 1.0)]
    downward_carry: f32,

    #[controller(default = 1, range = 0..=5)]
    air_jumps: u32,
    #[controller(default = 16.0, range = 0.0..=40.0)]
    dash_speed: f32,
    #[controller(default, range = 0.0..=1.0)]
    dash_time: f32,
    #[controller(default, range = 0.0..=3.0)]
    dash_cooldown: f32,
    #[controller(default = Some(2.0), range = 0.0..=10.0)]
    wall_slide_speed: Option<f32>,
    #[controller(default = 6.0, range = 0.0..=15.0)]
    wall_jump_speed: f32,
    #[controller(default = 1.0, range = 0.0..=3.0)]
    mantle_height: f32,
    #[controller(default, range = 0.0..=2.0)]
    mantle_time: f32,
    #[controller(default, range = 0.5..=8.0)]
    swim_speed: f32,
    #[controller(default)]
    float_depth: f32,
    #[controller(default, range = 0.5..=8.0)]
    climb_speed: f32,

    #[controller(default, range = 0.0..=1000.0)]
    push_mass: f32,
    #[controller(default = 80.0, range = 0.0..=200.0)]
    weight: f32,
    #[controller(default = true)]
    pushes_characters: bool,
    #[controller(default)]
    stands_on_characters: bool,

    #[controller(default, range = 0.0..=300.0)]
    max_grab_mass: f32,
    #[controller(default = 20.0, range = 2.0..=60.0)]
    throw_speed: f32,
    /// How far from square-on a knife may hit. Too small bounces good throws; too large sticks
    /// glancing ones.
    #[controller(default = 40.0, degrees)]
    max_angle: f32,
    #[controller(default)]
    capture_model: CaptureModel,
}

impl PlayerConfig {
    /// These options, for the long box.
    pub(crate) fn riding(&self) -> Result<Config, ConfigError> {
        (Config::from(self).to_builder())
            .shape(CharacterShape::Box)
            .radius(RIDING_RADIUS)
            .height(RIDING_HEIGHT)
            .length(Some(self.riding_length()))
            .build()
    }
}
