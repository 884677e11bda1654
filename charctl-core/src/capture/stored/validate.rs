//! [`Tips`] through serde: a format version, and then a state that is checked as it is loaded.

use std::fmt::Display;

use nalgebra::Isometry3;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Tips;
use super::lodging::{Grip, Lodging};
use super::memory::{MAX_REFUSALS, Memory};
use super::tips::TOUGHNESS;
use super::tool::{State, Tool};
use crate::Error;
use crate::backend::Types;
use crate::check::{self, MAX_COORDINATE};
use crate::math::V3;

/// The format that this version writes. It reads this one and all before it.
const VERSION: u32 = 1;
/// No stored length is greater, in metres.
const FAR: f32 = 1e3 * MAX_COORDINATE;

#[derive(Serialize)]
#[serde(rename = "Tips")]
struct Saved<'a> {
    version: u32,
    tips: &'a State,
}

#[derive(Deserialize)]
#[serde(rename = "Tips", deny_unknown_fields)]
struct Loaded {
    #[serde(rename = "version", deserialize_with = "known_version")]
    _version: (),
    tips: State,
}

impl<T: Types> Serialize for Tips<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved {
            version: VERSION,
            tips: &self.state,
        }
        .serialize(serializer)
    }
}

impl<'de, T: Types> Deserialize<'de> for Tips<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = Loaded::deserialize(deserializer)?.tips;
        let invalid = |cause: &dyn Display| {
            D::Error::custom(format_args!("the saved tips are invalid: {cause}"))
        };
        if !state.tools.is_sorted_by(|a, b| a.body < b.body) {
            return Err(invalid(&"`tools` is not in rising order"));
        }
        if !state.targets.is_sorted_by(|a, b| a.collider < b.collider) {
            return Err(invalid(&"`targets` is not in rising order"));
        }
        for target in &state.targets {
            check::number("toughness", target.toughness, TOUGHNESS[0], TOUGHNESS[1])
                .map_err(|e| invalid(&e))?;
        }
        for tool in &state.tools {
            tool.tip.options.check().map_err(|error| invalid(&error))?;
            check_tool(tool).map_err(|error| invalid(&error))?;
        }
        Ok(Self {
            state,
            events: Vec::new(),
        })
    }
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    match u32::deserialize(deserializer)? {
        1..=VERSION => Ok(()),
        version => Err(D::Error::custom(format_args!(
            "the saved tips have format version {version}; this charctl reads 1 to {VERSION}"
        ))),
    }
}

fn check_tool(tool: &Tool) -> Result<(), Error> {
    check::bounded("tip.point", tool.tip.point, MAX_COORDINATE)?;
    check::unit_length("tip.axis", tool.tip.axis.norm())?;
    check_memory(&tool.memory)?;
    tool.lodging.iter().try_for_each(check_lodging)
}

/// A stamp is only ever compared, so any value will do there.
fn check_memory(memory: &Memory) -> Result<(), Error> {
    if let Some(evidence) = memory.evidence {
        check::finite("evidence.spin", evidence.spin)?;
        check::number("evidence.age", evidence.age, 0.0, f32::MAX)?;
    }
    if let Some(block) = memory.block {
        check::unit_length("block.direction", block.direction.norm())?;
        check::finite("block.farthest", block.farthest)?;
    }
    check::number(
        "refusals",
        memory.refusals.len() as f32,
        0.0,
        MAX_REFUSALS as f32,
    )?;
    memory
        .refusals
        .iter()
        .try_for_each(|refusal| check::unit_length("refusal.normal", refusal.normal.norm()))
}

fn check_lodging(lodging: &Lodging) -> Result<(), Error> {
    check::bounded("lodging.point", lodging.point, FAR)?;
    check::unit_length("lodging.normal", lodging.normal.norm())?;
    lodging.grip.iter().try_for_each(check_grip)
}

fn check_grip(grip: &Grip) -> Result<(), Error> {
    check_pose("grip.entry", &grip.entry)?;
    check_pose("grip.target_pose", &grip.target_pose)?;
    check::unit_length("grip.axis", grip.axis.norm())?;
    check::number("grip.depth", grip.depth, -MAX_COORDINATE, MAX_COORDINATE)?;
    check::number("grip.resistance", grip.resistance, 0.0, f32::MAX)?;
    check::finite("grip.velocity", grip.velocity)?;
    if let Some(sinking) = grip.sinking {
        check::number(
            "sinking.speed",
            sinking.speed as f32,
            f32::MIN_POSITIVE,
            f32::MAX,
        )?;
        check::number("sinking.braking", sinking.braking as f32, 0.0, f32::MAX)?;
        check::bounded(
            "sinking",
            V3::new(
                sinking.room as f32,
                sinking.clock as f32,
                sinking.depth() as f32,
            ),
            MAX_COORDINATE,
        )?;
    }
    Ok(())
}

fn check_pose(name: &'static str, pose: &Isometry3<f32>) -> Result<(), Error> {
    check::bounded(name, pose.translation.vector, FAR)?;
    check::unit_length(name, pose.rotation.coords.norm())
}
