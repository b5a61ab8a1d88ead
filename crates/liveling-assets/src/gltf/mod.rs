//! Opens a glTF file, and checks it so far that reading its numbers cannot fail.
//!
//! Every ordinary file is first brought into one plain form: a single buffer that holds its pictures
//! and its decompressed geometry, and a single scene. The engine reads that, and so does a renderer.

mod buffers;
pub(crate) mod container;
mod draco;
mod extensions;
mod meshopt;
mod pictures;
mod repair;
mod validation;

use crate::ReadFile;
use ::gltf::{Document, Node};
pub(crate) use buffers::add_view;
use liveling_anim::{ModelFile, mesh_hash};
use serde_json::Value;
use std::sync::{Arc, OnceLock};

/// A glTF file in which every index, view and accessor is within bounds.
///
/// Whoever reads an accessor must still see that its type is the one that they expect.
pub(crate) struct Gltf {
    pub name: String,
    /// What it says, without its extensions and extras.
    pub document: Document,
    /// All that it says.
    pub json: Value,
    /// Its one buffer.
    pub data: Vec<u8>,
    /// What it has that will not be shown.
    pub losses: Vec<String>,
    drawn: OnceLock<Arc<ModelFile>>,
}

/// The items of a list. Anything else has none.
pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The objects in the list under a key.
fn objects<'a>(owner: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    owner
        .get_mut(key)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .filter(|it| it.is_object())
}

fn remove(owner: &mut Value, key: &str) -> Option<Value> {
    owner.as_object_mut()?.remove(key)
}

fn remove_extension(owner: &mut Value, name: &str) -> Option<Value> {
    remove(owner.get_mut("extensions")?, name)
}

/// An index or a size.
pub(crate) fn whole(number: &Value) -> Option<usize> {
    number.as_u64().and_then(|it| u32::try_from(it).ok()).map(|it| it as usize)
}

/// The item of a list that an index names, or null.
pub(crate) fn named<'a>(list: &'a Value, index: &Value) -> &'a Value {
    whole(index).map_or(&Value::Null, |index| &list[index])
}

impl Gltf {
    /// `read` gives the bytes of a file that this one names, by its path from this one.
    pub fn open(name: &str, bytes: &[u8], read: ReadFile) -> Result<Self, String> {
        let (mut json, blob) = container::unpack(bytes)?;
        let losses = extensions::review(&mut json)?;
        let mut data = buffers::gather(&mut json, blob, read)?;
        draco::decode(&mut json, &mut data)?;
        Self::of_parts(name, json, data, losses, read)
    }

    /// Takes a document whose views all lie in `data`.
    pub fn of_parts(
        name: &str,
        mut json: Value,
        mut data: Vec<u8>,
        mut losses: Vec<String>,
        read: ReadFile,
    ) -> Result<Self, String> {
        repair::mend(&mut json, &mut losses);
        pictures::embed(&mut json, &mut data, read, &mut losses);
        json["buffers"] = serde_json::json!([{ "byteLength": data.len() }]);
        let document = validation::document(&json)?;
        Ok(Self { name: name.into(), document, json, data, losses, drawn: OnceLock::new() })
    }

    /// The other files that hold this one's buffers and pictures. None if it is no glTF file.
    pub fn files_named(bytes: &[u8]) -> Vec<String> {
        let (json, _) = container::unpack(bytes).unwrap_or_default();
        let named = items(&json["buffers"]).iter().chain(items(&json["images"]));
        let addresses = named.filter_map(|it| it["uri"].as_str());
        addresses.filter(|uri| !uri.starts_with("data:")).map(buffers::path_of).collect()
    }

    /// Each node of the scene after its parent.
    pub fn nodes(&self) -> Vec<Node<'_>> {
        let mut order: Vec<_> = self.document.scenes().flat_map(|scene| scene.nodes()).collect();
        let mut next = 0;
        while let Some(parent) = order.get(next).cloned() {
            order.extend(parent.children());
            next += 1;
        }
        order
    }

    /// What a renderer is given. The clips are left out, since the engine plays them.
    pub fn drawn(&self) -> Arc<ModelFile> {
        Arc::clone(self.drawn.get_or_init(|| {
            let mut json = self.json.clone();
            remove(&mut json, "animations");
            let data = buffers::compact(&mut json, &self.data);
            let names = items(&json["extensionsUsed"]).iter().filter_map(Value::as_str);
            let (extensions, glb) =
                (names.map(String::from).collect(), container::pack(&json, &data));
            Arc::new(ModelFile { name: self.name.clone(), hash: mesh_hash(&glb), glb, extensions })
        }))
    }
}
