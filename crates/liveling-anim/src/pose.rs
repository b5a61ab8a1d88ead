//! The pose that every stage of the animator reads and writes.

use crate::Transform;
use crate::humanoid::{HumanPose, PARTS};

/// A person's joints, in a form that suits any body, and whatever those leave unsaid of its bones.
#[derive(Clone, Debug)]
pub(crate) struct Pose {
    /// Unused in a body that is no humanoid.
    pub human: HumanPose,
    /// Each bone against its parent. For the bone of a joint, it is what must be laid over `human`
    /// to give that. It is empty in a body with no clips of its own.
    pub bones: Vec<Transform>,
}

impl Pose {
    /// How many transforms it takes to say all that it says.
    pub fn parts(&self) -> usize {
        PARTS + self.bones.len()
    }

    pub fn part(&self, index: usize) -> Transform {
        index.checked_sub(PARTS).map_or_else(|| self.human.part(index), |bone| self.bones[bone])
    }

    pub fn set_part(&mut self, index: usize, part: Transform) {
        match index.checked_sub(PARTS) {
            Some(bone) => self.bones[bone] = part,
            None => self.human.set_part(index, part),
        }
    }

    /// Becomes another pose of the same body, without allocating.
    pub fn copy(&mut self, other: &Self) {
        self.human = other.human;
        self.bones.copy_from_slice(&other.bones);
    }
}
