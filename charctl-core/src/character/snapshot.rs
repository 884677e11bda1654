//! Saving and restoring a character, for rollback and for saved games.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::settings::MAX_HEIGHT;
use super::{Character, State};
use crate::Error;
use crate::backend::{Backend, Types};
use crate::check::{self, MAX_COORDINATE};
use crate::math::{V3, narrow};

/// The format that this version writes. It reads this one and all before it.
const VERSION: u32 = 1;

/// All of a character that lasts between moves, its motor and its hold on a body included, but not
/// its surface hook.
///
/// It names bodies by their ids, so restore it together with the engine's own snapshot. Through
/// serde it carries a format version, and loading refuses one that is newer, corrupt or invalid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    #[serde(deserialize_with = "valid_state")]
    character: State,
}

impl<T: Types> Character<T> {
    /// Saves the character.
    pub fn snapshot(&self) -> Snapshot {
        let mut character = self.state.clone();
        character.company.reserve();
        Snapshot {
            version: VERSION,
            character,
        }
    }

    /// Saves the character over an older snapshot, whose memory it reuses.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.character.copy_from(&self.state);
    }

    /// Goes back to `snapshot`, and keeps its surface hook. Restore the world first.
    ///
    /// # Errors
    ///
    /// If the saved character's body is not in `world`.
    pub fn restore(&mut self, world: &impl Backend<T>, snapshot: &Snapshot) -> Result<(), Error> {
        snapshot.check_present(world)?;
        self.state.copy_from(&snapshot.character);

        self.events.clear();
        Ok(())
    }

    /// The character that `snapshot` holds, for a world that was saved with it. It has no surface
    /// hook.
    ///
    /// # Errors
    ///
    /// If the saved character's body is not in `world`.
    pub fn from_snapshot(world: &impl Backend<T>, snapshot: &Snapshot) -> Result<Self, Error> {
        snapshot.check_present(world)?;
        Ok(Self::with_state(snapshot.character.clone()))
    }
}

impl Snapshot {
    fn check_present<T: Types>(&self, world: &impl Backend<T>) -> Result<(), Error> {
        world
            .has_avatar(self.character.avatar)
            .then_some(())
            .ok_or(Error::CharacterRemoved)
    }
}

impl State {
    /// As `clone_from`, in the memory that it has.
    fn copy_from(&mut self, other: &Self) {
        let Self {
            config,
            avatar,
            stance,
            ignored,
            company,
            load,
            motor,
            gaze,
            hands,
        } = other;
        self.ignored.clone_from(ignored);
        self.company.copy_from(company);
        self.config.clone_from(config);
        (self.avatar, self.stance, self.load) = (*avatar, *stance, *load);
        (self.motor, self.gaze, self.hands) = (*motor, *gaze, *hands);
    }

    fn validate(&self) -> Result<(), Error> {
        let stance = &self.stance;
        // A character may have walked some way past where it could be put.
        check::bounded("feet", narrow(stance.feet), 1e3 * MAX_COORDINATE)?;
        check::unit_length("up", stance.up.norm())?;
        check::number(
            "height",
            stance.height,
            2.0 * self.config.radius(),
            MAX_HEIGHT,
        )?;
        check::finite("shoved", stance.shoved)?;
        check::finite(
            "catch_height",
            V3::repeat(stance.catch_height.unwrap_or_default()),
        )?;
        if let Some(ground) = &stance.ground {
            let footing = &ground.footing;
            check::unit_length("ground.normal", footing.normal.norm())?;
            check::unit_length("ground.contact_normal", footing.contact_normal.norm())?;
            check::bounded("ground.offset", footing.offset, MAX_COORDINATE)?;
            check::finite("ground.base", V3::repeat(footing.base))?;
            check::finite("ground.conveyor", footing.conveyor)?;
            check::finite("ground.velocity", ground.velocity)?;
            if let Some(pose) = &ground.pose {
                check::finite("ground.pose", pose.translation.vector)?;
                check::unit_length("ground.pose", pose.rotation.coords.norm())?;
            }
        }
        if self.load.is_some_and(|load| !load.is_finite()) {
            return Err(Error::NotFinite { name: "load" });
        }
        self.motor.validate()?;
        self.gaze.validate()?;
        self.hands.validate()
    }
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        1..=VERSION => Ok(VERSION),
        version => Err(D::Error::custom(format_args!(
            "the snapshot has format version {version}; this charctl reads 1 to {VERSION}"
        ))),
    }
}

fn valid_state<'de, D: Deserializer<'de>>(deserializer: D) -> Result<State, D::Error> {
    let state = State::deserialize(deserializer)?;
    let invalid = |cause: &dyn std::fmt::Display| {
        D::Error::custom(format_args!("the snapshot is invalid: {cause}"))
    };
    state.validate().map_err(|error| invalid(&error))?;
    if !state.ignored.is_sorted_by(|a, b| a < b) {
        return Err(invalid(&"`ignored` is not in rising order"));
    }
    Ok(state)
}
