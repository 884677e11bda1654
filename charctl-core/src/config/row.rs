//! Values without names, as in a row of CSV with no header, read as if they were a map's.

use serde::de::{DeserializeSeed, Error as _, IgnoredAny, MapAccess, SeqAccess};

pub(super) struct Row<A> {
    values: A,
    has_ended: bool,
}

impl<'de, A: SeqAccess<'de>> Row<A> {
    pub(super) fn new(values: A) -> Self {
        Self {
            values,
            has_ended: false,
        }
    }

    /// Whether the last read failed only because there was no value left.
    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Refuses any value after the `count` that have been read.
    pub(super) fn end(mut self, count: usize) -> Result<(), A::Error> {
        match self.values.next_element::<IgnoredAny>()? {
            None => Ok(()),
            Some(_) => Err(A::Error::custom(format_args!(
                "there are more than {count} values"
            ))),
        }
    }
}

impl<'de, A: SeqAccess<'de>> MapAccess<'de> for Row<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        _: K,
    ) -> Result<Option<K::Value>, A::Error> {
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        let value = self.values.next_element_seed(seed)?;
        self.has_ended = value.is_none();
        value.ok_or_else(|| A::Error::custom("there is no value left"))
    }
}
