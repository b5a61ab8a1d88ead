//! The shape of a foot: how it rocks on the ground, and where it can be put down.

use super::Sole;
use super::pose::Place;
use crate::Terrain;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

/// The furthest that toes bend, in radians, before the foot goes up on their tips.
const TOES_BEND: f32 = 0.7;
/// Ground that departs from a line by this share of the foot's length has an edge in it.
const EDGE: f32 = 0.04;

/// Points of a flat foot, from its ankle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foot {
    sole: Sole,
    /// The joint of the toes, if they bend.
    knuckle: Option<Vec3>,
}

/// Where a foot lies flat, in the world's space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Print {
    /// The ground under the ankle, and how the foot lies on it.
    pub place: Place,
    pub heading: f32,
}

impl Foot {
    pub fn new(Sole { heel, ball, toe }: Sole, ankle: Vec3, toes: Option<Vec3>) -> Self {
        let sole = Sole { heel: heel - ankle, ball: ball - ankle, toe: toe - ankle };
        Self { sole, knuckle: toes.map(|toes| toes - ankle) }
    }

    /// Of the ankle above the ground.
    pub fn height(&self) -> f32 {
        -self.sole.heel.y
    }

    pub fn length(&self) -> f32 {
        self.sole.toe.z - self.sole.heel.z
    }

    /// How far the toes bend to stay flat on the ground at this pitch.
    pub fn toes(&self, pitch: f32) -> f32 {
        self.knuckle.map_or(0.0, |_| pitch.clamp(0.0, TOES_BEND))
    }

    /// The ankle, from its [`Print`], of a foot that is pitched toes down by this angle without
    /// slipping: it rocks on its heel, or on its ball and then its toes.
    pub fn rocked(&self, pitch: f32) -> Vec3 {
        let about = |pivot: Vec3, angle: f32, ankle: Vec3| {
            let ((sin, cos), arm) = (libm::sincosf(angle), ankle - pivot);
            pivot + Vec3::new(arm.x, arm.y * cos - arm.z * sin, arm.y * sin + arm.z * cos)
        };
        let bend = self.toes(pitch);
        let ankle = about(self.knuckle.unwrap_or_default(), bend, Vec3::ZERO);
        let pivot = if pitch < 0.0 { self.sole.heel } else { self.sole.toe };
        about(pivot, pitch - bend, ankle) + Vec3::Y * self.height()
    }

    /// The least pitch from `least` to `most` that brings the ankle within `reach` of a hip, which
    /// is given from the [`Print`].
    pub fn pitch_to_reach(&self, hip: Vec3, reach: f32, [least, most]: [f32; 2]) -> f32 {
        let short = |pitch| self.rocked(pitch).distance(hip) - reach;
        let mut ends = [(least, short(least)), (most, 0.0)];
        if ends[0].1 <= 0.0 || most <= least {
            return least;
        }
        ends[1].1 = short(most);
        let gain = ends[0].1 - ends[1].1;
        if ends[1].1 >= 0.0 {
            // A heel that is under or ahead of its hip gains nothing by rising.
            return least + (most - least) * (gain / (0.02 * self.length())).clamp(0.0, 1.0);
        }
        for _ in 0..4 {
            let pitch = ends[0].0.midpoint(ends[1].0);
            let left = short(pitch);
            ends[usize::from(left <= 0.0)] = (pitch, left);
        }
        let [(low, over), (high, under)] = ends;
        low + (high - low) * over / (over - under)
    }

    /// The heel, the ball and the toe, with the toes bent by this angle.
    pub fn points(&self, ankle: &Place, toes: f32) -> [Vec3; 3] {
        let Sole { heel, ball, toe } = self.sole;
        let knuckle = self.knuckle.unwrap_or_default();
        let bend = Quat::from_rotation_x(-self.knuckle.map_or(0.0, |_| toes));
        let [ball, toe] = [ball, toe].map(|point| knuckle + bend * (point - knuckle));
        [heel, ball, toe].map(|point| ankle.point(point))
    }

    /// How far an ankle must rise to keep the sole out of the ground. It is negative if there is room.
    pub fn depth(&self, ankle: &Place, toes: f32, ground: impl Fn(Vec3) -> f32) -> f32 {
        let depths = self.points(ankle, toes).map(|at| ground(at) - at.y);
        depths[0].max(depths[1]).max(depths[2])
    }

    /// Lays the foot with its ankle over `at`. If that is across the edge of a step, it moves along
    /// to be wholly on one side.
    pub fn print(&self, mut at: Vec2, heading: f32, terrain: Terrain) -> Print {
        let ahead = Vec2::from(libm::sincosf(heading));
        // With a little room at each end.
        let (heel, length) = (self.sole.heel.z - 0.05 * self.length(), 1.07 * self.length());
        let heights =
            |at: Vec2| [0.0, 0.5, 1.0].map(|share| terrain(at + ahead * (heel + share * length)));
        let uneven =
            |[back, middle, front]: [f32; 3]| (middle - (back + front) / 2.0).abs() > EDGE * length;
        let mut under = heights(at);
        if uneven(under) {
            // The edge lies in the half that changes more. Halving finds it to 1/32 of the foot.
            let behind = (under[1] - under[0]).abs() > (under[2] - under[1]).abs();
            let (mut on, mut off) = (0.5, f32::from(!behind));
            for _ in 0..4 {
                let share = (on + off) / 2.0;
                let height = terrain(at + ahead * (heel + share * length));
                let same = (height - under[1]).abs() < EDGE * length;
                (on, off) = if same { (share, off) } else { (on, share) };
            }
            at += ahead * length * if behind { on } else { on - 1.0 };
            under = heights(at);
        }
        let [back, middle, front] = under;
        let facing = Quat::from_rotation_y(heading);
        if uneven(under) {
            let at = Vec3::new(at.x, back.max(middle).max(front), at.y);
            return Print { place: Place { at, turn: facing }, heading };
        }
        let rise = (front - back) / length;
        let beside = terrain(at + ahead * (heel + length / 2.0) - ahead.perp() * 0.15 * length);
        // More than this is the side of a step, and no slope.
        let camber = Some((beside - middle) / (0.15 * length)).filter(|it| it.abs() < 0.9);
        let roll = libm::atanf(camber.unwrap_or(0.0) / (1.0 + rise * rise).sqrt());
        let turn = facing * Quat::from_rotation_x(-libm::atanf(rise)) * Quat::from_rotation_z(roll);
        Print { place: Place { at: Vec3::new(at.x, back - rise * heel, at.y), turn }, heading }
    }
}

impl Print {
    pub fn ground(&self) -> Vec2 {
        self.place.at.xz()
    }
}
