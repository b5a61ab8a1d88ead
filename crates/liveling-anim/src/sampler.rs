//! Turns a moment of one of a body's own clips into a pose.

use crate::humanoid::{Anatomy, HumanPose};
use crate::pose::Pose;
use crate::{Body, Clip, Joint, Layer, Mask};
use glam::Affine3A;

#[derive(Clone, Debug)]
pub(crate) struct Sampler {
    /// The last that was sampled.
    pub pose: Pose,
    chained: Vec<Affine3A>,
    /// For each bone, the joint whose place in a mask it shares.
    owners: Vec<Joint>,
}

impl Sampler {
    /// `rest` is the body's pose when nothing moves it.
    pub fn new(body: &Body, rest: &Pose) -> Self {
        let owners = body.humanoid.as_ref().map(|humanoid| humanoid.owners(&body.rig));
        Self {
            pose: rest.clone(),
            chained: vec![Affine3A::IDENTITY; rest.bones.len()],
            owners: owners.unwrap_or_default(),
        }
    }

    pub fn sample(&mut self, body: &Body, anatomy: Option<&Anatomy>, clip: &Clip, time: f32) {
        let Pose { human, bones } = &mut self.pose;
        bones.iter_mut().zip(&body.rig.bones).for_each(|(local, bone)| *local = bone.rest);
        clip.sample(time, bones);
        if let Some(anatomy) = anatomy {
            body.rig.chain(bones, &mut self.chained);
            // A clip that was carried over from another body is no artist's word on this one.
            let keyed = [f32::from(body.is_model()); 3];
            *human = HumanPose { keyed, ..anatomy.read(&self.chained, bones) };
        }
    }

    /// Blends a pose toward the last sample, by a layer's weight and under its mask.
    pub fn blend(&self, layer: &Layer, pose: &mut Pose) {
        pose.human.blend(&self.pose.human, |joint| layer.weight_of(joint));
        let whole = if layer.mask == Mask::ALL { layer.weight } else { 0.0 };
        for (index, (local, other)) in pose.bones.iter_mut().zip(&self.pose.bones).enumerate() {
            let weight = self.owners.get(index).map_or(whole, |&joint| layer.weight_of(joint));
            local.translation = local.translation.lerp(other.translation, weight);
            local.rotation = local.rotation.slerp(other.rotation, weight);
            local.scale = local.scale.lerp(other.scale, weight);
        }
    }
}
