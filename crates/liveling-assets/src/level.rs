//! Reads a level from either kind of file.

use crate::{Gltf, LARGEST_MODEL, obj};
use glam::Vec3;
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Primitive, Semantic};
use liveling_nav::Level;

/// Reads the bytes of an OBJ or glTF file. `read` gives those of any file that it names.
/// An error starts with `name`.
pub fn read_level(
    name: &str,
    bytes: &[u8],
    read: &dyn Fn(&str) -> Result<Vec<u8>, String>,
) -> Result<Level, String> {
    let (named, lower) = (|why: String| format!("{name}: {why}"), name.to_lowercase());
    if bytes.len() > LARGEST_MODEL {
        return Err(named(format!("a level may be at most {} MB", LARGEST_MODEL >> 20)));
    }
    let triangles =
        if bytes.starts_with(b"glTF") || lower.ends_with(".gltf") || lower.ends_with(".glb") {
            Gltf::open(bytes, read).and_then(|file| scene(&file)).map_err(named)?
        } else if lower.ends_with(".obj") {
            // Only comments and names can be in another encoding, and neither matters here.
            let (text, ..) = encoding_rs::UTF_8.decode(bytes);
            obj::triangles(&text).map_err(|why| format!("{name}:{why}"))?
        } else {
            return Err(named("a level is an .obj, .glb or .gltf file".into()));
        };
    Level::new(triangles).map_err(named)
}

/// Every triangle of the scene, where its node puts it.
fn scene(file: &Gltf) -> Result<Vec<[Vec3; 3]>, String> {
    let (mut triangles, mut vertices) = (Vec::new(), 0);
    for (node, transform) in file.placed_nodes() {
        let Some(mesh) = node.mesh() else { continue };
        for primitive in mesh.primitives() {
            let count = |accessor: Option<gltf::Accessor>| accessor.map_or(0, |it| it.count());
            vertices += count(primitive.get(&Semantic::Positions)).max(count(primitive.indices()));
            Level::check_count(vertices / 3)?;
            let own =
                faces(file, &primitive).map_err(|why| format!("mesh {} {why}", mesh.index()))?;
            // A mirror turns faces over.
            let order = if transform.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            triangles
                .extend(own.iter().map(|it| order.map(|at| transform.transform_point3(it[at]))));
        }
    }
    Ok(triangles)
}

fn faces(file: &Gltf, primitive: &Primitive) -> Result<Vec<[Vec3; 3]>, String> {
    let shape = |accessor: gltf::Accessor| (accessor.dimensions(), accessor.data_type());
    let whole =
        |it| matches!(it, (Dimensions::Scalar, DataType::U8 | DataType::U16 | DataType::U32));
    if primitive.get(&Semantic::Positions).map(shape) != Some((Dimensions::Vec3, DataType::F32))
        || !primitive.indices().map(shape).is_none_or(whole)
    {
        return Err("has positions or indices of the wrong type".into());
    }
    let reader = primitive.reader(|buffer| file.data(buffer));
    let points: Vec<_> = reader.read_positions().into_iter().flatten().map(Vec3::from).collect();
    let point = |index: u32| {
        let missing = || format!("has the index {index}, but only {} vertices", points.len());
        points.get(index as usize).copied().ok_or_else(missing)
    };
    let corners = match reader.read_indices() {
        Some(indices) => indices.into_u32().map(point).collect::<Result<_, _>>()?,
        None => points,
    };
    let runs = corners.windows(3);
    Ok(match primitive.mode() {
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            runs.enumerate().map(|(at, it)| [it[at % 2], it[1 - at % 2], it[2]]).collect()
        }
        Mode::TriangleFan => runs.map(|it| [corners[0], it[1], it[2]]).collect(),
        _ => Vec::new(),
    })
}
