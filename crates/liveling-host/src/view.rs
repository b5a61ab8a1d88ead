//! Meshes and poses, for a game that draws a world's bodies with its own renderer.

use crate::{MeshPart, Skeleton};
use liveling_anim::{Body, ModelInstance, Vertex};
use liveling_engine::{Being, Id, World, observed};
use liveling_view::{Posed, Poses};
use std::collections::BTreeMap;
use std::fmt;

/// A 4 × 4 matrix by columns, as glTF and most graphics libraries lay it out.
pub type Matrix = [[f32; 4]; 4];

/// What one camera sees of one world: each body, built when first seen, with its gait, clips, gaze
/// and springs. A view only reads its world.
///
/// A flat world has sprites and no figures. [Restart](Self::restart) it for a world that was rewound.
pub struct View {
    poses: Poses,
    skeletons: BTreeMap<Id, Skeleton>,
}

impl View {
    /// With nobody in sight yet.
    pub fn new() -> Self {
        Self { poses: Poses::new(&liveling_looks::Looks), skeletons: BTreeMap::new() }
    }

    /// Poses each being and thing that has a body and is `in_sight` of a camera at `eye`. Call it
    /// after each step.
    ///
    /// It builds only a few new bodies in one call, the nearest first, so a crowd takes some calls
    /// to appear.
    pub fn update(
        &mut self,
        world: &World,
        eye: [f32; 3],
        mut in_sight: impl FnMut(Being) -> bool,
    ) {
        self.poses.update(observed(world), eye.into(), &mut in_sight);
    }

    /// Puts the figures this share of the way from the update before the last to the last, as
    /// `FixedStep::share` gives it. Call it in each frame, for motion that is smoother than the steps.
    pub fn interpolate(&mut self, share: f32) {
        self.poses.interpolate(share);
    }

    /// Has a being posed on a skeleton of your own, in place of any body that it has. Its figure then has
    /// no triangles, and has a [`skeleton_pose`](Figure::skeleton_pose). `None` ends that.
    pub fn set_skeleton(&mut self, being: Id, skeleton: Option<&Skeleton>) {
        self.poses.give(being, skeleton.map(|it| it.design(being.number() as u32)));
        match skeleton {
            Some(skeleton) => self.skeletons.insert(being, skeleton.clone()),
            None => self.skeletons.remove(&being),
        };
    }

    /// Forgets how everyone was moving, as after a rollback. It keeps the bodies that it has built.
    pub fn restart(&mut self) {
        self.poses.restart();
    }

    /// The bodies that the last update posed, the nearest first.
    pub fn figures(&self) -> impl Iterator<Item = Figure<'_>> {
        self.poses.iter().map(|posed| Figure(posed, self.skeletons.get(&posed.id)))
    }
}

impl Default for View {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for View {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self.figures()).finish()
    }
}

/// One body in one pose. Draw it as a skinned mesh of glTF is drawn: apply its morphs, then its
/// bones, then its transform.
#[derive(Clone, Copy)]
pub struct Figure<'a>(Posed<'a>, Option<&'a Skeleton>);

impl<'a> Figure<'a> {
    /// The being or thing.
    pub fn id(self) -> Id {
        self.0.id
    }

    /// Its shape at rest.
    pub fn mesh(self) -> Mesh<'a> {
        Mesh { body: self.0.body, key: self.0.hash }
    }

    /// From the body's space to the world's. What is carried is in its holder's grasp.
    pub fn transform(self) -> Matrix {
        matrix(self.0.root.to_cols_array_2d())
    }

    /// For each bone, the matrix that takes a vertex from rest to this pose, in the body's space.
    /// A body that never changes shape has none.
    pub fn bones(self) -> impl ExactSizeIterator<Item = Matrix> {
        self.0.bones.iter().map(|bone| matrix(bone.to_cols_array_2d()))
    }

    /// If it has [your skeleton](View::set_skeleton), each of those bones' transforms from its parent, in their order.
    pub fn skeleton_pose(self) -> Option<impl Iterator<Item = Matrix>> {
        Some(self.1?.locals(self.0).map(|local| matrix(local.to_cols_array_2d())))
    }

    /// The weight of each of the mesh's [morphs](Mesh::morphs), from 0 to 1.
    pub fn morph_weights(self) -> &'a [f32] {
        self.0.morphs
    }

    /// The artists' files in it: the one that it is, or those that it wears. The mesh has their shape
    /// but no textures, so to show them as they were made, draw these in place of
    /// [that part of it](Mesh::is_from_model).
    pub fn models(self) -> impl ExactSizeIterator<Item = Model<'a>> {
        let models = &self.0.body.mesh.models[if self.1.is_some() { 1 } else { 0 }..];
        models.iter().map(move |model| Model { posed: self.0, model })
    }
}

/// An artist's file in one pose. Load it with your renderer's own glTF loader, and pose its nodes.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    posed: Posed<'a>,
    model: &'a ModelInstance,
}

/// One node of a [`Model`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ModelNode<'a> {
    /// Its index in the file.
    pub index: usize,
    /// From the node's space to the body's, in place of its own transform and all those above it.
    pub transform: Matrix,
    /// Whether it has a mesh that is to be drawn.
    pub shown: bool,
    /// The weights of that mesh's morph targets. If there are none, it keeps its own.
    pub morph_weights: &'a [f32],
}

impl<'a> Model<'a> {
    /// The file's path from the world's folder.
    pub fn name(self) -> &'a str {
        &self.model.file.name
    }

    /// The file as binary glTF, with its pictures inside it, no compressed geometry and no clips.
    pub fn glb(self) -> &'a [u8] {
        &self.model.file.glb
    }

    /// Each node of its scene, after its parent.
    pub fn nodes(self) -> impl ExactSizeIterator<Item = ModelNode<'a>> {
        self.model.nodes.iter().map(move |node| {
            let bone = self.posed.bones.get(node.bone.index()).copied().unwrap_or_default();
            ModelNode {
                index: node.index,
                transform: matrix((bone * self.model.placing * node.rest).to_cols_array_2d()),
                shown: node.shown,
                morph_weights: self.posed.morphs.get(node.morphs.clone()).unwrap_or_default(),
            }
        })
    }
}

impl fmt::Debug for Model<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Model").field("name", &self.name()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Figure<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (out.debug_struct("Figure").field("id", &self.id()).field("mesh", &self.mesh()))
            .finish_non_exhaustive()
    }
}

fn matrix([across, up, ahead, origin]: [[f32; 3]; 4]) -> Matrix {
    let column = |[x, y, z]: [f32; 3], w| [x, y, z, w];
    [column(across, 0.0), column(up, 0.0), column(ahead, 0.0), column(origin, 1.0)]
}

/// Coloured triangles at rest, in metres. The body stands on the origin and faces +z, with y up.
#[derive(Clone, Copy)]
pub struct Mesh<'a> {
    body: &'a Body,
    key: u64,
}

impl<'a> Mesh<'a> {
    fn each<T>(self, part: fn(&Vertex) -> T) -> impl ExactSizeIterator<Item = T> {
        self.body.mesh.vertices.iter().map(part)
    }

    /// Meshes with the same key are the same, so each need be uploaded only once. A body gets another
    /// when a field that it is made from changes.
    pub fn key(self) -> u64 {
        self.key
    }

    /// All of it in up to three parts, each with only the morphs that move it, as game engines take them.
    pub fn parts(self) -> Vec<MeshPart> {
        crate::mesh_parts::split(self.body)
    }

    /// Each vertex's position.
    pub fn positions(self) -> impl ExactSizeIterator<Item = [f32; 3]> {
        self.each(|vertex| vertex.position.into())
    }

    /// Each vertex's normal, of unit length.
    pub fn normals(self) -> impl ExactSizeIterator<Item = [f32; 3]> {
        self.each(|vertex| vertex.normal.into())
    }

    /// Each vertex's red, green and blue, in sRGB. A model's is that of its material, or a grey if that has a texture.
    pub fn colours(self) -> impl ExactSizeIterator<Item = [u8; 3]> {
        self.each(|vertex| vertex.colour.0)
    }

    /// Whether each vertex belongs to one of the figure's [models](Figure::models).
    pub fn is_from_model(self) -> impl ExactSizeIterator<Item = bool> {
        self.each(|vertex| vertex.finish == liveling_anim::Finish::Model)
    }

    /// The four [bones](Figure::bones) that carry each vertex. Ignore them if there are no bones.
    pub fn bone_indices(self) -> impl ExactSizeIterator<Item = [u16; 4]> {
        self.each(|vertex| vertex.skin.bones)
    }

    /// The share of each of those four. They sum to 1.
    pub fn bone_weights(self) -> impl ExactSizeIterator<Item = [f32; 4]> {
        self.each(|vertex| vertex.skin.weights.map(|weight| f32::from(weight) / 255.0))
    }

    /// Indices of vertices, anticlockwise when seen from outside.
    pub fn triangles(self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.body.mesh.triangles.iter().copied()
    }

    /// Each bone's name, and its joint at rest. The bone's matrix takes that to where it is now.
    pub fn joints(self) -> impl ExactSizeIterator<Item = (&'a str, [f32; 3])> {
        let bones = self.body.rig.bones.iter().zip(self.body.rig.bind_pose());
        bones.map(|(bone, rest)| (bone.name.as_str(), rest.translation.into()))
    }

    /// Its morph targets, such as a face's expressions.
    pub fn morphs(self) -> impl ExactSizeIterator<Item = Morph<'a>> {
        self.body.mesh.morphs.iter().map(Morph)
    }
}

impl fmt::Debug for Mesh<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (out.debug_struct("Mesh").field("key", &self.key))
            .field("triangles", &self.triangles().len())
            .finish_non_exhaustive()
    }
}

/// One way in which a mesh changes shape before its bones move it.
#[derive(Clone, Copy)]
pub struct Morph<'a>(&'a liveling_anim::Morph);

impl<'a> Morph<'a> {
    /// Unique within its mesh.
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// Each vertex that it moves: the index, and what it adds at full weight to the position and to
    /// the normal.
    pub fn shifts(self) -> impl ExactSizeIterator<Item = (u32, [f32; 3], [f32; 3])> {
        self.0.shifts.iter().map(|shift| (shift.vertex, shift.position.into(), shift.normal.into()))
    }
}

impl fmt::Debug for Morph<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Morph").field("name", &self.name()).finish_non_exhaustive()
    }
}
