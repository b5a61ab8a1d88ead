//! Turns the knees out when they would meet, as in a squat on feet that are close or turned in.

use super::anatomy::Anatomy;
use super::pose::{HumanPose, LEGS, OUTWARD, Places};
use crate::ease::spent;
use crate::{Body, Humanoid, Spring, Tuning};
use glam::Quat;

/// The furthest that a knee turns out, in radians, and the radians for each metre that they lack.
const WIDEST: f32 = 0.75;
const GAIN: f32 = 7.0;
const TURNING: Tuning = Tuning { frequency: 4.0, damping: 1.0, response: 0.0 };

#[derive(Clone, Copy, Debug)]
pub(super) struct Knees {
    /// The least distance between their middles.
    room: f32,
    /// What they last lacked of that.
    lack: f32,
    turn: Spring,
}

impl Knees {
    pub fn new(body: &Body, humanoid: &Humanoid) -> Self {
        let shin = body.solids.iter().filter(|it| it.bone == humanoid.bone(LEGS[0][1]));
        Self {
            room: 2.0 * shin.map(|it| it.radius).fold(0.0, f32::max),
            lack: -1.0,
            turn: Spring::default(),
        }
    }

    /// Changes the way that they point, before the legs are bent to their feet.
    pub fn part(&mut self, seconds: f32, pose: &mut HumanPose) {
        let goal = (self.turn.value + GAIN * self.lack).clamp(0.0, WIDEST);
        if goal > 0.0 || self.turn.value != 0.0 {
            self.turn.advance(TURNING, goal, seconds.min(0.1));
            (self.turn.value, self.turn.velocity) =
                (spent(self.turn.value), spent(self.turn.velocity));
            for ([thigh, ..], outward) in LEGS.into_iter().zip(OUTWARD) {
                let angle = outward * self.turn.value * (1.0 - pose.keyed[2]);
                pose[thigh] = Quat::from_rotation_y(angle) * pose[thigh];
            }
        }
    }

    /// Measures them once the legs are bent. A knee that is on the wrong side lacks all the more.
    pub fn measure(&mut self, anatomy: &Anatomy, places: &Places) {
        let [left, right] = LEGS.map(|leg| places[leg[1].index()].at);
        let apart = places[0].turn.inverse() * (left - right);
        let passing = apart.with_x(0.0).length() - 0.06 * anatomy.stature;
        self.lack = if self.room > 0.0 { self.room - apart.x - passing.max(0.0) } else { -1.0 };
    }
}
