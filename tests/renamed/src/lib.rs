//! The derive in a package that knows the core by another name.

/// A character with one option.
#[derive(walking::ControllerConfig)]
#[controller(crate = walking)]
pub struct Guard {
    /// Metres a second.
    #[controller(walk_speed, default = 1.5)]
    pub pace: f32,
}

#[test]
fn the_crate_attribute_finds_a_renamed_dependency() {
    assert_eq!(
        walking::Config::from(GuardConfig::default()).walk_speed(),
        1.5
    );
}
