//! Applies the attributes of a game's field to its description, at compile time.

use super::{Check, Message};
use crate::config::table::{COUNT, DEFAULTS, OPTIONS, RELATIONS};
use crate::config::{Field, Rule, Unit, Value};

/// The part of an attribute that an error points at.
#[derive(Clone, Copy)]
pub enum Part {
    /// `degrees`.
    Degrees,
    /// The bounds after `range`.
    Range,
    /// A default or a preset.
    Value,
}

/// A game's field or a preset, with what is known of it at compile time.
#[derive(Clone, Copy)]
pub struct Mapping {
    /// What it is at run time.
    pub field: Field,
    /// Its default or preset, if that is known and valid, in the field's unit.
    pub value: Option<Value>,
    /// The first mistake. What follows it is not judged, as that would only echo it.
    fault: Option<(Part, Message)>,
}

impl Mapping {
    /// Stands in for a field whose attribute could not be read, so that its uses still compile.
    pub const UNREADABLE: Self = Self::new(OPTIONS[0]);

    /// The option as the table has it.
    pub const fn new(option: Field) -> Self {
        Self {
            field: option,
            value: None,
            fault: None,
        }
    }

    /// A game's own field, which starts with only the rule of its type.
    pub const fn own(type_rule: Rule) -> Self {
        Self::new(Field {
            owner: None,
            name: "",
            option: "",
            slot: None,
            unit: Unit::None,
            symbol: None,
            rule: type_rule,
            doc: "",
        })
    }

    /// Gives it the names and the doc comment of a game's field.
    pub const fn named(
        mut self,
        owner: &'static str,
        name: &'static str,
        doc: &'static str,
    ) -> Self {
        self.field.owner = Some(owner);
        self.field.name = name;
        if !doc.is_empty() {
            self.field.doc = doc;
        }
        self
    }

    /// Applies `degrees`.
    pub const fn degrees(mut self) -> Self {
        let (Unit::Radians, Rule::Number { min, max, .. }) =
            (self.field.unit, &mut self.field.rule)
        else {
            let message = Message::EMPTY
                .str("`degrees` needs an angle, and `")
                .str(self.field.option);
            return self.refuse(Part::Degrees, message.str("` is not one"));
        };
        (*min, *max) = (whole_degrees(*min), whole_degrees(*max));
        self.field.unit = Unit::Degrees;
        self
    }

    /// Applies `unit`.
    pub const fn unit(mut self, symbol: &'static str) -> Self {
        self.field.unit = Unit::from_symbol(symbol);
        self.field.symbol = Some(symbol);
        self
    }

    /// Applies `with`. The function is not known here, so only the type's own rule is left.
    pub const fn with(mut self, type_rule: Rule) -> Self {
        self.field.unit = Unit::Custom;
        self.field.rule = type_rule;
        self
    }

    /// Applies `range`.
    pub const fn range(mut self, low: f32, high: f32) -> Self {
        let message = Message::about(&self.field);
        let Rule::Number { min, max, .. } = self.field.rule else {
            return self.refuse(
                Part::Range,
                message.str(" is not a number, so it has no range"),
            );
        };
        if !(low <= high && low <= max && min <= high) {
            let message = message.str(" must be ").bounds(&self.field);
            return self.refuse(
                Part::Range,
                message.str(", and this range leaves none of that"),
            );
        }
        self.field.rule = self.field.rule.within(low, high);
        self
    }

    /// Applies a default or a preset.
    pub const fn value(mut self, value: Value) -> Self {
        if let (Value::Number(number), false) = (value, self.field.rule.allows(value)) {
            let message = (Message::about(&self.field).str(" is ")).quantity(&self.field, number);
            return self.refuse(
                Part::Value,
                message.str("; it must be ").bounds(&self.field),
            );
        }
        if self.fault.is_none() {
            self.value = Some(value);
        }
        self
    }

    /// Applies a bare `default`: the option's, or for a game's own field that of its type.
    pub const fn bare_default(self) -> Self {
        let Some(slot) = self.field.slot else {
            // `Default` cannot run at compile time, but only a number's 0 can break a rule.
            return match self.field.rule {
                Rule::Number { optional, .. } if !optional => self.value(Value::Number(0.0)),
                _ => self,
            };
        };
        match (self.field.unit, DEFAULTS[slot]) {
            (Unit::Degrees, Value::Number(angle)) => {
                self.value(Value::Number(whole_degrees(angle)))
            }
            (_, value) => self.value(value),
        }
    }

    const fn refuse(mut self, part: Part, message: Message) -> Self {
        if self.fault.is_none() {
            self.fault = Some((part, message));
        }
        self
    }

    /// Sets a preset's option, at run time.
    pub fn preset(&self, check: &mut Check) {
        if let (Some(slot), Some(value)) = (self.field.slot, self.value) {
            check.option(slot, value);
        }
    }

    const fn sets(&self, option: usize) -> bool {
        matches!(self.field.slot, Some(slot) if slot == option)
    }

    /// What is wrong with that part.
    pub const fn fault(&self, part: Part) -> Message {
        match self.fault {
            Some((faulty, message)) if faulty as u8 == part as u8 => message,
            _ => Message::EMPTY,
        }
    }

    /// The rule across options that this default or preset breaks, among `all` of its struct.
    pub const fn conflict(&self, all: &[Self]) -> Message {
        let values = known_values(all);
        let mut index = 0;
        while index < RELATIONS.len() {
            let relation = &RELATIONS[index];
            let [first, second] = relation.slots;
            // One mistake is one error, at the first of the two that the game has written.
            let blamed = if find(all, first).is_some() {
                first
            } else {
                second
            };
            if self.sets(blamed) && relation.is_broken_by(&values) {
                let message = describe(Message::EMPTY, all, first, " is ");
                let message = message.str("; it must be ").str(relation.words).str(" ");
                return describe(message, all, second, ", which is ");
            }
            index += 1;
        }
        Message::EMPTY
    }
}

/// The table's angles are whole degrees, which rounding recovers exactly.
const fn whole_degrees(radians: f32) -> f32 {
    radians.to_degrees().round()
}

const fn find(mut mappings: &[Mapping], slot: usize) -> Option<&Mapping> {
    while let [mapping, rest @ ..] = mappings {
        if mapping.sets(slot) {
            return Some(mapping);
        }
        mappings = rest;
    }
    None
}

/// The value of each option in its own unit, where that is known at compile time.
const fn known_values(all: &[Mapping]) -> [Option<Value>; COUNT] {
    let mut values = [None; COUNT];
    let mut slot = 0;
    while slot < COUNT {
        values[slot] = match find(all, slot) {
            None => Some(DEFAULTS[slot]),
            Some(Mapping {
                field: Field {
                    unit: Unit::Custom, ..
                },
                ..
            }) => None,
            Some(Mapping {
                field,
                value: Some(value),
                ..
            }) => Some(field.undo_degrees(*value)),
            Some(_) => None,
        };
        slot += 1;
    }
    values
}

const fn describe(message: Message, all: &[Mapping], slot: usize, verb: &str) -> Message {
    let (field, value) = match find(all, slot) {
        Some(mapping) => (&mapping.field, mapping.value),
        None => (&OPTIONS[slot], Some(DEFAULTS[slot])),
    };
    match value {
        Some(Value::Number(number)) => message.field(field).str(verb).number(number),
        _ => message.field(field),
    }
}
