//! Reads a file's primitives into the scene's space, as they stand at rest.

use crate::numbers::Numbers;
use crate::patch::{Corner, Patch, Weights};
use crate::skeleton::Tree;
use ::gltf::mesh::{Mode, Semantic};
use ::gltf::{Accessor, Node, Primitive};
use glam::{Mat3, Mat4, Vec2, Vec3};
use liveling_anim::MAX_MORPHS;

/// The most triangles, and the most vertices, in one model.
const MOST: usize = 300_000;

/// The nodes that may carry a mesh, each with what takes a vertex from the mesh to the scene.
type Joints = Vec<(usize, Mat4)>;

pub(super) struct Surface<'a, 'f> {
    pub numbers: &'a mut Numbers<'f>,
    pub tree: &'a Tree<'f>,
    pub patches: Vec<Patch>,
    /// Vertices and triangles so far.
    pub counts: [usize; 2],
}

impl Surface<'_, '_> {
    /// Adds a node's mesh, if it has one.
    pub fn add(&mut self, node: &Node) -> Result<(), String> {
        let Some(mesh) = node.mesh() else { return Ok(()) };
        let joints = self.joints(node)?;
        for primitive in mesh.primitives() {
            let patch = self.patch(node, &primitive, &joints);
            let name = node.name().map_or(mesh.index().to_string(), |name| format!("`{name}`"));
            self.patches.extend(patch.map_err(|why| format!("the mesh {name}: {why}"))?);
        }
        Ok(())
    }

    fn joints(&mut self, node: &Node) -> Result<Joints, String> {
        let placed = |node: &Node| {
            let matrix = self.tree.placed[node.index()];
            matrix.ok_or_else(|| format!("the joint in node {} is not in the scene", node.index()))
        };
        let Some(skin) = node.skin().filter(|skin| skin.joints().len() > 0) else {
            return Ok(vec![(node.index(), placed(node)?)]);
        };
        self.numbers.spend(16 * skin.joints().len())?;
        let unbind =
            skin.inverse_bind_matrices().map(|it| self.numbers.read::<16>(&it, "matrices"));
        let unbind = unbind.transpose()?.unwrap_or_default();
        let joint = |(index, joint): (usize, Node)| {
            let unbind = unbind.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            Ok((joint.index(), placed(&joint)? * unbind))
        };
        skin.joints().enumerate().map(joint).collect()
    }

    /// An attribute, if it is there, with an item for each vertex.
    fn attribute<const N: usize>(
        &mut self,
        accessor: Option<Accessor>,
        vertices: usize,
        what: &str,
    ) -> Result<Option<Vec<[f32; N]>>, String> {
        match accessor {
            Some(it) if it.count() != vertices => {
                Err(format!("it has {} {what} for {vertices} vertices", it.count()))
            }
            accessor => accessor.map(|it| self.numbers.read(&it, what)).transpose(),
        }
    }

    fn count(&mut self, which: usize, more: usize) -> Result<(), String> {
        self.counts[which] += more;
        let excess =
            || format!("a model may have at most {MOST} {}", ["vertices", "triangles"][which]);
        (self.counts[which] <= MOST).then_some(()).ok_or_else(excess)
    }

    fn triangles(
        &mut self,
        primitive: &Primitive,
        vertices: usize,
    ) -> Result<Vec<[u32; 3]>, String> {
        let corners: Vec<_> = match primitive.indices() {
            Some(it) => self.numbers.read(&it, "indices")?.iter().map(|&[it]| it as u32).collect(),
            None => (0..vertices as u32).collect(),
        };
        if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= vertices) {
            return Err(format!("a triangle names vertex {corner}, of {vertices}"));
        }
        let threes = corners.windows(3);
        let triangles: Vec<_> = match primitive.mode() {
            Mode::Triangles => corners.as_chunks().0.to_vec(),
            Mode::TriangleStrip => {
                threes.enumerate().map(|(at, it)| [it[at % 2], it[1 - at % 2], it[2]]).collect()
            }
            Mode::TriangleFan => threes.map(|it| [corners[0], it[1], it[2]]).collect(),
            _ => Vec::new(),
        };
        self.count(1, triangles.len()).map(|()| triangles)
    }

    /// For each vertex, places in `joints` with their shares, which are made to sum to 1.
    fn weights(
        &mut self,
        primitive: &Primitive,
        vertices: usize,
        joints: usize,
    ) -> Result<Vec<Weights>, String> {
        let mut all = vec![Weights::new(); vertices];
        for set in (0..2).filter(|_| joints > 1) {
            let places =
                self.attribute::<4>(primitive.get(&Semantic::Joints(set)), vertices, "joints")?;
            let shares =
                self.attribute::<4>(primitive.get(&Semantic::Weights(set)), vertices, "weights")?;
            let given = places.into_iter().flatten().zip(shares.into_iter().flatten());
            for (weights, (places, shares)) in all.iter_mut().zip(given) {
                let given = places.map(|place| place as usize).into_iter().zip(shares);
                weights.extend(given.filter(|weight| weight.1 > 0.0));
            }
        }
        for weights in &mut all {
            if let Some((place, _)) = weights.iter().find(|weight| weight.0 >= joints) {
                return Err(format!("a vertex names joint {place}, of {joints}"));
            }
            let total: f32 = weights.iter().map(|weight| weight.1).sum();
            weights.iter_mut().for_each(|weight| weight.1 /= total);
            if !total.is_normal() {
                *weights = smallvec::smallvec![(0, 1.0)];
            }
        }
        Ok(all)
    }

    fn patch(
        &mut self,
        node: &Node,
        primitive: &Primitive,
        joints: &Joints,
    ) -> Result<Option<Patch>, String> {
        let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(None) };
        let count = positions.count();
        self.count(0, count)?;
        let positions = self.numbers.read::<3>(&positions, "positions")?;
        let mut triangles = self.triangles(primitive, count)?;
        let material = primitive.material().pbr_metallic_roughness();
        let texture = material.base_color_texture();
        let texels =
            texture.as_ref().and_then(|it| primitive.get(&Semantic::TexCoords(it.tex_coord())));
        let texels = self.attribute::<2>(texels, count, "texture coordinates")?;
        let normals = self.attribute::<3>(primitive.get(&Semantic::Normals), count, "normals")?;
        let colours = self.attribute::<3>(primitive.get(&Semantic::Colors(0)), count, "colours")?;
        let mut targets = Vec::new();
        for target in primitive.morph_targets().take(MAX_MORPHS) {
            self.numbers.spend(3 * count)?;
            let positions = self.attribute::<3>(target.positions(), count, "morphed positions")?;
            targets.push([positions, self.attribute(target.normals(), count, "morphed normals")?]);
        }

        let tint = Vec3::from_slice(&material.base_color_factor());
        let weights = self.weights(primitive, count, joints.len())?;
        let mut mirrored = 0;
        let corners = weights.into_iter().enumerate().map(|(vertex, weights)| {
            let item =
                |list: &Option<Vec<[f32; 3]>>| list.as_ref().map(|it| Vec3::from(it[vertex]));
            let matrix: Mat4 = weights.iter().map(|&(at, share)| joints[at].1 * share).sum();
            let linear = Mat3::from_mat4(matrix);
            let (normal, turn) = (item(&normals).unwrap_or(Vec3::Y), linear.inverse().transpose());
            let turn = turn / (turn * normal).length();
            let turned =
                |normal: Vec3| Some(turn * normal).filter(|it| it.is_finite()).unwrap_or_default();
            mirrored += usize::from(linear.determinant() < 0.0);
            let shift = |target: &[_; 2]| {
                let [position, normal] = target.each_ref().map(|it| item(it).unwrap_or_default());
                [linear * position, turned(normal)]
            };
            Corner {
                position: (matrix * Vec3::from(positions[vertex]).extend(1.0)).truncate(),
                normal: turned(normal),
                colour: tint * item(&colours).unwrap_or(Vec3::ONE),
                texel: texels.as_ref().map_or(Vec2::ZERO, |it| it[vertex].into()),
                weights: weights.iter().map(|&(at, share)| (joints[at].0, share)).collect(),
                shifts: targets.iter().map(shift).collect(),
            }
        });
        let corners: Vec<_> = corners.collect();
        if 2 * mirrored > count {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        let textures = &self.numbers.file.document.as_json().textures;
        let image = texture
            .filter(|_| texels.is_some())
            .map(|it| textures[it.texture().index()].source.value());
        let morphs = self.morph_names(node, targets.len());
        let mut patch = Patch { node: node.index(), corners, triangles, morphs, image };
        if normals.is_none() {
            self.numbers.spend(9 * patch.triangles.len() * targets.len())?;
            patch.facet();
        }
        Ok((!patch.triangles.is_empty()).then_some(patch))
    }

    fn morph_names(&self, node: &Node, count: usize) -> Vec<String> {
        let given = node.mesh().and_then(|mesh| self.numbers.file.morph_names.get(mesh.index()));
        let mut names: Vec<String> = Vec::new();
        for index in 0..count {
            let name = given.and_then(|given| given.get(index)).map(String::as_str);
            names.push(super::unique(name, "morph", index, |name| {
                names.iter().any(|it| it == name)
            }));
        }
        names
    }
}
