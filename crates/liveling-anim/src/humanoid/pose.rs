//! A person's pose in a form that suits any body.
//!
//! With no turn at all a person stands straight, arms hanging, palms to the thighs, and every
//! bone's axes are the body's.

use super::Joint;
use crate::Transform;
use crate::ease::rotation;
use glam::{Quat, Vec3};

/// How many joints a pose turns: all but those of the face.
pub const JOINTS: usize = 22;
/// The joints, and then the two feet.
pub(super) const PARTS: usize = JOINTS + 2;
/// The left and the right: the collar bone, upper arm, forearm and hand.
pub const ARMS: [[Joint; 4]; 2] = [
    [Joint::LeftShoulder, Joint::LeftUpperArm, Joint::LeftLowerArm, Joint::LeftHand],
    [Joint::RightShoulder, Joint::RightUpperArm, Joint::RightLowerArm, Joint::RightHand],
];
/// The left and the right: the thigh, shin, foot and toes.
pub const LEGS: [[Joint; 4]; 2] = [
    [Joint::LeftUpperLeg, Joint::LeftLowerLeg, Joint::LeftFoot, Joint::LeftToes],
    [Joint::RightUpperLeg, Joint::RightLowerLeg, Joint::RightFoot, Joint::RightToes],
];
/// Which way along x is outward, on the left and on the right.
pub(super) const OUTWARD: [f32; 2] = [1.0, -1.0];

/// A position and a turn, in the body's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub at: Vec3,
    pub turn: Quat,
}

impl Place {
    pub fn point(&self, offset: Vec3) -> Vec3 {
        self.at + self.turn * offset
    }

    pub fn toward(&self, other: &Self, share: f32) -> Self {
        Self { at: self.at.lerp(other.at, share), turn: self.turn.slerp(other.turn, share) }
    }
}

/// Where each joint is.
pub(super) type Places = [Place; JOINTS];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pose {
    /// Each against its parent. Until the legs are solved, theirs only say which way the knees point.
    pub turns: [Quat; JOINTS],
    pub hips: Vec3,
    /// Where the ankles should be.
    pub feet: [Place; 2],
}

impl Pose {
    /// All that it says, as transforms that a transition can work on.
    pub fn parts(&self) -> [Transform; PARTS] {
        std::array::from_fn(|part| {
            let Place { at, turn } = match part {
                0 => Place { at: self.hips, turn: self.turns[0] },
                1..JOINTS => Place { at: Vec3::ZERO, turn: self.turns[part] },
                _ => self.feet[part - JOINTS],
            };
            Transform { rotation: turn, ..Transform::at(at) }
        })
    }

    pub fn from_parts(parts: &[Transform; PARTS]) -> Self {
        let foot = |side: usize| parts[JOINTS + side];
        Self {
            turns: std::array::from_fn(|joint| parts[joint].rotation),
            hips: parts[0].translation,
            feet: [0, 1].map(foot).map(|foot| Place { at: foot.translation, turn: foot.rotation }),
        }
    }
}

impl std::ops::Index<Joint> for Pose {
    type Output = Quat;

    fn index(&self, joint: Joint) -> &Quat {
        &self.turns[joint.index()]
    }
}

impl std::ops::IndexMut<Joint> for Pose {
    fn index_mut(&mut self, joint: Joint) -> &mut Quat {
        &mut self.turns[joint.index()]
    }
}

impl Joint {
    /// The turn for three angles as anatomy names them, in radians. `x` bends it the way that it
    /// mainly bends. `y` turns it about its own length, and `z` swings it sideways: both outward
    /// for a limb, and to the left for the trunk.
    ///
    /// The bend and the swing make one rotation vector, so no two angles lock, and mixing two sets
    /// of angles moves the bone the way that the numbers say.
    pub(super) fn turn(self, Vec3 { x: bend, y: twist, z: swing }: Vec3) -> Quat {
        use Joint::*;
        let side = if self > self.mirrored() { -1.0 } else { 1.0 };
        let tilt = match self.min(self.mirrored()) {
            LeftShoulder => return rotation(Vec3::new(0.0, -bend, swing) * side),
            LeftHand => Vec3::new(-swing, 0.0, -bend * side),
            LeftLowerLeg => Vec3::new(bend, 0.0, swing * side),
            LeftUpperArm | LeftLowerArm | LeftUpperLeg | LeftFoot | LeftToes => {
                Vec3::new(-bend, 0.0, swing * side)
            }
            _ => Vec3::new(bend, 0.0, -swing),
        };
        rotation(tilt) * rotation(Vec3::Y * twist * side)
    }
}
