//! Draws liveling's bodies as skinned meshes, and poses a game's own skeletons.

use crate::{Being, Driven, LiveWorld, LivelingSystems, entities};
use bevy_app::prelude::*;
use bevy_asset::{Assets, Handle, RenderAssetUsages};
use bevy_camera::Camera3d;
use bevy_camera::visibility::{NoFrustumCulling, Visibility};
use bevy_color::{Color, ColorToComponents};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_log::error;
use bevy_math::{Affine3A, Mat4, Vec3};
use bevy_mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{Indices, Mesh, Mesh3d, PrimitiveTopology, VertexAttributeValues};
use bevy_pbr::{MeshMaterial3d, StandardMaterial};
use bevy_time::{Fixed, Time};
use bevy_transform::components::{GlobalTransform, Transform};
use liveling::{Figure, Id, Matrix, MeshPart, Skeleton, View};
use std::collections::{BTreeMap, BTreeSet};

/// Bodies are drawn, and skeletons posed, within so many metres of the first 3D camera. It is 60 at first.
#[derive(Resource, Clone, Copy, Debug)]
pub struct BodyRange(pub f32);

/// You draw this being yourself, so its body is not drawn.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct OwnBody;

/// The engine's gait, gaze and clips pose the bones under this being's entity, which are found by their `Name`s.
/// Insert it once they are there, in their rest pose.
#[derive(Component, Clone, Debug, Default)]
pub struct PosedSkeleton {
    /// The bones that would not be guessed, as in `("leftUpperArm", "Bone.012")`.
    pub joints: Vec<(String, String)>,
}

#[derive(Resource, Default)]
struct Bodies {
    view: View,
    edition: u32,
    drawn: BTreeMap<Id, Drawn>,
    /// By key, for as long as some body has it.
    shapes: BTreeMap<u64, Shape>,
    /// The entities of each posed skeleton's bones.
    skeletons: BTreeMap<Id, Vec<Entity>>,
}

struct Drawn {
    key: u64,
    root: Entity,
    joints: Vec<Entity>,
    parts: Vec<Entity>,
}

struct Shape {
    /// Each with the indices of its morphs.
    parts: Vec<(Handle<Mesh>, Vec<usize>)>,
    bindposes: Handle<SkinnedMeshInverseBindposes>,
    material: Handle<StandardMaterial>,
}

#[derive(SystemParam)]
struct Stores<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    bindposes: ResMut<'w, Assets<SkinnedMeshInverseBindposes>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

pub(crate) fn add_to(app: &mut App) {
    // An app with no renderer has no materials, and can still have its skeletons posed.
    let draws = (build, pose_bodies).chain().run_if(resource_exists::<Assets<StandardMaterial>>);
    let systems = (adopt_skeletons, update, pose_skeletons, draws).chain().after(entities::place);
    app.insert_resource(BodyRange(60.0))
        .init_resource::<Bodies>()
        .add_systems(PostUpdate, systems.in_set(LivelingSystems::Place));
}

fn affine(matrix: Matrix) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array_2d(&matrix))
}

fn adopt_skeletons(
    (mut bodies, live): (ResMut<Bodies>, Res<LiveWorld>),
    posed: Query<(Entity, &Being, &Transform, Ref<PosedSkeleton>)>,
    children: Query<&Children>,
    nodes: Query<(NameOrEntity, &ChildOf, &Transform), Without<Mesh3d>>,
) {
    let Bodies { view, skeletons, .. } = &mut *bodies;
    for (id, _) in
        skeletons.extract_if(.., |&id, _| !live.entity(id).is_some_and(|it| posed.contains(it)))
    {
        view.set_skeleton(id, None);
    }
    for (entity, being, transform, wanted) in posed.iter().filter(|it| it.3.is_changed()) {
        let bones: Vec<_> = nodes.iter_many(children.iter_descendants(entity)).collect();
        let entities: Vec<_> = bones.iter().map(|bone| bone.0.entity).collect();
        let described = bones.iter().map(|(named, above, rest)| {
            let parent = entities.iter().position(|&it| it == above.parent());
            (named.name.map_or("", Name::as_str), parent, rest.to_matrix().to_cols_array_2d())
        });
        let joints: Vec<_> =
            wanted.joints.iter().map(|(joint, bone)| (joint.as_str(), bone.as_str())).collect();
        match Skeleton::new(
            described,
            Mat4::from_scale(transform.scale).to_cols_array_2d(),
            &joints,
        ) {
            Ok(skeleton) => {
                view.set_skeleton(being.id(), Some(&skeleton));
                skeletons.insert(being.id(), entities);
            }
            Err(why) => error!("{entity}: {why}"),
        }
    }
}

fn update(
    (mut bodies, live): (ResMut<Bodies>, Res<LiveWorld>),
    (range, time): (Res<BodyRange>, Res<Time<Fixed>>),
    cameras: Query<&GlobalTransform, With<Camera3d>>,
    own: Query<(), (With<OwnBody>, Without<PosedSkeleton>)>,
) {
    let Some(eye) = cameras.iter().next().map(GlobalTransform::translation) else { return };
    if std::mem::replace(&mut bodies.edition, live.edition) != live.edition {
        bodies.view.restart();
    }
    bodies.view.update(&live, eye.into(), |being| {
        eye.distance(being.position().into()) < range.0
            && live.entity(being.id()).is_some_and(|it| !own.contains(it))
    });
    bodies.view.interpolate(live.share(&time));
}

fn pose_skeletons(bodies: Res<Bodies>, mut transforms: Query<&mut Transform>) {
    for figure in bodies.view.figures() {
        let Some((pose, bones)) = figure.skeleton_pose().zip(bodies.skeletons.get(&figure.id()))
        else {
            continue;
        };
        for (local, &bone) in pose.zip(bones) {
            if let Ok(mut transform) = transforms.get_mut(bone) {
                *transform = Transform::from_matrix(Mat4::from_cols_array_2d(&local));
            }
        }
    }
}

fn build(mut commands: Commands, mut bodies: ResMut<Bodies>, mut stores: Stores) {
    let Bodies { view, drawn, shapes, skeletons, .. } = &mut *bodies;
    let figures = || view.figures().filter(|it| !skeletons.contains_key(&it.id()));
    let wanted: BTreeSet<_> = figures().map(|it| (it.id(), it.mesh().key())).collect();
    for (_, body) in drawn.extract_if(.., |&id, body| !wanted.contains(&(id, body.key))) {
        commands.entity(body.root).try_despawn();
    }
    shapes.retain(|&key, _| wanted.iter().any(|it| it.1 == key));
    for figure in figures() {
        let shape = shapes.entry(figure.mesh().key()).or_insert_with(|| stores.add(figure));
        drawn.entry(figure.id()).or_insert_with(|| spawn(&mut commands, figure, shape));
    }
}

impl Stores<'_> {
    fn add(&mut self, figure: Figure) -> Shape {
        let is_skinned = figure.bones().len() > 0;
        let add = |part: MeshPart| {
            let morphs = part.morphs.iter().map(|it| it.0).collect();
            (self.meshes.add(mesh_of(part, is_skinned)), morphs)
        };
        Shape {
            parts: figure.mesh().parts().into_iter().map(add).collect(),
            bindposes: self.bindposes.add(vec![Mat4::IDENTITY; figure.bones().len()]),
            material: self.materials.add(StandardMaterial {
                perceptual_roughness: 0.85,
                reflectance: 0.2,
                ..Default::default()
            }),
        }
    }
}

fn mesh_of(part: MeshPart, is_skinned: bool) -> Mesh {
    let colours = part
        .colours
        .iter()
        .map(|&[red, green, blue]| Color::srgb_u8(red, green, blue).to_linear().to_f32_array());
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, part.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, part.normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours.collect::<Vec<_>>())
        .with_inserted_indices(Indices::U32(part.triangles.into_flattened()));
    if is_skinned {
        mesh.insert_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(part.bone_indices),
        );
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, part.bone_weights);
    }
    if !part.morphs.is_empty() {
        let shifts = part.morphs.into_iter().flat_map(|it| it.1);
        mesh.set_morph_targets(
            shifts.map(|it| MorphAttributes::new(it.into(), Vec3::ZERO, Vec3::ZERO)).collect(),
        );
    }
    mesh
}

fn spawn(commands: &mut Commands, figure: Figure, shape: &Shape) -> Drawn {
    let root = commands
        .spawn((Name::new("liveling body"), Transform::default(), Visibility::default()))
        .id();
    // They have no `Transform`, which could not hold a squash.
    let joints: Vec<_> = figure
        .bones()
        .map(|_| commands.spawn((GlobalTransform::IDENTITY, ChildOf(root))).id())
        .collect();
    let part = |(mesh, morphs): &(Handle<Mesh>, Vec<usize>)| {
        let mut part = commands.spawn((
            Mesh3d(mesh.clone()),
            MeshMaterial3d(shape.material.clone()),
            ChildOf(root),
        ));
        if !joints.is_empty() {
            // Its bounds at rest would not hold it when it sits or reaches.
            part.insert((
                SkinnedMesh { inverse_bindposes: shape.bindposes.clone(), joints: joints.clone() },
                NoFrustumCulling,
            ));
        }
        if !morphs.is_empty() {
            part.insert(MeshMorphWeights::Value { weights: vec![0.0; morphs.len()] });
        }
        part.id()
    };
    Drawn { key: figure.mesh().key(), root, parts: shape.parts.iter().map(part).collect(), joints }
}

fn pose_bodies(
    (bodies, live): (Res<Bodies>, Res<LiveWorld>),
    driven: Query<&Transform, With<Driven>>,
    mut roots: Query<&mut Transform, Without<Driven>>,
    (mut joints, mut parts): (Query<&mut GlobalTransform>, Query<&mut MeshMorphWeights>),
) {
    for figure in bodies.view.figures() {
        let Some(body) = bodies.drawn.get(&figure.id()) else { continue };
        let mut root = affine(figure.transform());
        if let Some(own) = live.entity(figure.id()).and_then(|it| driven.get(it).ok()) {
            root.translation = own.translation.into();
        }
        if let Ok(mut transform) = roots.get_mut(body.root) {
            *transform = Transform::from_matrix(root.into());
        }
        for (bone, &joint) in figure.bones().zip(&body.joints) {
            if let Ok(mut transform) = joints.get_mut(joint) {
                *transform = (root * affine(bone)).into();
            }
        }
        for (&part, (_, morphs)) in body.parts.iter().zip(&bodies.shapes[&body.key].parts) {
            if let Ok(MeshMorphWeights::Value { weights }) = parts.get_mut(part).as_deref_mut() {
                let weight =
                    |&morph: &usize| figure.morph_weights().get(morph).copied().unwrap_or(0.0);
                weights.iter_mut().zip(morphs).for_each(|(own, morph)| *own = weight(morph));
            }
        }
    }
}
