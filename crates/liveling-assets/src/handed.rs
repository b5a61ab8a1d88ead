//! What a game hands over from memory, as the glTF that the rest of this crate reads.

use crate::gltf::{Gltf, add_view, container};
use crate::skeleton::{MOST_BONES, Tree};
use crate::{Handling, Model, standing};
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

/// Tells a level that a game wrote from an artist's.
pub(crate) const LEVEL_GENERATOR: &str = "liveling, from a game's level";

/// A `.glb` of these triangles, and of an empty node for each marker: its name, where it is and its extras.
pub fn write_level<'a>(
    triangles: &[[Vec3; 3]],
    markers: impl Iterator<Item = (&'a str, Mat4, Value)>,
) -> Vec<u8> {
    let (mut json, mut data) =
        (json!({ "asset": { "version": "2.0", "generator": LEVEL_GENERATOR } }), Vec::new());
    let node = |(name, matrix, extras): (&str, Mat4, Value)| json!({ "name": name, "matrix": matrix.to_cols_array(), "extras": extras });
    let mut nodes: Vec<_> = markers.map(node).collect();
    let corners = || triangles.as_flattened().iter().copied();
    if let Some((least, most)) = corners().reduce(Vec3::min).zip(corners().reduce(Vec3::max)) {
        let bytes: Vec<_> =
            corners().flat_map(|it| it.to_array()).flat_map(f32::to_le_bytes).collect();
        let view = add_view(&mut json, &mut data, &bytes);
        json["accessors"] = json!([{
            "bufferView": view, "componentType": 5126, "type": "VEC3", "count": 3 * triangles.len(),
            "min": least.to_array(), "max": most.to_array(),
        }]);
        json["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": 0 } }] }]);
        json["buffers"] = json!([{ "byteLength": data.len() }]);
        nodes.push(json!({ "mesh": 0 }));
    }
    (json["scene"], json["scenes"]) =
        (0.into(), json!([{ "nodes": Vec::from_iter(0..nodes.len()) }]));
    json["nodes"] = nodes.into();
    container::pack(&json, &data)
}

impl Model {
    /// A person's bones with no mesh. Each is its name, its parent, and its rest from that parent or from
    /// the body's origin. Its nodes have the indices of its bones.
    pub fn of_skeleton(
        bones: &[(&str, Option<usize>, Mat4)],
        handling: &Handling,
    ) -> Result<Self, String> {
        if bones.len() > MOST_BONES {
            return Err(format!("it may have at most {MOST_BONES} bones, not {}", bones.len()));
        }
        let under = |parent| Vec::from_iter((0..bones.len()).filter(|&it| bones[it].1 == parent));
        let node = |(index, &(name, _, rest)): (usize, &(&str, _, Mat4))| json!({ "name": name, "matrix": rest.to_cols_array(), "children": under(Some(index)) });
        let json = json!({
            "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": under(None) }],
            "nodes": Vec::from_iter(bones.iter().enumerate().map(node)),
            "skins": [{ "joints": Vec::from_iter(0..bones.len()) }],
        });
        let file = Gltf::of_parts("", json, Vec::new(), Vec::new(), &|_| Ok(Vec::new()))?;
        let tree = Tree::new(&file);
        if tree.order.len() < bones.len() {
            return Err("some bone's parent is not among its bones, or hangs from that bone".into());
        }
        let mut model = Self::in_scene(&file, &tree, &vec![false; bones.len()], Some(handling))?;
        if let Some(joint) = model.missing_joint() {
            return Err(format!("no bone is its `{}`: name that one", joint.name()));
        }
        standing::stand(&mut model, handling)?;
        model.body.humanoid = model.humanoid();
        model
            .body
            .humanoid
            .as_ref()
            .ok_or("it does not stand upright with each joint hanging from the one before")?;
        Ok(model)
    }
}
