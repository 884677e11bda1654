//! Everything that is made from the table of options.

/// Takes one row for each option: `name: type = default, Unit, min => max;` under its doc comment.
/// A `bool`, or an enum declared with `choice!`, has no range.
macro_rules! from_table {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident: $type:ty = $default:expr, $unit:ident $(, $min:expr => $max:expr)?;
    )+) => {
        use serde::de::MapAccess;
        use serde::{Deserialize, Deserializer, Serialize, Serializer};

        use super::check::{self, Check, Draft};
        use super::storage::{self, Entry, Writer};
        use super::value::Editable;
        use super::{ConfigError, ControllerConfig, Field, Unit, Value};

        #[allow(non_camel_case_types)]
        enum Slot { $($name),+ }

        /// A typed constant for each option, under its own name, for the derive to refer to.
        #[allow(non_upper_case_globals)]
        pub mod options {
            use super::*;
            use crate::config::value::Key;

            $($(#[doc = $doc])+ pub const $name: Key<$type> = Key::new(Slot::$name as usize);)+
        }

        pub(super) const COUNT: usize = ConfigBuilder::KEYS.len();
        pub(super) const DEFAULTS: [Value; COUNT] = [$(options::$name.value($default)),+];
        pub(super) const OPTIONS: &[Field] = &[$(Field {
            owner: None,
            name: stringify!($name),
            option: stringify!($name),
            slot: Some(Slot::$name as usize),
            unit: Unit::$unit,
            symbol: None,
            rule: <$type>::RULE$(.within($min, $max))?,
            doc: concat!($($doc),+),
        }),+];

        /// Every option of a character and its tools. It cannot hold an invalid value.
        ///
        /// Make one with [`Config::builder`], load it with serde, or derive it from a game's own
        /// struct with `#[derive(ControllerConfig)]`. A file may leave out any option.
        ///
        /// ```
        /// # use charctl_core::Config;
        /// let config = Config::builder().radius(0.4).max_slope(50_f32.to_radians()).build()?;
        /// assert_eq!(config.radius(), 0.4);
        /// # Ok::<(), charctl_core::ConfigError>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Config { $($name: $type),+ }

        impl Config {
            /// A builder that starts from the defaults.
            pub fn builder() -> ConfigBuilder {
                ConfigBuilder::default()
            }

            /// A builder that starts from this config.
            pub const fn to_builder(&self) -> ConfigBuilder {
                ConfigBuilder(*self)
            }

            $($(#[doc = $doc])+ #[inline] pub const fn $name(&self) -> $type { self.$name })+

            pub(super) fn from_checked(values: &[Option<Value>; COUNT]) -> Self {
                Self {$(
                    $name: values[Slot::$name as usize]
                        .and_then(Editable::from_value)
                        .unwrap_or($default),
                )+}
            }
        }

        impl Default for Config {
            fn default() -> Self {
                Self { $($name: $default),+ }
            }
        }

        impl From<&Config> for Config {
            fn from(config: &Config) -> Self {
                *config
            }
        }

        impl Serialize for Config {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Writer::begin::<ConfigBuilder>(serializer)?
                    $(.field(stringify!($name), &self.$name)?)+
                    .end()
            }
        }

        impl<'de> Deserialize<'de> for Config {
            fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                storage::deserialize::<ConfigBuilder, D>(source)
            }
        }

        impl ControllerConfig for Config {
            const FIELDS: &'static [Field] = OPTIONS;

            fn value(&self, field: &str) -> Option<Value> {
                Some([$(self.$name.to_value()),+][check::index_of(OPTIONS, field)?])
            }

            fn set_value(&mut self, field: &str, value: Value) -> Result<(), ConfigError> {
                *self = check::edit(self.to_builder(), field, value)?;
                Ok(())
            }

            fn load<'de, D: Deserializer<'de>>(
                source: D,
            ) -> Result<Result<Self, ConfigError>, D::Error> {
                storage::load::<ConfigBuilder, D>(source)
            }
        }

        /// The options of a [`Config`] before they are validated, with a setter for each.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[must_use = "a builder does nothing until `build` is called"]
        pub struct ConfigBuilder(Config);

        impl ConfigBuilder {
            $(
                $(#[doc = $doc])+
                pub const fn $name(mut self, $name: $type) -> Self {
                    self.0.$name = $name;
                    self
                }
            )+

            /// Validates the options.
            ///
            /// # Errors
            ///
            /// Every value that is out of its range, and every broken rule across options.
            pub fn build(self) -> Result<Config, ConfigError> {
                let mut check = Check::default();
                $(check.option(Slot::$name as usize, self.0.$name.to_value());)+
                check.finish()
            }
        }

        #[doc(hidden)]
        impl Draft for ConfigBuilder {
            type Valid = Config;
            const NAME: &'static str = "Config";
            const FIELDS: &'static [Field] = OPTIONS;
            const KEYS: &'static [&'static str] = &[$(stringify!($name)),+];

            fn read<'de, A: MapAccess<'de>>(
                &mut self,
                index: usize,
                entry: Entry<A>,
            ) -> Result<(), A::Error> {
                $(if index == Slot::$name as usize {
                    return entry.value().map(|value| self.0.$name = value);
                })+
                Ok(())
            }

            fn set(&mut self, index: usize, value: Value) -> Option<()> {
                $(if index == Slot::$name as usize { self.0.$name = Editable::from_value(value)?; })+
                Some(())
            }

            fn finish(self) -> Result<Config, ConfigError> {
                self.build()
            }
        }
    };
}

pub(super) use from_table;
