//! Colours regions of a mesh. Triangles are cut along a region's border, so it is crisp with no
//! texture.

use glam::Vec3;
use liveling_anim::{Mesh, Vertex};
use liveling_formula::Colour;
use std::collections::BTreeMap;

/// Gives `colour` to the part of the surface where `region` is negative.
pub fn paint(mesh: &mut Mesh, colour: Colour, region: impl Fn(Vec3) -> f32) {
    let Mesh { vertices, triangles, .. } = mesh;
    let depths: Vec<f32> = vertices.iter().map(|vertex| region(vertex.position)).collect();
    let inside = |vertex: u32| depths[vertex as usize] < 0.0;
    for (vertex, _) in vertices.iter_mut().zip(&depths).filter(|(_, depth)| **depth < 0.0) {
        vertex.colour = colour;
    }

    // An edge that crosses the border gains two vertices there. This gives the one on `near`'s side.
    let mut cuts = BTreeMap::new();
    let mut cut = |near: u32, far: u32| {
        let edge = if inside(near) { [near, far] } else { [far, near] };
        let painted = *cuts.entry(edge).or_insert_with(|| {
            let [from, to] = edge.map(|end| vertices[end as usize]);
            let [deep, shallow] = edge.map(|end| depths[end as usize]);
            let share = (deep / (deep - shallow)).clamp(0.01, 0.99);
            let position = from.position.lerp(to.position, share);
            let normal = from.normal.lerp(to.normal, share).normalize_or(to.normal);
            vertices.extend([from, to].map(|end| Vertex { position, normal, ..end }));
            vertices.len() as u32 - 2
        });
        painted + u32::from(!inside(near))
    };
    for index in 0..triangles.len() {
        let mut corners = triangles[index];
        let sides = corners.map(inside);
        let alone =
            (0..3).find(|&i| sides[i] != sides[(i + 1) % 3] && sides[i] != sides[(i + 2) % 3]);
        if let Some(alone) = alone {
            corners.rotate_left(alone);
            let [tip, left, right] = corners;
            triangles[index] = [tip, cut(tip, left), cut(tip, right)];
            triangles.push([cut(left, tip), left, right]);
            triangles.push([cut(left, tip), right, cut(right, tip)]);
        }
    }
}

/// Mixes in `colour` with no border, by a `share` from 0 to 1.
pub fn blush(mesh: &mut Mesh, colour: Colour, share: impl Fn(Vec3) -> f32) {
    for vertex in &mut mesh.vertices {
        vertex.colour = vertex.colour.mix(colour, share(vertex.position));
    }
}
