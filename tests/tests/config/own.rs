//! A game's own fields, which have no option behind them.

use charctl_rapier::{CaptureModel, Config, ControllerConfig, Rule, Unit, Value};
use serde::{Deserialize, Serialize};

use crate::editing::refusal;
use crate::lines;
use crate::storage::{assert_round_trips, scatter};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Style {
    #[default]
    Quiet,
    Loud,
}

#[derive(ControllerConfig)]
struct Ninja {
    #[controller(jump_height, default)]
    leap: f32,
    /// How fast a wall
    /// is run along.
    #[controller(own, default = 6.0, range = 0.0..=20.0, unit = "m/s")]
    wall_run: f32,
    #[controller(own, default = 0.1, range = 0.1.., unit = "hp")]
    toll: f64,
    #[controller(own, default = -3, range = -9..=9, degrees)]
    lean: i8,
    #[controller(own, default = Some(2), range = 1..=9)]
    hooks: Option<u64>,
    #[controller(own, default)]
    glides: bool,
    #[controller(own, default)]
    style: Style,
    #[controller(own, default = "whoosh".into())]
    sound: String,
}

fn ninja() -> Ninja {
    Ninja {
        leap: 2.0,
        wall_run: 7.5,
        toll: 1.0 / 3.0,
        lean: 4,
        hooks: None,
        glides: true,
        style: Style::Loud,
        sound: "12".into(),
    }
}

#[test]
fn they_are_copied_both_ways_and_reach_no_option() {
    let config = NinjaConfig::try_from(&ninja()).unwrap();
    assert_eq!((config.toll(), config.style()), (1.0 / 3.0, Style::Loud));
    assert_eq!(
        Ok(config.into()),
        Config::builder().jump_height(2.0).build()
    );

    let mut ninja = ninja();
    NinjaConfig::default().write_to(&mut ninja);
    assert_eq!(
        (ninja.wall_run, ninja.lean, ninja.hooks),
        (6.0, -3, Some(2))
    );
    assert_eq!((ninja.glides, ninja.style), (false, Style::Quiet));
    assert_eq!(ninja.sound, "whoosh");
}

#[test]
fn the_list_describes_them() {
    let list: Vec<_> = NinjaConfig::FIELDS
        .iter()
        .map(|field| format!("{field} [{}] {}", field.symbol(), field.rule()))
        .collect();
    assert_eq!(
        list,
        [
            "Ninja.leap (jump_height) [m] from 0 to 100000",
            "Ninja.wall_run [m/s] from 0 to 20",
            "Ninja.toll [hp] finite and at least 0.1",
            "Ninja.lean [°] from -9 to 9",
            "Ninja.hooks [] from 1 to 9, or unset",
            "Ninja.glides [] true or false",
            "Ninja.style [] of the game's own type",
            "Ninja.sound [] of the game's own type",
        ]
    );
    let [leap, wall_run, toll, lean, hooks, ..] = NinjaConfig::FIELDS else {
        panic!("too few fields")
    };
    assert_eq!((leap.is_own(), leap.option()), (false, "jump_height"));
    assert_eq!((wall_run.is_own(), wall_run.option()), (true, ""));
    assert_eq!(
        (wall_run.doc(), toll.doc()),
        ("How fast a wall is run along.", "")
    );
    assert_eq!(
        [wall_run, toll, lean, hooks].map(|field| field.unit()),
        [
            Unit::MetresPerSecond,
            Unit::Custom,
            Unit::Degrees,
            Unit::None
        ]
    );
}

#[test]
fn they_are_set_and_read_by_name() {
    let mut config = NinjaConfig::try_from(&ninja()).unwrap();
    for (name, value) in [
        ("wall_run", Value::Number(20.0)),
        ("lean", Value::Number(-9.0)),
        ("hooks", Value::Number(5.0)),
        ("hooks", Value::Unset),
        ("glides", Value::Bool(false)),
    ] {
        config.set_value(name, value).unwrap();
        assert_eq!(config.value(name), Some(value));
    }
    assert_eq!(config.value("style"), Some(Value::Opaque));
    // An edit of one field does not round another to `f32`.
    assert_eq!((config.toll(), config.style()), (1.0 / 3.0, Style::Loud));
}

#[test]
fn an_invalid_edit_says_why_and_changes_nothing() {
    let refused = |name, value| refusal(&NinjaConfig::default(), name, value);
    assert_eq!(
        [
            refused("lean", Value::Number(300.0)),
            refused("wall_run", Value::Bool(true)),
            refused("glides", Value::Number(1.0)),
            refused("style", Value::Choice("Loud")),
        ],
        [
            "Ninja.lean is 300; it must be from -9 to 9",
            "Ninja.wall_run is true; it must be from 0 to 20",
            "Ninja.glides is 1; it must be true or false",
            "Ninja.style is Loud; it must be of the game's own type",
        ]
    );
}

#[test]
fn loading_reports_their_violations_along_with_the_options() {
    #[derive(ControllerConfig)]
    struct Monk {
        #[controller(radius)]
        girth: f32,
        #[controller(own)]
        calm: f32,
        #[controller(own, range = 1..=3)]
        bells: u8,
        #[controller(own)]
        shaved: bool,
        #[controller(own)]
        vow: Option<f32>,
    }
    let text = toml::Deserializer::parse("girth = 1\ncalm = nan\nbells = 4\nbell = 1").unwrap();
    assert_eq!(
        lines(&MonkConfig::load(text).unwrap().unwrap_err()),
        [
            "unknown key `bell`; the keys are: girth, calm, bells, shaved, vow",
            "Monk.calm is NaN; it must be finite",
            "Monk.bells is 4; it must be from 1 to 3",
            "Monk.shaved is missing, and has no default",
            "height is 1.8; it must be at least twice Monk.girth (radius), which is 1",
        ]
    );
}

#[test]
fn one_with_an_options_name_is_not_that_option() {
    #[derive(ControllerConfig)]
    #[controller(preset(height = 2.0))]
    struct Bomber {
        #[controller(own, default = 30.0)]
        radius: f32,
        #[controller(radius, default = 0.4)]
        girth: f32,
        #[controller(own, default = -1)]
        height: i32,
        #[controller(own, default = CaptureModel::StrictPredictive)]
        capture_model: CaptureModel,
    }
    let mut config = BomberConfig::default();
    config.set_value("radius", Value::Number(50.0)).unwrap();
    assert_eq!((config.radius(), config.height()), (50.0, -1));
    assert_eq!(BomberConfig::FIELDS[0].option(), "");
    assert_eq!(
        Ok(config.into()),
        Config::builder().radius(0.4).height(2.0).build()
    );
}

#[test]
fn they_round_trip_in_every_format() {
    assert_round_trips(&NinjaConfig::default());
    assert_round_trips(&NinjaConfig::try_from(&ninja()).unwrap());
    assert_round_trips(&scatter(NinjaConfig::default(), &[0.37; 8]));
}

#[test]
fn the_widest_numbers_are_stored_exactly() {
    #[derive(ControllerConfig)]
    struct Seeds {
        #[controller(own, default = i64::MIN + 1)]
        low: i64,
        #[controller(own, default = Some((1 << 60) + 1))]
        high: Option<u64>,
        #[controller(own, default = Some(0.1 + 0.2))]
        fine: Option<f64>,
    }
    assert_eq!(SeedsConfig::default().high(), Some((1 << 60) + 1));
    assert_round_trips(&SeedsConfig::default());
}

#[test]
fn a_nested_type_is_stored_wherever_the_format_nests() {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Rope {
        knots: Vec<f32>,
    }
    #[derive(ControllerConfig)]
    struct Climber {
        #[controller(own, default)]
        rope: Rope,
        #[controller(default)]
        radius: f32,
    }
    let config: ClimberConfig = toml::from_str("radius = 0.5\n[rope]\nknots = [1, 2.5]").unwrap();
    assert_eq!(config.rope().knots, [1.0, 2.5]);
    let loaded: [ClimberConfig; 4] = [
        toml::from_str(&toml::to_string(&config).unwrap()).unwrap(),
        serde_json::from_str(&serde_json::to_string(&config).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(&config).unwrap()).unwrap(),
        bincode::deserialize(&bincode::serialize(&config).unwrap()).unwrap(),
    ];
    assert!(loaded.iter().all(|copy| *copy == config), "{loaded:?}");
}

#[test]
fn a_file_from_before_they_were_added_still_loads() {
    let old = std::collections::BTreeMap::from([("leap", 2.0_f32)]);
    let config: NinjaConfig = bincode::deserialize(&bincode::serialize(&old).unwrap()).unwrap();
    assert_eq!((config.leap(), config.wall_run()), (2.0, 6.0));
}

#[test]
fn a_bool_that_a_function_converts_is_editable_and_an_optional_one_is_not() {
    #[derive(ControllerConfig)]
    struct Ghost {
        #[controller(push_mass, with = |solid| if solid { 80.0 } else { 0.0 }, default = true)]
        solid: bool,
        #[controller(weight, with = |heavy| f32::from(heavy == Some(true)), default = None)]
        heavy: Option<bool>,
    }
    let mut config = GhostConfig::default();
    config.set_value("solid", Value::Bool(false)).unwrap();
    assert_eq!(Config::from(&config).push_mass(), 0.0);
    assert_eq!(GhostConfig::FIELDS[1].rule(), Rule::Opaque);
    assert_round_trips(&config);
}
