//! Reads an accessor of any type as finite numbers, within one budget for the whole file.

use crate::Gltf;
use ::gltf::accessor::{Accessor, DataType};
use ::gltf::buffer::View;

/// Many meshes and clips may name one accessor, so a small file can ask for endless work.
const MOST_NUMBERS: usize = 24 << 20;

pub(super) struct Numbers<'a> {
    pub file: &'a Gltf,
    left: usize,
}

fn whole(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte))
}

fn number(bytes: &[u8], accessor: &Accessor) -> f32 {
    let bits = whole(bytes);
    let (value, most) = match accessor.data_type() {
        DataType::F32 => return f32::from_bits(bits),
        DataType::I8 => (f32::from(bits as i8), 127.0),
        DataType::I16 => (f32::from(bits as i16), 32767.0),
        DataType::U8 => (bits as f32, 255.0),
        DataType::U16 | DataType::U32 => (bits as f32, 65535.0),
    };
    if accessor.normalized() { (value / most).max(-1.0) } else { value }
}

impl<'a> Numbers<'a> {
    pub fn new(file: &'a Gltf) -> Self {
        Self { file, left: MOST_NUMBERS }
    }

    /// Counts work toward the budget.
    pub fn spend(&mut self, numbers: usize) -> Result<(), String> {
        let most = MOST_NUMBERS >> 20;
        let excess = || format!("its meshes and clips come to over {most} million numbers");
        self.left = self.left.checked_sub(numbers).ok_or_else(excess)?;
        Ok(())
    }

    /// The first `N` parts of each item. `what` is what they are, for a message.
    pub fn read<const N: usize>(
        &mut self,
        accessor: &Accessor,
        what: &str,
    ) -> Result<Vec<[f32; N]>, String> {
        let (index, width) = (accessor.index(), accessor.data_type().size());
        if accessor.dimensions().multiplicity() < N {
            return Err(format!("accessor {index} has too few parts to hold {what}"));
        }
        self.spend(accessor.count() * N)?;
        let item = |bytes: &[u8]| -> [f32; N] {
            std::array::from_fn(|part| number(&bytes[part * width..][..width], accessor))
        };
        let mut items = match accessor.view() {
            Some(view) => self
                .items(&view, accessor.offset(), accessor.size(), accessor.count())
                .map(item)
                .collect(),
            None => vec![[0.0; N]; accessor.count()],
        };
        if let Some(sparse) = accessor.sparse() {
            let (places, values, count) = (sparse.indices(), sparse.values(), sparse.count());
            self.spend(count * N)?;
            let places =
                self.items(&places.view(), places.offset(), places.index_type().size(), count);
            let values = self.items(&values.view(), values.offset(), accessor.size(), count);
            for (place, value) in places.zip(values) {
                let slot = items.get_mut(whole(place) as usize);
                *slot.ok_or_else(|| format!("accessor {index} sets an item that it lacks"))? =
                    item(value);
            }
        }
        match items.as_flattened().iter().all(|part| part.is_finite()) {
            true => Ok(items),
            false => Err(format!("accessor {index} holds {what} that are not numbers")),
        }
    }

    fn items(
        &self,
        view: &View,
        offset: usize,
        size: usize,
        count: usize,
    ) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let bytes = &self.file.buffers[view.buffer().index()][view.offset() + offset..];
        let stride = view.stride().unwrap_or(size);
        (0..count).map(move |item| &bytes[item * stride..][..size])
    }
}
