//! [`PortableState`] through serde.

mod from_v1;
mod to_v1;
mod v1;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::envelope::{self, Format};
use super::snapshot::validate;
use crate::character::PortableState;
use crate::{Error, check};

impl Format for PortableState {
    const NAME: &'static str = "PortableState";
    const HAS: &'static str = "the state has";
    const KEYS: &'static [&'static str] = &["version", "state"];

    fn read<'de, D: Deserializer<'de>>(_: usize, source: D) -> Result<Self, D::Error> {
        from_v1::state(v1::State::deserialize(source)?).map_err(invalid)
    }
}

impl Serialize for PortableState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        envelope::save::<Self, S>(&to_v1::state(self), serializer)
    }
}

impl<'de> Deserialize<'de> for PortableState {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let state = envelope::load(source)?;
        check_numbers(&state).map_err(invalid)?;
        Ok(state)
    }
}

fn invalid<E: serde::de::Error>(cause: impl std::fmt::Display) -> E {
    E::custom(format_args!("the state is invalid: {cause}"))
}

fn check_numbers(state: &PortableState) -> Result<(), Error> {
    // The least height follows from a config, so importing sees to that.
    validate::stance(0.0, &state.stance)?;
    validate::motor(&state.motor)?;
    validate::moves(&state.motor)?;
    state.press.iter().try_for_each(validate::press)?;
    if let Some(carrier) = &state.carrier {
        validate::pose("carrier.pose", &carrier.pose)?;
    }
    if let Some(held) = &state.held {
        validate::hold(&held.hold)?;
        check::unit_length("look", held.look.direction.norm())?;
        check::unit_length("heading", held.look.last_heading.norm())?;
    }
    Ok(())
}
