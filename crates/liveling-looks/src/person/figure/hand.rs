//! The cage of the left hand, and the bones of the fingers of both.

use super::frame::{ARM, ARM_TOP, Frame, finger_way};
use super::loft::Loft;
use glam::{FloatExt, Vec3};
use liveling_anim::{Bone, BoneId, Joint, Rig, Transform};

/// How many bones the fingers have. They come straight after the humanoid's joints.
pub const FINGER_BONES: usize = 30;
/// As VRM names them.
const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const PHALANGES: [[&str; 3]; 2] =
    [["Metacarpal", "Proximal", "Distal"], ["Proximal", "Intermediate", "Distal"]];

/// The bones of one finger, from the palm out.
pub(crate) fn finger_bones(right: bool, finger: usize) -> [u16; 3] {
    let first = Joint::COUNT + FINGER_BONES / 2 * usize::from(right) + 3 * finger;
    [0, 1, 2].map(|joint| (first + joint) as u16)
}

/// Adds the fingers' bones, given the left hand's joints.
pub fn rig_fingers(rig: &mut Rig, knuckles: &[[Vec3; 3]; 5]) {
    let bind = rig.bind_pose();
    for (side, hand, across) in [("left", Joint::LeftHand, 1.0), ("right", Joint::RightHand, -1.0)]
    {
        for (finger, joints) in knuckles.iter().enumerate() {
            let (mut parent, mut from) = (hand.index(), bind[hand.index()].translation.into());
            for (phalanx, at) in PHALANGES[finger.min(1)].iter().zip(joints) {
                let (name, at) =
                    (format!("{side}{}{phalanx}", FINGERS[finger]), at.with_x(at.x * across));
                let rest = Transform::at(at - std::mem::replace(&mut from, at));
                rig.bones.push(Bone { name, parent: Some(BoneId(parent as u16)), rest });
                parent = rig.bones.len() - 1;
            }
        }
    }
}

/// A relaxed hand. Its lengths are shares of the hand's own.
pub fn add(loft: &mut Loft, frame: &Frame, mut ring: Vec<u32>, wrist: f32) {
    let length = frame.hand;
    let stout = (0.145 * length).lerp(wrist, 0.4) / 0.14;
    // Across the back of the hand from the thumb's side, then back across the palm.
    const ACROSS: [(f32, f32); 12] = [
        (0.0, 1.0),
        (0.47, 0.95),
        (0.92, 0.68),
        (1.0, 0.0),
        (0.92, -0.75),
        (0.47, -0.95),
        (0.0, -0.85),
        (-0.47, -0.95),
        (-0.92, -0.75),
        (-1.0, 0.0),
        (-0.92, 0.68),
        (-0.47, 0.95),
    ];
    let palm = |along: f32, wide: f32, thick: f32, arch: f32| {
        move |index: usize| {
            let (across, up) = ACROSS[index];
            let back = arch * (across - 0.25) * (across - 0.25);
            frame.wrist
                + ARM * (along - back) * length
                + (Vec3::Z * across * wide + ARM_TOP * (up * thick - 0.5 * back)) * stout
        }
    };
    loft.chart.reach += 0.1 * length;
    loft.grow(&mut ring, palm(0.1, 0.185, 0.11, 0.0));
    loft.chart.reach += 0.2 * length;
    let next = loft.row(12, palm(0.33, 0.226, 0.09, 0.02));
    let round = |ring: &[u32]| [&ring[5..], &ring[..4]].concat();
    loft.strip(&round(&ring), &round(&next));
    let mut thumb = vec![ring[3], ring[4], ring[5], next[5], next[4], next[3]];
    ring = next;
    loft.chart.reach += 0.2 * length;
    loft.grow(&mut ring, palm(0.54, 0.238, 0.066, 0.04));

    let mut at = frame.wrist + ARM * 0.2 * length + (Vec3::Z * 0.15 - ARM_TOP * 0.05) * stout;
    let root = at - ARM * 0.06 * length;
    let rings = [
        (0.12, 0.55, 1.5, 0.078, 1.4),
        (0.13, 0.4, 0.6, 0.06, 2.1),
        (0.11, 0.3, 0.35, 0.058, 2.9),
        (0.08, 0.3, 0.3, 0.042, 3.0),
    ];
    let middles = rings.map(|(step, curl, spread, radius, knuckles)| {
        let way = finger_way(curl, spread);
        (at, loft.chart.knuckles) = (at + way * step * length, knuckles);
        loft.extrude(&mut thumb, at, way, radius * stout);
        at
    });
    loft.cap(&thumb, 0, Vec3::ZERO);
    loft.knuckles[0] = [root, middles[0], middles[1].midpoint(middles[2])];
    loft.chart.knuckles = 0.0;

    let (top, bottom) = ([2, 1, 0, 11, 10].map(|i| ring[i]), [4, 5, 6, 7, 8].map(|i| ring[i]));
    let mut web = [ring[3], 0, 0, 0, ring[9]];
    for gap in 1..4 {
        web[gap] =
            loft.point(loft.at(top[gap]).midpoint(loft.at(bottom[gap])) + ARM * 0.02 * length);
    }
    // The length, spread, curl and thickness of each finger.
    let fingers = [
        (0.44, 0.03, 0.75, 1.0),
        (0.49, 0.0, 1.0, 1.02),
        (0.46, -0.01, 1.1, 0.97),
        (0.38, -0.03, 1.2, 0.88),
    ];
    for (finger, (long, spread, curl, thick)) in fingers.into_iter().enumerate() {
        let (near, far) = (finger, finger + 1);
        let mut ring = vec![top[far], top[near], web[near], bottom[near], bottom[far], web[far]];
        let mut at = ring.iter().map(|&point| loft.at(point)).sum::<Vec3>() / 6.0;
        let root = at - ARM * 0.02 * length;
        let rings = [
            (0.17, 0.14, 0.047, 1.0),
            (0.28, 0.28, 0.051, 1.5),
            (0.31, 0.55, 0.049, 2.5),
            (0.2, 0.72, 0.04, 3.0),
        ];
        let middles = rings.map(|(step, bend, radius, knuckles)| {
            let way = finger_way(bend * curl, spread);
            at += way * step * long * length;
            (loft.chart.knuckles, loft.chart.finger) = (knuckles, knuckles * far as f32);
            loft.extrude(&mut ring, at, way, radius * thick * stout);
            at
        });
        loft.cap(&ring, 0, Vec3::ZERO);
        loft.knuckles[far] = [root, middles[1], middles[2]];
    }
}
