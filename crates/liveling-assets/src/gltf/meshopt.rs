//! Decompresses a view that meshoptimizer packed, as gltfpack and glTF-Transform do.

use super::{buffers, whole};
use bytemuck::{cast_slice, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::Value;

pub(super) const NAMES: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// What a buffer or a view says of its packing.
pub(super) fn extension(owner: &Value) -> Option<&Value> {
    NAMES.iter().find_map(|name| owner["extensions"].get(name))
}

/// `so_far` is what the file has unpacked to already.
pub(super) fn decode(packing: &Value, packed: &[u8], so_far: &[u8]) -> Result<Vec<u8>, String> {
    let damaged = || String::from("its meshopt data is damaged");
    let (count, stride) =
        whole(&packing["count"]).zip(whole(&packing["byteStride"])).ok_or_else(damaged)?;
    buffers::make_room(so_far, count.saturating_mul(stride))?;
    let bytes = match (packing["mode"].as_str(), stride) {
        (Some("ATTRIBUTES"), 4..=256) if stride.is_multiple_of(4) => {
            attributes(packed, count, stride, packing["filter"].as_str().unwrap_or("NONE"))
        }
        (Some(mode), 2 | 4) => indices(packed, count, mode).map(|all| {
            all.iter().flat_map(|it| it.to_le_bytes().into_iter().take(stride)).collect()
        }),
        _ => None,
    };
    bytes.ok_or_else(damaged)
}

fn attributes(packed: &[u8], count: usize, stride: usize, filter: &str) -> Option<Vec<u8>> {
    let mut words = vec![0_u32; count * stride / 4];
    vertexcodec::decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, packed).ok()?;
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(&mut words)),
        ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(&mut words),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(cast_slice_mut(&mut words)),
        ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(&mut words)),
        _ => return None,
    }
    Some(cast_slice(&words).to_vec())
}

fn indices(packed: &[u8], count: usize, mode: &str) -> Option<Vec<u32>> {
    let mut indices = vec![0; count];
    match mode {
        "TRIANGLES" if count.is_multiple_of(3) => {
            indexcodec::decode_index_buffer(&mut indices, packed).ok()?
        }
        "INDICES" => indexcodec::decode_index_sequence(&mut indices, packed).ok()?,
        _ => return None,
    }
    Some(indices)
}
