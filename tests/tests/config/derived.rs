//! Converting between a game's struct, its generated config and the core's.

use charctl_rapier::{CaptureModel, Config, ControllerConfig, Value, Violation};

use crate::{Alien, AlienConfig, Hero, HeroConfig, hero, lines};

#[test]
fn fields_and_presets_reach_their_options_in_the_cores_units() {
    let expected = Config::builder()
        .radius(0.35)
        .min_step_width(0.25)
        .max_slope(33.3_f32.to_radians())
        .max_step_height(0.45)
        .snap_distance(0.1);
    let config = HeroConfig::try_from(&hero()).unwrap();
    assert_eq!(Ok(Config::from(&config)), expected.build());
    assert_eq!(Ok(Config::from(config)), expected.build());
}

#[test]
fn values_keep_the_games_names_and_units() {
    let config = HeroConfig::try_from(&hero()).unwrap();
    assert_eq!((config.climb(), config.knee()), (33.3, 45));
    assert_eq!(
        format!("{config:?}"),
        "HeroConfig { foot: 0.25, mass: 80.0, climb: 33.3, knee: 45, snap_distance: 0.1 }"
    );
}

#[test]
fn writing_back_leaves_other_fields_alone() {
    let mut other = Hero {
        name: "Bo".into(),
        foot: 0.0,
        mass: 0.0,
        climb: 0.0,
        knee: 0,
        snap_distance: 0.0,
    };
    HeroConfig::try_from(&hero()).unwrap().write_to(&mut other);
    assert_eq!(
        other,
        Hero {
            name: "Bo".into(),
            ..hero()
        }
    );
}

#[test]
fn defaults_are_the_fields_own_or_the_options() {
    let config = AlienConfig::default();
    assert_eq!((config.girth(), config.tall()), (0.5, 1.8));
    assert_eq!(
        (config.pull(), config.r#type()),
        (Some(3.5), CaptureModel::LeadingSupport)
    );
}

#[test]
fn every_violation_is_reported_in_the_games_words() {
    let bad = Hero {
        foot: f32::NAN,
        mass: -3.0,
        climb: 90.0,
        snap_distance: f32::INFINITY,
        ..hero()
    };
    let error = HeroConfig::try_from(&bad).unwrap_err();
    assert_eq!(
        lines(&error),
        [
            "Hero.foot (min_step_width) is NaN; it must be from 0 to 10000",
            "Hero.mass (push_mass) is -3; it must be from 40 to 150",
            "Hero.climb (max_slope) is 90; it must be from 0 to 89",
            "Hero.snap_distance is inf; it must be from 0 to 100000",
        ]
    );
    let Violation::OutOfRange { setting, .. } = &error.violations()[1] else {
        panic!("{error}")
    };
    let found = (setting.field.name(), setting.field.option(), setting.value);
    assert_eq!(found, ("mass", "push_mass", Value::Number(-3.0)));
}

#[test]
fn a_rule_across_options_names_both() {
    let alien = Alien {
        girth: 1.0,
        tall: 1.5,
        pull: None,
        r#type: CaptureModel::default(),
    };
    let error = AlienConfig::try_from(&alien).unwrap_err();
    assert_eq!(
        error.to_string(),
        "Alien.tall (height) is 1.5; it must be at least twice Alien.girth (radius), which is 1"
    );
    assert!(error.violations()[0].keys().eq(["tall", "girth"]));
}

#[test]
fn a_range_cannot_widen_the_options_rule() {
    #[derive(ControllerConfig)]
    struct Bird {
        #[controller(air_control, range = -5.0..=0.8)]
        steering: f32,
        #[controller(jump_cut, with = |percent| f32::from(percent) / 100.0, range = ..=200)]
        cut: u8,
    }
    assert_eq!(
        lines(
            &BirdConfig::try_from(&Bird {
                steering: -1.0,
                cut: 150
            })
            .unwrap_err()
        ),
        [
            "Bird.steering (air_control) is -1; it must be from 0 to 0.8",
            "Bird.cut (jump_cut) is 150, which gives 1.5; it must be from 0 to 1",
        ]
    );
}

#[test]
fn a_function_never_sees_a_value_that_its_field_refuses() {
    #[derive(ControllerConfig)]
    struct Imp {
        #[controller(weight, with = |count| f32::from(100 / count), range = 1..=9)]
        count: u8,
        #[controller(push_mass, with = |mass| mass.max(1.0))]
        mass: f32,
    }
    assert_eq!(
        lines(
            &ImpConfig::try_from(&Imp {
                count: 0,
                mass: f32::NAN
            })
            .unwrap_err()
        ),
        [
            "Imp.count (weight) is 0; it must be from 1 to 9",
            "Imp.mass (push_mass) is NaN; it must be finite",
        ]
    );
}
