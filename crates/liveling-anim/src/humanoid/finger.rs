//! One finger or thumb: its bones, how it curls, and how it closes round a grip. All of it is in the
//! hand's space, in which the fingers hang along −y and the thumb is toward +z.

use super::Humanoid;
use super::anatomy::Anatomy;
use super::pose::{ARMS, OUTWARD};
use crate::ease::rotation;
use crate::{Body, BoneId, Transform};
use glam::{Affine3A, Quat, Vec3};

/// The words by which a bone is known to be of the thumb, or of each finger.
const NAMES: [&[&str]; 5] = [&["thumb"], &["index"], &["middle"], &["ring"], &["little", "pinky"]];
/// How far each of the three joints of a thumb, and of a finger, turns in a fist, in radians.
const FIST: [[f32; 3]; 2] = [[0.5, 0.6, 0.8], [1.3, 1.45, 0.8]];
/// A finger's radius, in statures.
pub(super) const THICKNESS: f32 = 0.005;
/// The radians from which a joint starts to close on a grip, and by which it goes on.
const CLOSING: (f32, f32) = (-0.3, 0.04);

/// The turn of each joint from rest.
pub(super) type Turns = [Quat; 3];

#[derive(Clone, Copy, Debug)]
struct Phalanx {
    bone: usize,
    rest: Quat,
    /// From the hand's space to the bone's own.
    own: Quat,
    /// Its turn in a fist, as a rotation vector.
    fist: Vec3,
    /// From its joint to the next, or to the tip.
    span: Vec3,
}

#[derive(Clone, Debug)]
pub(super) struct Finger {
    /// From the palm out. A hand may have fewer than three, or none.
    phalanges: Vec<Phalanx>,
    root: Vec3,
    /// For a thumb, the way that the palm faces.
    opposes: Option<Vec3>,
}

impl Humanoid {
    /// Each bone of one finger, from the knuckle out. They are found by their names.
    pub fn finger(&self, body: &Body, side: usize, finger: usize) -> Vec<BoneId> {
        let (bones, hand) = (&body.rig.bones, self.bone(ARMS[side][3]));
        let is_own = |&bone: &BoneId| {
            let name = bones[bone.index()].name.to_lowercase();
            let mut above = std::iter::successors(Some(bone), |it| bones[it.index()].parent);
            let is_in_palm =
                finger > 0 && ["metacarpal", "palm"].iter().any(|it| name.contains(it));
            NAMES[finger].iter().any(|it| name.contains(it))
                && !is_in_palm
                && above.any(|it| Some(it) == hand)
        };
        (0..bones.len() as u16).map(BoneId).filter(is_own).take(3).collect()
    }
}

impl Finger {
    /// `bind` is the body's bind pose.
    pub fn new(
        (body, bind): (&Body, &[Affine3A]),
        anatomy: &Anatomy,
        side: usize,
        finger: usize,
    ) -> Self {
        let (hand, inward) = (ARMS[side][3], Vec3::NEG_X * OUTWARD[side]);
        let bones =
            body.humanoid.as_ref().map(|it| it.finger(body, side, finger)).unwrap_or_default();
        let at = |bone: &BoneId| {
            anatomy.settle(hand)
                * (Vec3::from(bind[bone.index()].translation) - anatomy.rests(hand))
        };
        let mut span = Vec3::NEG_Y * 0.04 * anatomy.stature;
        let phalanx = |(joint, bone): (usize, &BoneId)| {
            // A thumb comes in under the first finger, and then folds across the others.
            let axis = match (finger, joint) {
                (0, 0) => Vec3::new(0.0, -0.7, 0.7).cross(inward * 0.6 + Vec3::NEG_Y * 0.8),
                (0, _) => Vec3::NEG_Y.cross(inward * 0.35 + Vec3::NEG_Z),
                _ => Vec3::NEG_Y.cross(inward),
            };
            span = bones.get(joint + 1).map_or(0.8 * span, |next| at(next) - at(bone));
            Phalanx {
                bone: bone.index(),
                rest: body.rig.bones[bone.index()].rest.rotation,
                own: (anatomy.settle(hand) * bind[bone.index()].to_scale_rotation_translation().1)
                    .normalize()
                    .inverse(),
                fist: axis.normalize() * FIST[finger.min(1)][joint],
                span,
            }
        };
        Self {
            phalanges: bones.iter().enumerate().map(phalanx).collect(),
            root: bones.first().map_or(Vec3::NEG_Y * 0.08 * anatomy.stature, at),
            opposes: (finger == 0).then_some(inward),
        }
    }

    /// With a curl from 0 when it is straight to 1 in a fist.
    pub fn curled(&self, curl: f32) -> Turns {
        std::array::from_fn(|joint| {
            self.phalanges.get(joint).map_or(Quat::IDENTITY, |it| rotation(it.fist * curl))
        })
    }

    /// The far end of each of its bones.
    pub fn ends(&self, turns: Turns) -> [Vec3; 3] {
        let (mut at, mut turn) = (self.root, Quat::IDENTITY);
        std::array::from_fn(|joint| {
            turn *= turns[joint];
            at += self.phalanges.get(joint).map_or(Vec3::ZERO, |it| turn * it.span);
            at
        })
    }

    /// Closes each joint in turn until its bone lies on a surface, given the `gap` from a point to that.
    /// A thumb first swings out from the palm, so that it goes round the other side.
    pub fn wrapped(&self, gap: impl Fn(Vec3) -> f32) -> Turns {
        let mut turns = [Quat::IDENTITY; 3];
        let line = (self.ends(turns)[2] - self.root).normalize_or(Vec3::NEG_Y);
        let swung = self.opposes.map(|inward| {
            Quat::from_rotation_arc(line, (inward + Vec3::new(0.0, 0.2, 0.35)).normalize())
        });
        for (joint, phalanx) in self.phalanges.iter().enumerate() {
            let axis = self
                .opposes
                .zip(swung)
                .map(|(inward, swung)| swung.inverse() * inward.cross(Vec3::NEG_Y));
            let (axis, most) = axis.map_or(phalanx.fist.normalize_and_length(), |axis| (axis, 0.9));
            let base = swung.filter(|_| joint == 0).unwrap_or_default();
            let turned =
                |step: u8| base * rotation(axis * (CLOSING.0 + CLOSING.1 * f32::from(step)));
            let touches = |&step: &u8| {
                let mut tried = turns;
                tried[joint] = turned(step);
                let ends = self.ends(tried);
                let from = if joint == 0 { self.root } else { ends[joint - 1] };
                ends[joint..].iter().chain([&from.midpoint(ends[joint])]).any(|&at| gap(at) < 0.0)
            };
            let last = ((most - CLOSING.0) / CLOSING.1) as u8;
            turns[joint] = turned((0..last).find(touches).unwrap_or(last).saturating_sub(1));
        }
        turns
    }

    /// Its bones' rotations for some turns.
    pub fn rotations(&self, turns: Turns) -> Turns {
        let local = |it: &Phalanx, turn: Quat| it.rest * it.own * turn * it.own.conjugate();
        std::array::from_fn(|joint| {
            self.phalanges.get(joint).map_or(Quat::IDENTITY, |it| local(it, turns[joint]))
        })
    }

    /// Sets its bones, but for the share that an artist has `keyed`.
    pub fn write(&self, rotations: &Turns, keyed: f32, locals: &mut [Transform]) {
        for (phalanx, &rotation) in self.phalanges.iter().zip(rotations) {
            let local = &mut locals[phalanx.bone].rotation;
            *local = if keyed == 0.0 { rotation } else { rotation.slerp(*local, keyed) };
        }
    }
}
