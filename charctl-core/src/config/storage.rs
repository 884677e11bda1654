//! The stored form of every config: its values by name.
//!
//! Text formats get a struct. Binary formats get a map, because most store a struct without its
//! names, and could then not read it once a later version has more options.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde::ser::{SerializeMap, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::check::{Draft, index_of};
use super::derive::Codec;
use super::row::Row;
use super::{ConfigError, Value, Violation};

/// Writes a config, one field at a time.
pub enum Writer<S: Serializer> {
    /// To a text format.
    Struct(S::SerializeStruct),
    /// To a binary format.
    Map(S::SerializeMap),
}

impl<S: Serializer> Writer<S> {
    /// Starts the config that `D` is the draft of.
    pub fn begin<D: Draft>(serializer: S) -> Result<Self, S::Error> {
        if serializer.is_human_readable() {
            serializer
                .serialize_struct(D::NAME, D::KEYS.len())
                .map(Self::Struct)
        } else {
            serializer.serialize_map(Some(D::KEYS.len())).map(Self::Map)
        }
    }

    /// Adds a field.
    pub fn field(mut self, key: &'static str, value: &impl Serialize) -> Result<Self, S::Error> {
        match &mut self {
            Self::Struct(writer) => writer.serialize_field(key, value)?,
            Self::Map(writer) => writer.serialize_entry(key, value)?,
        }
        Ok(self)
    }

    /// Adds a game's field. TOML leaves out a `None`, which would load as the field's default, so
    /// text formats get the word "unset" for it where that default is a number.
    pub fn marked_field<T: Serialize>(
        self,
        key: &'static str,
        value: &T,
        codec: &Codec<T>,
        default: fn() -> Option<T>,
    ) -> Result<Self, S::Error> {
        let is_unset = |value: &T| (codec.to_value)(value) == Value::Unset;
        let ambiguous = is_unset(value) && default().is_some_and(|default| !is_unset(&default));
        match self {
            Self::Struct(_) if ambiguous => self.field(key, &UNSET),
            _ => self.field(key, value),
        }
    }

    /// Ends the config.
    pub fn end(self) -> Result<S::Ok, S::Error> {
        match self {
            Self::Struct(writer) => writer.end(),
            Self::Map(writer) => writer.end(),
        }
    }
}

/// A way to write `None` that every text format has.
const UNSET: &str = "unset";

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or \"unset\"")]
enum ValueOrWord<T> {
    Value(T),
    Word(String),
}

/// The value of the key that was just read.
pub struct Entry<'a, A> {
    map: &'a mut A,
    takes_word: bool,
}

impl<'de, A: MapAccess<'de>> Entry<'_, A> {
    /// Reads it.
    pub fn value<T: DeserializeOwned>(self) -> Result<T, A::Error> {
        if !self.takes_word {
            return self.map.next_value();
        }
        match self.map.next_value()? {
            ValueOrWord::Value(value) => Ok(value),
            // An empty cell is how CSV writes `None`.
            ValueOrWord::Word(word) => absent()
                .filter(|_| ["", UNSET].contains(&&*word))
                .ok_or_else(|| {
                    de::Error::invalid_value(de::Unexpected::Str(&word), &"a number or \"unset\"")
                }),
        }
    }
}

/// The value of a field that a file leaves out, if its type has one: the `None` of an `Option`.
pub fn absent<T: DeserializeOwned>() -> Option<T> {
    T::deserialize(de::value::UnitDeserializer::<de::value::Error>::new()).ok()
}

/// Reads and validates a config. See [`ControllerConfig::load`](super::ControllerConfig::load).
pub fn load<'de, D: Draft, S: Deserializer<'de>>(
    source: S,
) -> Result<Result<D::Valid, ConfigError>, S::Error> {
    let text = source.is_human_readable();
    let reader = Reader::<D> {
        text,
        draft: PhantomData,
    };
    if text {
        source.deserialize_struct(D::NAME, D::KEYS, reader)
    } else {
        source.deserialize_map(reader)
    }
}

/// Reads and validates a config, with any violations as the text of the format's error.
pub fn deserialize<'de, D: Draft, S: Deserializer<'de>>(source: S) -> Result<D::Valid, S::Error> {
    load::<D, S>(source)?.map_err(de::Error::custom)
}

struct Reader<D> {
    text: bool,
    draft: PhantomData<D>,
}

impl<'de, D: Draft> Visitor<'de> for Reader<D> {
    type Value = Result<D::Valid, ConfigError>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the keys and values of a {}", D::NAME)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut draft = D::default();
        let mut seen = vec![false; D::FIELDS.len()];
        let mut violations = Vec::new();
        while let Some(key) = map.next_key_seed(KeyReader { text: self.text })? {
            let Some(index) = index_of(D::FIELDS, &key) else {
                let unknown = Violation::Unknown {
                    key,
                    known: D::FIELDS,
                };
                if !self.text {
                    // A binary format may be unable to skip a value of unknown type.
                    return Err(de::Error::custom(unknown));
                }
                violations.push(unknown);
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            if std::mem::replace(&mut seen[index], true) {
                violations.push(Violation::Repeated {
                    field: &D::FIELDS[index],
                });
            }
            let optional = D::FIELDS[index].rule.allows(Value::Unset);
            draft.read(
                index,
                Entry {
                    map: &mut map,
                    takes_word: self.text && optional,
                },
            )?;
        }
        match draft.finish() {
            Ok(valid) if violations.is_empty() => return Ok(Ok(valid)),
            Ok(_) => {}
            Err(error) => violations.extend(error.violations),
        }
        Ok(Err(ConfigError { violations }))
    }

    /// For a format that writes a struct without its names. Fields past the end are left out.
    fn visit_seq<A: SeqAccess<'de>>(self, values: A) -> Result<Self::Value, A::Error> {
        let (mut draft, mut row) = (D::default(), Row::new(values));
        for (index, field) in D::FIELDS.iter().enumerate() {
            let takes_word = self.text && field.rule.allows(Value::Unset);
            let map = &mut row;
            match draft.read(index, Entry { map, takes_word }) {
                Err(_) if row.has_ended() => return Ok(draft.finish()),
                read => read?,
            }
        }
        row.end(D::FIELDS.len())?;
        Ok(draft.finish())
    }
}

/// Reads a struct's identifier from a text format, and a map's string from a binary one.
struct KeyReader {
    text: bool,
}

impl<'de> DeserializeSeed<'de> for KeyReader {
    type Value = String;

    fn deserialize<S: Deserializer<'de>>(self, source: S) -> Result<String, S::Error> {
        if self.text {
            source.deserialize_identifier(self)
        } else {
            source.deserialize_str(self)
        }
    }
}

impl Visitor<'_> for KeyReader {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<String, E> {
        Ok(key.to_owned())
    }

    fn visit_bytes<E: de::Error>(self, key: &[u8]) -> Result<String, E> {
        self.visit_str(&String::from_utf8_lossy(key))
    }
}
