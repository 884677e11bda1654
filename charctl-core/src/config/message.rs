//! The text of an error that may be found at compile time, where `format!` cannot be used.

use crate::config::{Field, Rule, Unit, Value};

const CAPACITY: usize = 512;
/// A larger angle, in radians, is no clearer in degrees.
const LARGEST_ANGLE: f32 = 1e4;

/// A line of text that can be built in a constant. An empty one means that all is well.
#[derive(Clone, Copy)]
pub struct Message {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl Message {
    pub(super) const EMPTY: Self = Self {
        bytes: [0; CAPACITY],
        len: 0,
    };

    /// The text, unless it is empty.
    pub const fn text(&self) -> Option<&str> {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    /// Starts with the field, named as it displays.
    pub(super) const fn about(field: &Field) -> Self {
        Self::EMPTY.field(field)
    }

    /// Appends the text, or leaves it out if there is no room.
    pub(super) const fn str(self, text: &str) -> Self {
        self.bytes(text.as_bytes())
    }

    const fn bytes(mut self, bytes: &[u8]) -> Self {
        let free = self.bytes.split_at_mut(self.len).1;
        if let Some((room, _)) = free.split_at_mut_checked(bytes.len()) {
            room.copy_from_slice(bytes);
            self.len += bytes.len();
        }
        self
    }

    pub(super) const fn field(self, field: &Field) -> Self {
        match field.owner {
            Some(owner) if field.is_own() => self.str(owner).str(".").str(field.name),
            Some(owner) => self
                .str(owner)
                .str(".")
                .str(field.name)
                .str(" (")
                .str(field.option)
                .str(")"),
            None => self.str(field.name),
        }
    }

    pub(super) const fn bounds(self, field: &Field) -> Self {
        let Rule::Number { min, max, .. } = field.rule else {
            return self;
        };
        let bounds = match (min > f32::MIN, max < f32::MAX) {
            (true, true) => self.str("from ").number(min).str(" to ").number(max),
            (true, false) => self.str("finite and at least ").number(min),
            (false, true) => self.str("finite and at most ").number(max),
            (false, false) => return self.str("finite"),
        };
        match field.unit {
            Unit::Radians => bounds.str(" radians").range_in_degrees(field.rule),
            _ => bounds,
        }
    }

    /// Appends a number that is in the field's unit.
    pub(super) const fn quantity(self, field: &Field, number: f32) -> Self {
        match field.unit {
            Unit::Radians => self.number(number).in_degrees(Value::Number(number)),
            _ => self.number(number),
        }
    }

    /// Appends an angle that is in radians as ` (45°)`, unless it is absurd or not a number.
    pub(super) const fn in_degrees(self, angle: Value) -> Self {
        match angle {
            Value::Number(angle) if angle.abs() < LARGEST_ANGLE => {
                self.str(" (").degrees(angle).str(")")
            }
            _ => self,
        }
    }

    /// Appends the bounds of a rule that is in radians as ` (0° to 89°)`, or the one that it has.
    pub(super) const fn range_in_degrees(self, rule: Rule) -> Self {
        let Rule::Number { min, max, .. } = rule else {
            return self;
        };
        match (min > f32::MIN, max < f32::MAX) {
            (true, true) => (self.str(" (").degrees(min).str(" to ").degrees(max)).str(")"),
            (true, false) => self.in_degrees(Value::Number(min)),
            (false, _) => self.in_degrees(Value::Number(max)),
        }
    }

    /// Appends an angle that is in radians, to a tenth of a degree.
    const fn degrees(self, angle: f32) -> Self {
        let tenths = (angle.to_degrees() as f64 * 10.0).round();
        self.number((tenths / 10.0) as f32).str("°")
    }

    /// Appends the number with the fewest decimals that tell it from its neighbours.
    pub(super) const fn number(mut self, number: f32) -> Self {
        if number < 0.0 {
            self = self.str("-");
        }
        let size = number.abs();
        if !size.is_finite() {
            return self.str(if size.is_nan() { "NaN" } else { "inf" });
        }
        let (mut decimals, mut scale) = (0, 1.0);
        while ((size as f64 * scale).round() / scale) as f32 != size {
            (decimals, scale) = (decimals + 1, scale * 10.0);
        }
        self.digits((size as f64 * scale).round() as u128, decimals)
    }

    /// Appends the digits, with a point before the last `decimals` of them.
    const fn digits(mut self, digits: u128, decimals: i32) -> Self {
        if digits >= 10 || decimals > 0 {
            self = self.digits(digits / 10, decimals - 1);
        }
        if decimals == 1 {
            self = self.str(".");
        }
        self.bytes(&[b'0' + (digits % 10) as u8])
    }
}

#[cfg(test)]
mod tests {
    use super::Message;

    #[test]
    fn numbers_read_as_they_display() {
        let numbers = [
            0.0,
            1.0,
            -3.0,
            0.0001,
            0.35,
            12.5,
            100.0,
            1.553343,
            1e9,
            1e-45,
            f32::NEG_INFINITY,
        ];
        for number in numbers.into_iter().chain([f32::NAN]) {
            assert_eq!(
                Message::EMPTY.number(number).text(),
                Some(number.to_string().as_str())
            );
        }
    }
}
