//! The one table of options, and the validated [`Config`] that is made from it.

mod capture_model;
mod character_shape;
mod check;
mod choice;
pub mod derive;
mod error;
mod field;
mod generate;
mod message;
mod row;
mod scale;
mod storage;
mod table;
mod value;

use serde::Deserializer;

pub use capture_model::CaptureModel;
pub use character_shape::CharacterShape;
pub use error::{ConfigError, Setting, Violation};
pub use field::{Field, Rule, Unit};
pub use table::{Config, ConfigBuilder};
pub use value::Value;

/// A validated set of options that can be listed, read and set by name, as an editor needs.
///
/// [`Config`] implements it, and so does every type that `#[derive(ControllerConfig)]` generates.
pub trait ControllerConfig: Sized {
    /// Every field, in the order of declaration.
    const FIELDS: &'static [Field];

    /// The value of the named field in that field's unit, or `None` if there is no such field.
    fn value(&self, field: &str) -> Option<Value>;

    /// Sets the named field, in that field's unit. An integer field takes the nearest whole number.
    ///
    /// # Errors
    ///
    /// If there is no such field, or the result would break a rule. Nothing is changed then.
    fn set_value(&mut self, field: &str, value: Value) -> Result<(), ConfigError>;

    /// Loads as `Deserialize` does, but keeps the violations as data.
    ///
    /// # Errors
    ///
    /// The outer error is the format's own: bad syntax, or a value of the wrong type. The inner
    /// one has every broken rule, and every unknown, repeated or missing key.
    fn load<'de, D: Deserializer<'de>>(source: D) -> Result<Result<Self, ConfigError>, D::Error>;
}
