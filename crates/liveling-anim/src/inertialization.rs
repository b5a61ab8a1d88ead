//! Transitions by inertialization (Bollo 2018). At a change of clips only the new one plays, and
//! what is left of the old is a difference, which starts with the velocity that it had and dies away.

use crate::ease::{rotation, smooth};
use crate::pose::Pose;
use glam::{Quat, Vec3};
use std::f32::consts::TAU;

/// However short a time a clip asks for, no bone turns faster on average than so many radians a second.
const FASTEST: f32 = 3.4;
const SHORTEST: f32 = 0.15;
/// Seconds within which the old velocity is spent. A slow transition would otherwise carry it far.
const SPENT: f32 = 0.5;

/// A difference, and how fast it was changing.
#[derive(Clone, Copy, Debug, Default)]
struct Offset {
    value: Vec3,
    velocity: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct Inertia {
    /// Each part's turn, as a rotation vector, and its shift.
    offsets: Vec<[Offset; 2]>,
    elapsed: f32,
    seconds: f32,
}

/// As a rotation vector, the short way round.
fn vector(turn: Quat) -> Vec3 {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    let sine = turn.xyz().length();
    turn.xyz() * if sine > 1e-6 { 2.0 * libm::atan2f(sine, turn.w) / sine } else { 2.0 }
}

impl Inertia {
    /// With no transition under way.
    pub fn new(pose: &Pose) -> Self {
        Self { offsets: vec![Default::default(); pose.parts()], elapsed: 0.0, seconds: 0.0 }
    }

    /// Starts from the last two poses that were `shown`, `apart` seconds from each other, and from
    /// those that the new clips would have `wanted` then. Each pair has the newer first.
    pub fn start(&mut self, shown: [&Pose; 2], wanted: [&Pose; 2], apart: f32, seconds: f32) {
        (self.elapsed, self.seconds) = (0.0, seconds.max(SHORTEST));
        for (part, offsets) in self.offsets.iter_mut().enumerate() {
            let frames = [0, 1].map(|frame| (shown[frame].part(part), wanted[frame].part(part)));
            let [turn, before] = frames.map(|it| vector(it.0.rotation * it.1.rotation.inverse()));
            // Across a half turn, the short way round changes sides.
            let other = before - before.normalize_or_zero() * TAU;
            let before = if other.distance(turn) < before.distance(turn) { other } else { before };
            let shifts = frames.map(|it| it.0.translation - it.1.translation);
            *offsets = [[turn, before], shifts].map(|[value, before]| Offset {
                value,
                velocity: (value - before) / apart.max(1e-3),
            });
            self.seconds = self.seconds.max(turn.length() / FASTEST);
        }
    }

    /// Takes longer, if any of these parts would be shifted faster than a `speed` on average, or the end
    /// of a `lever` on the first of them would be.
    pub fn limit(&mut self, parts: [usize; 3], lever: f32, speed: f32) {
        let turned = lever * self.offsets[parts[0]][0].value.length();
        let needed = parts.map(|part| self.shift(part).length().max(turned) / speed);
        self.seconds = needed.into_iter().fold(self.seconds, f32::max);
    }

    pub fn stop(&mut self) {
        self.seconds = 0.0;
    }

    pub fn is_over(&self) -> bool {
        self.elapsed >= self.seconds
    }

    /// The share of the difference that is left.
    pub fn left(&self) -> f32 {
        if self.is_over() { 0.0 } else { 1.0 - smooth(self.elapsed / self.seconds) }
    }

    /// How far a part had to be shifted, at the start.
    pub fn shift(&self, part: usize) -> Vec3 {
        self.offsets[part][1].value
    }

    /// Lets `seconds` pass, and adds what is left of the difference to a pose.
    pub fn advance(&mut self, seconds: f32, pose: &mut Pose) {
        self.elapsed += seconds;
        if self.is_over() {
            return;
        }
        let fresh = (1.0 - self.elapsed / self.seconds.min(SPENT)).max(0.0);
        let (left, carried) = (self.left(), self.elapsed * fresh * fresh * fresh);
        for (index, offsets) in self.offsets.iter().enumerate() {
            let [turn, shift] =
                offsets.map(|offset| offset.value * left + offset.velocity * carried);
            let mut part = pose.part(index);
            (part.rotation, part.translation) =
                (rotation(turn) * part.rotation, part.translation + shift);
            pose.set_part(index, part);
        }
    }
}
