//! Validation: the only way from a set of values to a [`Config`].

use serde::de::MapAccess;

use super::storage::Entry;
use super::table::{COUNT, DEFAULTS, OPTIONS, RELATIONS, options};
use super::{Config, ConfigError, Field, Rule, Setting, Unit, Value, Violation};

/// A rule across two options: the first is from `min_ratio` to `max_ratio` times the second.
pub(super) struct Relation {
    pub(super) slots: [usize; 2],
    pub(super) words: &'static str,
    /// It holds only if the shape is a capsule.
    pub(super) for_capsules: bool,
    pub(super) min_ratio: f32,
    pub(super) max_ratio: f32,
}

impl Relation {
    /// A value that is not known breaks nothing.
    pub(super) const fn is_broken_by(&self, values: &[Option<Value>; COUNT]) -> bool {
        let is_capsule = match values[options::shape.slot] {
            Some(Value::Choice(name)) => matches!(name.as_bytes(), b"capsule"),
            _ => false,
        };
        if self.for_capsules && !is_capsule {
            return false;
        }
        match (values[self.slots[0]], values[self.slots[1]]) {
            (Some(Value::Number(first)), Some(Value::Number(second))) => {
                first < self.min_ratio * second || first > self.max_ratio * second
            }
            _ => false,
        }
    }
}

/// The values of a config's fields before they are validated.
pub trait Draft: Default {
    /// The validated config.
    type Valid;
    /// The name of that type.
    const NAME: &'static str;
    /// Its fields. An index below is an index into them.
    const FIELDS: &'static [Field];
    /// Their names, which serde wants as a list of their own.
    const KEYS: &'static [&'static str];

    /// Takes a field from a file.
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        index: usize,
        entry: Entry<A>,
    ) -> Result<(), A::Error>;

    /// Sets a field, if the value fits its type.
    fn set(&mut self, index: usize, value: Value) -> Option<()>;

    /// Validates every field.
    fn finish(self) -> Result<Self::Valid, ConfigError>;
}

/// The index of the named field.
pub fn index_of(fields: &[Field], name: &str) -> Option<usize> {
    fields.iter().position(|field| field.name == name)
}

/// Validates the draft with the named field changed.
pub fn edit<D: Draft>(mut draft: D, name: &str, value: Value) -> Result<D::Valid, ConfigError> {
    let unknown = || Violation::Unknown {
        key: name.to_owned(),
        known: D::FIELDS,
    };
    let index = index_of(D::FIELDS, name).ok_or_else(unknown)?;
    let field = &D::FIELDS[index];
    let setting = Setting {
        field,
        value,
        converted: None,
    };
    // Rounding must not bring a number into range.
    let is_whole = matches!(field.rule, Rule::Number { whole: true, .. });
    let is_set = (!is_whole || field.rule.allows(value)).then(|| draft.set(index, value));
    is_set.flatten().ok_or(Violation::OutOfRange {
        setting,
        rule: field.rule,
    })?;
    draft.finish()
}

/// Gathers the values of the options, and every violation among them.
pub struct Check {
    /// In the options' units. `None` where a value is missing or invalid, so that one mistake is
    /// not reported again by a rule across options.
    values: [Option<Value>; COUNT],
    /// Where each value came from.
    settings: [Setting; COUNT],
    violations: Vec<Violation>,
}

impl Default for Check {
    fn default() -> Self {
        Self {
            values: DEFAULTS.map(Some),
            settings: std::array::from_fn(|slot| Setting {
                field: &OPTIONS[slot],
                value: DEFAULTS[slot],
                converted: None,
            }),
            violations: Vec::new(),
        }
    }
}

impl Check {
    /// Sets an option that has no field of the game's.
    pub fn option(&mut self, slot: usize, value: Value) {
        self.field(&OPTIONS[slot], value, || value);
    }

    /// Checks a game's field, sets its option if it has one, and hands its value back if it is there.
    pub fn take<T>(
        &mut self,
        field: &'static Field,
        value: Option<T>,
        to_value: fn(&T) -> Value,
        convert: fn(&T) -> Value,
    ) -> Result<T, ConfigError> {
        let Some(value) = value else {
            self.refuse(field, Violation::Missing { field });
            return Err(Violation::Missing { field }.into());
        };
        self.field(field, to_value(&value), || convert(&value));
        Ok(value)
    }

    /// `convert` may be the game's code, so it only sees values that pass the field's own rule.
    fn field(&mut self, field: &'static Field, value: Value, convert: impl FnOnce() -> Value) {
        let mut setting = Setting {
            field,
            value,
            converted: None,
        };
        if !field.rule.allows(value) {
            return self.refuse(
                field,
                Violation::OutOfRange {
                    setting,
                    rule: field.rule,
                },
            );
        }
        let Some(slot) = field.slot else { return };
        let (converted, rule) = (field.undo_degrees(convert()), OPTIONS[slot].rule);
        setting.converted = (field.unit == Unit::Custom).then_some(converted);
        if !rule.allows(converted) {
            return self.refuse(field, Violation::OutOfRange { setting, rule });
        }
        self.values[slot] = Some(converted);
        self.settings[slot] = setting;
    }

    fn refuse(&mut self, field: &Field, violation: Violation) {
        if let Some(slot) = field.slot {
            self.values[slot] = None;
        }
        self.violations.push(violation);
    }

    /// Applies the rules across options, and gives the verdict.
    pub fn finish(mut self) -> Result<Config, ConfigError> {
        for relation in RELATIONS
            .iter()
            .filter(|relation| relation.is_broken_by(&self.values))
        {
            let [setting, other] = relation.slots.map(|slot| self.settings[slot]);
            self.violations.push(Violation::Conflict {
                setting,
                relation: relation.words,
                other,
            });
        }
        if self.violations.is_empty() {
            Ok(Config::from_checked(&self.values))
        } else {
            Err(ConfigError {
                violations: self.violations,
            })
        }
    }
}
