//! Draws liveling's bodies as skinned meshes, and poses a scene's own skeletons.

use crate::loading::Outcome;
use crate::nodes::Nodes;
use crate::variants::{matrix, transform};
use godot::classes::base_material_3d::Flags;
use godot::classes::mesh::{BlendShapeMode, PrimitiveType};
use godot::classes::{ArrayMesh, MeshInstance3D, RenderingServer, Skeleton3D, StandardMaterial3D};
use godot::prelude::*;
use liveling::{Figure, Id, MeshPart, Skeleton, View, World};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

/// Each part, with the indices of its morphs.
type Shape = Vec<(Gd<ArrayMesh>, Vec<usize>)>;

#[derive(Default)]
pub struct Bodies {
    pub view: View,
    drawn: BTreeMap<Id, Drawn>,
    shapes: BTreeMap<u64, Weak<Shape>>,
    skeletons: BTreeMap<Id, Gd<Skeleton3D>>,
}

struct Drawn {
    key: u64,
    shape: Rc<Shape>,
    parts: Vec<Gd<MeshInstance3D>>,
    /// The server's own skeleton takes whole matrices, as a `Skeleton3D` does not.
    skeleton: Rid,
}

impl Drop for Drawn {
    fn drop(&mut self) {
        self.parts.iter_mut().filter(|it| it.is_instance_valid()).for_each(|it| it.queue_free());
        RenderingServer::singleton().free_rid(self.skeleton);
    }
}

impl Bodies {
    /// `placing` takes the skeleton to its character's space.
    pub fn set_skeleton(
        &mut self,
        id: Id,
        own: Gd<Skeleton3D>,
        placing: Transform3D,
        joints: &[(&str, &str)],
    ) -> Outcome {
        let names: Vec<_> =
            (0..own.get_bone_count()).map(|bone| own.get_bone_name(bone).to_string()).collect();
        let bones = names.iter().zip(0..).map(|(name, bone)| {
            (
                name.as_str(),
                own.get_bone_parent(bone).try_into().ok(),
                matrix(own.get_bone_rest(bone)),
            )
        });
        self.view.set_skeleton(id, Some(&Skeleton::new(bones, matrix(placing), joints)?));
        self.skeletons.insert(id, own);
        Ok(())
    }

    pub fn forget(&mut self, id: Id) {
        if self.skeletons.remove(&id).is_some() {
            self.view.set_skeleton(id, None);
        }
    }

    /// New bodies go under `parent`.
    pub fn draw(
        &mut self,
        (world, nodes): (&World, &Nodes),
        parent: &mut Gd<Node>,
        (eye, range): (Vector3, f32),
        share: f32,
    ) {
        self.view.update(world, eye.to_array(), |being| {
            eye.distance_to(Vector3::from_array(being.position())) < range
                && nodes.0.get(&being.id()).is_none_or(|it| it.is_shown)
        });
        self.view.interpolate(share);
        let mut before = std::mem::take(&mut self.drawn);
        for figure in self.view.figures() {
            if let Some((pose, own)) =
                figure.skeleton_pose().zip(self.skeletons.get_mut(&figure.id()))
            {
                if own.is_instance_valid() {
                    pose.zip(0..)
                        .for_each(|(local, bone)| own.set_bone_pose(bone, transform(local)));
                }
                continue;
            }
            let known = before.remove(&figure.id()).filter(|it| {
                it.key == figure.mesh().key() && it.parts.iter().all(Gd::is_instance_valid)
            });
            let mut body = known.unwrap_or_else(|| Drawn::new(figure, &mut self.shapes, parent));
            let mut root = transform(figure.transform());
            if let Some(bound) =
                nodes.0.get(&figure.id()).filter(|it| it.is_driven && it.node.is_instance_valid())
            {
                root.origin = bound.node.clone().get_global_transform_interpolated().origin;
            }
            body.pose(figure, root);
            self.drawn.insert(figure.id(), body);
        }
    }
}

impl Drawn {
    fn new(figure: Figure, shapes: &mut BTreeMap<u64, Weak<Shape>>, parent: &mut Gd<Node>) -> Self {
        let (key, bones, mut server) =
            (figure.mesh().key(), figure.bones().len() as i32, RenderingServer::singleton());
        let build = |part: MeshPart| {
            (mesh_of(&part, bones > 0), part.morphs.iter().map(|it| it.0).collect())
        };
        let shape = shapes.get(&key).and_then(Weak::upgrade);
        let shape = shape
            .unwrap_or_else(|| Rc::new(figure.mesh().parts().into_iter().map(build).collect()));
        shapes.retain(|_, it| it.strong_count() > 0);
        shapes.insert(key, Rc::downgrade(&shape));
        let skeleton = server.skeleton_create();
        server.skeleton_allocate_data(skeleton, bones);
        let add = |(mesh, _): &(Gd<ArrayMesh>, _)| {
            let mut part = MeshInstance3D::new_alloc();
            part.set_mesh(mesh);
            part.set_as_top_level(true);
            part.set_physics_interpolation_mode(
                godot::classes::node::PhysicsInterpolationMode::OFF,
            );
            part.set_meta("being", &(figure.id().number() as i64).to_variant());
            parent.add_child(&part);
            if bones > 0 {
                server.instance_attach_skeleton(part.get_instance(), skeleton);
            }
            part
        };
        Self { key, parts: shape.iter().map(add).collect(), shape, skeleton }
    }

    fn pose(&mut self, figure: Figure, root: Transform3D) {
        let mut server = RenderingServer::singleton();
        figure.bones().zip(0..).for_each(|(bone, index)| {
            server.skeleton_bone_set_transform(self.skeleton, index, transform(bone))
        });
        for (part, (_, morphs)) in self.parts.iter_mut().zip(self.shape.iter()) {
            part.set_transform(root);
            let weights = morphs
                .iter()
                .map(|&morph| figure.morph_weights().get(morph).copied().unwrap_or(0.0));
            weights.zip(0..).for_each(|(weight, index)| part.set_blend_shape_value(index, weight));
        }
    }
}

fn mesh_of(part: &MeshPart, is_skinned: bool) -> Gd<ArrayMesh> {
    let vectors = |all: &[[f32; 3]]| {
        all.iter().copied().map(Vector3::from_array).collect::<PackedVector3Array>()
    };
    let (positions, normals) = (vectors(&part.positions), vectors(&part.normals).to_variant());
    // Laid out as `Mesh.ArrayType`.
    let arrays = |positions: PackedVector3Array| {
        let mut arrays: VarArray = std::iter::repeat_n(Variant::nil(), 13).collect();
        arrays.set(0, &positions.to_variant());
        arrays.set(1, &normals);
        arrays
    };
    let (mut mesh, mut morphs) = (ArrayMesh::new_gd(), Array::<AnyArray>::new());
    mesh.set_blend_shape_mode(BlendShapeMode::NORMALIZED);
    for (index, shifts) in &part.morphs {
        mesh.add_blend_shape(&format!("morph {index}"));
        morphs.push(
            arrays(
                positions
                    .as_slice()
                    .iter()
                    .zip(shifts)
                    .map(|(&at, &by)| at + Vector3::from_array(by))
                    .collect(),
            )
            .upcast_any_array(),
        );
    }
    let mut surface = arrays(positions);
    let colours =
        part.colours.iter().map(|&[red, green, blue]| Color::from_rgba8(red, green, blue, 255));
    surface.set(3, &colours.collect::<PackedColorArray>().to_variant());
    if is_skinned {
        surface.set(
            10,
            &part
                .bone_indices
                .as_flattened()
                .iter()
                .map(|&it| i32::from(it))
                .collect::<PackedInt32Array>()
                .to_variant(),
        );
        surface.set(11, &PackedFloat32Array::from(part.bone_weights.as_flattened()).to_variant());
    }
    let clockwise = part.triangles.iter().flat_map(|&[a, b, c]| [a, c, b].map(|it| it as i32));
    surface.set(12, &clockwise.collect::<PackedInt32Array>().to_variant());
    mesh.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &surface)
        .blend_shapes(&morphs)
        .done();

    let mut material = StandardMaterial3D::new_gd();
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    // The Compatibility renderer takes every vertex colour for sRGB, and this has the others do the same.
    material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
    material.set_roughness(0.85);
    material.set_specular(0.2);
    mesh.surface_set_material(0, &material);
    mesh
}
