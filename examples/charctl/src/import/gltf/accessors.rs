//! The numbers of a glTF file's accessors: interleaved, quantised or sparse.

use std::collections::BTreeMap;
use std::rc::Rc;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, buffer::View};

use super::buffers::Buffers;
use super::document::Document;
use super::extensions::Compression;
use crate::file::Fault;
use crate::scene::MAX_PIECES;

/// The most numbers in all accessors that are read. A triangle needs 12 at most.
const MAX_NUMBERS: u64 = 16 * MAX_PIECES as u64;

/// Decodes each accessor once, however many primitives share it.
pub(super) struct Accessors<'a> {
    document: &'a Document,
    buffers: Buffers<'a>,
    decoded: BTreeMap<Index<Accessor>, Rc<Vec<f64>>>,
    numbers: u64,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document, buffers: Buffers<'a>) -> Self {
        Self {
            document,
            buffers,
            decoded: BTreeMap::new(),
            numbers: 0,
        }
    }

    /// The components of every element, in order. The accessor must be of type `kind`.
    pub(super) fn read(
        &mut self,
        index: Index<Accessor>,
        kind: Type,
        named_at: &str,
    ) -> Result<Rc<Vec<f64>>, Fault> {
        let accessor = self.document.accessors.get(index, named_at)?;
        let place = format!("accessors[{index}]");
        if accessor.type_ != Checked::Valid(kind) {
            let kind = format!("{kind:?}").to_uppercase();
            return Err(Fault::new(named_at, format!("{place} is not a {kind}")));
        }
        if !self.decoded.contains_key(&index) {
            let numbers = self.decode(accessor, kind.multiplicity(), &place)?;
            self.decoded.insert(index, Rc::new(numbers));
        }
        Ok(self.decoded[&index].clone())
    }

    fn decode(
        &mut self,
        accessor: &Accessor,
        width: usize,
        place: &str,
    ) -> Result<Vec<f64>, Fault> {
        let Checked::Valid(component) = accessor.component_type else {
            return Err(Fault::new(place, "has an unknown `componentType`"));
        };
        let numbers = accessor.count.0.saturating_mul(width as u64);
        self.numbers = self.numbers.saturating_add(numbers);
        if self.numbers > MAX_NUMBERS {
            let cause = format!("takes the accessors past the limit of {MAX_NUMBERS} numbers");
            return Err(Fault::new(place, cause));
        }
        let layout = Layout {
            offset: accessor.byte_offset.unwrap_or_default().0,
            count: accessor.count.0 as usize,
            width,
            component: component.0,
            normalized: accessor.normalized,
        };
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.unpack(view, layout, place)?,
            None if accessor.sparse.is_some() => vec![0.0; numbers as usize],
            None => match Compression::Draco.refusal(&self.document.extensions_used) {
                Some(cause) => return Err(Fault::new(place, cause)),
                None => vec![0.0; numbers as usize],
            },
        };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(&mut numbers, sparse, layout, &format!("{place}.sparse"))?;
        }
        Ok(numbers)
    }

    /// Replaces the elements that a sparse accessor lists.
    fn substitute(
        &mut self,
        numbers: &mut [f64],
        sparse: &Sparse,
        dense: Layout,
        place: &str,
    ) -> Result<(), Fault> {
        let Checked::Valid(component) = sparse.indices.component_type else {
            return Err(Fault::new(place, "has an unknown `componentType`"));
        };
        if sparse.count.0 > dense.count as u64 {
            let cause = format!("replaces {} elements of {}", sparse.count.0, dense.count);
            return Err(Fault::new(place, cause));
        }
        let values = Layout {
            offset: sparse.values.byte_offset.0,
            count: sparse.count.0 as usize,
            ..dense
        };
        let indices = Layout {
            offset: sparse.indices.byte_offset.0,
            width: 1,
            component: component.0,
            normalized: false,
            ..values
        };
        let indices = self.unpack(
            sparse.indices.buffer_view,
            indices,
            &format!("{place}.indices"),
        )?;
        let values = self.unpack(
            sparse.values.buffer_view,
            values,
            &format!("{place}.values"),
        )?;
        for (index, value) in indices.into_iter().zip(values.chunks_exact(dense.width)) {
            let Some(element) = numbers.chunks_exact_mut(dense.width).nth(index as usize) else {
                let cause = format!(
                    "there is no element {index}: there are {}, counted from 0",
                    dense.count
                );
                return Err(Fault::new(format!("{place}.indices"), cause));
            };
            element.copy_from_slice(value);
        }
        Ok(())
    }

    fn unpack(
        &mut self,
        view: Index<View>,
        layout: Layout,
        place: &str,
    ) -> Result<Vec<f64>, Fault> {
        let (bytes, stride) = self.buffers.view(view, &format!("{place}.bufferView"))?;
        (layout.unpack(bytes, stride)).map_err(|cause| Fault::new(place, cause))
    }
}

/// How elements lie in a buffer view.
#[derive(Clone, Copy)]
struct Layout {
    offset: u64,
    count: usize,
    /// The components in one element.
    width: usize,
    component: ComponentType,
    /// Whether an integer stands for a share of its type's greatest value.
    normalized: bool,
}

impl Layout {
    fn unpack(self, view: &[u8], stride: Option<usize>) -> Result<Vec<f64>, String> {
        let size = self.width * self.component.size();
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!(
                "an element has {size} bytes, and its buffer view's stride is {stride}"
            ));
        }
        let Some(last) = self.count.checked_sub(1) else {
            return Ok(Vec::new());
        };
        let end = u128::from(self.offset) + last as u128 * stride as u128 + size as u128;
        if end > view.len() as u128 {
            return Err(format!(
                "ends at byte {end}, and its buffer view has {}",
                view.len()
            ));
        }
        let elements = view[self.offset as usize..end as usize].chunks(stride);
        Ok(elements
            .flat_map(|element| element[..size].chunks_exact(self.component.size()))
            .map(|bytes| self.number(bytes))
            .collect())
    }

    fn number(self, bytes: &[u8]) -> f64 {
        let bits = (bytes.iter().rev()).fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let (value, greatest): (f64, f64) = match self.component {
            ComponentType::F32 => return f32::from_bits(bits).into(),
            ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
            ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
            ComponentType::U8 => (bits.into(), u8::MAX.into()),
            ComponentType::U16 => (bits.into(), u16::MAX.into()),
            ComponentType::U32 => (bits.into(), u32::MAX.into()),
        };
        if self.normalized {
            (value / greatest).max(-1.0)
        } else {
            value
        }
    }
}
