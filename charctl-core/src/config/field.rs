//! The description of one field: its names, unit, rule and meaning.

use std::fmt;

use super::Value;

/// One field of a config: an option of [`Config`](super::Config), a game's field for one, or a
/// game's own field, which has no option behind it.
///
/// It displays as errors name it: `radius`, `Hero.mass (push_mass)`, or `Hero.rope_length`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    /// The game's struct, if the field is a game's.
    pub(super) owner: Option<&'static str>,
    pub(super) name: &'static str,
    pub(super) option: &'static str,
    /// The option's place in the table. A game's own field has none.
    pub(super) slot: Option<usize>,
    pub(super) unit: Unit,
    /// What the game wrote after `unit`.
    pub(super) symbol: Option<&'static str>,
    pub(super) rule: Rule,
    pub(super) doc: &'static str,
}

impl Field {
    /// The field's name, which is also its key in files.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The name of the option that the field sets. It is empty for a game's own field.
    pub const fn option(&self) -> &'static str {
        self.option
    }

    /// Whether the field is marked `own`, and so sets no option.
    pub const fn is_own(&self) -> bool {
        self.slot.is_none()
    }

    /// The unit of the field's values and of its rule.
    pub const fn unit(&self) -> Unit {
        self.unit
    }

    /// The text to show after a value: the symbol of its [`Unit`], or the game's `unit = "..."`.
    pub const fn symbol(&self) -> &'static str {
        match self.symbol {
            Some(symbol) => symbol,
            None => self.unit.symbol(),
        }
    }

    /// The values that the field takes. Rules across options come on top.
    pub const fn rule(&self) -> Rule {
        self.rule
    }

    /// The field's doc comment on one line, or the option's if the field has none.
    pub const fn doc(&self) -> &'static str {
        self.doc.trim_ascii()
    }

    /// The value in radians if the field is in degrees, and otherwise as it is.
    pub(super) const fn undo_degrees(&self, value: Value) -> Value {
        match (self.unit, value) {
            (Unit::Degrees, Value::Number(angle)) => Value::Number(angle.to_radians()),
            _ => value,
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(owner) = self.owner {
            write!(f, "{owner}.")?;
        }
        f.write_str(self.name)?;
        if !self.is_own() && self.name != self.option {
            write!(f, " ({})", self.option)?;
        }
        Ok(())
    }
}

/// The unit of a [`Field`]. It displays as its symbol, which is empty if there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// A factor, a share or a choice.
    None,
    /// m
    Metres,
    /// s
    Seconds,
    /// kg
    Kilograms,
    /// N
    Newtons,
    /// m/s
    MetresPerSecond,
    /// m/s²
    MetresPerSecondSquared,
    /// rad
    Radians,
    /// rad/s
    RadiansPerSecond,
    /// °, for a game's field that is marked `degrees`.
    Degrees,
    /// The game's own: for a field that a `with` function converts, or whose `unit` is none of the
    /// above. See [`Field::symbol`].
    Custom,
}

impl Unit {
    /// The unit that displays as `symbol`, or else `Custom`.
    pub(super) const fn from_symbol(symbol: &str) -> Self {
        let mut units: &[Self] = &[
            Self::None,
            Self::Metres,
            Self::Seconds,
            Self::Kilograms,
            Self::Newtons,
            Self::MetresPerSecond,
            Self::MetresPerSecondSquared,
            Self::Radians,
            Self::RadiansPerSecond,
            Self::Degrees,
        ];
        while let [unit, rest @ ..] = units {
            if same_bytes(unit.symbol().as_bytes(), symbol.as_bytes()) {
                return *unit;
            }
            units = rest;
        }
        Self::Custom
    }

    const fn symbol(self) -> &'static str {
        match self {
            Self::None | Self::Custom => "",
            Self::Metres => "m",
            Self::Seconds => "s",
            Self::Kilograms => "kg",
            Self::Newtons => "N",
            Self::MetresPerSecond => "m/s",
            Self::MetresPerSecondSquared => "m/s²",
            Self::Radians => "rad",
            Self::RadiansPerSecond => "rad/s",
            Self::Degrees => "°",
        }
    }
}

/// `==` on slices cannot run at compile time.
const fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    match (a, b) {
        ([x, a @ ..], [y, b @ ..]) => *x == *y && same_bytes(a, b),
        _ => a.is_empty() && b.is_empty(),
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.symbol())
    }
}

/// The values that a [`Field`] takes. It displays as the end of "it must be ...".
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rule {
    /// A [`Value::Number`] between two finite bounds.
    #[non_exhaustive]
    Number {
        /// The least value allowed, in the field's unit.
        min: f32,
        /// The greatest value allowed, in the field's unit.
        max: f32,
        /// Whether the field is an integer.
        whole: bool,
        /// Whether [`Value::Unset`] is allowed too.
        optional: bool,
    },
    /// A [`Value::Choice`] with one of these names.
    Choice(&'static [&'static str]),
    /// One of the game's own types. It is stored, but cannot be set by name.
    Opaque,
    /// A [`Value::Bool`].
    Bool,
}

impl Rule {
    /// Whether the value is within the bounds. NaN never is.
    pub(super) const fn allows(self, value: Value) -> bool {
        match (self, value) {
            (Self::Number { min, max, .. }, Value::Number(number)) => {
                min <= number && number <= max
            }
            (Self::Number { optional, .. }, Value::Unset) => optional,
            // An enum's type already keeps it to its names.
            (Self::Choice(_), Value::Choice(_)) => true,
            (Self::Bool, Value::Bool(_)) | (Self::Opaque, Value::Opaque) => true,
            _ => false,
        }
    }

    /// The part of this rule that is also from `low` to `high`.
    pub(super) const fn within(mut self, low: f32, high: f32) -> Self {
        if let Self::Number { min, max, .. } = &mut self {
            *min = min.max(low);
            *max = max.min(high);
        }
        self
    }

    pub(super) const fn or_unset(mut self) -> Self {
        if let Self::Number { optional, .. } = &mut self {
            *optional = true;
        }
        self
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number {
                min, max, optional, ..
            } => {
                match (min > f32::MIN, max < f32::MAX) {
                    (true, true) => write!(f, "from {min} to {max}"),
                    (true, false) => write!(f, "finite and at least {min}"),
                    (false, true) => write!(f, "finite and at most {max}"),
                    (false, false) => f.write_str("finite"),
                }?;
                f.write_str(if optional { ", or unset" } else { "" })
            }
            Self::Choice(names) => f.write_str(&names.join(" or ")),
            Self::Opaque => f.write_str("of the game's own type"),
            Self::Bool => f.write_str("true or false"),
        }
    }
}
