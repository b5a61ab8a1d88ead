//! How a body says which of its bones are a person's, and where its feet touch the ground.

use super::Joint;
use crate::{BoneId, Rig};
use glam::Vec3;

/// Three points along the underside of a foot at rest, in the body's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sole {
    /// What it rocks on as it lands, a little ahead of the back of the heel.
    pub heel: Vec3,
    /// Under the joint of the toes.
    pub ball: Vec3,
    /// The tip of the toes.
    pub toe: Vec3,
}

/// What makes a rig a person's. At rest it stands on y = 0 and faces +z, with its arms anywhere
/// from an A to a T and its palms down or inward. Its rest rotations and its scale may be any, and
/// it may have other bones besides, which keep their rest transforms.
#[derive(Clone, Debug, PartialEq)]
pub struct Humanoid {
    bones: [Option<BoneId>; Joint::COUNT],
    /// The left, then the right, with any shoe on.
    pub soles: [Sole; 2],
    /// From the ground to the top of the head, without hair or hat.
    pub stature: f32,
}

impl Humanoid {
    /// Takes the bone for each joint, and gives feet of usual proportions. The error is the first
    /// [required](Joint::required) joint that has no bone in the rig.
    pub fn new(
        rig: &Rig,
        stature: f32,
        bone: impl Fn(Joint) -> Option<BoneId>,
    ) -> Result<Self, Joint> {
        let mut bones = [None; Joint::COUNT];
        for joint in Joint::all() {
            bones[joint.index()] = bone(joint).filter(|bone| bone.index() < rig.bones.len());
            if joint.required() && bones[joint.index()].is_none() {
                return Err(joint);
            }
        }
        let bind = rig.bind_pose();
        let under = |joint: Joint| {
            Some(Vec3::from(bind[bones[joint.index()]?.index()].translation).with_y(0.0))
        };
        let sole = |foot, toes| {
            let ankle = under(foot).unwrap_or_default();
            let ball = under(toes).filter(|ball| ball.z > ankle.z + 0.01 * stature);
            let ball = ball.unwrap_or(ankle + Vec3::Z * 0.075 * stature);
            Sole { heel: ankle.lerp(ball, -0.3), ball, toe: ankle.lerp(ball, 1.5) }
        };
        let soles =
            [sole(Joint::LeftFoot, Joint::LeftToes), sole(Joint::RightFoot, Joint::RightToes)];
        Ok(Self { bones, soles, stature })
    }

    /// The same, for a rig whose bones have the joints' [names](Joint::name).
    pub fn named(rig: &Rig, stature: f32) -> Result<Self, Joint> {
        Self::new(rig, stature, |joint| {
            let index = rig.bones.iter().position(|bone| bone.name == joint.name())?;
            Some(BoneId(index.try_into().ok()?))
        })
    }

    /// The bone that stands for a joint, if there is one.
    pub fn bone(&self, joint: Joint) -> Option<BoneId> {
        self.bones[joint.index()]
    }

    /// For each bone of the rig, the joint that it goes with: its own, the next below it if it lies
    /// between two, or else the one that it hangs from, as a finger does from a hand.
    pub fn owners(&self, rig: &Rig) -> Vec<Joint> {
        let mut owners = vec![None; rig.bones.len()];
        for joint in Joint::all().take(super::JOINTS) {
            for bone in std::iter::successors(self.bone(joint), |it| rig.bones[it.index()].parent) {
                owners[bone.index()].get_or_insert(joint);
            }
        }
        for (index, bone) in rig.bones.iter().enumerate() {
            owners[index] = owners[index].or(bone.parent.and_then(|parent| owners[parent.index()]));
        }
        owners.into_iter().map(|owner| owner.unwrap_or(Joint::Hips)).collect()
    }
}
