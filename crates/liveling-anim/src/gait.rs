//! Where feet go. One clock times every leg, and a foot that is down does not move.

use crate::ease::{closing, shortest, smooth};
use crate::{BoneId, Stance};
use glam::{Quat, Vec3, Vec3Swizzles};
use std::f32::consts::PI;

/// The share of a cycle that a foot is down for at a walk. At speed it is less.
const WALKING_DUTY: f32 = 0.55;
/// Below this speed, in metres a second, a body is standing.
const STILL: f32 = 0.03;
/// A standing foot within this share of a stride from its place is left where it is.
const NEAR_ENOUGH: f32 = 0.08;
/// A foot this share of a stride from its place steps at once, out of turn.
const OVERREACH: f32 = 0.75;

/// One leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    /// The bones that start at its hip, knee and ankle. The knee bends the way it does at rest.
    pub bones: [BoneId; 3],
    /// When it lands, as a share of the cycle.
    pub phase: f32,
}

/// How a body walks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gait {
    /// Any number of them.
    pub legs: Vec<Leg>,
    /// The furthest that the body travels over a foot that is down.
    pub stride: f32,
    /// How high a foot rises.
    pub lift: f32,
    /// The fewest and the most cycles a second.
    pub cadence: [f32; 2],
}

impl Gait {
    /// How many cycles it takes in a second, at a speed in metres a second.
    pub fn cadence_at(&self, speed: f32) -> f32 {
        (speed * WALKING_DUTY / self.stride).clamp(self.cadence[0], self.cadence[1])
    }
}

/// One foot, in the world's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foot {
    /// The ankle at rest, in the body's space.
    home: Vec3,
    pub ankle: Vec3,
    pub heading: f32,
    /// Toes down, in radians.
    pub pitch: f32,
    step: Option<FootSwing>,
}

/// A foot's way through the air. It is kept relative to the body, so it keeps up at any speed.
#[derive(Clone, Copy, Debug)]
struct FootSwing {
    from: Vec3,
    twist: f32,
    progress: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Walk {
    pub feet: Vec<Foot>,
    /// From 0 to 1.
    pub cycle: f32,
    /// 0 at a standstill, and 1 at a brisk walk or faster.
    pub effort: f32,
    heading: f32,
}

impl Walk {
    pub fn new(homes: impl Iterator<Item = Vec3>) -> Self {
        let foot = |home| Foot { home, ankle: home, heading: 0.0, pitch: 0.0, step: None };
        Self { feet: homes.map(foot).collect(), cycle: 0.0, effort: 0.0, heading: 0.0 }
    }

    /// Puts every foot in its place.
    pub fn stand(&mut self, stance: &Stance) {
        self.heading = stance.heading;
        for foot in &mut self.feet {
            let ankle = foot.place(stance, Vec3::ZERO);
            *foot = Foot { ankle, heading: stance.heading, pitch: 0.0, step: None, ..*foot };
        }
    }

    pub fn advance(&mut self, gait: &Gait, stance: &Stance, seconds: f32) {
        if seconds <= 0.0 || self.feet.is_empty() {
            return;
        }
        let turning = shortest(stance.heading - self.heading) / seconds;
        self.heading = stance.heading;
        let travel = Quat::from_rotation_y(-stance.heading) * stance.velocity.with_y(0.0);
        let velocity_of = |foot: &Foot| travel + Vec3::Y.cross(foot.home) * turning;
        let speed = self.feet.iter().map(|foot| velocity_of(foot).length()).fold(0.0, f32::max);
        let (slowest, cadence) = (gait.cadence[0], gait.cadence_at(speed));
        let duty = (gait.stride * cadence / speed.max(STILL)).min(WALKING_DUTY);
        let brisk = (speed / (gait.stride * slowest * 2.0)).min(1.0);
        let wanted = if stance.airborne() { 0.0 } else { brisk };
        self.effort += (wanted - self.effort) * closing(10.0, seconds);

        let turns = cadence * seconds;
        for (foot, leg) in self.feet.iter_mut().zip(&gait.legs) {
            let stray = foot.stray(stance);
            if stance.airborne() {
                foot.hang(stance, stray, seconds);
                continue;
            }
            let left = 1.0 - (self.cycle - leg.phase).rem_euclid(1.0);
            let twist = shortest(foot.heading - stance.heading);
            let strain = stray.length() / gait.stride;
            let restless = speed > STILL || strain > NEAR_ENOUGH || twist.abs() > 0.3;
            let due = left - turns < 1.0 - duty && left > 0.25;
            let mut share = turns / left;
            if foot.step.is_none() && (due && restless || strain > OVERREACH) {
                foot.step = Some(FootSwing { from: stray, twist, progress: 0.0 });
                // A step that ended in the frame in which it began would look like a slide.
                share = share.min(0.5);
            }
            let lead =
                (velocity_of(foot) * duty / cadence / 2.0).clamp_length_max(gait.stride / 2.0);
            foot.swing(stance, lead, gait.lift * (0.45 + 0.55 * brisk), share);
        }
        self.cycle = (self.cycle + turns).fract();
    }
}

impl Foot {
    /// Where the ankle is when the foot is flat at `offset` from its place.
    fn place(&self, stance: &Stance, offset: Vec3) -> Vec3 {
        let over = stance.position + Quat::from_rotation_y(stance.heading) * (self.home + offset);
        over.with_y((stance.terrain)(over.xz()) + stance.altitude.max(0.0) + self.home.y)
    }

    /// The level offset from its place, in the body's space.
    fn stray(&self, stance: &Stance) -> Vec3 {
        let local = Quat::from_rotation_y(-stance.heading) * (self.ankle - stance.position);
        (local - self.home).with_y(0.0)
    }

    /// In a jump the foot draws in under the body, and is left ready to come down there.
    fn hang(&mut self, stance: &Stance, stray: Vec3, seconds: f32) {
        let from = self.step.filter(|step| step.progress >= 1.0).map_or(stray, |step| step.from);
        let from = from * libm::expf(-12.0 * seconds);
        self.step = Some(FootSwing { from, twist: 0.0, progress: 1.0 });
        self.ankle = self.place(stance, from);
        self.heading = stance.heading;
        self.pitch = (stance.altitude * 4.0).min(0.6);
    }

    /// Covers `share` of what is left of the step, if it is taking one.
    fn swing(&mut self, stance: &Stance, lead: Vec3, lift: f32, share: f32) {
        let Some(mut step) = self.step else { return };
        step.progress += (1.0 - step.progress) * share;
        // A foot that is all but down lands now, or it would skim along for one more frame.
        if step.progress > 0.96 {
            step.progress = 1.0;
        }
        let eased = smooth(step.progress);
        let (arc, roll) = libm::sincosf(PI * step.progress);
        self.ankle = self.place(stance, step.from.lerp(lead, eased)) + Vec3::Y * lift * arc;
        self.heading = stance.heading + step.twist * (1.0 - eased);
        self.pitch = arc * roll * 1.2;
        self.step = (step.progress < 1.0).then_some(step);
    }
}
