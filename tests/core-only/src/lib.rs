//! The derive in a package whose only dependency is `charctl-core`, on awkward structs and under
//! strict lints.
#![warn(
    clippy::pedantic,
    clippy::nursery,
    trivial_numeric_casts,
    unused_qualifications
)]
#![forbid(unsafe_code)]

use charctl_core::{CaptureModel, ControllerConfig};

/// Generic, with a lifetime, a constant, bounds and a raw identifier.
#[derive(ControllerConfig)]
#[controller(name = Blade, preset(max_depth = 0.05))]
pub struct Knife<'a, T, const N: usize = 2>
where
    T: Send,
{
    /// Not an option.
    pub owners: [&'a T; N],
    /// How it sticks.
    #[controller(capture_model, default = CaptureModel::StrictPredictive)]
    pub r#type: CaptureModel,
    /// In degrees.
    #[controller(max_angle, degrees, range = 5..=60, default)]
    pub cone: f32,
}

/// Public, with fields that are not, and names that generated code might use itself.
#[derive(ControllerConfig)]
pub struct Beast {
    #[controller(radius, with = Size::radius, default = Size::Small)]
    value: Size,
    #[controller(height, default = Self::HEIGHT)]
    clone: f32,
    #[controller(gravity)]
    check: Option<f32>,
    #[controller(walk_speed, with = |kmh| f32::from(kmh) / 3.6, range = 1..)]
    from_field: u8,
}

impl Beast {
    const HEIGHT: f32 = 2.0;
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    charctl_core::__derive::serde::Serialize,
    charctl_core::__derive::serde::Deserialize,
)]
#[serde(crate = "charctl_core::__derive::serde")]
enum Size {
    Small,
    Large,
}

impl Size {
    const fn radius(self) -> f32 {
        match self {
            Self::Small => 0.25,
            Self::Large => 1.5,
        }
    }
}

/// Has no field at all.
#[derive(ControllerConfig)]
#[controller(preset(radius = 1.0, height = 2.0, gravity = Some(1.6)))]
pub struct Ball;

/// Has only fields of its own, of a private type among others.
#[derive(ControllerConfig)]
pub struct Hook {
    /// How far it flies.
    #[controller(own, default = Self::REACH, range = 1.0..=40.0, unit = "m")]
    pub reach: f64,
    #[controller(own, default, range = ..=3)]
    r#loop: Option<usize>,
    #[controller(own, default = true)]
    own: bool,
    #[controller(own, default = vec![Size::Large])]
    unit: Vec<Size>,
}

impl Hook {
    const REACH: f64 = 12.5;
}

macro_rules! creature {
    ($name:ident, $field:ident: $type:ty, $option:ident, $range:expr, $default:expr) => {
        /// Declared by a macro of the game's.
        #[derive(ControllerConfig)]
        pub struct $name {
            #[controller($option, range = $range, default = $default)]
            $field: $type,
        }
    };
}

creature!(Frog, leap: f32, jump_height, 1.0..=4.0, 1.0 + 2.0);

/// The names of the prelude mean something else here.
#[allow(dead_code)]
mod shadowed {
    struct Option;
    struct Result;
    struct Some;
    struct Ok;
    struct Config;
    trait Default {}
    trait Clone {}

    #[derive(charctl_core::ControllerConfig)]
    struct Private {
        #[controller(default)]
        radius: f32,
        #[controller(own, default)]
        lives: u8,
    }
}

#[cfg(test)]
#[allow(clippy::float_cmp)]
mod tests {
    use charctl_core::{Config, Rule, Value};

    use super::*;

    #[test]
    fn a_generic_struct_converts_both_ways() {
        let mut knife = Knife {
            owners: [&1],
            r#type: CaptureModel::LeadingSupport,
            cone: 20.0,
        };
        let config = Config::from(Blade::try_from(&knife).unwrap());
        assert_eq!(config.capture_model(), CaptureModel::LeadingSupport);
        assert_eq!(
            (config.max_angle(), config.max_depth()),
            (20_f32.to_radians(), 0.05)
        );

        Blade::default().write_to(&mut knife);
        assert_eq!(
            (knife.r#type, knife.cone),
            (CaptureModel::StrictPredictive, 40.0)
        );
        assert_eq!(Blade::FIELDS[0].name(), "type");
    }

    #[test]
    fn a_private_type_is_converted_and_named_in_errors() {
        let mut beast = Beast {
            value: Size::Small,
            clone: 2.0,
            check: None,
            from_field: 18,
        };
        let mut config = BeastConfig::try_from(&beast).unwrap();
        assert_eq!(Config::from(&config).radius(), 0.25);
        assert_eq!(Config::from(&config).walk_speed(), 5.0);
        assert_eq!(BeastConfig::FIELDS[0].rule(), Rule::Opaque);
        assert!(config.set_value("value", Value::Number(1.0)).is_err());

        beast.value = Size::Large;
        assert_eq!(
            BeastConfig::try_from(&beast).unwrap_err().to_string(),
            "Beast.clone (height) is 2; it must be at least twice Beast.value (radius), which gives 1.5"
        );
    }

    #[test]
    fn a_macro_can_declare_the_struct() {
        assert_eq!(Config::from(FrogConfig::default()).jump_height(), 3.0);
    }

    #[test]
    fn own_fields_alone_make_a_config() {
        let hook = HookConfig::default();
        assert_eq!(
            (hook.reach(), hook.r#loop(), hook.own()),
            (12.5, None, true)
        );
        assert_eq!(hook.unit(), [Size::Large]);
        assert_eq!(Config::from(hook), Config::default());
    }

    #[test]
    fn presets_alone_make_a_config() {
        let config = Config::from(BallConfig::default());
        assert_eq!(
            (config.radius(), config.height(), config.gravity()),
            (1.0, 2.0, Some(1.6))
        );
    }
}
