//! Which bones carry each point of the skin.
//!
//! Linear blend skinning loses volume wherever two bones share a point, so a hinge's blend is short.
//! It is shorter still on the outside of the bend, which keeps a point on the elbow and the knee.

use super::frame::{ARM, Frame};
use super::hand::finger_bones;
use super::loft::Chart;
use crate::sculpt::ramp;
use glam::{FloatExt, Vec3};
use liveling_anim::{Joint, Skin};

/// Each bone's share of a point. No point of a body has more bones than there is room for.
#[derive(Clone, Debug, Default)]
pub struct Shares([(u16, f32); 12]);

impl Shares {
    pub fn add(&mut self, bone: u16, share: f32) {
        let entry = self.0.iter_mut().find(|entry| entry.0 == bone || entry.1 == 0.0);
        if let Some(entry) = entry.filter(|_| share > 0.0) {
            *entry = (bone, entry.1 + share);
        }
    }

    pub fn blend(&mut self, skin: Skin, share: f32) {
        for (bone, weight) in skin.bones.into_iter().zip(skin.weights) {
            self.add(bone, share * f32::from(weight) / 255.0);
        }
    }

    /// Shares `whole` along a chain: each bone takes its part of what has come down to it.
    fn chain(
        &mut self,
        mut whole: f32,
        mut holder: u16,
        links: impl IntoIterator<Item = (u16, f32)>,
    ) {
        for (bone, taken) in links {
            self.add(holder, whole * (1.0 - taken));
            (holder, whole) = (bone, whole * taken);
        }
        self.add(holder, whole);
    }

    /// The four largest, rounded so that they sum to 255.
    pub fn skin(mut self) -> Skin {
        self.0.sort_by(|a, b| b.1.total_cmp(&a.1));
        let largest = &self.0[..4];
        let total: f32 = largest.iter().map(|entry| entry.1).sum();
        let mut skin = Skin { bones: [0; 4], weights: [255, 0, 0, 0] };
        for (place, &(bone, share)) in largest.iter().enumerate() {
            let weight = (255.0 * share / total).round() as u8;
            if place == 0 {
                skin.bones[0] = bone;
            } else if weight > 0 {
                (skin.bones[place], skin.weights[place]) = (bone, weight);
                skin.weights[0] -= weight;
            }
        }
        skin
    }
}

pub fn weigh(frame: &Frame, point: Vec3, chart: Chart) -> Skin {
    let (at, right, scale) = (point.with_x(point.x.abs()), point.x < 0.0, frame.scale);
    let past = |distance: f32, blend: f32| ramp(-blend * scale, blend * scale, distance);
    let mut shares = Shares::default();
    let bone =
        |joint: Joint, right: bool| (if right { joint.mirrored() } else { joint }).index() as u16;
    let on = |right: bool| move |(joint, taken): (Joint, f32)| (bone(joint, right), taken);

    if chart.arm > 0.0 {
        let inside = ramp(-0.03, 0.03, at.z - frame.elbow.z);
        let links = [
            (Joint::LeftLowerArm, past((at - frame.elbow).dot(ARM), 0.03.lerp(0.04, inside))),
            (Joint::LeftHand, past((at - frame.wrist).dot(ARM), 0.018)),
        ];
        // The web between two fingers goes with both.
        let number = chart.finger / chart.knuckles.max(1e-6);
        for finger in 0..5 {
            let share = (1.0 - (number - finger as f32).abs()).max(0.0);
            let taken = [0.0, 1.0, 2.0].map(|before| (chart.knuckles - before).clamp(0.0, 1.0));
            let links = links
                .map(on(right))
                .into_iter()
                .chain(finger_bones(right, finger).into_iter().zip(taken));
            shares.chain(chart.arm * share, bone(Joint::LeftUpperArm, right), links);
        }
    }
    if chart.leg > 0.0 {
        let inside = ramp(0.04, -0.04, at.z - frame.knee.z);
        let ball = frame.joint(Joint::LeftToes);
        let links = [
            (Joint::LeftLowerLeg, past(frame.knee.y - at.y, 0.042.lerp(0.06, inside))),
            (
                Joint::LeftFoot,
                past(
                    frame.ankle.y + 0.012 * scale - at.y + 0.25 * (at.z - frame.ankle.z).abs(),
                    0.03,
                ),
            ),
            (Joint::LeftToes, past(at.z - ball.z, 0.022)),
        ];
        // The midline is shared by both legs alike.
        let own = ramp(-0.006, 0.006, at.x);
        for (share, right) in [(own, right), (1.0 - own, !right)] {
            shares.chain(chart.leg * share, bone(Joint::LeftUpperLeg, right), links.map(on(right)));
        }
    }
    let trunk = 1.0 - chart.arm - chart.leg;
    if trunk > 0.0 {
        // A belly is far from the spine, and would fold if it bent as sharply.
        let blend = 0.07 + 0.7 * (at.z / scale - 0.1).max(0.0);
        let above = |joint: Joint| (joint, past(at.y - frame.joint(joint).y, blend));
        let neck = ramp(0.025 * scale, -0.03 * scale, chart.yoke);
        let blade = ramp(0.25, 0.95, at.x / frame.shoulder.x)
            * ramp(frame.armpit.y - 0.05 * scale, frame.shoulder.y + 0.01 * scale, at.y);
        let links = [
            above(Joint::Spine),
            above(Joint::Chest),
            above(Joint::UpperChest),
            (Joint::LeftShoulder, blade),
        ];
        shares.add(Joint::Neck.index() as u16, trunk * neck);
        shares.chain(trunk * (1.0 - neck), bone(Joint::Hips, right), links.map(on(right)));
    }
    shares.skin()
}
