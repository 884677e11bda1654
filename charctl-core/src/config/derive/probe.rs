//! Finds out whether an editor can handle the type of a game's field.

use std::marker::PhantomData;

use crate::config::value::Editable;
use crate::config::{Rule, Value};

/// How a type converts to and from a [`Value`].
pub struct Codec<T> {
    /// What the type itself can hold.
    pub rule: Rule,
    /// Drops the type.
    pub to_value: fn(&T) -> Value,
    /// Restores the type, if the value fits it.
    pub from_value: fn(Value) -> Option<T>,
}

/// `Probe::<T>::CODEC` exists for every `T`: Rust takes the inherent constant where its bound
/// holds, and that of [`OpaqueType`] otherwise.
pub struct Probe<T>(PhantomData<T>);

impl<T: Editable> Probe<T> {
    /// The codec of a number, an optional number, a `bool` or a choice.
    pub const CODEC: Codec<T> = Codec {
        rule: T::RULE,
        to_value: T::to_value,
        from_value: T::from_value,
    };
}

/// The fallback of [`Probe`].
pub trait OpaqueType<T> {
    /// The codec of one of the game's own types.
    const CODEC: Codec<T> = Codec {
        rule: Rule::Opaque,
        to_value: |_| Value::Opaque,
        from_value: |_| None,
    };
}

impl<T> OpaqueType<T> for Probe<T> {}
