//! Reads accessors of any type as finite numbers, triangles and instances, within one budget for the whole file.

use crate::gltf::{Gltf, whole as index};
use ::gltf::accessor::{Accessor, DataType};
use ::gltf::buffer::View;
use ::gltf::mesh::Mode;
use ::gltf::{Node, Primitive};
use glam::{Mat4, Quat, Vec3};

/// Many meshes and clips may name one accessor, so a small file can ask for endless work.
const MOST_NUMBERS: usize = 48 << 20;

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

/// The turn that four numbers stand for, whatever their length.
pub(super) fn rotation(parts: [f32; 4]) -> Quat {
    // The squares are summed in order, so that a level lies in the same place on every processor.
    let scale = parts.iter().map(|it| it * it).sum::<f32>().sqrt().recip();
    if scale.is_finite() && scale > 0.0 {
        Quat::from_array(parts.map(|it| it * scale))
    } else {
        Quat::IDENTITY
    }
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

    /// The corners of a primitive that has so many vertices.
    pub fn triangles(
        &mut self,
        primitive: &Primitive,
        vertices: usize,
    ) -> Result<Vec<[u32; 3]>, String> {
        let corners: Vec<_> = match primitive.indices() {
            Some(it) => self.read(&it, "indices")?.iter().map(|&[it]| it as u32).collect(),
            None => (0..vertices as u32).collect(),
        };
        if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= vertices) {
            return Err(format!("a triangle names vertex {corner}, of {vertices}"));
        }
        let threes = corners.windows(3);
        Ok(match primitive.mode() {
            Mode::TriangleStrip => {
                threes.enumerate().map(|(at, it)| [it[at % 2], it[1 - at % 2], it[2]]).collect()
            }
            Mode::TriangleFan => threes.map(|it| [corners[0], it[1], it[2]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        })
    }

    /// Where each copy of a node's mesh is, in the node's space. There is one unless it is instanced.
    pub fn instances(&mut self, node: &Node) -> Result<Vec<Mat4>, String> {
        let file = self.file;
        let given = &file.json["nodes"][node.index()]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        let [at, turn, size] = ["TRANSLATION", "ROTATION", "SCALE"].map(|name| {
            let missing = || {
                format!("node {} names an accessor of instances that is not there", node.index())
            };
            given
                .get(name)
                .map(|it| {
                    index(it).and_then(|it| file.document.accessors().nth(it)).ok_or_else(missing)
                })
                .transpose()
        });
        let at = at?.map(|it| self.read::<3>(&it, "positions")).transpose()?.unwrap_or_default();
        let turn =
            turn?.map(|it| self.read::<4>(&it, "rotations")).transpose()?.unwrap_or_default();
        let size = size?.map(|it| self.read::<3>(&it, "scales")).transpose()?.unwrap_or_default();
        let count = at.len().max(turn.len()).max(size.len()).max(1);
        self.spend(16 * count)?;
        let instance = |copy: usize| {
            Mat4::from_scale_rotation_translation(
                size.get(copy).map_or(Vec3::ONE, |&it| it.into()),
                turn.get(copy).map_or(Quat::IDENTITY, |&it| rotation(it)),
                at.get(copy).map_or(Vec3::ZERO, |&it| it.into()),
            )
        };
        Ok((0..count).map(instance).collect())
    }

    fn items(
        &self,
        view: &View,
        offset: usize,
        size: usize,
        count: usize,
    ) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let bytes = &self.file.data[view.offset() + offset..];
        let stride = view.stride().unwrap_or(size);
        (0..count).map(move |item| &bytes[item * stride..][..size])
    }
}
