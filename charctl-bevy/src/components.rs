//! The component that makes an entity a character, and those that tell how it is doing.

use bevy::prelude::*;

use crate::{Character, CharacterInput, Config, Mode, Outcome};

/// Makes an entity a character, from the next tick on.
///
/// Its `Transform` is at the feet. Setting the translation teleports it, and the yaw is its facing.
/// The plugin gives it the engine's body and collider, and takes them away with this component.
#[derive(Clone, Component, Debug, PartialEq)]
#[require(Transform, CharacterInput, CharacterMode)]
#[non_exhaustive]
pub struct CharacterController {
    /// Its options, the shape among them. A change is taken up in the next tick, and a config that
    /// the [`CharacterState`] is given, as by `rewind`, then shows here.
    pub config: Config,
    /// Whether the engine knows it. After a change it starts anew, at rest.
    pub has_body: bool,
}

impl Default for CharacterController {
    fn default() -> Self {
        Self::new(Config::default())
    }
}

impl CharacterController {
    /// A character with a [`Config`], or with a config that is derived from a game's own struct.
    pub fn new(config: impl Into<Config>) -> Self {
        Self {
            config: config.into(),
            has_body: true,
        }
    }

    /// Gives it no body or collider, which makes a large crowd cheaper. It walks, pushes and blocks
    /// the rest of the crowd, but rays, tools and the engine's sensor events miss it, and it has no
    /// groups or layers.
    #[must_use]
    pub fn without_body(self) -> Self {
        Self {
            has_body: false,
            ..self
        }
    }
}

/// The live [`Character`], which an entity has from its first tick. The methods that take a world
/// get it from [`CharacterWorld`](crate::CharacterWorld).
#[derive(Component, Debug, Deref, DerefMut)]
pub struct CharacterState(pub(crate) Character);

/// The result of a character's last move.
#[derive(Clone, Component, Copy, Debug, Deref, PartialEq)]
pub struct CharacterOutcome(pub(crate) Outcome);

/// What a character is doing. It is marked as changed only when the mode is another.
#[derive(Clone, Component, Copy, Debug, Deref, PartialEq)]
pub struct CharacterMode(pub Mode);

impl Default for CharacterMode {
    fn default() -> Self {
        Self(Mode::Falling)
    }
}
