//! Writes a body as a binary glTF file: its meshes, morphs, skeleton and clips.

mod animation;
mod buffer;
mod surface;

use buffer::Buffer;
use liveling_anim::{Clip, Mesh, Rig};
use serde_json::{Value, json};
use surface::Materials;

/// One mesh of a [`ExportedBody`], which becomes a node of its own.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// The node's name.
    pub name: String,
    /// On the puppet's rig.
    pub mesh: Mesh,
    /// For each triangle, or for none: whether it is in the file but not drawn.
    pub hidden: Vec<bool>,
}

impl Part {
    /// With nothing hidden.
    pub fn new(name: &str, mesh: Mesh) -> Self {
        Self { name: name.into(), mesh, hidden: Vec::new() }
    }
}

/// All that a file holds. It stands on y = 0, in metres, and faces +z.
#[derive(Clone, Debug, Default)]
pub struct ExportedBody {
    /// The scene's name.
    pub name: String,
    /// It may have no bones.
    pub rig: Rig,
    /// Those with no triangle are left out.
    pub parts: Vec<Part>,
    /// Their morphs are those of the first part.
    pub clips: Vec<Clip>,
}

impl ExportedBody {
    /// The bytes of a `.glb` file. Its nodes are the bones in order, their root, then the parts.
    pub fn to_glb(&self) -> Vec<u8> {
        let (mut buffer, mut materials) = (Buffer::default(), Materials::default());
        let (mut nodes, mut skins, mut scene) = (Vec::new(), Vec::new(), Vec::new());
        let rigged = !self.rig.bones.is_empty();
        if rigged {
            nodes = skeleton(&self.rig);
            skins.push(skin(&self.rig, &mut buffer));
            scene.push(nodes.len() - 1);
        }
        let (mut meshes, mut placed) = (Vec::new(), Vec::new());
        for part in self.parts.iter().filter(|part| !part.mesh.triangles.is_empty()) {
            let mut node = json!({"name": part.name, "mesh": meshes.len()});
            if rigged {
                node["skin"] = json!(0);
            }
            meshes.push(surface::mesh(part, rigged, &mut buffer, &mut materials));
            placed.push((nodes.len(), &part.mesh));
            scene.push(nodes.len());
            nodes.push(node);
        }
        let clips = self.clips.iter();
        let animations = clips.filter_map(|clip| animation::write(clip, &placed, &mut buffer));
        let animations: Vec<_> = animations.collect();
        buffer.into_glb(json!({
            "asset": {"version": "2.0", "generator": concat!("liveling ", env!("CARGO_PKG_VERSION"))},
            "scene": 0,
            "scenes": [without_empty_lists(json!({"name": self.name, "nodes": scene}))],
            "nodes": nodes,
            "meshes": meshes,
            "materials": materials.into_json(),
            "skins": skins,
            "animations": animations,
        }))
    }
}

/// glTF forbids an empty list wherever it allows the key to be left out.
fn without_empty_lists(mut object: Value) -> Value {
    if let Value::Object(keys) = &mut object {
        keys.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
    }
    object
}

fn skeleton(rig: &Rig) -> Vec<Value> {
    let children = |parent: Option<usize>| {
        let is_child = |&bone: &usize| rig.bones[bone].parent.map(|it| it.index()) == parent;
        (0..rig.bones.len()).filter(is_child).collect::<Vec<_>>()
    };
    let bones = rig.bones.iter().enumerate().map(|(index, bone)| {
        without_empty_lists(json!({
            "name": bone.name,
            "translation": bone.rest.translation,
            "rotation": bone.rest.rotation.normalize(),
            "scale": bone.rest.scale,
            "children": children(Some(index)),
        }))
    });
    bones.chain([json!({"name": "armature", "children": children(None)})]).collect()
}

fn skin(rig: &Rig, buffer: &mut Buffer) -> Value {
    let unbind = rig.bind_pose().into_iter().map(|bind| glam::Mat4::from(bind.inverse()));
    let unbind: Vec<_> = unbind.map(|matrix| matrix.to_cols_array()).collect();
    json!({
        "joints": (0..rig.bones.len()).collect::<Vec<_>>(),
        "skeleton": rig.bones.len(),
        "inverseBindMatrices": buffer.accessor(&unbind, buffer::Usage::Plain),
    })
}
