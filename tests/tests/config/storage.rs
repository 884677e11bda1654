//! Saving and loading.

use std::collections::BTreeMap;
use std::fmt::Debug;

use charctl_rapier::{CaptureModel, Config, ControllerConfig, Rule, Value, Violation};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{AlienConfig, HeroConfig, hero, lines};

fn through_csv<C: Serialize + DeserializeOwned>(config: &C, has_headers: bool) -> C {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(has_headers)
        .from_writer(Vec::new());
    writer.serialize(config).unwrap();
    from_csv(&writer.into_inner().unwrap(), has_headers).unwrap()
}

fn from_csv<C: DeserializeOwned>(text: &[u8], has_headers: bool) -> csv::Result<C> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(has_headers)
        .from_reader(text);
    reader.deserialize().next().unwrap()
}

pub(crate) fn assert_round_trips<C: Serialize + DeserializeOwned + PartialEq + Debug>(config: &C) {
    let named = ron::ser::PrettyConfig::new().struct_names(true);
    let loaded: [C; 7] = [
        through_csv(config, true),
        through_csv(config, false),
        serde_json::from_str(&serde_json::to_string(config).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(config).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(config).unwrap()).unwrap(),
        ron::from_str(&ron::ser::to_string_pretty(config, named).unwrap()).unwrap(),
        bincode::deserialize(&bincode::serialize(config).unwrap()).unwrap(),
    ];
    for copy in &loaded {
        assert_eq!(copy, config);
    }
}

/// Moves each number to that share of its range, where the other options allow it.
pub(crate) fn scatter<C: ControllerConfig>(mut config: C, shares: &[f32]) -> C {
    for (field, share) in C::FIELDS.iter().zip(shares) {
        if let Rule::Number { min, max, .. } = field.rule() {
            config
                .set_value(field.name(), Value::Number(min + share * (max - min)))
                .ok();
        }
    }
    config
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_config_round_trips_exactly(shares in prop::collection::vec(0.0..1.0_f32, Config::FIELDS.len())) {
        assert_round_trips(&scatter(Config::default(), &shares));
        assert_round_trips(&scatter(HeroConfig::try_from(&hero()).unwrap(), &shares));
    }
}

#[test]
fn choices_and_unset_numbers_round_trip() {
    assert_round_trips(
        &Config::builder()
            .capture_model(CaptureModel::StrictPredictive)
            .build()
            .unwrap(),
    );
    let mut alien = AlienConfig::default();
    assert_round_trips(&alien);
    alien.set_value("pull", Value::Unset).unwrap();
    assert_round_trips(&alien);
    assert_eq!(
        serde_json::from_str::<AlienConfig>(r#"{"pull": null}"#).unwrap(),
        alien
    );
    let error = toml::from_str::<AlienConfig>("pull = 'none'").unwrap_err();
    assert!(
        error.message().ends_with(r#"expected a number or "unset""#),
        "{error}"
    );
}

#[test]
fn files_have_the_games_names_and_units() {
    assert_eq!(
        serde_json::to_string(&HeroConfig::try_from(&hero()).unwrap()).unwrap(),
        r#"{"foot":0.25,"mass":80.0,"climb":33.3,"knee":45,"snap_distance":0.1}"#
    );
    let alien: AlienConfig = toml::from_str("type = 'strict_predictive'\npull = 2").unwrap();
    assert_eq!(
        (alien.r#type(), alien.pull()),
        (CaptureModel::StrictPredictive, Some(2.0))
    );
}

#[test]
fn every_format_fills_in_defaults_and_takes_whole_numbers() {
    let loaded: [HeroConfig; 3] = [
        serde_json::from_str(r#"{"mass": 80, "knee": 30, "snap_distance": 1}"#).unwrap(),
        toml::from_str("mass = 80\nknee = 30\nsnap_distance = 1").unwrap(),
        ron::from_str("(mass: 80, knee: 30, snap_distance: 1)").unwrap(),
    ];
    for config in loaded {
        assert_eq!(
            (config.foot(), config.climb(), config.mass()),
            (0.2, 50.0, 80.0)
        );
    }
}

#[test]
fn loading_reports_every_violation() {
    let text = r#"{"fot": [1], "mass": 50, "mass": -3, "climb": 91, "knee": 30}"#;
    let expected = [
        "unknown key `fot`; the keys are: foot, mass, climb, knee, snap_distance",
        "Hero.mass (push_mass) is given more than once",
        "Hero.mass (push_mass) is -3; it must be from 40 to 150",
        "Hero.climb (max_slope) is 91; it must be from 0 to 89",
        "Hero.snap_distance is missing, and has no default",
    ];
    let error = HeroConfig::load(&mut serde_json::Deserializer::from_str(text))
        .unwrap()
        .unwrap_err();
    assert_eq!(lines(&error), expected);
    assert!(matches!(&error.violations()[0], Violation::Unknown { key, .. } if key == "fot"));
    let message = serde_json::from_str::<HeroConfig>(text)
        .unwrap_err()
        .to_string();
    assert!(message.starts_with(&expected.join("\n")), "{message}");
}

#[test]
fn the_cores_config_validates_in_every_format() {
    let errors = [
        serde_json::from_str::<Config>(r#"{"radius": 0}"#)
            .unwrap_err()
            .to_string(),
        toml::from_str::<Config>("radius = nan")
            .unwrap_err()
            .to_string(),
        ron::from_str::<Config>("(radius: inf)")
            .unwrap_err()
            .to_string(),
        from_binary([("radius", -1.0)]).unwrap_err().to_string(),
    ];
    for error in errors {
        assert!(error.contains("it must be from 0.005 to 10000"), "{error}");
    }
}

fn from_binary<const N: usize>(options: [(&str, f32); N]) -> bincode::Result<Config> {
    bincode::deserialize(&bincode::serialize(&BTreeMap::from(options)).unwrap())
}

#[test]
fn binary_data_with_fewer_options_stays_readable() {
    let expected = Config::builder().radius(0.4).height(2.0).build().unwrap();
    assert_eq!(
        from_binary([("radius", 0.4), ("height", 2.0)]).unwrap(),
        expected
    );
}

#[test]
fn binary_data_with_an_unknown_option_is_refused_by_name() {
    let error = from_binary([("wingspan", 2.0)]).unwrap_err().to_string();
    assert!(error.starts_with("unknown key `wingspan`"), "{error}");
}

#[test]
fn a_row_of_csv_may_have_fewer_columns_but_no_unknown_one() {
    let expected = Config::builder().radius(0.4).height(2.0).build().unwrap();
    assert_eq!(
        from_csv::<Config>(b"height,radius\n2,0.4", true).unwrap(),
        expected
    );
    assert_eq!(from_csv::<Config>(b"0.4,2", false).unwrap(), expected);
    let error = from_csv::<Config>(b"wingspan\n2", true).unwrap_err();
    assert!(
        error.to_string().contains("unknown key `wingspan`"),
        "{error}"
    );
    let error = from_csv::<HeroConfig>(b"0.2,80,50,30,0.1,7", false).unwrap_err();
    assert!(error.to_string().contains("more than 5 values"), "{error}");
}
