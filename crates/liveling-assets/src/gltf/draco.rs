//! Decompresses the primitives that Draco packed.

use super::{add_view, buffers, named, objects, remove, remove_extension, whole};
use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex,
};
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub(super) const NAME: &str = "KHR_draco_mesh_compression";
/// The most vertices, and the most triangles, of one primitive.
const MOST: u64 = 3_000_000;

pub(super) fn decode(json: &mut Value, data: &mut Vec<u8>) -> Result<(), String> {
    let (mut packed, mut known) = (Vec::new(), BTreeSet::new());
    for (index, mesh) in objects(json, "meshes").enumerate() {
        for primitive in objects(mesh, "primitives") {
            let Some(packing) = remove_extension(primitive, NAME) else { continue };
            // Meshes that differ only in their material share their accessors.
            if known.insert(
                [&packing, &primitive["attributes"], &primitive["indices"]].map(Value::to_string),
            ) {
                packed.push((index, primitive.clone(), packing));
            }
        }
    }
    packed.iter().try_for_each(|(mesh, primitive, packing)| {
        unpack(json, data, primitive, packing).map_err(|why| format!("mesh {mesh}: {why}"))
    })
}

fn unpack(
    json: &mut Value,
    data: &mut Vec<u8>,
    primitive: &Value,
    packing: &Value,
) -> Result<(), String> {
    let damaged = || String::from("its Draco data is damaged");
    let view = named(&json["bufferViews"], &packing["bufferView"]);
    let limits = DecodeLimits::default().with_max_points(MOST).with_max_faces(MOST);
    let (mut source, mut mesh) = (
        DecoderBuffer::new(buffers::slice(view, data).ok_or_else(damaged)?).with_limits(limits),
        Mesh::new(),
    );
    MeshDecoder::new()
        .decode(&mut source, &mut mesh)
        .map_err(|why| format!("its Draco data cannot be read: {why}"))?;

    let corners = mesh.faces().iter().flatten().flat_map(|corner| corner.0.to_le_bytes());
    let mut arrays = vec![(&primitive["indices"], corners.collect(), 5125, 3 * mesh.num_faces())];
    for (semantic, id) in packing["attributes"].as_object().into_iter().flatten() {
        let attribute = whole(id).and_then(|id| mesh.attribute_by_unique_id(id as u32));
        let (bytes, component) =
            attribute.and_then(|it| values(it, mesh.num_points())).ok_or_else(damaged)?;
        arrays.push((&primitive["attributes"][semantic], bytes, component, mesh.num_points()));
    }
    for (index, bytes, component, count) in arrays.into_iter().filter(|it| !it.0.is_null()) {
        buffers::make_room(data, bytes.len())?;
        let view = add_view(json, data, &bytes);
        let accessor = whole(index).and_then(|index| json.get_mut("accessors")?.get_mut(index));
        let accessor = accessor.filter(|it| it.is_object()).ok_or_else(damaged)?;
        (accessor["bufferView"], accessor["componentType"], accessor["count"]) =
            (json!(view), json!(component), json!(count));
        remove(accessor, "byteOffset");
        if component == 5126 {
            remove(accessor, "normalized");
        }
    }
    Ok(())
}

/// The value at each point, and glTF's number for the type of its parts.
fn values(attribute: &PointAttribute, points: usize) -> Option<(Vec<u8>, u32)> {
    let (component, width) = match attribute.data_type() {
        DataType::Int8 => (5120, 1),
        DataType::Uint8 => (5121, 1),
        DataType::Int16 => (5122, 2),
        DataType::Uint16 => (5123, 2),
        DataType::Uint32 => (5125, 4),
        DataType::Float32 => (5126, 4),
        _ => return None,
    };
    let (stride, size) = (
        usize::try_from(attribute.byte_stride()).ok()?,
        width * usize::from(attribute.num_components()),
    );
    let mut bytes = Vec::with_capacity(points * size);
    for point in 0..points as u32 {
        let start = (attribute.mapped_index(PointIndex(point)).0 as usize).checked_mul(stride)?;
        bytes.extend(attribute.buffer().data().get(start..)?.get(..size)?);
    }
    Some((bytes, component))
}
