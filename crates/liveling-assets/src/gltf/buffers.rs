//! Gathers a file's views into one buffer, and later leaves out those that a renderer does not need.

use super::{items, meshopt, objects, remove, whole};
use crate::{LARGEST_MODEL, ReadFile};
use base64::Engine;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use std::borrow::Cow;
use std::collections::BTreeSet;

/// In bytes. A few compressed ones can stand for any number.
const LARGEST_UNPACKED: usize = 2 * LARGEST_MODEL;

pub(super) fn path_of(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8_lossy().into()
}

pub(super) fn fetch(uri: &str, read: ReadFile) -> Result<Vec<u8>, String> {
    if !uri.starts_with("data:") {
        return read(&path_of(uri));
    }
    let digits = uri.split_once(";base64,").map(|parts| parts.1);
    let engine = base64::engine::general_purpose::STANDARD;
    digits.and_then(|digits| engine.decode(digits).ok()).ok_or("it is not valid base64".into())
}

/// Refuses more bytes than `data` has room for.
pub(super) fn make_room(data: &[u8], more: usize) -> Result<(), String> {
    let fits = data.len().saturating_add(more) <= LARGEST_UNPACKED;
    fits.then_some(()).ok_or_else(|| format!("it unpacks to over {} MB", LARGEST_UNPACKED >> 20))
}

/// The bytes that a view names in its buffer.
pub(super) fn slice<'a>(view: &Value, buffer: &'a [u8]) -> Option<&'a [u8]> {
    let offset = view.get("byteOffset").map_or(Some(0), whole)?;
    buffer.get(offset..)?.get(..whole(&view["byteLength"])?)
}

/// Makes a view hold these bytes, at the end of `data`.
fn store(view: &mut Value, data: &mut Vec<u8>, bytes: &[u8]) {
    data.resize(data.len().next_multiple_of(4), 0);
    (view["buffer"], view["byteOffset"], view["byteLength"]) =
        (0.into(), data.len().into(), bytes.len().into());
    data.extend(bytes);
}

/// Gives the index of a new view.
pub(crate) fn add_view(json: &mut Value, data: &mut Vec<u8>, bytes: &[u8]) -> usize {
    let mut views = match remove(json, "bufferViews") {
        Some(Value::Array(views)) => views,
        _ => Vec::new(),
    };
    let (mut view, index) = (json!({}), views.len());
    store(&mut view, data, bytes);
    views.push(view);
    json["bufferViews"] = views.into();
    index
}

pub(super) fn gather(
    json: &mut Value,
    blob: Option<&[u8]>,
    read: ReadFile,
) -> Result<Vec<u8>, String> {
    let (mut buffers, mut total) = (Vec::new(), 0);
    for (index, buffer) in items(&json["buffers"]).iter().enumerate() {
        let bytes = match buffer["uri"].as_str() {
            // It stands in for views that are compressed, and need not be there.
            _ if meshopt::extension(buffer).is_some_and(|it| it["fallback"] == true) => {
                buffers.push(Cow::default());
                continue;
            }
            Some(uri) => {
                Cow::Owned(fetch(uri, read).map_err(|why| format!("buffer {index}: {why}"))?)
            }
            None => Cow::Borrowed(blob.ok_or(format!("buffer {index} has no data"))?),
        };
        total += bytes.len();
        if total > LARGEST_MODEL {
            return Err(format!("its buffers pass {} MB", LARGEST_MODEL >> 20));
        } else if whole(&buffer["byteLength"]).is_none_or(|length| bytes.len() < length) {
            return Err(format!("buffer {index} is cut short"));
        }
        buffers.push(bytes);
    }
    let mut data = Vec::with_capacity(total);
    for (index, view) in objects(json, "bufferViews").enumerate() {
        let source = meshopt::extension(view).unwrap_or(view);
        let bytes = whole(&source["buffer"]).and_then(|it| slice(source, buffers.get(it)?));
        let mut bytes = Cow::Borrowed(bytes.ok_or(format!("view {index} runs past its buffer"))?);
        if let Some(packing) = meshopt::extension(view) {
            bytes = meshopt::decode(packing, &bytes, &data)
                .map_err(|why| format!("view {index}: {why}"))?
                .into();
            remove(view, "extensions");
        }
        make_room(&data, bytes.len())?;
        store(view, &mut data, &bytes);
    }
    Ok(data)
}

/// Every index under a key of this name.
fn indices_under(value: &Value, name: &str, found: &mut BTreeSet<usize>) {
    found.extend(value.get(name).and_then(whole));
    let within = value.as_object().into_iter().flat_map(|it| it.values()).chain(items(value));
    within.for_each(|part| indices_under(part, name, found));
}

/// The buffer, with only what the meshes, skins and pictures use. No index changes.
pub(super) fn compact(json: &mut Value, data: &[u8]) -> Vec<u8> {
    let primitives = || items(&json["meshes"]).iter().flat_map(|mesh| items(&mesh["primitives"]));
    let instances =
        items(&json["nodes"]).iter().map(|it| &it["extensions"]["EXT_mesh_gpu_instancing"]);
    let attributes = primitives().chain(instances).map(|it| &it["attributes"]);
    let sets = attributes.chain(primitives().flat_map(|it| items(&it["targets"])));
    let mut accessors: BTreeSet<_> =
        sets.filter_map(Value::as_object).flat_map(|it| it.values()).filter_map(whole).collect();
    indices_under(&json["meshes"], "indices", &mut accessors);
    indices_under(&json["skins"], "inverseBindMatrices", &mut accessors);
    for (_, accessor) in
        objects(json, "accessors").enumerate().filter(|it| !accessors.contains(&it.0))
    {
        for key in ["bufferView", "byteOffset", "sparse", "min", "max"] {
            remove(accessor, key);
        }
    }
    let (mut views, mut kept) = (BTreeSet::new(), Vec::new());
    ["accessors", "images"]
        .iter()
        .for_each(|list| indices_under(&json[list], "bufferView", &mut views));
    for (index, view) in objects(json, "bufferViews").enumerate() {
        let bytes = slice(view, data).filter(|_| views.contains(&index));
        if bytes.is_none() {
            *view = json!({});
        }
        store(view, &mut kept, bytes.unwrap_or(&[0]));
    }
    json["buffers"] = json!([{ "byteLength": kept.len() }]);
    kept
}
