//! How a scene names a level file.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Mesh, is_default};
use crate::import::{Convention, Scale};

/// A level file, written in a scene as its path, or as
/// `{"path": "town.glb", "scale": 0.01, "z_up": true}`.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelFile {
    /// Its path from the scene's folder.
    pub path: PathBuf,
    /// The unit and the up axis that it is written in.
    pub convention: Convention,
    /// What it holds, with Y up and in metres. [`Scene::read`](super::Scene::read) fills this in.
    pub mesh: Arc<Mesh>,
}

/// The keys of the long form.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    path: PathBuf,
    #[serde(default, skip_serializing_if = "is_default")]
    scale: Scale,
    #[serde(default, skip_serializing_if = "is_default")]
    z_up: bool,
}

impl Serialize for LevelFile {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        if is_default(&self.convention) {
            return self.path.serialize(output);
        }
        let (path, Convention { scale, z_up }) = (self.path.clone(), self.convention);
        Keys { path, scale, z_up }.serialize(output)
    }
}

impl<'de> Deserialize<'de> for LevelFile {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let Keys { path, scale, z_up } = input.deserialize_any(EitherForm)?;
        Ok(Self {
            path,
            convention: Convention { scale, z_up },
            mesh: Arc::default(),
        })
    }
}

/// An untagged enum would read both forms too, but would not say which key is wrong.
struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = Keys;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a path, or an object with `path`, `scale` and `z_up`")
    }

    fn visit_str<E>(self, path: &str) -> Result<Keys, E> {
        Ok(Keys {
            path: path.into(),
            ..Keys::default()
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Keys, A::Error> {
        Keys::deserialize(MapAccessDeserializer::new(keys))
    }
}
