//! One primitive on its way to a mesh, while it still has its texture and all its weights.

use crate::texture::Texture;
use glam::{Vec2, Vec3};
use liveling_anim::{BoneId, Finish, Mesh, Morph, Shift, Skin, Vertex};
use liveling_formula::Colour;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Nodes, each with its share of a vertex. The shares sum to 1.
pub(super) type Weights = SmallVec<[(usize, f32); 4]>;

/// A vertex in the scene's space, at rest.
#[derive(Clone)]
pub(super) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// In linear light, before any texture.
    pub colour: Vec3,
    pub texel: Vec2,
    pub weights: Weights,
    /// For each morph, what it adds to the position and to the normal.
    pub shifts: Vec<[Vec3; 2]>,
}

pub(super) struct Patch {
    /// The node whose mesh it is part of.
    pub node: usize,
    pub corners: Vec<Corner>,
    pub triangles: Vec<[u32; 3]>,
    pub morphs: Vec<String>,
    /// The index of the picture that colours it.
    pub image: Option<usize>,
}

impl Corner {
    fn halfway(&self, other: &Self) -> Self {
        let weights = self.weights.iter().chain(&other.weights);
        let shifts = self.shifts.iter().zip(&other.shifts);
        Self {
            position: self.position.midpoint(other.position),
            normal: self.normal.midpoint(other.normal),
            colour: self.colour.midpoint(other.colour),
            texel: self.texel.midpoint(other.texel),
            weights: weights.map(|&(node, share)| (node, share / 2.0)).collect(),
            shifts: shifts.map(|(a, b)| [a[0].midpoint(b[0]), a[1].midpoint(b[1])]).collect(),
        }
    }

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

    /// Bakes a texture into the corners. Triangles are first quartered, up to `finest` times, for
    /// as long as their corners miss much of it.
    pub fn paint(&mut self, texture: &Texture, finest: u32) {
        for _ in 0..finest {
            if self.miscoloured(texture) {
                self.quarter();
            }
        }
        let mut sums = vec![(Vec3::ZERO, 0.0); self.corners.len()];
        for triangle in &self.triangles {
            for (&corner, colour) in triangle.iter().zip(self.samples(triangle, texture).1) {
                let sum = &mut sums[corner as usize];
                *sum = (sum.0 + colour, sum.1 + 1.0);
            }
        }
        for (corner, (sum, count)) in self.corners.iter_mut().zip(sums) {
            corner.colour *= sum / f32::max(count, 1.0);
        }
    }

    /// The colour in the middle, and near each corner: right at one it may be another island's.
    fn samples(&self, triangle: &[u32; 3], texture: &Texture) -> (Vec3, [Vec3; 3]) {
        let texels = triangle.map(|corner| self.corners[corner as usize].texel);
        let middle = texels.iter().sum::<Vec2>() / 3.0;
        (texture.at(middle), texels.map(|texel| texture.at(texel.lerp(middle, 0.25))))
    }

    fn miscoloured(&self, texture: &Texture) -> bool {
        let wrong = self.triangles.iter().filter(|triangle| {
            let (middle, corners) = self.samples(triangle, texture);
            middle.distance(corners.iter().sum::<Vec3>() / 3.0) > 0.12
        });
        wrong.count() * 50 > self.triangles.len()
    }

    fn quarter(&mut self) {
        let (corners, mut middles) = (&mut self.corners, FxHashMap::default());
        let mut middle = |a: u32, b: u32| {
            *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                corners.push(corners[a as usize].halfway(&corners[b as usize]));
                corners.len() as u32 - 1
            })
        };
        let quarters = self.triangles.iter().flat_map(|&[a, b, c]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        });
        self.triangles = quarters.collect();
    }

    /// `carriers` has the bone of each node.
    pub fn mesh(&self, carriers: &[BoneId]) -> Mesh {
        let vertices = self.corners.iter().map(|corner| Vertex {
            position: corner.position,
            normal: corner.normal.normalize_or(Vec3::Y),
            colour: Colour::from_linear(corner.colour.into()),
            finish: Finish::Cloth,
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
        }
    }
}
