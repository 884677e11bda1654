//! What is wrong with a config, as data and as text.

use std::fmt;

use super::message::Message;
use super::table::OPTIONS;
use super::{Field, Rule, Unit, Value};

/// Everything that is wrong with a config. It displays as one line for each violation.
#[derive(Clone, Debug, PartialEq)]
pub struct ConfigError {
    pub(super) violations: Vec<Violation>,
}

impl ConfigError {
    /// The violations. There is at least one.
    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }
}

impl From<Violation> for ConfigError {
    fn from(violation: Violation) -> Self {
        Self {
            violations: vec![violation],
        }
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.violations.iter().map(Violation::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for ConfigError {}

/// A field and the value that it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The game's field, or the option itself where the game has no field for it.
    pub field: &'static Field,
    /// The value, in the field's unit.
    pub value: Value,
    /// What the field's `with` function made of the value, in the option's unit, if that is at fault.
    pub converted: Option<Value>,
}

impl Setting {
    fn describe(&self) -> String {
        match (self.value, self.converted) {
            (Value::Opaque, Some(converted)) => format!("gives {converted}"),
            (value, Some(converted)) => format!("is {value}, which gives {converted}"),
            (value, None) => format!("is {value}"),
        }
    }

    /// The value that is at fault, if it is in radians.
    fn angle(&self) -> Option<Value> {
        let (unit, value) = match (self.converted, self.field.slot) {
            (Some(converted), Some(slot)) => (OPTIONS[slot].unit, converted),
            _ => (self.field.unit, self.value),
        };
        (unit == Unit::Radians).then_some(value)
    }
}

/// One thing that is wrong with a config.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Violation {
    /// A value breaks its own rule.
    #[non_exhaustive]
    OutOfRange {
        /// The field and its value.
        setting: Setting,
        /// The rule that it breaks.
        rule: Rule,
    },
    /// Two values, each valid alone, break a rule across their options.
    #[non_exhaustive]
    Conflict {
        /// The field that the rule is about.
        setting: Setting,
        /// How it must compare with the other, such as "at least twice".
        relation: &'static str,
        /// The field that it is compared with.
        other: Setting,
    },
    /// A file leaves out a field that has no default.
    #[non_exhaustive]
    Missing {
        /// That field.
        field: &'static Field,
    },
    /// A file gives a field more than once.
    #[non_exhaustive]
    Repeated {
        /// That field.
        field: &'static Field,
    },
    /// A key is not the name of any field.
    #[non_exhaustive]
    Unknown {
        /// The key as it was given.
        key: String,
        /// The fields that there are.
        known: &'static [Field],
    },
}

impl Violation {
    /// The names of the fields at fault, which are their keys in a file: two for a conflict, and
    /// otherwise one.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let (first, second) = match self {
            Self::OutOfRange { setting, .. } => (setting.field.name, None),
            Self::Conflict { setting, other, .. } => (setting.field.name, Some(other.field.name)),
            Self::Missing { field } | Self::Repeated { field } => (field.name, None),
            Self::Unknown { key, .. } => (key.as_str(), None),
        };
        std::iter::once(first).chain(second)
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange { setting, rule } => {
                let (field, is) = (setting.field, setting.describe());
                let Some(angle) = setting.angle() else {
                    return write!(f, "{field} {is}; it must be {rule}");
                };
                // Degrees given for radians are the likeliest mistake, so both units are shown.
                let empty = Message::EMPTY;
                let notes = [empty.in_degrees(angle), empty.range_in_degrees(*rule)];
                let [angle, range] = notes.each_ref().map(|note| note.text().unwrap_or(""));
                write!(f, "{field} {is}{angle}; it must be {rule} radians{range}")
            }
            Self::Conflict {
                setting,
                relation,
                other,
            } => {
                write!(
                    f,
                    "{} {}; it must be {relation} ",
                    setting.field,
                    setting.describe()
                )?;
                write!(f, "{}, which {}", other.field, other.describe())
            }
            Self::Missing { field } => write!(f, "{field} is missing, and has no default"),
            Self::Repeated { field } => write!(f, "{field} is given more than once"),
            Self::Unknown { key, known } => {
                let names: Vec<_> = known.iter().map(Field::name).collect();
                let (key, names) = (key.escape_debug(), names.join(", "));
                write!(f, "unknown key `{key}`; the keys are: {names}")
            }
        }
    }
}
