//! A person's pose in a form that suits any body.
//!
//! With no turn at all a person stands straight, arms hanging, palms to the thighs, and every
//! bone's axes are the body's.

use super::{Curls, Joint};
use crate::Transform;
use crate::ease::rotation;
use glam::{FloatExt, Quat, Vec3};

/// How many joints a pose turns: all but those of the face.
pub const JOINTS: usize = 22;
/// The joints, the two feet, what is `keyed`, and two for the fingers of each hand.
pub(crate) const PARTS: usize = JOINTS + 7;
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
pub(crate) struct HumanPose {
    /// Each against its parent. Until the legs are solved, theirs only say which way the knees point.
    pub turns: [Quat; JOINTS],
    pub hips: Vec3,
    /// Where the ankles should be.
    pub feet: [Place; 2],
    /// How far from there an artist's clip has each, by moving or stretching the bones of the leg.
    pub stretch: [Vec3; 2],
    pub fingers: [Curls; 2],
    /// How much of the left arm, the right arm and the rest is as an artist keyed it for this very
    /// body. That is left as it is, but for being set on the ground.
    pub keyed: [f32; 3],
}

impl HumanPose {
    /// One of the transforms that say all that it says, which a transition can work on.
    pub fn part(&self, index: usize) -> Transform {
        let Place { at, turn } = match index.checked_sub(JOINTS) {
            None => Place {
                at: if index == 0 { self.hips } else { Vec3::ZERO },
                turn: self.turns[index],
            },
            Some(side @ 0..2) => self.feet[side],
            Some(2) => return Transform::at(self.keyed.into()),
            Some(part) => {
                return Transform::at(Vec3::from_slice(&self.fingers[part % 2][curls(part)]));
            }
        };
        Transform { rotation: turn, ..Transform::at(at) }
    }

    pub fn set_part(&mut self, index: usize, Transform { translation, rotation, .. }: Transform) {
        match index.checked_sub(JOINTS) {
            None if index == 0 => (self.hips, self.turns[0]) = (translation, rotation),
            None => self.turns[index] = rotation,
            Some(side @ 0..2) => self.feet[side] = Place { at: translation, turn: rotation },
            Some(2) => self.keyed = translation.into(),
            // The middle finger is in two parts, and the first of them sets it.
            Some(part @ 3..5) => translation.write_to_slice(&mut self.fingers[part % 2][..3]),
            Some(part) => {
                self.fingers[part % 2][3..].copy_from_slice(&[translation.y, translation.z])
            }
        }
    }

    /// Goes toward another pose, by a weight for each joint.
    pub fn blend(&mut self, toward: &Self, weight: impl Fn(Joint) -> f32) {
        for joint in Joint::all().take(JOINTS) {
            self[joint] = self[joint].slerp(toward[joint], weight(joint));
        }
        self.blend_footing(toward, [LEGS[0][0], LEGS[1][0], Joint::Hips].map(&weight));
        for (index, joint) in
            [Joint::LeftHand, Joint::RightHand, Joint::Hips].into_iter().enumerate()
        {
            self.keyed[index] = self.keyed[index].lerp(toward.keyed[index], weight(joint));
        }
    }

    /// The same for where the left foot, the right foot and the hips are.
    pub fn blend_footing(&mut self, toward: &Self, [left, right, hips]: [f32; 3]) {
        self.feet = [
            self.feet[0].toward(&toward.feet[0], left),
            self.feet[1].toward(&toward.feet[1], right),
        ];
        self.stretch = [
            self.stretch[0].lerp(toward.stretch[0], left),
            self.stretch[1].lerp(toward.stretch[1], right),
        ];
        self.hips = self.hips.lerp(toward.hips, hips);
    }

    /// How far the toes of one foot are bent up, in radians.
    pub fn toe_bend(&self, side: usize) -> f32 {
        let toes = self[LEGS[side][3]];
        -2.0 * libm::atanf(toes.x / toes.w)
    }
}

/// Which three of a hand's curls are in a part, counted from the first after the joints.
fn curls(part: usize) -> std::ops::Range<usize> {
    if part < 5 { 0..3 } else { 2..5 }
}

impl std::ops::Index<Joint> for HumanPose {
    type Output = Quat;

    fn index(&self, joint: Joint) -> &Quat {
        &self.turns[joint.index()]
    }
}

impl std::ops::IndexMut<Joint> for HumanPose {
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
