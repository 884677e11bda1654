//! glTF 2.0 files, read for the triangles of their default scene.
//!
//! The `gltf` crate parses the container and the objects. Its validation refuses a file for faults
//! in its materials, and its readers panic on bad offsets and know no quantised positions. So the
//! data is read here, and only what the triangles need is checked.

mod accessors;
mod buffers;
mod document;
mod extensions;
mod meshes;
mod nodes;
mod placement;
mod uri;

use std::path::Path;

use gltf::binary::{Error as GlbError, Glb};

use crate::file::{Fault, text_of};
use crate::scene::Mesh;
use accessors::Accessors;
use buffers::Buffers;
use document::Document;

/// The first bytes of a GLB file.
pub(super) const MAGIC: &[u8] = b"glTF";
/// The size of a GLB file's header: the magic, the version and the file's length.
const HEADER_BYTES: usize = 12;

/// Reads a `.gltf` file, whose buffers are named from `folder`.
pub(super) fn from_text(json: &str, folder: &Path) -> Result<Mesh, Fault> {
    read(json, None, folder)
}

/// Reads a `.glb` file, whose other buffers are named from `folder`.
pub(super) fn from_binary(bytes: &[u8], folder: &Path) -> Result<Mesh, Fault> {
    let glb = chunks(bytes).map_err(|cause| Fault::new("", cause))?;
    // Some writers pad the JSON with zeros, where the format asks for spaces.
    let end = (glb.json.iter().rposition(|&byte| byte != 0)).map_or(0, |last| last + 1);
    let json = text_of(&glb.json[..end]).map_err(|fault| fault.within("the JSON chunk"))?;
    read(&json, glb.bin.as_deref(), folder)
}

fn chunks(bytes: &[u8]) -> Result<Glb<'_>, String> {
    let Some(&[.., a, b, c, d]) = bytes.first_chunk::<HEADER_BYTES>() else {
        return Err("cut short: it ends within its header".into());
    };
    let length = u32::from_le_bytes([a, b, c, d]) as usize;
    if !(HEADER_BYTES..=bytes.len()).contains(&length) {
        return Err(format!(
            "cut short or damaged: its header says {length} bytes, and it has {}",
            bytes.len()
        ));
    }
    Glb::from_slice(&bytes[..length]).map_err(|error| match error {
        gltf::Error::Binary(GlbError::Version(version)) => document::wrong_version(version),
        error => format!("a damaged GLB file: {error}"),
    })
}

fn read(json: &str, binary_chunk: Option<&[u8]>, folder: &Path) -> Result<Mesh, Fault> {
    let document = Document::parse(json)?;
    extensions::check_required(&document)?;
    let buffers = Buffers::new(&document, binary_chunk, folder);
    nodes::flatten(&document, &mut Accessors::new(&document, buffers))
}
