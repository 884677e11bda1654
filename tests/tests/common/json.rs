//! JSON as serde_json reads it without its `float_roundtrip` feature, which this workspace has on.

use serde_json::Value;

/// Makes every number with a fraction wrong in its last bit.
pub(crate) fn misread(value: Value) -> Value {
    match value {
        Value::Number(number) => match number.as_f64() {
            Some(exact) if exact.fract() != 0.0 => exact.next_up().into(),
            _ => number.into(),
        },
        Value::Array(items) => items.into_iter().map(misread).collect(),
        Value::Object(map) => (map.into_iter().map(|(key, item)| (key, misread(item)))).collect(),
        other => other,
    }
}
