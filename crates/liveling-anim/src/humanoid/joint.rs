//! The bones of a person, named and ordered as VRM has them.

/// One bone of a humanoid, at the point about which it turns. Each comes after its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Joint {
    /// The pelvis, which carries all the rest.
    Hips,
    /// The small of the back.
    Spine,
    /// The foot of the rib cage.
    Chest,
    /// Between the shoulder blades.
    UpperChest,
    /// The foot of the neck.
    Neck,
    /// The top of the neck.
    Head,
    /// The inner end of the left collar bone.
    LeftShoulder,
    /// The left shoulder joint.
    LeftUpperArm,
    /// The left elbow.
    LeftLowerArm,
    /// The left wrist.
    LeftHand,
    /// The inner end of the right collar bone.
    RightShoulder,
    /// The right shoulder joint.
    RightUpperArm,
    /// The right elbow.
    RightLowerArm,
    /// The right wrist.
    RightHand,
    /// The left hip joint.
    LeftUpperLeg,
    /// The left knee.
    LeftLowerLeg,
    /// The left ankle.
    LeftFoot,
    /// The ball of the left foot.
    LeftToes,
    /// The right hip joint.
    RightUpperLeg,
    /// The right knee.
    RightLowerLeg,
    /// The right ankle.
    RightFoot,
    /// The ball of the right foot.
    RightToes,
    /// The hinge of the jaw.
    Jaw,
    /// The centre of the left eyeball.
    LeftEye,
    /// The centre of the right eyeball.
    RightEye,
}

/// Each joint with its name and its parent.
const JOINTS: [(Joint, &str, Option<Joint>); Joint::COUNT] = [
    (Joint::Hips, "hips", None),
    (Joint::Spine, "spine", Some(Joint::Hips)),
    (Joint::Chest, "chest", Some(Joint::Spine)),
    (Joint::UpperChest, "upperChest", Some(Joint::Chest)),
    (Joint::Neck, "neck", Some(Joint::UpperChest)),
    (Joint::Head, "head", Some(Joint::Neck)),
    (Joint::LeftShoulder, "leftShoulder", Some(Joint::UpperChest)),
    (Joint::LeftUpperArm, "leftUpperArm", Some(Joint::LeftShoulder)),
    (Joint::LeftLowerArm, "leftLowerArm", Some(Joint::LeftUpperArm)),
    (Joint::LeftHand, "leftHand", Some(Joint::LeftLowerArm)),
    (Joint::RightShoulder, "rightShoulder", Some(Joint::UpperChest)),
    (Joint::RightUpperArm, "rightUpperArm", Some(Joint::RightShoulder)),
    (Joint::RightLowerArm, "rightLowerArm", Some(Joint::RightUpperArm)),
    (Joint::RightHand, "rightHand", Some(Joint::RightLowerArm)),
    (Joint::LeftUpperLeg, "leftUpperLeg", Some(Joint::Hips)),
    (Joint::LeftLowerLeg, "leftLowerLeg", Some(Joint::LeftUpperLeg)),
    (Joint::LeftFoot, "leftFoot", Some(Joint::LeftLowerLeg)),
    (Joint::LeftToes, "leftToes", Some(Joint::LeftFoot)),
    (Joint::RightUpperLeg, "rightUpperLeg", Some(Joint::Hips)),
    (Joint::RightLowerLeg, "rightLowerLeg", Some(Joint::RightUpperLeg)),
    (Joint::RightFoot, "rightFoot", Some(Joint::RightLowerLeg)),
    (Joint::RightToes, "rightToes", Some(Joint::RightFoot)),
    (Joint::Jaw, "jaw", Some(Joint::Head)),
    (Joint::LeftEye, "leftEye", Some(Joint::Head)),
    (Joint::RightEye, "rightEye", Some(Joint::Head)),
];

impl Joint {
    /// The body's 22, and three of the face.
    pub const COUNT: usize = 25;

    /// Parents before their children.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        JOINTS.iter().map(|entry| entry.0)
    }

    /// Its place in [`Self::all`].
    pub const fn index(self) -> usize {
        self as usize
    }

    /// VRM's name, such as `leftUpperArm`.
    pub fn name(self) -> &'static str {
        JOINTS[self.index()].1
    }

    /// The joint that carries it in a rig that has them all.
    pub fn parent(self) -> Option<Self> {
        JOINTS[self.index()].2
    }

    /// Whether a rig cannot be a humanoid without it.
    pub fn required(self) -> bool {
        use Joint::*;
        let left = [LeftUpperArm, LeftLowerArm, LeftHand, LeftUpperLeg, LeftLowerLeg, LeftFoot];
        [Hips, Spine, Head].contains(&self) || left.contains(&self.min(self.mirrored()))
    }

    /// The same joint on the other side. One in the middle is its own.
    pub fn mirrored(self) -> Self {
        let other = match self.index() {
            index @ (6..=9 | 14..=17) => index + 4,
            index @ (10..=13 | 18..=21) => index - 4,
            23 => 24,
            24 => 23,
            index => index,
        };
        JOINTS[other].0
    }
}
