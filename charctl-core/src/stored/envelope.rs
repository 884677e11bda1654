//! Writes a format version before a value, and picks a reader by it.
//!
//! A format with sorted keys puts `version` last, and serde cannot read a value twice. So each
//! version keeps its value under a key of its own, which names the reader too.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeSeed, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserializer, Serialize, Serializer};

/// A live type, with all the versions that it has been stored in.
pub(crate) trait Format: Sized {
    /// The struct's name, for the formats that write one.
    const NAME: &'static str;
    /// How the error for an unknown version begins, such as "the snapshot has".
    const HAS: &'static str;
    /// "version", and then the key of each version from 1 up. The last is the one that is written.
    const KEYS: &'static [&'static str];

    /// Reads a value of a version that [`Self::KEYS`] lists.
    fn read<'de, D: Deserializer<'de>>(version: usize, source: D) -> Result<Self, D::Error>;
}

/// Writes `value`, which is of the latest version's frozen type.
pub(crate) fn save<F: Format, S: Serializer>(
    value: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let version = F::KEYS.len() - 1;
    let mut envelope = serializer.serialize_struct(F::NAME, 2)?;
    envelope.serialize_field(F::KEYS[0], &(version as u32))?;
    envelope.serialize_field(F::KEYS[version], value)?;
    envelope.end()
}

pub(crate) fn load<'de, F: Format, D: Deserializer<'de>>(source: D) -> Result<F, D::Error> {
    source.deserialize_struct(F::NAME, F::KEYS, Envelope::<F>(PhantomData))
}

struct Envelope<F>(PhantomData<F>);

impl<F: Format> Envelope<F> {
    fn known<E: de::Error>(version: u32) -> Result<usize, E> {
        let (version, latest) = (version as usize, F::KEYS.len() - 1);
        if (1..=latest).contains(&version) {
            return Ok(version);
        }
        Err(E::custom(format_args!(
            "{} format version {version}; this charctl reads 1 to {latest}",
            F::HAS
        )))
    }
}

impl<'de, F: Format> Visitor<'de> for Envelope<F> {
    type Value = F;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", F::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<F, A::Error> {
        let too_short = |length| A::Error::invalid_length(length, &self);
        let version = Self::known(seq.next_element()?.ok_or_else(|| too_short(0))?)?;
        let value = seq.next_element_seed(Reader::<F>(version, PhantomData))?;
        value.ok_or_else(|| too_short(1))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<F, A::Error> {
        let (mut version, mut value, mut unknown) = (None, None, None);
        while let Some(key) = map.next_key_seed(Key(F::KEYS))? {
            match key {
                Ok(0) if version.is_none() => version = Some(Self::known(map.next_value()?)?),
                Ok(index) if index == 0 || value.is_some() => {
                    return Err(A::Error::duplicate_field(F::KEYS[index]));
                }
                Ok(index) => {
                    let read_as = version.unwrap_or(index);
                    let reader = Reader::<F>(read_as, PhantomData);
                    value = Some((read_as, map.next_value_seed(reader)?));
                }
                // It may be a newer version's key, and then the version is the better error.
                Err(key) => unknown = Some((key, map.next_value::<IgnoredAny>()?)),
            }
        }
        if let Some((key, _)) = unknown {
            return Err(A::Error::unknown_field(&key, F::KEYS));
        }
        let version = version.ok_or_else(|| A::Error::missing_field(F::KEYS[0]))?;
        match value {
            Some((read_as, value)) if read_as == version => Ok(value),
            _ => Err(A::Error::missing_field(F::KEYS[version])),
        }
    }
}

/// Reads the value of one version.
struct Reader<F>(usize, PhantomData<F>);

impl<'de, F: Format> DeserializeSeed<'de> for Reader<F> {
    type Value = F;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<F, D::Error> {
        F::read(self.0, source)
    }
}

/// Reads a key as its index in this list, or else as its text.
struct Key(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Result<usize, String>;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Self::Value, D::Error> {
        source.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Result<usize, String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self::Value, E> {
        let index = self.0.iter().position(|known| *known == key);
        Ok(index.ok_or_else(|| key.to_owned()))
    }

    fn visit_bytes<E: de::Error>(self, key: &[u8]) -> Result<Self::Value, E> {
        self.visit_str(&String::from_utf8_lossy(key))
    }

    /// Packed formats number the fields.
    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Self::Value, E> {
        let known = usize::try_from(index).ok().filter(|&i| i < self.0.len());
        Ok(known.ok_or_else(|| index.to_string()))
    }
}
