//! The calls of the npm package's `View`: meshes and poses for a game's own renderer.

use crate::abi::singles;
use crate::calls::{Answer, Failure};
use liveling_engine::{Being, Id, World};
use liveling_host::view::{Figure, Matrix, View};
use liveling_host::{MeshPart, Skeleton};
use serde::Deserialize;
use std::collections::BTreeSet;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FigureCall {
    Figures { eye: [f32; 3], range: f32, except: BTreeSet<Id> },
    Parts { id: Id },
    Skeleton { id: Id, skeleton: Option<Bones> },
}

#[derive(Deserialize)]
pub struct Bones {
    bones: Vec<(String, Option<usize>, Vec<f32>)>,
    placing: Vec<f32>,
    joints: Vec<(String, String)>,
}

pub fn answer(
    view: &mut View,
    world: &World,
    call: FigureCall,
    share: f32,
) -> Result<Answer, Failure> {
    Ok(match call {
        FigureCall::Figures { eye, range, except } => {
            let is_near = |it: Being| {
                let squares =
                    it.position().into_iter().zip(eye).map(|(at, eye)| (at - eye) * (at - eye));
                squares.sum::<f32>() <= range * range
            };
            view.update(world, eye, |it| is_near(it) && !except.contains(&it.id()));
            view.interpolate(share);
            let mut numbers = Vec::new();
            let heads = Vec::from_iter(view.figures().map(|figure| write(figure, &mut numbers)));
            Answer::of(&heads).with(singles(&numbers))
        }
        FigureCall::Parts { id } => {
            let parts =
                view.figures().find(|it| it.id() == id).map_or(Vec::new(), |it| it.mesh().parts());
            let morphs = |part: &MeshPart| Vec::from_iter(part.morphs.iter().map(|it| it.0));
            parts
                .iter()
                .flat_map(arrays)
                .fold(Answer::of(&Vec::from_iter(parts.iter().map(morphs))), Answer::with)
        }
        FigureCall::Skeleton { id, skeleton } => {
            view.set_skeleton(id, skeleton.map(Bones::skeleton).transpose()?.as_ref());
            Answer::of(&())
        }
    })
}

/// Adds its transform, its bones and its morphs' weights. Gives its id, its mesh's key and those two counts.
fn write(figure: Figure, numbers: &mut Vec<f32>) -> (Id, String, usize, usize) {
    let bones: Vec<_> =
        figure.skeleton_pose().map_or_else(|| figure.bones().collect(), Iterator::collect);
    numbers.extend(figure.transform().as_flattened());
    numbers.extend(bones.as_flattened().as_flattened());
    numbers.extend(figure.morph_weights());
    (figure.id(), format!("{:x}", figure.mesh().key()), bones.len(), figure.morph_weights().len())
}

/// Its six arrays, and then one for each morph.
fn arrays(part: &MeshPart) -> impl Iterator<Item = Vec<u8>> {
    let own = [
        singles(part.positions.as_flattened()),
        singles(part.normals.as_flattened()),
        part.colours.concat(),
        part.bone_indices.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect(),
        singles(part.bone_weights.as_flattened()),
        part.triangles.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect(),
    ];
    own.into_iter().chain(part.morphs.iter().map(|it| singles(it.1.as_flattened())))
}

impl Bones {
    fn skeleton(self) -> Result<Skeleton, Failure> {
        let matrix =
            |numbers: &[f32]| Matrix::try_from(numbers.as_chunks().0).unwrap_or([[f32::NAN; 4]; 4]);
        let bones =
            self.bones.iter().map(|(name, parent, rest)| (name.as_str(), *parent, matrix(rest)));
        let joints =
            Vec::from_iter(self.joints.iter().map(|(joint, bone)| (joint.as_str(), bone.as_str())));
        Ok(Skeleton::new(bones, matrix(&self.placing), &joints)?)
    }
}
