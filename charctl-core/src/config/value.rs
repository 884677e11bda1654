//! Values without their Rust type, so that one piece of code can check and edit any field.

use std::fmt;
use std::marker::PhantomData;

use super::derive::Probe;
use super::{Field, Rule};

/// The value of a [`Field`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A number, in the field's unit.
    Number(f32),
    /// The `None` of an optional number.
    Unset,
    /// One of the names in a [`Rule::Choice`].
    Choice(&'static str),
    /// A value of one of the game's own types. See [`Rule::Opaque`].
    Opaque,
    /// On or off.
    Bool(bool),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.abs() >= 1e10 => write!(f, "{number:e}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Unset => f.write_str("unset"),
            Self::Choice(name) => f.write_str(name),
            Self::Opaque => f.write_str("a value of the game's own type"),
            Self::Bool(on) => write!(f, "{on}"),
        }
    }
}

/// A type that converts to and from a [`Value`].
pub trait Editable: Sized {
    /// What the type itself can hold.
    const RULE: Rule;

    /// Drops the type.
    fn to_value(&self) -> Value;

    /// Restores the type, if the value fits it.
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! editable_numbers {
    ($whole:literal: $($number:ty),*) => {$(
        impl Editable for $number {
            const RULE: Rule = Rule::Number {
                min: (Self::MIN as f32).max(f32::MIN),
                max: (Self::MAX as f32).min(f32::MAX),
                whole: $whole,
                optional: false,
            };

            fn to_value(&self) -> Value {
                Value::Number(*self as f32)
            }

            fn from_value(value: Value) -> Option<Self> {
                match value {
                    Value::Number(number) if !$whole => Some(number as Self),
                    Value::Number(number) if Self::RULE.allows(value) => {
                        Some(number.round() as Self)
                    }
                    _ => None,
                }
            }
        }

        impl Editable for Option<$number> {
            const RULE: Rule = <$number>::RULE.or_unset();

            fn to_value(&self) -> Value {
                Probe::<Self>::value(*self)
            }

            fn from_value(value: Value) -> Option<Self> {
                match value {
                    Value::Unset => Some(None),
                    _ => <$number>::from_value(value).map(Some),
                }
            }
        }

        impl Probe<$number> {
            /// Drops the type at compile time.
            pub const fn value(value: $number) -> Value {
                Value::Number(value as f32)
            }
        }

        impl Probe<Option<$number>> {
            /// Drops the type at compile time.
            pub const fn value(value: Option<$number>) -> Value {
                match value {
                    Some(number) => Value::Number(number as f32),
                    None => Value::Unset,
                }
            }
        }
    )*};
}

editable_numbers!(false: f32, f64);
editable_numbers!(true: u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl Editable for bool {
    const RULE: Rule = Rule::Bool;

    fn to_value(&self) -> Value {
        Value::Bool(*self)
    }

    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Bool(on) => Some(on),
            _ => None,
        }
    }
}

impl Probe<bool> {
    /// Drops the type at compile time.
    pub const fn value(value: bool) -> Value {
        Value::Bool(value)
    }
}

/// An option of the table, with its Rust type.
///
/// Each type has its own `value`, because a trait's method cannot be called at compile time.
pub struct Key<T> {
    /// The option's place in the table.
    pub slot: usize,
    of: PhantomData<T>,
}

impl<T> Key<T> {
    pub(super) const fn new(slot: usize) -> Self {
        Self {
            slot,
            of: PhantomData,
        }
    }

    /// The option's row in the table.
    pub const fn field(self) -> Field {
        super::table::OPTIONS[self.slot]
    }
}

impl Key<f32> {
    /// Drops the type.
    pub const fn value(self, value: f32) -> Value {
        Value::Number(value)
    }
}

impl Key<u32> {
    /// Drops the type.
    pub const fn value(self, value: u32) -> Value {
        Value::Number(value as f32)
    }
}

impl Key<Option<f32>> {
    /// Drops the type.
    pub const fn value(self, value: Option<f32>) -> Value {
        Probe::<Option<f32>>::value(value)
    }
}

impl Key<bool> {
    /// Drops the type.
    pub const fn value(self, value: bool) -> Value {
        Value::Bool(value)
    }
}
