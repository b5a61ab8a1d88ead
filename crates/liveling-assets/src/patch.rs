//! One primitive on its way to a mesh, while it still has all its weights.

use glam::Vec3;
use liveling_anim::{BoneId, Finish, Mesh, Morph, Shift, Skin, Vertex};
use liveling_formula::Colour;
use smallvec::SmallVec;

/// Nodes, each with its share of a vertex. The shares sum to 1.
pub(super) type Weights = SmallVec<[(usize, f32); 4]>;

/// A vertex in the scene's space, at rest.
#[derive(Clone)]
pub(super) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// In linear light.
    pub colour: Vec3,
    pub weights: Weights,
    /// For each morph, what it adds to the position and to the normal.
    pub shifts: Vec<[Vec3; 2]>,
}

pub(super) struct Patch {
    pub corners: Vec<Corner>,
    pub triangles: Vec<[u32; 3]>,
    /// The names of the morphs that its shifts are for.
    pub morphs: Vec<String>,
}

impl Corner {
    /// The four bones that carry most of it.
    fn skin(&self, carriers: &[BoneId]) -> Skin {
        let mut shares = SmallVec::<[(BoneId, f32); 8]>::new();
        for &(node, share) in &self.weights {
            match shares.iter_mut().find(|known| known.0 == carriers[node]) {
                Some(known) => known.1 += share,
                None => shares.push((carriers[node], share)),
            }
        }
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares.resize(4, (BoneId(0), 0.0));
        let total: f32 = shares.iter().map(|share| share.1).sum();
        let mut weights: [u8; 4] =
            std::array::from_fn(|at| (shares[at].1 / total * 255.0).round() as u8);
        weights[0] = 255 - weights[1] - weights[2] - weights[3];
        Skin { bones: std::array::from_fn(|at| shares[at].0.0), weights }
    }
}

impl Patch {
    /// Gives each triangle corners of its own that face as it does, as glTF asks where a file has
    /// no normals.
    pub fn facet(&mut self) {
        let mut corners = Vec::with_capacity(self.triangles.len() * 3);
        for triangle in &mut self.triangles {
            let [a, b, c] = triangle.map(|corner| self.corners[corner as usize].position);
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            for corner in triangle {
                corners.push(Corner { normal, ..self.corners[*corner as usize].clone() });
                *corner = corners.len() as u32 - 1;
            }
        }
        self.corners = corners;
    }

    /// `carriers` has the bone of each node.
    pub fn mesh(&self, carriers: &[BoneId]) -> Mesh {
        let vertices = self.corners.iter().map(|corner| Vertex {
            position: corner.position,
            normal: corner.normal.normalize_or(Vec3::Y),
            colour: Colour::from_linear(corner.colour.into()),
            finish: Finish::Model,
            sway: 0.0,
            skin: corner.skin(carriers),
        });
        let morphs = self.morphs.iter().enumerate().map(|(index, name)| {
            let shifts = self.corners.iter().zip(0..).filter_map(|(corner, vertex)| {
                let [position, normal] = corner.shifts[index];
                (position != Vec3::ZERO).then_some(Shift { vertex, position, normal })
            });
            Morph { name: name.clone(), shifts: shifts.collect() }
        });
        Mesh {
            vertices: vertices.collect(),
            triangles: self.triangles.clone(),
            morphs: morphs.collect(),
            models: Vec::new(),
        }
    }
}
