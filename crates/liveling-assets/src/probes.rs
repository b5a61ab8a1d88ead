//! A few outermost vertices of each bone, which stand in for a body where it meets the ground.

use glam::{Affine3A, Vec3};
use liveling_anim::{Body, BoneId, Clip, Rig, Transform, Vertex};

pub(super) struct Probes {
    unbind: Vec<Affine3A>,
    vertices: Vec<Vertex>,
}

/// Each bone's transform in the body's space.
pub(super) fn chained(rig: &Rig, locals: &[Transform]) -> Vec<Affine3A> {
    let mut pose = vec![Affine3A::IDENTITY; locals.len()];
    rig.chain(locals, &mut pose);
    pose
}

/// The local transforms at a moment of a clip.
pub(super) fn sampled(rig: &Rig, clip: &Clip, time: f32) -> Vec<Transform> {
    let mut locals: Vec<_> = rig.bones.iter().map(|bone| bone.rest).collect();
    clip.sample(time, &mut locals);
    locals
}

impl Probes {
    /// Those of the bones that pass `counts`.
    pub fn new(body: &Body, counts: impl Fn(BoneId) -> bool) -> Self {
        let axes = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::new(0.0, 1.0, 0.6), Vec3::new(0.0, 1.0, -0.6)];
        let directions = [axes, axes.map(|axis| -axis)].concat();
        let mut furthest = vec![[(f32::MIN, None); 10]; body.rig.bones.len()];
        for (index, Vertex { position, skin, .. }) in body.mesh.vertices.iter().enumerate() {
            let heaviest = (0..4).max_by_key(|&slot| skin.weights[slot]).unwrap_or(0);
            let Some(bests) = furthest.get_mut(usize::from(skin.bones[heaviest])) else { continue };
            for (best, direction) in bests.iter_mut().zip(&directions) {
                if position.dot(*direction) > best.0 {
                    *best = (position.dot(*direction), Some(index));
                }
            }
        }
        let counted = furthest.iter().zip(0..).filter(|&(_, bone)| counts(BoneId(bone)));
        let mut picked: Vec<_> = counted.flat_map(|it| it.0).filter_map(|best| best.1).collect();
        picked.sort();
        picked.dedup();
        Self {
            unbind: body.rig.bind_pose().iter().map(Affine3A::inverse).collect(),
            vertices: picked.into_iter().map(|index| body.mesh.vertices[index]).collect(),
        }
    }

    /// Where they are in a [`chained`] pose.
    pub fn placed(&self, pose: &[Affine3A]) -> Vec<Vec3> {
        let skins: Vec<_> =
            pose.iter().zip(&self.unbind).map(|(&pose, &from)| pose * from).collect();
        let place = |Vertex { position, skin, .. }: &Vertex| {
            let carriers = skin.bones.into_iter().zip(skin.weights).filter(|it| it.1 > 0);
            let pulls = carriers.map(|(bone, weight)| {
                skins[usize::from(bone)].transform_point3(*position) * f32::from(weight)
            });
            pulls.sum::<Vec3>() / 255.0
        };
        self.vertices.iter().map(place).collect()
    }

    /// The height of the lowest.
    pub fn lowest(&self, pose: &[Affine3A]) -> f32 {
        self.placed(pose).iter().map(|point| point.y).reduce(f32::min).unwrap_or(0.0)
    }
}
