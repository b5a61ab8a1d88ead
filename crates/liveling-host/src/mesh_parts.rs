//! A body's mesh in the arrays that game engines take.

use liveling_anim::{Body, Mesh, Vertex};

/// Some of a mesh's triangles, ready to upload. The fields are as the methods of [`Mesh`](crate::view::Mesh).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshPart {
    /// For each vertex.
    pub positions: Vec<[f32; 3]>,
    /// Likewise.
    pub normals: Vec<[f32; 3]>,
    /// Likewise, in sRGB.
    pub colours: Vec<[u8; 3]>,
    /// Likewise.
    pub bone_indices: Vec<[u16; 4]>,
    /// Likewise.
    pub bone_weights: Vec<[f32; 4]>,
    /// Anticlockwise when seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Each morph that moves it: its index among the figure's weights, and what it adds to each position.
    pub morphs: Vec<(usize, Vec<[f32; 3]>)>,
}

/// The face, what only correctives move, and the rest. Apart, their morphs take a fraction of the memory.
pub(crate) fn split(body: &Body) -> Vec<MeshPart> {
    let mut ranks = vec![0; body.mesh.vertices.len()];
    for (index, morph) in body.mesh.morphs.iter().enumerate() {
        let rank = if body.correctives.iter().any(|it| it.morph == index) { 1 } else { 2 };
        morph
            .shifts
            .iter()
            .for_each(|it| ranks[it.vertex as usize] = rank.max(ranks[it.vertex as usize]));
    }
    let rank_of = |corners: &[u32; 3]| corners.iter().map(|&it| ranks[it as usize]).max();
    let part = |rank| {
        body.mesh
            .keeping(body.mesh.triangles.iter().copied().filter(|it| rank_of(it) == Some(rank)))
    };
    (0..3).map(part).filter(|it| !it.triangles.is_empty()).map(MeshPart::of).collect()
}

impl MeshPart {
    fn of(Mesh { vertices, triangles, morphs, .. }: Mesh) -> Self {
        fn each<T>(vertices: &[Vertex], part: fn(&Vertex) -> T) -> Vec<T> {
            vertices.iter().map(part).collect()
        }
        let moving = morphs.iter().enumerate().filter(|it| !it.1.shifts.is_empty());
        let dense = moving.map(|(index, morph)| {
            let mut shifts = vec![[0.0; 3]; vertices.len()];
            morph.shifts.iter().for_each(|it| shifts[it.vertex as usize] = it.position.into());
            (index, shifts)
        });
        Self {
            positions: each(&vertices, |it| it.position.into()),
            normals: each(&vertices, |it| it.normal.into()),
            colours: each(&vertices, |it| it.colour.0),
            bone_indices: each(&vertices, |it| it.skin.bones),
            bone_weights: each(&vertices, |it| it.skin.weights.map(|it| f32::from(it) / 255.0)),
            morphs: dense.collect(),
            triangles,
        }
    }
}
