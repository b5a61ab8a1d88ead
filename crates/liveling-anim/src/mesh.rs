//! Skinned, coloured triangles, and the bytes in which they reach a viewer.

use crate::{BoneId, ModelInstance, Morph, Shift, morph};
use glam::Vec3;
use liveling_formula::Colour;

/// How a surface takes the light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Finish {
    /// Soft, like felt, and outlined.
    #[default]
    Matte,
    /// With a highlight, and outlined.
    Glossy,
    /// Its own colour in any light.
    Flat,
    /// Lit, with no outline.
    Plain,
    /// Level, rippling and open to shadows.
    Water,
    /// A person's skin: soft, and warm where the light turns to shade.
    Skin,
    /// What a person wears: soft, with no shine.
    Cloth,
    /// With a broad sheen.
    Hair,
    /// Wet, with a catch-light from wherever it is seen.
    Eye,
    /// Part of a [`ModelInstance`], whose file says how it looks.
    Model,
}

/// The bones that carry a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skin {
    /// Indices into the rig.
    pub bones: [u16; 4],
    /// Each bone's share. They sum to 255.
    pub weights: [u8; 4],
}

impl Skin {
    /// Carried by one bone alone.
    pub const fn rigid(bone: BoneId) -> Self {
        Self { bones: [bone.0, 0, 0, 0], weights: [255, 0, 0, 0] }
    }
}

/// One corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In the body's space, at rest.
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    /// Before lighting.
    pub colour: Colour,
    /// The same at all three corners of a triangle.
    pub finish: Finish,
    /// From 0 to 1: how far the wind moves it or, on water, how near the shore it lies.
    pub sway: f32,
    /// Ignored in a body with no bones.
    pub skin: Skin,
}

/// Triangles that wind anticlockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Indices into the corners.
    pub triangles: Vec<[u32; 3]>,
    /// Its morph targets.
    pub morphs: Vec<Morph>,
    /// The files that are drawn in place of the triangles whose finish is [`Finish::Model`].
    pub models: Vec<ModelInstance>,
}

impl Mesh {
    /// Adds another mesh's triangles to this one. Morphs of the same name become one.
    pub fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.models.extend_from_slice(&other.models);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|i| i + first)));
        for Morph { name, shifts } in &other.morphs {
            let index = self.morph(name).unwrap_or_else(|| {
                self.morphs.push(Morph { name: name.clone(), shifts: Vec::new() });
                self.morphs.len() - 1
            });
            let moved = shifts.iter().map(|&shift| Shift { vertex: shift.vertex + first, ..shift });
            self.morphs[index].shifts.extend(moved);
        }
    }

    /// The index of the morph of this name.
    pub fn morph(&self, name: &str) -> Option<usize> {
        self.morphs.iter().position(|morph| morph.name == name)
    }

    /// The vertices with each morph applied by its weight, as the viewer applies them.
    pub fn morphed(&self, weights: &[f32]) -> Vec<Vertex> {
        let mut vertices = self.vertices.clone();
        for (morph, &weight) in self.morphs.iter().zip(weights).filter(|it| *it.1 != 0.0) {
            for shift in &morph.shifts {
                let vertex = &mut vertices[shift.vertex as usize];
                vertex.position += shift.position * weight;
                vertex.normal += shift.normal * weight;
            }
        }
        for vertex in &mut vertices {
            vertex.normal = vertex.normal.normalize_or_zero();
        }
        vertices
    }

    /// Only these triangles, with the vertices and the morphs that they use.
    #[must_use]
    pub fn keeping(&self, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let mut triangles: Vec<_> = triangles.into_iter().collect();
        let mut places = vec![None; self.vertices.len()];
        triangles.as_flattened().iter().for_each(|&corner| places[corner as usize] = Some(0));
        let mut vertices = Vec::new();
        for (place, vertex) in places.iter_mut().zip(&self.vertices).filter(|it| it.0.is_some()) {
            *place = Some(vertices.len() as u32);
            vertices.push(*vertex);
        }
        triangles
            .as_flattened_mut()
            .iter_mut()
            .for_each(|it| *it = places[*it as usize].unwrap_or(0));
        let moved =
            |shift: &Shift| Some(Shift { vertex: places[shift.vertex as usize]?, ..*shift });
        let morphs =
            self.morphs.iter().filter(|_| !vertices.is_empty()).map(|Morph { name, shifts }| {
                Morph { name: name.clone(), shifts: shifts.iter().filter_map(moved).collect() }
            });
        Self { morphs: morphs.collect(), vertices, triangles, models: self.models.clone() }
    }

    /// Gives back the room that was only needed to build it.
    pub fn shrink_to_fit(&mut self) {
        self.vertices.shrink_to_fit();
        self.triangles.shrink_to_fit();
        self.morphs.iter_mut().for_each(|morph| morph.shifts.shrink_to_fit());
    }

    /// The form that `viewer/src/render/3d/geometry.ts` reads. It leaves out what models draw. All of it is
    /// little-endian:
    ///
    /// | Count | Holds |
    /// |---|---|
    /// | 1 | the numbers of vertices and of triangles, `u32` × 2 |
    /// | vertices | position, `f32` × 3 |
    /// | vertices | normal × 127, then the finish, `i8` × 4 |
    /// | vertices | sRGB colour, then sway × 255, `u8` × 4 |
    /// | vertices | bones, `u8` × 4 |
    /// | vertices | weights, `u8` × 4 |
    /// | triangles | corners, `u16` × 3, or `u32` × 3 if there are over 65,535 vertices |
    ///
    /// A mesh with morphs goes on with their shifts, in the order of their vertices:
    ///
    /// | Count | Holds |
    /// |---|---|
    /// | vertices | how many shifts it has, `u8` |
    /// | shifts | position × 32,768, then the morph's index, `i16` × 4 |
    /// | shifts | normal × 63, then 0, `i8` × 4 |
    pub fn to_bytes(&self) -> Vec<u8> {
        let is_own =
            |corners: &[u32; 3]| self.vertices[corners[0] as usize].finish != Finish::Model;
        let own = (!self.models.is_empty())
            .then(|| self.keeping(self.triangles.iter().copied().filter(is_own)));
        let Self { vertices, triangles, morphs, .. } = own.as_ref().unwrap_or(self);
        let mut bytes = Vec::with_capacity(8 + vertices.len() * 28 + triangles.len() * 6);
        bytes.extend([vertices.len(), triangles.len()].map(|n| (n as u32).to_le_bytes()).concat());
        bytes
            .extend(vertices.iter().flat_map(|v| v.position.to_array()).flat_map(f32::to_le_bytes));
        bytes.extend(vertices.iter().flat_map(|vertex| {
            let [x, y, z] = (vertex.normal * 127.0).round().to_array().map(|part| part as i8 as u8);
            [x, y, z, vertex.finish as u8]
        }));
        bytes.extend(vertices.iter().flat_map(|vertex| {
            let [red, green, blue] = vertex.colour.0;
            [red, green, blue, (vertex.sway * 255.0).round() as u8]
        }));
        bytes.extend(vertices.iter().flat_map(|vertex| vertex.skin.bones.map(|it| it as u8)));
        bytes.extend(vertices.iter().flat_map(|vertex| vertex.skin.weights));
        let width = if vertices.len() > usize::from(u16::MAX) { 4 } else { 2 };
        bytes.extend(
            triangles.iter().flatten().flat_map(|i| i.to_le_bytes().into_iter().take(width)),
        );
        if !morphs.is_empty() {
            morph::write(morphs, vertices.len(), &mut bytes);
        }
        bytes
    }
}

/// The name under which a mesh's bytes travel: their 64-bit FNV-1a hash.
pub fn mesh_hash(bytes: &[u8]) -> u64 {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix)
}
