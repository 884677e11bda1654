//! Reads a level file of any known format into one mesh, with Y up and in metres.

mod convention;
mod gltf;

use std::path::Path;

pub use convention::{Convention, Scale};

use crate::file::{Fault, FileError, read_bytes, text_of};
use crate::obj;
use crate::scene::Mesh;

/// How the file starts that Git LFS leaves in place of one that it has not downloaded.
const LFS_POINTER: &[u8] = b"version https://git-lfs.";

/// Reads the triangles of a `.glb`, `.gltf` or `.obj` file that is written in `convention`.
///
/// The content tells the format, and failing that the extension. Materials and textures are never
/// opened.
pub fn read(path: &Path, convention: Convention) -> Result<Mesh, FileError> {
    (parse(&read_bytes(path)?, path))
        .and_then(|mesh| convention.convert(mesh))
        .map_err(|fault| fault.in_file(path))
}

fn parse(bytes: &[u8], path: &Path) -> Result<Mesh, Fault> {
    let folder = path.parent().unwrap_or(path);
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if bytes.starts_with(LFS_POINTER) {
        let cause = "a Git LFS pointer, not the level itself: run `git lfs pull`";
        return Err(Fault::new("", cause));
    }
    if bytes.starts_with(gltf::MAGIC) {
        return gltf::from_binary(bytes, folder);
    }
    match text_of(bytes) {
        Ok(text) if text.trim_start().starts_with('{') => gltf::from_text(&text, folder),
        text if extension == "gltf" => gltf::from_text(&text?, folder),
        text if extension == "obj" => obj::parse(&text?),
        _ if extension == "glb" => Err(Fault::new(
            "",
            "not a GLB file: it does not start with `glTF`",
        )),
        text => text.and_then(|text| obj::parse(&text)).map_err(|fault| {
            let cause = format!("{} (a level is a .glb, .gltf or .obj file)", fault.cause);
            Fault::new(fault.place, cause)
        }),
    }
}
