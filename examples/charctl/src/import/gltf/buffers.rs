//! The bytes of a glTF file's buffers and views.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use gltf::json::{Buffer, Index, buffer::View};

use super::document::Document;
use super::extensions::Compression;
use super::uri;
use crate::file::{Fault, MAX_FILE_BYTES};

/// Loads each buffer when it is first needed, so one that only holds textures may be missing.
pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: BTreeMap<Index<Buffer>, Cow<'a, [u8]>>,
    loaded_bytes: u64,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        folder: &'a Path,
    ) -> Self {
        Self {
            document,
            binary_chunk,
            folder,
            loaded: BTreeMap::new(),
            loaded_bytes: 0,
        }
    }

    /// The bytes of a view, and the stride between its elements if it sets one.
    pub(super) fn view(
        &mut self,
        index: Index<View>,
        named_at: &str,
    ) -> Result<(&[u8], Option<usize>), Fault> {
        let view = self.document.views.get(index, named_at)?;
        let place = format!("bufferViews[{index}]");
        let buffer = (self.document.buffers).get(view.buffer, format_args!("{place}.buffer"))?;
        if !self.loaded.contains_key(&view.buffer) {
            let bytes = (self.load(view.buffer, buffer))
                .map_err(|cause| Fault::new(format!("buffers[{}]", view.buffer), cause))?;
            self.loaded.insert(view.buffer, bytes);
        }
        let bytes = &self.loaded[&view.buffer];
        let start = view.byte_offset.unwrap_or_default().0;
        let end = start.saturating_add(view.byte_length.0);
        if end > bytes.len() as u64 {
            let cause = format!("ends at byte {end}, and its buffer has {}", bytes.len());
            return Err(Fault::new(place, cause));
        }
        // Some writers give 0 for elements with no gaps between them.
        let stride = (view.byte_stride.map(|stride| stride.0)).filter(|&stride| stride > 0);
        Ok((&bytes[start as usize..end as usize], stride))
    }

    fn load(&mut self, index: Index<Buffer>, buffer: &Buffer) -> Result<Cow<'a, [u8]>, String> {
        let length = buffer.byte_length.0;
        self.loaded_bytes = self.loaded_bytes.saturating_add(length);
        if self.loaded_bytes > MAX_FILE_BYTES {
            return Err(format!(
                "takes the buffers past the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            ));
        }
        let bytes = match (&buffer.uri, self.binary_chunk) {
            (Some(uri), _) => Cow::Owned(uri::read(uri, self.folder, length)?),
            (None, Some(chunk)) if index.value() == 0 => Cow::Borrowed(chunk),
            (None, _) => {
                return Err(
                    (Compression::Meshopt.refusal(&self.document.extensions_used))
                        .unwrap_or_else(|| "has no `uri`, and is not a GLB's binary chunk".into()),
                );
            }
        };
        if (bytes.len() as u64) < length {
            return Err(format!(
                "cut short: `byteLength` is {length}, and it has {} bytes",
                bytes.len()
            ));
        }
        Ok(bytes)
    }
}
