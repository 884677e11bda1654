//! Saving and restoring a character, for rollback and for saved games.

use super::events::MotorChanges;
use super::state::{Character, State};
use super::trail::Trail;
use crate::Error;
use crate::backend::{Backend, BodyKind, Types};

/// All of a character that lasts between moves, its motor and its hold on a body included, but not
/// its surface hook.
///
/// It names bodies by their ids, so restore it together with the engine's own snapshot. Through
/// serde it carries a format version, and loading refuses one that is newer, corrupt or invalid.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub(crate) character: State,
}

impl<T: Types> Character<T> {
    /// Saves the character.
    pub fn snapshot(&self) -> Snapshot {
        let mut character = self.state.clone();
        character.history.reserve();
        Snapshot { character }
    }

    /// Saves the character over an older snapshot, whose memory it reuses.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.character.copy_from(&self.state);
    }

    /// Goes back to `snapshot`, and keeps its surface hook. Restore the world first.
    ///
    /// # Errors
    ///
    /// If the saved character's body is not in `world`, or its id now names another kind of body.
    /// [`Error::UnsupportedShape`] if the backend has no body of its shape.
    pub fn restore(&mut self, world: &impl Backend<T>, snapshot: &Snapshot) -> Result<(), Error> {
        snapshot.check_present(world)?;
        self.state.copy_from(&snapshot.character);
        self.events.clear();
        self.motor_changes = MotorChanges::of(&self.state.stance, None);
        self.trail = Trail::at(&self.state.stance);
        Ok(())
    }

    /// Goes back to one of its own snapshots in a world that has not been restored, as at a
    /// checkpoint, and takes its body along. Ground that has moved since takes it along too.
    ///
    /// # Errors
    ///
    /// If the snapshot is of another character, or the character's body has been removed.
    pub fn rewind(
        &mut self,
        world: &mut impl Backend<T>,
        snapshot: &Snapshot,
    ) -> Result<(), Error> {
        if snapshot.character.avatar != self.state.avatar {
            return Err(Error::CharacterRemoved);
        }
        snapshot.check_present(world)?;
        self.unload(world);
        self.restore(world, snapshot)?;
        // The saved weight is on nothing in this world.
        self.state.load = None;
        self.place(world);
        self.tell_again(world);
        Ok(())
    }

    /// The character that `snapshot` holds, for a world that was saved with it. It has no surface
    /// hook.
    ///
    /// # Errors
    ///
    /// [`Error::CharacterRemoved`] if the saved character's body is not in `world`, at the saved
    /// place and of the saved size. [`Error::BodyRemoved`] if the id of its ground, or of what it
    /// holds, plainly names another body. [`Error::UnsupportedShape`] if the backend has no body of
    /// its shape.
    pub fn from_snapshot(world: &impl Backend<T>, snapshot: &Snapshot) -> Result<Self, Error> {
        snapshot.check_present(world)?;
        let character = Self::with_state(snapshot.character.clone());
        character.check_saved_with(world)?;
        Ok(character)
    }
}

impl Snapshot {
    fn check_present<T: Types>(&self, world: &impl Backend<T>) -> Result<(), Error> {
        let avatar = self.character.avatar;
        Character::check_shape(world, avatar, &self.character.config)?;
        // In a level that was built anew, any body may have the saved id.
        let is_another =
            (world.body(avatar.body)).is_some_and(|body| body.kind != BodyKind::Character);
        (avatar.is_present(world) && !is_another)
            .then_some(())
            .ok_or(Error::CharacterRemoved)
    }
}

impl State {
    /// As `clone_from`, in the memory that it has.
    pub(super) fn copy_from(&mut self, other: &Self) {
        let Self {
            config,
            avatar,
            stance,
            ignored,
            history,
            load,
            motor,
            look,
            hands,
            press,
        } = other;
        self.ignored.clone_from(ignored);
        self.history.copy_from(history);
        self.config.clone_from(config);
        (self.avatar, self.stance, self.load) = (*avatar, *stance, *load);
        (self.motor, self.look, self.hands) = (*motor, *look, *hands);
        self.press = *press;
    }
}
