//! The core's `Config` and its builder.

use charctl_rapier::{Config, ControllerConfig, Rule, Value, Violation};

use crate::lines;

#[test]
fn the_defaults_are_valid() {
    assert_eq!(Config::builder().build(), Ok(Config::default()));
}

#[test]
fn a_builder_keeps_what_it_does_not_set() {
    let wide = Config::builder()
        .radius(0.5)
        .gravity(Some(20.0))
        .build()
        .unwrap();
    let tall = wide.to_builder().height(2.5).build().unwrap();
    assert_eq!(
        (tall.radius(), tall.gravity(), tall.height()),
        (0.5, Some(20.0), 2.5)
    );
}

#[test]
fn every_violation_is_reported_at_once() {
    let builder = Config::builder()
        .height(0.5)
        .skin_width(0.4)
        .max_slope(45.0)
        .gravity(Some(-1.0));
    assert_eq!(
        lines(&builder.build().unwrap_err()),
        [
            "max_slope is 45 (2578.3°); it must be from 0 to 1.553343 radians (0° to 89°)",
            "gravity is -1; it must be from 0 to 1000000, or unset",
            "height is 0.5; it must be at least twice radius, which is 0.3",
            "skin_width is 0.4; it must be at most radius, which is 0.3",
        ]
    );
}

#[test]
fn an_angle_that_is_no_number_has_no_degrees() {
    assert_eq!(
        lines(&Config::builder().max_angle(f32::NAN).build().unwrap_err()),
        ["max_angle is NaN; it must be from 0 to 1.5707964 radians (0° to 90°)"]
    );
}

#[test]
fn rules_across_options_allow_equality() {
    assert!(
        Config::builder()
            .radius(0.35)
            .height(0.7)
            .skin_width(0.35)
            .build()
            .is_ok()
    );
    assert!(
        Config::builder()
            .radius(0.35)
            .height(0.7_f32.next_down())
            .build()
            .is_err()
    );
    assert!(
        Config::builder()
            .skin_width(0.3_f32.next_up())
            .build()
            .is_err()
    );
}

#[test]
fn an_invalid_value_is_not_reported_again_as_a_conflict() {
    let error = Config::builder().radius(-1.0).build().unwrap_err();
    assert_eq!(
        lines(&error),
        ["radius is -1; it must be from 0.005 to 10000"]
    );
}

#[test]
fn every_range_takes_its_ends_and_nothing_beyond() {
    for field in Config::FIELDS {
        let Rule::Number { min, max, .. } = field.rule() else {
            continue;
        };
        let out_of_range = |number| {
            let error = Config::default()
                .set_value(field.name(), Value::Number(number))
                .err();
            error.is_some_and(|error| matches!(error.violations(), [Violation::OutOfRange { .. }]))
        };
        assert!(!out_of_range(min) && !out_of_range(max), "{field}");
        for number in [
            min.next_down(),
            max.next_up(),
            f32::NAN,
            f32::INFINITY,
            f32::NEG_INFINITY,
        ] {
            assert!(out_of_range(number), "{field} took {number}");
        }
    }
}

#[test]
fn the_steepest_slope_passes_however_it_is_converted() {
    let slopes = [
        89_f32.to_radians(),
        89_f64.to_radians() as f32,
        89.0 * std::f32::consts::PI / 180.0,
    ];
    for slope in slopes {
        assert!(
            Config::builder().max_slope(slope).build().is_ok(),
            "{slope}"
        );
    }
}

#[test]
fn scaling_multiplies_each_option_whose_unit_has_a_length() {
    let config = Config::builder().gravity(Some(20.0)).build().unwrap();
    let scaled = config.scaled(100.0).unwrap();
    for field in Config::FIELDS {
        let has_length = ["m", "m/s", "m/s²", "N"].contains(&&*field.unit().to_string());
        let wanted = match config.value(field.name()).unwrap() {
            Value::Number(number) if has_length => Value::Number(number * 100.0),
            other => other,
        };
        assert_eq!(scaled.value(field.name()), Some(wanted), "{field}");
    }
    assert_eq!(Config::default().scaled(100.0).unwrap().gravity(), None);
}

#[test]
fn a_scale_that_leaves_a_range_names_the_option() {
    for scale in [0.0, -1.0, 1e-3, 1e6, f32::NAN, f32::INFINITY] {
        let error = Config::default().scaled(scale).unwrap_err().to_string();
        assert!(error.starts_with("radius is "), "{error}");
    }
}
