//! The stored form of the tips: frozen types for each format version, and their conversions.

mod from_v1;
mod to_v1;
mod v1;
mod validate;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serializer};

use crate::capture::state::tool::State;
use crate::stored::envelope::{self, Format};

impl Format for State {
    const NAME: &'static str = "Tips";
    const HAS: &'static str = "the saved tips have";
    const KEYS: &'static [&'static str] = &["version", "tips"];

    fn read<'de, D: Deserializer<'de>>(_: usize, source: D) -> Result<Self, D::Error> {
        v1::State::deserialize(source).map(from_v1::state)
    }
}

pub(super) fn save<S: Serializer>(state: &State, serializer: S) -> Result<S::Ok, S::Error> {
    envelope::save::<State, S>(&to_v1::state(state), serializer)
}

pub(super) fn load<'de, D: Deserializer<'de>>(source: D) -> Result<State, D::Error> {
    let state = envelope::load(source)?;
    validate::state(&state)
        .map_err(|cause| D::Error::custom(format_args!("the saved tips are invalid: {cause}")))?;
    Ok(state)
}
