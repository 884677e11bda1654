//! Writes the format version before the tips, and picks a reader by it.

use std::fmt;

use serde::de::{self, DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serializer};

use super::{from_v1, to_v1, v1, validate};
use crate::capture::state::tool::State;

/// The format that is written. This one and all before it are read.
const VERSION: u32 = 1;

pub(crate) fn save<S: Serializer>(state: &State, serializer: S) -> Result<S::Ok, S::Error> {
    let mut envelope = serializer.serialize_struct("Tips", 2)?;
    envelope.serialize_field("version", &VERSION)?;
    envelope.serialize_field("tips", &to_v1::state(state))?;
    envelope.end()
}

pub(crate) fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<State, D::Error> {
    let state = deserializer.deserialize_struct("Tips", &["version", "tips"], Envelope)?;
    validate::state(&state)
        .map_err(|cause| D::Error::custom(format_args!("the saved tips are invalid: {cause}")))?;
    Ok(state)
}

/// A format version that can be read. As a seed, it reads tips of that version.
#[derive(Clone, Copy)]
enum Version {
    V1,
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            1 => Ok(Self::V1),
            version => Err(D::Error::custom(format_args!(
                "the saved tips have format version {version}; this charctl reads 1 to {VERSION}"
            ))),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Version {
    type Value = State;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<State, D::Error> {
        match self {
            Self::V1 => v1::State::deserialize(deserializer).map(from_v1::state),
        }
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Key {
    Version,
    Tips,
}

struct Envelope;

impl<'de> Visitor<'de> for Envelope {
    type Value = State;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("struct Tips")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<State, A::Error> {
        let too_short = |length| de::Error::invalid_length(length, &"struct Tips with 2 elements");
        let version: Version = seq.next_element()?.ok_or_else(|| too_short(0))?;
        seq.next_element_seed(version)?.ok_or_else(|| too_short(1))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<State, A::Error> {
        let (mut version, mut state) = (None, None);
        while let Some(key) = map.next_key()? {
            match key {
                Key::Version if version.is_some() => {
                    return Err(de::Error::duplicate_field("version"));
                }
                Key::Tips if state.is_some() => return Err(de::Error::duplicate_field("tips")),
                Key::Version => version = Some(map.next_value()?),
                // Sorted keys put `version` last, and serde cannot read a value twice. So `tips`
                // alone means version 1, and a later version needs a key of its own.
                Key::Tips => state = Some(map.next_value_seed(version.unwrap_or(Version::V1))?),
            }
        }
        version.ok_or_else(|| de::Error::missing_field("version"))?;
        state.ok_or_else(|| de::Error::missing_field("tips"))
    }
}
