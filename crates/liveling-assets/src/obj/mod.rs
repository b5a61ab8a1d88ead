//! Reads a Wavefront OBJ file as a glTF document, with a node for each of its objects.

mod materials;

use crate::ReadFile;
use crate::gltf::{Gltf, add_view};
use glam::Vec3;
use liveling_nav::Level;
use materials::Library;
use serde_json::{Value, json};
use std::io::Read;
use tobj::{LoadError, LoadOptions, Mesh, Model};

/// More corners than this in one face would take long to cut into triangles.
const MOST_CORNERS: usize = 256;

pub(crate) use materials::files_named;

/// Only comments and names can be in another encoding, and neither stops it from being read.
fn text_of(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// An error starts with its line, where that is known.
pub(super) fn open(name: &str, bytes: &[u8], read: ReadFile) -> Result<Gltf, String> {
    let text = text_of(bytes);
    let mut library = Library::read(&text, read);
    let textured =
        (!library.materials.is_empty()).then(|| parse(&statements(&text, true), &library));
    let models = if let Some(Ok(models)) = textured {
        models
    } else {
        parse(&statements(&text, false), &library).inspect(|_| {
            library.losses.extend(textured.map(|_| {
                "its texture coordinates or normals are damaged, so it has no textures".into()
            }));
        })?
    };
    let (mut json, mut data) = (json!({ "asset": { "version": "2.0" } }), Vec::new());
    let (mut nodes, mut meshes, mut accessors, mut count) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for object in models.chunk_by(|one, other| one.name == other.name) {
        let mut primitives = Vec::new();
        for Model { mesh, .. } in object {
            let corners = corners(mesh, &mut count)?;
            let mut primitive = json!({});
            for (semantic, shape, numbers) in
                attributes(mesh, &corners).into_iter().filter(|it| !it.2.is_empty())
            {
                let view = add_view(&mut json, &mut data, bytemuck::cast_slice(&numbers));
                primitive["attributes"][semantic] = accessors.len().into();
                accessors.push(json!({ "bufferView": view, "componentType": 5126, "type": shape, "count": corners.len() }));
            }
            if !library.materials.is_empty() {
                primitive["material"] = mesh.material_id.unwrap_or(library.materials.len()).into();
            }
            primitives.push(primitive);
        }
        nodes.push(json!({ "name": object[0].name, "mesh": meshes.len() }));
        meshes.push(json!({ "primitives": primitives }));
    }
    (json["nodes"], json["meshes"], json["accessors"]) =
        (Value::from(nodes), meshes.into(), accessors.into());
    let losses = library.add_to(&mut json);
    Gltf::of_parts(name, json, data, losses, read).map_err(|why| format!(" {why}"))
}

fn parse(text: &str, library: &Library) -> Result<Vec<Model>, String> {
    let options = LoadOptions { ignore_points: true, ignore_lines: true, ..LoadOptions::default() };
    let mut unread = b"mtllib all\n".as_slice().chain(text.as_bytes());
    let names =
        || library.materials.iter().zip(0..).map(|(it, index)| (it.name.clone(), index)).collect();
    let loaded =
        tobj::load_obj_buf(&mut unread, &options, |_| Ok((library.materials.clone(), names())));
    let (models, _) = loaded.map_err(|why| {
        let read = &text[..text.len() - unread.get_ref().1.len()];
        let stray = (why == LoadError::FaceVertexOutOfBounds).then(|| stray_index(text)).flatten();
        stray.unwrap_or_else(|| {
            fault(why, read.lines().count(), read.lines().last().unwrap_or_default())
        })
    })?;
    Ok(models)
}

fn position(mesh: &Mesh, corner: usize) -> Vec3 {
    Vec3::from_slice(&mesh.positions[3 * mesh.indices[corner] as usize..])
}

/// The corners of its triangles, as places in its lists of indices. `count` counts the file's triangles.
fn corners(mesh: &Mesh, count: &mut usize) -> Result<Vec<usize>, String> {
    let (mut corners, mut first, mut sides) = (Vec::new(), 0, mesh.face_arities.iter());
    while first < mesh.indices.len() {
        let sides = sides.next().map_or(3, |&sides| sides as usize);
        if sides > MOST_CORNERS {
            return Err(format!(" a face has at most {MOST_CORNERS} corners, not {sides}"));
        }
        let face: Vec<_> =
            (first..first + sides).map(|corner| (position(mesh, corner), corner)).collect();
        if let Some((corner, _)) = face.iter().find(|it| !it.0.is_finite()) {
            return Err(format!(" a face has a corner that is not a number: {corner}"));
        }
        (first, *count) = (first + sides, *count + sides.saturating_sub(2));
        Level::check_count(*count).map_err(|why| format!(" {why}"))?;
        cut(face, &mut corners);
    }
    Ok(corners)
}

/// Each has no numbers if any corner lacks them.
fn attributes(mesh: &Mesh, corners: &[usize]) -> [(&'static str, &'static str, Vec<f32>); 3] {
    let gathered = |numbers: &[f32], indices: &[u32], size: usize| {
        let own =
            |&corner: &usize| numbers.get(size * *indices.get(corner)? as usize..)?.get(..size);
        corners.iter().map(own).collect::<Option<Vec<_>>>().unwrap_or_default().concat()
    };
    let mut texels = gathered(&mesh.texcoords, &mesh.texcoord_indices, 2);
    // In glTF a picture's rows run down.
    texels.iter_mut().skip(1).step_by(2).for_each(|v| *v = 1.0 - *v);
    [
        ("POSITION", "VEC3", gathered(&mesh.positions, &mesh.indices, 3)),
        ("NORMAL", "VEC3", gathered(&mesh.normals, &mesh.normal_indices, 3)),
        ("TEXCOORD_0", "VEC2", texels),
    ]
}

/// Only the statements that are used, each on the line where it ends, so that no other can be at fault.
fn statements(text: &str, textured: bool) -> String {
    let (mut kept, mut statement) = (String::new(), String::new());
    for line in text.split('\n') {
        // Files that were joined together have a byte order mark in the middle.
        let line = line.split('#').next().unwrap_or(line).trim_start_matches('\u{feff}').trim_end();
        statement.extend([line.trim_end_matches('\\'), " "]);
        if !line.ends_with('\\') {
            let mut words = statement.split_whitespace().peekable();
            let (verb, most) = match (words.next(), words.peek()) {
                (Some("v" | "V"), _) => ("v", 3),
                (Some("f" | "F"), _) => ("f", usize::MAX),
                (Some(verb @ ("vt" | "vn")), _) if textured => (verb, 3),
                (Some(verb @ ("o" | "g" | "usemtl")), Some(_)) => (verb, usize::MAX),
                _ => ("", 0),
            };
            let words = words.take(most).filter_map(|it| {
                if verb == "f" && !textured { it.split('/').next() } else { Some(it) }
            });
            kept.extend([verb].into_iter().chain(words.flat_map(|word| [" ", word])));
            statement.clear();
        }
        kept.push('\n');
    }
    kept
}

/// The parser finds an index past the end only once it has read every face, and so has no line for it.
fn stray_index(text: &str) -> Option<String> {
    let count = text.lines().filter(|line| line.starts_with('v')).count();
    text.lines().zip(1..).find_map(|(line, number)| {
        let mut indices = line.strip_prefix('f')?.split(' ').flat_map(str::parse::<usize>);
        let index = indices.find(|&index| index > count)?;
        Some(format!("{number}: this face names vertex {index}, but there are only {count}"))
    })
}

/// The parser had got as far as this `line`, whose number is given.
fn fault(why: LoadError, number: usize, line: &str) -> String {
    let line: String = line.chars().take(60).flat_map(char::escape_debug).collect();
    let hint = if line.contains(',') { ": write decimals with a point" } else { "" };
    match why {
        LoadError::PositionParseError => format!("{number}: `{line}` is not three numbers{hint}"),
        LoadError::FaceParseError => format!("{number}: `{line}` is not a list of vertices"),
        LoadError::FaceVertexOutOfBounds => {
            " a face names a vertex that is not there: they count from 1".into()
        }
        why => format!(" {why}"),
    }
}

/// Cuts off one ear after another, so that an L-shaped floor does not grow across its corner.
/// A convex face comes out as a fan from its first corner.
fn cut(mut face: Vec<(Vec3, usize)>, corners: &mut Vec<usize>) {
    let spokes = face.windows(2).map(|pair| (pair[0].0 - face[0].0).cross(pair[1].0 - face[0].0));
    let normal: Vec3 = spokes.sum();
    let turn = |from: Vec3, to: Vec3, point: Vec3| (to - from).cross(point - from).dot(normal);
    while face.len() > 2 {
        let ear = |tip: usize| [tip - 1, tip, tip + 1].map(|at| face[at % face.len()]);
        let is_ear = |&tip: &usize| {
            let [a, b, c] = ear(tip).map(|corner| corner.0);
            let inside = |&(point, _): &(Vec3, usize)| {
                ![a, b, c].contains(&point)
                    && turn(a, b, point).min(turn(b, c, point)).min(turn(c, a, point)) >= 0.0
            };
            turn(a, b, c) > 0.0 && !face.iter().any(inside)
        };
        let tip = (1..=face.len()).find(is_ear).unwrap_or(1);
        corners.extend(ear(tip).map(|corner| corner.1));
        face.remove(tip % face.len());
    }
}
