//! Reads a file's primitives into the scene's space, as they stand at rest. The engine needs their shape
//! to stand a model on the ground and to tell how fast it walks.

use crate::animation::STRONGEST;
use crate::numbers::Numbers;
use crate::patch::{Corner, Patch, Weights};
use crate::skeleton::Tree;
use ::gltf::mesh::Semantic;
use ::gltf::{Accessor, Node, Primitive};
use glam::{Mat3, Mat4, Vec3};
use std::ops::Range;

/// The most triangles, and the most vertices, in one model.
const MOST: usize = 1_000_000;
const MOST_MORPHS: usize = 1024;
/// What stands in for the colours of a texture, in linear light.
const TEXTURED: f32 = 0.3;

/// One morph target of one node.
pub(super) struct Target {
    pub node: usize,
    /// As the file names it, which another node's target may be named too.
    pub given: String,
    /// Unique within the model.
    pub name: String,
    pub rest: f32,
}

/// Which of these are a node's.
pub(super) fn targets_of(targets: &[Target], node: usize) -> Range<usize> {
    let first = targets.iter().position(|target| target.node == node).unwrap_or(0);
    first..first + targets.iter().filter(|target| target.node == node).count()
}

/// The nodes that may carry a mesh, each with what takes a vertex from the mesh to the scene.
type Joints = Vec<(usize, Mat4)>;

pub(super) struct MeshReader<'a, 'f> {
    pub numbers: &'a mut Numbers<'f>,
    pub tree: &'a Tree<'f>,
    pub patches: Vec<Patch>,
    pub targets: Vec<Target>,
    /// Vertices and triangles so far.
    pub counts: [usize; 2],
}

impl MeshReader<'_, '_> {
    /// Adds a node's mesh, if it has one.
    pub fn add(&mut self, node: &Node) -> Result<(), String> {
        let Some(mesh) = node.mesh() else { return Ok(()) };
        let joints = self.joints(node)?;
        let morphs = self.add_targets(node, &mesh)?;
        // Some exporters give all of a mesh's primitives the same vertices.
        let own = &self.numbers.file.json["meshes"][mesh.index()]["primitives"];
        let vertices = |it: &Primitive| ["attributes", "targets"].map(|key| &own[it.index()][key]);
        let primitives: Vec<_> = mesh.primitives().collect();
        for instance in self.numbers.instances(node)? {
            let joints = joints.iter().map(|&(node, matrix)| (node, matrix * instance)).collect();
            for sharers in primitives.chunk_by(|one, other| vertices(one) == vertices(other)) {
                let name = node.name().map_or(mesh.index().to_string(), |name| format!("`{name}`"));
                let patch = self.patch(sharers, &joints, &morphs);
                self.patches.extend(patch.map_err(|why| format!("the mesh {name}: {why}"))?);
            }
        }
        Ok(())
    }

    /// Gives their names. By custom those are among a mesh's `extras`, or its first primitive's.
    fn add_targets(&mut self, node: &Node, mesh: &::gltf::Mesh) -> Result<Vec<String>, String> {
        let count = mesh.primitives().map(|it| it.morph_targets().len()).max().unwrap_or(0);
        let (first, json) = (self.targets.len(), &self.numbers.file.json["meshes"][mesh.index()]);
        if first + count > MOST_MORPHS {
            return Err(format!("a model may have at most {MOST_MORPHS} morph targets"));
        }
        for index in 0..count {
            let given = [json, &json["primitives"][0]]
                .iter()
                .find_map(|it| it["extras"]["targetNames"][index].as_str());
            let given = super::unique(given, "morph", index, |name| {
                self.targets[first..].iter().any(|it| it.given == name)
            });
            let name = super::unique(Some(&given), "morph", first + index, |name| {
                self.targets.iter().any(|it| it.name == name)
            });
            let rest = node
                .weights()
                .or(mesh.weights())
                .and_then(|all| all.get(index))
                .filter(|it| it.abs() <= STRONGEST);
            self.targets.push(Target {
                node: node.index(),
                given,
                name,
                rest: rest.copied().unwrap_or(0.0),
            });
        }
        Ok(self.targets[first..].iter().map(|target| target.name.clone()).collect())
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

    /// The triangles of primitives that share so many vertices, and the colour of each vertex's material.
    fn faces(
        &mut self,
        sharers: &[Primitive],
        vertices: usize,
    ) -> Result<(Vec<[u32; 3]>, Vec<Vec3>), String> {
        let (mut all, mut tints) = (Vec::new(), vec![Vec3::ONE; vertices]);
        for primitive in sharers {
            let triangles = self.numbers.triangles(primitive, vertices)?;
            self.count(1, triangles.len())?;
            let material = primitive.material().pbr_metallic_roughness();
            let tint = Vec3::from_slice(&material.base_color_factor())
                * material.base_color_texture().map_or(1.0, |_| TEXTURED);
            triangles.as_flattened().iter().for_each(|&corner| tints[corner as usize] = tint);
            all.extend(triangles);
        }
        Ok((all, tints))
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
        sharers: &[Primitive],
        joints: &Joints,
        morphs: &[String],
    ) -> Result<Option<Patch>, String> {
        let primitive = &sharers[0];
        let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(None) };
        let count = positions.count();
        self.count(0, count)?;
        let positions = self.numbers.read::<3>(&positions, "positions")?;
        let (mut triangles, tints) = self.faces(sharers, count)?;
        let normals = self.attribute::<3>(primitive.get(&Semantic::Normals), count, "normals")?;
        let colours = self.attribute::<3>(primitive.get(&Semantic::Colors(0)), count, "colours")?;
        let mut targets = Vec::new();
        for target in primitive.morph_targets() {
            self.numbers.spend(3 * count)?;
            let positions = self.attribute::<3>(target.positions(), count, "morphed positions")?;
            targets.push([positions, self.attribute(target.normals(), count, "morphed normals")?]);
        }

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
                colour: tints[vertex] * item(&colours).unwrap_or(Vec3::ONE),
                weights: weights.iter().map(|&(at, share)| (joints[at].0, share)).collect(),
                shifts: targets.iter().map(shift).collect(),
            }
        });
        let corners: Vec<_> = corners.collect();
        if 2 * mirrored > count {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        let mut patch = Patch { corners, triangles, morphs: morphs[..targets.len()].to_vec() };
        if normals.is_none() {
            self.numbers.spend(9 * patch.triangles.len() * targets.len())?;
            patch.facet();
        }
        Ok((!patch.triangles.is_empty()).then_some(patch))
    }
}
