//! The JSON of a glTF file, without the parts that say nothing about where a triangle is.

use std::fmt::Display;

use gltf::json::{Accessor, Buffer, Index, Mesh, Node, buffer::View};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::file::Fault;

/// The objects that triangles are found through.
pub(super) struct Document {
    pub(super) extensions_used: Vec<String>,
    pub(super) extensions_required: Vec<String>,
    pub(super) scene: Option<Index<Scene>>,
    pub(super) scenes: List<Scene>,
    pub(super) nodes: List<Node>,
    pub(super) meshes: List<Mesh>,
    pub(super) accessors: List<Accessor>,
    pub(super) views: List<View>,
    pub(super) buffers: List<Buffer>,
}

/// Unlike the `gltf` crate's scene, this may be empty, as the format allows.
#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub(super) nodes: Vec<Index<Node>>,
}

/// The top of the file. Objects are parsed one by one, so that a fault can name its object.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF object")]
struct Outline<'a> {
    extensions_used: Vec<String>,
    extensions_required: Vec<String>,
    #[serde(borrow)]
    scene: Option<&'a RawValue>,
    scenes: Vec<&'a RawValue>,
    nodes: Vec<&'a RawValue>,
    meshes: Vec<&'a RawValue>,
    accessors: Vec<&'a RawValue>,
    buffer_views: Vec<&'a RawValue>,
    buffers: Vec<&'a RawValue>,
}

impl Document {
    pub(super) fn parse(json: &str) -> Result<Self, Fault> {
        check_version(json)?;
        let outline: Outline = serde_json::from_str(json).map_err(json_fault)?;
        Ok(Self {
            extensions_used: outline.extensions_used,
            extensions_required: outline.extensions_required,
            scene: (outline.scene.map(object).transpose())
                .map_err(|fault| fault.within("scene"))?,
            scenes: List::parse("scenes", &outline.scenes)?,
            nodes: List::parse("nodes", &outline.nodes)?,
            meshes: List::parse("meshes", &outline.meshes)?,
            accessors: List::parse("accessors", &outline.accessors)?,
            views: List::parse("bufferViews", &outline.buffer_views)?,
            buffers: List::parse("buffers", &outline.buffers)?,
        })
    }
}

/// One of the file's arrays of objects.
pub(super) struct List<T> {
    key: &'static str,
    pub(super) items: Vec<T>,
}

impl<T: DeserializeOwned> List<T> {
    fn parse(key: &'static str, items: &[&RawValue]) -> Result<Self, Fault> {
        let items = items.iter().enumerate().map(|(index, item)| {
            object(item).map_err(|fault| fault.within(format_args!("{key}[{index}]")))
        });
        Ok(Self {
            key,
            items: items.collect::<Result<_, _>>()?,
        })
    }

    /// The object at `index`. A fault is placed at `named_at`, the key that holds the index.
    pub(super) fn get(&self, index: Index<T>, named_at: impl Display) -> Result<&T, Fault> {
        self.items.get(index.value()).ok_or_else(|| {
            let (key, count) = (self.key, self.items.len());
            let cause = format!("there is no {key}[{index}]: there are {count}, counted from 0");
            Fault::new(named_at, cause)
        })
    }
}

/// Comes before the rest, because version 1 has other types under the same keys.
fn check_version(json: &str) -> Result<(), Fault> {
    #[derive(Deserialize)]
    #[serde(expecting = "a glTF object")]
    struct Head {
        #[serde(default)]
        asset: Value,
    }
    let head: Head = serde_json::from_str(json).map_err(json_fault)?;
    let version = match &head.asset["version"] {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => return Err(Fault::new("", "not a glTF file: it has no `asset.version`")),
    };
    if version.split('.').next() == Some("2") {
        Ok(())
    } else {
        Err(Fault::new("asset.version", wrong_version(version)))
    }
}

pub(super) fn wrong_version(version: impl Display) -> String {
    format!("this is glTF {version:.40}, and only glTF 2 is read")
}

fn json_fault(error: serde_json::Error) -> Fault {
    Fault::in_json(&error, "glTF")
}

fn object<T: DeserializeOwned>(json: &RawValue) -> Result<T, Fault> {
    let mut value = serde_json::from_str(json.get())
        .map_err(|error| Fault::new("", json_fault(error).cause))?;
    restore_integers(&mut value);
    from_value(&value)
}

/// Parses a part of the file that is already a [`Value`].
pub(super) fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, Fault> {
    T::deserialize(value).map_err(|error| Fault::new("", format!("{:.400}", error.to_string())))
}

/// The format lets an integer be written `3.0` or `3e0`, which the `gltf` crate refuses.
fn restore_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(restore_integers),
        Value::Object(entries) => entries.values_mut().for_each(restore_integers),
        Value::Number(number) => {
            let is_whole = |&real: &f64| f64::from(real as u32) == real;
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as u32).into();
            }
        }
        _ => {}
    }
}
