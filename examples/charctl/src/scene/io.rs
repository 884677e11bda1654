//! Scenes to and from JSON.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::{self, Deserialize, Deserializer, Unexpected, Visitor};

use super::{MAX_PIECES, Mesh, Scene, Shape};
use crate::file::{Fault, FileError, read_text};
use crate::import::{self, Convention};

impl Scene {
    /// Reads and checks a scene file, and the level files that it names.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let mut scene: Self = serde_json::from_str(&read_text(path)?)
            .map_err(|error| Fault::in_json(&error, "a scene").in_file(path))?;
        let mut library = LevelLibrary {
            folder: path.parent().unwrap_or(path),
            meshes: BTreeMap::new(),
            triangles: 0,
        };
        for (index, body) in scene.bodies.iter_mut().enumerate() {
            (library.fill(&mut body.shape)).map_err(|error| {
                Fault::new(format!("bodies[{index}].shape"), error).in_file(path)
            })?;
        }
        scene.check().map_err(|fault| fault.in_file(path))?;
        Ok(scene)
    }

    /// Writes the scene as JSON, with each body, step and expectation on a line.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        let value = serde_json::to_value(self).map_err(|error| FileError::whole(path, error))?;
        let entries =
            value
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, value)| match value.as_array() {
                    Some(items) if items.iter().any(|item| item.is_object()) => {
                        let lines: Vec<_> =
                            items.iter().map(|item| format!("    {item}")).collect();
                        format!("  \"{key}\": [\n{}\n  ]", lines.join(",\n"))
                    }
                    _ => format!("  \"{key}\": {value}"),
                });
        let text = format!("{{\n{}\n}}\n", entries.collect::<Vec<_>>().join(",\n"));
        std::fs::write(path, text).map_err(|error| FileError::whole(path, error))
    }
}

/// The level files of one scene, each read once unless its convention changes.
struct LevelLibrary<'a> {
    folder: &'a Path,
    meshes: BTreeMap<PathBuf, (Convention, Arc<Mesh>)>,
    triangles: usize,
}

impl LevelLibrary<'_> {
    fn fill(&mut self, shape: &mut Shape) -> Result<(), FileError> {
        match shape {
            Shape::Obj(file) => file.mesh = self.mesh(&file.path, Convention::default())?,
            Shape::Level(file) => file.mesh = self.mesh(&file.path, file.convention)?,
            Shape::Compound(parts) => parts
                .iter_mut()
                .try_for_each(|part| self.fill(&mut part.shape))?,
            _ => {}
        }
        Ok(())
    }

    fn mesh(&mut self, path: &Path, convention: Convention) -> Result<Arc<Mesh>, FileError> {
        let path = self.folder.join(path);
        let mesh = match self.meshes.get(&path) {
            Some((read_in, mesh)) if *read_in == convention => mesh.clone(),
            _ => Arc::new(import::read(&path, convention)?),
        };
        self.triangles += mesh.triangles.len();
        if self.triangles > MAX_PIECES {
            return Err(FileError::whole(
                &path,
                format!("takes the scene past the limit of {MAX_PIECES} triangles"),
            ));
        }
        self.meshes.insert(path, (convention, mesh.clone()));
        Ok(mesh)
    }
}

/// A whole number, which some writers spell `60.0`.
struct Whole<T>(T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let number = input.deserialize_any(WholeVisitor)?;
        (T::try_from(number).map(Self))
            .map_err(|_| de::Error::custom(format!("{number} is out of range here")))
    }
}

struct WholeVisitor;

impl Visitor<'_> for WholeVisitor {
    type Value = i64;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a whole number")
    }

    fn visit_i64<E>(self, number: i64) -> Result<i64, E> {
        Ok(number)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<i64, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<i64, E> {
        let whole = number as i64;
        if whole as f64 == number {
            Ok(whole)
        } else {
            Err(E::invalid_value(Unexpected::Float(number), &self))
        }
    }
}

pub(super) fn whole<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    Whole::deserialize(input).map(|whole| whole.0)
}

pub(super) fn whole_pair<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<[u32; 2]>, D::Error> {
    Ok(Option::<[Whole<u32>; 2]>::deserialize(input)?.map(|pair| pair.map(|whole| whole.0)))
}

pub(super) fn whole_triples<'de, D: Deserializer<'de>, T: TryFrom<i64>>(
    input: D,
) -> Result<Vec<[T; 3]>, D::Error> {
    let triples = Vec::<[Whole<T>; 3]>::deserialize(input)?;
    Ok(triples
        .into_iter()
        .map(|triple| triple.map(|whole| whole.0))
        .collect())
}
