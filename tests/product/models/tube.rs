//! Writes a small glTF file: a textured square tube 4 m tall, which bends at its middle.

use serde_json::{Value, json};

/// Those of its foot and its top.
const COLOURS: [[u8; 3]; 2] = [[230, 120, 20], [20, 60, 240]];

pub fn glb() -> Vec<u8> {
    let (document, rest) = parts();
    packed(&document, &rest)
}

/// A binary glTF file of this JSON, and whatever is to follow it.
pub fn packed(document: &Value, rest: &[u8]) -> Vec<u8> {
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let lengths = [2, 20 + text.len() + rest.len(), text.len()].map(|it| (it as u32).to_le_bytes());
    [b"glTF", lengths.as_flattened(), b"JSON", &text, rest].concat()
}

/// The other way round.
pub fn unpacked(glb: &[u8]) -> (Value, Vec<u8>) {
    let (text, rest) =
        glb[20..].split_at(u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
    (serde_json::from_slice(text).unwrap(), rest.into())
}

/// The tube, after a change to its JSON.
pub fn changed(change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let (mut document, rest) = parts();
    change(&mut document);
    packed(&document, &rest)
}

fn floats(numbers: impl IntoIterator<Item = f32>) -> Vec<u8> {
    numbers.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// Each accessor's bytes, component type, shape and count. There are three rings of four vertices.
fn arrays() -> [(Vec<u8>, u32, &'static str, usize); 9] {
    let corners = [[1.0, 0.0], [0.0, -1.0], [-1.0, 0.0], [0.0, 1.0]];
    let vertices = || [0.0, 0.5, 1.0].into_iter().flat_map(|up| corners.map(|[x, z]| (x, up, z)));
    let faces = (0..8_u16).flat_map(|at| {
        let next = at / 4 * 4 + (at + 1) % 4;
        [at, next, next + 4, at, next + 4, at + 4]
    });
    let unbind = [0.0, -2.0].map(|y| glam::Mat4::from_translation(glam::Vec3::Y * y));
    let turns = [0.0, 0.6, 0.0].map(glam::Quat::from_rotation_z);
    [
        (faces.flat_map(u16::to_le_bytes).collect(), 5123, "SCALAR", 48),
        (floats(vertices().flat_map(|(x, up, z)| [x, 4.0 * up, z])), 5126, "VEC3", 12),
        (floats(vertices().flat_map(|(x, _, z)| [x, 0.0, z])), 5126, "VEC3", 12),
        (floats(vertices().flat_map(|(_, up, _)| [0.5, 0.2 + 0.6 * up])), 5126, "VEC2", 12),
        ([0, 1, 0, 0].repeat(12), 5121, "VEC4", 12),
        (floats(vertices().flat_map(|(_, up, _)| [1.0 - up, up, 0.0, 0.0])), 5126, "VEC4", 12),
        (floats(unbind.iter().flat_map(|it| it.to_cols_array())), 5126, "MAT4", 2),
        (floats([0.0, 1.0, 2.0]), 5126, "SCALAR", 3),
        (floats(turns.iter().flat_map(|it| it.to_array())), 5126, "VEC4", 3),
    ]
}

pub fn picture() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 16);
    encoder.set_color(png::ColorType::Rgb);
    let rows = COLOURS.map(|colour| colour.repeat(8)).concat();
    encoder.write_header().unwrap().write_image_data(&rows).unwrap();
    bytes
}

/// The JSON, and the binary chunk.
pub fn parts() -> (Value, Vec<u8>) {
    let (mut buffer, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut view = |bytes: &[u8]| {
        views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len()}));
        buffer.extend(bytes);
        buffer.resize(buffer.len().next_multiple_of(4), 0);
        views.len() - 1
    };
    for (bytes, component, shape, count) in arrays() {
        let view = view(&bytes);
        accessors.push(
            json!({"bufferView": view, "componentType": component, "type": shape, "count": count}),
        );
    }
    let image = view(&picture());
    (accessors[1]["min"], accessors[1]["max"]) = (json!([-1, 0, -1]), json!([1, 4, 1]));
    let attributes =
        json!({"POSITION": 1, "NORMAL": 2, "TEXCOORD_0": 3, "JOINTS_0": 4, "WEIGHTS_0": 5});
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 2]}],
        "nodes": [
            {"name": "root", "children": [1]},
            {"name": "tip", "translation": [0, 2, 0]},
            {"name": "tube", "mesh": 0, "skin": 0},
        ],
        "skins": [{"joints": [0, 1], "inverseBindMatrices": 6}],
        "meshes": [{
            "name": "tube",
            "primitives": [{"attributes": attributes, "indices": 0, "material": 0, "targets": [{"POSITION": 2}]}],
            "extras": {"targetNames": ["swollen"]},
        }],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": image, "mimeType": "image/png"}],
        "animations": [{
            "samplers": [{"input": 7, "output": 8}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}],
        }],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": buffer.len()}],
    });
    (document, [&(buffer.len() as u32).to_le_bytes(), b"BIN\0", &buffer[..]].concat())
}
