//! The points of a body that a clip can reach for.

use super::Joint;
use super::anatomy::{Anatomy, LAP};
use super::gesture::Landmark;
use super::pose::{ARMS, JOINTS, LEGS, Places};
use crate::{Body, Part, Solid};
use glam::{Affine3A, Vec3};

/// Where each [`Landmark`] is on one body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Landmarks {
    joints: [Vec3; JOINTS],
    /// The ground, top, eyes, front, back, and the two laps.
    others: [Vec3; 7],
}

impl Landmarks {
    /// A posed person's.
    pub(super) fn of(anatomy: &Anatomy, places: &Places) -> Self {
        let mut joints = places.map(|place| place.at);
        for (side, [.., hand]) in ARMS.into_iter().enumerate() {
            joints[hand.index()] = places[hand.index()].point(anatomy.palm(side));
        }
        let (head, chest) = (places[Joint::Head.index()], places[Joint::Chest.index()]);
        let (stature, flesh) = (anatomy.stature, anatomy.flesh);
        let crown = stature - anatomy.stands(Joint::Head).y;
        let [left_lap, right_lap] = LEGS.map(|[thigh, shin, ..]| {
            let (thigh, knee) = (places[thigh.index()], places[shin.index()].at);
            thigh.at.lerp(knee, LAP) + thigh.turn * Vec3::Z * flesh.lap
        });
        let others = [
            Vec3::ZERO,
            head.point(Vec3::Y * crown),
            head.point(Vec3::new(0.0, crown - 0.065 * stature, 0.045 * stature)),
            chest.point(Vec3::new(0.0, 0.04 * stature, flesh.front)),
            chest.point(Vec3::new(0.0, 0.04 * stature, -flesh.back)),
            left_lap,
            right_lap,
        ];
        Self { joints, others }
    }

    /// Those of anything else, by its size and by any head among its posed `solids`. All its other
    /// joints are at its middle.
    pub fn around(body: &Body, mut solids: impl Iterator<Item = Solid>) -> Self {
        let (mut top, middle) = (Vec3::Y * body.height, Vec3::Y * body.height / 2.0);
        let mut eyes = if body.eye_height > 0.0 { Vec3::Y * body.eye_height } else { middle };
        if let Some(head) = solids.find(|solid| solid.part == Part::Head) {
            (top, eyes) = (head.centre + Vec3::Y * (head.half.y + head.radius), head.centre);
        }
        let mut joints = [middle; JOINTS];
        joints[Joint::Head.index()] = eyes;
        let depth = Vec3::Z * body.radius;
        Self {
            joints,
            others: [Vec3::ZERO, top, eyes, middle + depth, middle - depth, middle, middle],
        }
    }

    /// The same points in another space.
    #[must_use]
    pub fn moved(&self, by: Affine3A) -> Self {
        let moved = |point| by.transform_point3(point);
        Self { joints: self.joints.map(moved), others: self.others.map(moved) }
    }

    /// The position of one.
    pub fn get(&self, landmark: Landmark) -> Vec3 {
        match landmark {
            Landmark::Joint(joint) => self.joints[joint.index()],
            Landmark::Ground => self.others[0],
            Landmark::Top => self.others[1],
            Landmark::Eyes => self.others[2],
            Landmark::Front => self.others[3],
            Landmark::Back => self.others[4],
            Landmark::Lap(side) => self.others[5 + side],
        }
    }
}
