//! Transitions by inertialization (Bollo 2018). At a change of clips only the new one plays, and
//! what is left of the old is a difference, which starts with the velocity that it had and dies away.

use crate::Transform;
use crate::ease::{rotation, smooth};
use glam::{Quat, Vec3};
use std::f32::consts::TAU;

/// However short a time a clip asks for, no bone turns faster on average than so many radians a second.
const FASTEST: f32 = 3.6;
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
pub(super) struct Inertia {
    /// Each bone's turn, as a rotation vector, and its shift.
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
    pub fn new(bones: usize) -> Self {
        Self { offsets: vec![Default::default(); bones], elapsed: 0.0, seconds: 0.0 }
    }

    /// Starts from the last two poses that were `shown`, `apart` seconds from each other, and from
    /// those that the new clips would have `wanted` then. Each pair has the newer first.
    pub fn start(
        &mut self,
        shown: [&[Transform]; 2],
        wanted: [&[Transform]; 2],
        apart: f32,
        seconds: f32,
    ) {
        (self.elapsed, self.seconds) = (0.0, seconds.max(SHORTEST));
        for (bone, offsets) in self.offsets.iter_mut().enumerate() {
            let frames = [0, 1].map(|frame| (shown[frame][bone], wanted[frame][bone]));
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

    /// Takes longer, if any bone would be shifted faster than this on average.
    pub fn limit(&mut self, speed: f32) {
        let needed = self.offsets.iter().map(|[_, shift]| shift.value.length() / speed);
        self.seconds = needed.fold(self.seconds, f32::max);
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

    /// How far a bone had to be shifted, at the start.
    pub fn shift(&self, bone: usize) -> Vec3 {
        self.offsets[bone][1].value
    }

    /// Lets `seconds` pass, and adds what is left of the difference to a pose.
    pub fn advance(&mut self, seconds: f32, pose: &mut [Transform]) {
        self.elapsed += seconds;
        if self.is_over() {
            return;
        }
        let fresh = (1.0 - self.elapsed / self.seconds.min(SPENT)).max(0.0);
        let (left, carried) = (self.left(), self.elapsed * fresh * fresh * fresh);
        for (bone, offsets) in pose.iter_mut().zip(&self.offsets) {
            let [turn, shift] =
                offsets.map(|offset| offset.value * left + offset.velocity * carried);
            bone.rotation = rotation(turn) * bone.rotation;
            bone.translation += shift;
        }
    }
}
