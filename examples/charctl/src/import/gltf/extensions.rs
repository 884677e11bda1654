//! Which extensions of glTF are read, which can be ignored, and which stop the reading.

use super::document::Document;
use crate::file::Fault;

/// Places one node's mesh many times.
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const QUANTIZATION: &str = "KHR_mesh_quantization";

/// An extension with one of these in its name moves no triangle.
const COSMETIC: &[&str] = &[
    "material",
    "texture",
    "technique",
    "light",
    "animation",
    "audio",
    "visibility",
    "xmp",
];

/// A way of packing meshes that is not read.
#[derive(Clone, Copy)]
pub(super) enum Compression {
    /// Leaves an accessor with no buffer view.
    Draco,
    /// Leaves a buffer with no URI.
    Meshopt,
}

impl Compression {
    /// What to tell the user, if one of `extensions` is this compression.
    pub(super) fn refusal(self, extensions: &[String]) -> Option<String> {
        let (name, ending) = match self {
            Self::Draco => ("Draco", "_draco_mesh_compression"),
            Self::Meshopt => ("meshopt", "_meshopt_compression"),
        };
        let extension = extensions.iter().find(|name| name.ends_with(ending))?;
        Some(format!(
            "{name} compression ({extension:.80}) is not read: export the level without it"
        ))
    }
}

/// Refuses a file whose triangles would be wrong or missing without an extension that is not read.
pub(super) fn check_required(document: &Document) -> Result<(), Fault> {
    let required = &document.extensions_required;
    let is_harmless = |name: &str| {
        [INSTANCING, QUANTIZATION].contains(&name)
            || COSMETIC.iter().any(|word| name.contains(word))
    };
    let refusal = (Compression::Draco.refusal(required))
        .or_else(|| Compression::Meshopt.refusal(required))
        .or_else(|| {
            let name = required.iter().find(|name| !is_harmless(name))?;
            Some(format!(
                "the extension {name:.80} is not read: export the level without it"
            ))
        });
    refusal.map_or(Ok(()), |cause| Err(Fault::new("extensionsRequired", cause)))
}
