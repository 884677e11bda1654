//! What an editor does with the list of fields.

use std::fmt::Debug;

use charctl_rapier::{CaptureModel, Config, ControllerConfig, Rule, Unit, Value};

use crate::{AlienConfig, HeroConfig, hero};

#[test]
fn the_list_describes_each_field() {
    let list: Vec<_> = HeroConfig::FIELDS
        .iter()
        .map(|field| {
            (
                field.name(),
                field.option(),
                field.unit(),
                field.rule().to_string(),
            )
        })
        .collect();
    assert_eq!(
        list,
        [
            (
                "foot",
                "min_step_width",
                Unit::Metres,
                "from 0 to 10000".into()
            ),
            (
                "mass",
                "push_mass",
                Unit::Kilograms,
                "from 40 to 150".into()
            ),
            ("climb", "max_slope", Unit::Degrees, "from 0 to 89".into()),
            (
                "knee",
                "max_step_height",
                Unit::Custom,
                "from 0 to 65535".into()
            ),
            (
                "snap_distance",
                "snap_distance",
                Unit::Metres,
                "from 0 to 100000".into()
            ),
        ]
    );
    assert_eq!(
        HeroConfig::FIELDS[0].doc(),
        "The length of a foot, in metres."
    );
    assert!(
        HeroConfig::FIELDS[1]
            .doc()
            .starts_with("The mass that the character pushes")
    );
}

#[test]
fn both_ends_of_every_slider_can_be_set_and_read_back() {
    let mut config = HeroConfig::try_from(&hero()).unwrap();
    for field in HeroConfig::FIELDS {
        let Rule::Number { min, max, .. } = field.rule() else {
            panic!("{field}")
        };
        for value in [min, max].map(Value::Number) {
            config.set_value(field.name(), value).unwrap();
            assert_eq!(config.value(field.name()), Some(value));
        }
    }
    assert_eq!(Config::from(config).push_mass(), 150.0);
}

#[test]
fn integers_choices_and_optional_numbers_can_be_set() {
    let mut config = HeroConfig::try_from(&hero()).unwrap();
    config.set_value("knee", Value::Number(29.6)).unwrap();
    assert_eq!(config.knee(), 30);

    let mut config = AlienConfig::default();
    let Rule::Choice(names) = AlienConfig::FIELDS[3].rule() else {
        panic!("not a choice")
    };
    config.set_value("type", Value::Choice(names[1])).unwrap();
    config.set_value("pull", Value::Unset).unwrap();
    let config = Config::from(config);
    assert_eq!(
        (config.capture_model(), config.gravity()),
        (CaptureModel::StrictPredictive, None)
    );
}

pub(crate) fn refusal<C: ControllerConfig + Clone + PartialEq + Debug>(
    config: &C,
    field: &str,
    value: Value,
) -> String {
    let mut edited = config.clone();
    let error = edited.set_value(field, value).unwrap_err();
    assert_eq!(&edited, config);
    error.to_string()
}

#[test]
fn an_invalid_edit_says_why_and_changes_nothing() {
    let hero = HeroConfig::try_from(&hero()).unwrap();
    assert_eq!(
        refusal(&hero, "knee", Value::Number(-1.0)),
        "Hero.knee (max_step_height) is -1; it must be from 0 to 65535"
    );
    assert_eq!(
        refusal(&hero, "mass", Value::Unset),
        "Hero.mass (push_mass) is unset; it must be from 40 to 150"
    );
    assert!(refusal(&hero, "radius", Value::Number(0.3)).starts_with("unknown key `radius`"));
    assert_eq!(hero.value("radius"), None);
    assert!(
        refusal(&AlienConfig::default(), "girth", Value::Number(1.0)).contains("at least twice")
    );
    assert_eq!(
        refusal(&Config::default(), "capture_model", Value::Choice("sticky")),
        "capture_model is sticky; it must be leading_support or strict_predictive"
    );
}
