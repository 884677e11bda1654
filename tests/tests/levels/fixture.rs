//! Small level files, made on the spot.

use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::*;
use charctl_cli::import::{self, Convention};
use charctl_cli::scene::Mesh;
use glam::DVec3;
use serde_json::{Value, json};

pub(crate) const BYTE: u32 = 5120;
pub(crate) const UNSIGNED_BYTE: u32 = 5121;
pub(crate) const SHORT: u32 = 5122;
pub(crate) const UNSIGNED_SHORT: u32 = 5123;
pub(crate) const UNSIGNED_INT: u32 = 5125;
pub(crate) const FLOAT: u32 = 5126;

/// The corners of a floor of 1 m², anticlockwise from above.
pub(crate) const SQUARE: [[f32; 3]; 4] = [
    [0.0, 0.0, 0.0],
    [0.0, 0.0, 1.0],
    [1.0, 0.0, 1.0],
    [1.0, 0.0, 0.0],
];

/// A glTF file under construction.
#[derive(Clone)]
pub(crate) struct Gltf {
    pub(crate) json: Value,
    pub(crate) buffer: Vec<u8>,
}

impl Gltf {
    /// One node with [`SQUARE`]. Accessor 0 has its positions, and accessor 1 its indices.
    pub(crate) fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut file = Self {
            json,
            buffer: Vec::new(),
        };
        file.floats("VEC3", &SQUARE);
        file.accessor("SCALAR", UNSIGNED_BYTE, 6, &[0, 1, 2, 0, 2, 3]);
        file
    }

    /// Sets the value at a JSON pointer whose parent exists.
    pub(crate) fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    pub(crate) fn without(mut self, pointer: &str) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let parent = self.json.pointer_mut(parent).unwrap();
        parent.as_object_mut().unwrap().remove(key).unwrap();
        self
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        self.push("bufferViews", view)
    }

    pub(crate) fn accessor(
        &mut self,
        kind: &str,
        component: u32,
        count: usize,
        bytes: &[u8],
    ) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": count}),
        )
    }

    pub(crate) fn floats<const N: usize>(&mut self, kind: &str, elements: &[[f32; N]]) -> usize {
        self.accessor(kind, FLOAT, elements.len(), &float_bytes(elements))
    }

    fn push(&mut self, key: &str, item: Value) -> usize {
        let items = self.json[key].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    /// As a `.gltf` whose buffer is at `uri`.
    pub(crate) fn text(&self, uri: &str) -> String {
        let file = self.clone().with("/buffers/0/uri", uri.into());
        format!("{:#}", file.json)
    }

    /// As a `.gltf` that holds its buffer.
    pub(crate) fn embedded(&self) -> String {
        let data = BASE64_STANDARD.encode(&self.buffer);
        self.text(&format!("data:application/octet-stream;base64,{data}"))
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = word(28 + json.len() + self.buffer.len());
        let header: [&[u8]; 3] = [b"glTF", &word(2), &length];
        let text: [&[u8]; 3] = [&word(json.len()), b"JSON", &json];
        let binary: [&[u8]; 3] = [&word(self.buffer.len()), b"BIN\0", &self.buffer];
        [header, text, binary].as_flattened().concat()
    }

    pub(crate) fn mesh(&self) -> Mesh {
        read("level.glb", self.glb()).unwrap()
    }
}

pub(crate) fn float_bytes<const N: usize>(elements: &[[f32; N]]) -> Vec<u8> {
    (elements.as_flattened().iter())
        .flat_map(|number| number.to_le_bytes())
        .collect()
}

/// Writes a file in a folder that is the running test's own.
pub(crate) fn saved(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let test = std::thread::current().name().unwrap().replace("::", "-");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("levels");
    let path = folder.join(test).join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

pub(crate) fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Mesh, String> {
    import::read(&saved(name, bytes), Convention::default()).map_err(|error| error.to_string())
}

#[track_caller]
pub(crate) fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, message: &str) {
    let error = read(name, bytes).expect_err(message);
    assert!(error.contains(&format!("{name}: {message}")), "{error}");
}

/// Each triangle's normal, as long as its area.
pub(crate) fn areas(mesh: &Mesh) -> impl Iterator<Item = DVec3> {
    mesh.corners().map(|[a, b, c]| (b - a).cross(c - a) / 2.0)
}

/// Every triangle faces up, and together they have these bounds and this area.
#[track_caller]
pub(crate) fn assert_floor(mesh: &Mesh, [low, high]: [[f64; 3]; 2], area: f64) {
    let points = || mesh.corners().flatten();
    let least = points().fold(DVec3::MAX, DVec3::min);
    let most = points().fold(DVec3::MIN, DVec3::max);
    let total: f64 = areas(mesh).map(|area| area.y).sum();
    assert!(areas(mesh).all(|area| area.y > 0.0), "{mesh:?}");
    assert!(
        least.abs_diff_eq(low.into(), 1e-5) && most.abs_diff_eq(high.into(), 1e-5),
        "from {least} to {most}"
    );
    assert!((total - area).abs() < 1e-5, "{total} m²");
}
