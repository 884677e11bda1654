//! [`Snapshot`] through serde.

mod from_v1;
mod from_v2;
mod to_v2;
mod v1;
mod v2;
pub(super) mod validate;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::envelope::{self, Format};
use crate::character::{Snapshot, State};

impl Format for State {
    const NAME: &'static str = "Snapshot";
    const HAS: &'static str = "the snapshot has";
    const KEYS: &'static [&'static str] = &["version", "character", "character_2"];

    fn read<'de, D: Deserializer<'de>>(version: usize, source: D) -> Result<Self, D::Error> {
        let latest = match version {
            1 => from_v1::state(v1::State::deserialize(source)?),
            _ => v2::State::deserialize(source)?,
        };
        Ok(from_v2::state(latest))
    }
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        envelope::save::<State, S>(&to_v2::state(&self.character), serializer)
    }
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let character = envelope::load(source)?;
        validate::state(&character)
            .map_err(|cause| D::Error::custom(format_args!("the snapshot is invalid: {cause}")))?;
        Ok(Self { character })
    }
}
