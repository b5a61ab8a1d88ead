//! Transitions by inertialization (Bollo 2018). At a change of clips only the new one plays, and
//! what is left of the old is a difference, which starts with the velocity that it had and dies away.

use super::layer::stepping;
use super::pose::{JOINTS, Pose};
use glam::{Quat, Vec3, Vec3Swizzles};

/// The joints and the two feet turn; then the hips and the two feet move.
const TURNS: usize = JOINTS + 2;
const CHANNELS: usize = TURNS + 3;
/// However short a time a clip asks for, on average no joint turns faster than so many radians a
/// second in a transition, and the hips and feet cover no more than so many statures.
const FASTEST: (f32, f32) = (4.5, 0.7);
const SHORTEST: f32 = 0.15;

type Difference = [Vec3; CHANNELS];

#[derive(Clone, Debug, Default)]
pub(super) struct Inertia {
    offset: Difference,
    velocity: Difference,
    elapsed: f32,
    seconds: f32,
}

/// As a rotation vector, the short way round.
fn vector(turn: Quat) -> Vec3 {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    let sine = turn.xyz().length();
    turn.xyz() * if sine > 1e-6 { 2.0 * libm::atan2f(sine, turn.w) / sine } else { 2.0 }
}

fn difference(shown: &Pose, wanted: &Pose) -> Difference {
    std::array::from_fn(|channel| match channel {
        ..JOINTS => vector(shown.turns[channel] * wanted.turns[channel].inverse()),
        JOINTS..TURNS => {
            vector(shown.feet[channel - JOINTS].turn * wanted.feet[channel - JOINTS].turn.inverse())
        }
        TURNS => shown.hips - wanted.hips,
        _ => shown.feet[channel - TURNS - 1].at - wanted.feet[channel - TURNS - 1].at,
    })
}

impl Inertia {
    /// Starts from the last two poses that were `shown`, `apart` seconds from each other, and from
    /// those that the new clips would have `wanted` then. Each pair has the newer first.
    pub fn new(
        shown: &[Pose; 2],
        wanted: &[Pose; 2],
        apart: f32,
        seconds: f32,
        stature: f32,
    ) -> Self {
        let [offset, mut before] = [0, 1].map(|frame| difference(&shown[frame], &wanted[frame]));
        for (before, now) in before.iter_mut().zip(offset).take(TURNS) {
            // Across a half turn, the short way round changes sides.
            let other = *before - before.normalize_or_zero() * std::f32::consts::TAU;
            if other.distance(now) < before.distance(now) {
                *before = other;
            }
        }
        let velocity = std::array::from_fn(|at| (offset[at] - before[at]) / apart.max(1e-3));
        let largest = |channels: &[Vec3]| channels.iter().map(|it| it.length()).fold(0.0, f32::max);
        let needed = (largest(&offset[..TURNS]) / FASTEST.0)
            .max(largest(&offset[TURNS..]) / (FASTEST.1 * stature));
        Self { offset, velocity, elapsed: 0.0, seconds: seconds.max(needed).max(SHORTEST) }
    }

    pub fn is_over(&self) -> bool {
        self.elapsed >= self.seconds
    }

    /// Lets `seconds` pass, and adds what is left of the difference to a pose.
    pub fn advance(&mut self, seconds: f32, stature: f32, pose: &mut Pose) {
        self.elapsed += seconds;
        if self.is_over() {
            return;
        }
        // The offset goes by smoothstep. The velocity is spent within half a second, or a slow
        // transition would carry it far.
        let share = self.elapsed / self.seconds;
        let left = 1.0 - crate::body::ease::smooth(share);
        let fresh = (1.0 - self.elapsed / self.seconds.min(0.5)).max(0.0);
        let carried = self.elapsed * fresh * fresh * fresh;
        let now = |channel: usize| self.offset[channel] * left + self.velocity[channel] * carried;
        let [left_foot, right_foot] = &mut pose.feet;
        let turns = pose.turns.iter_mut().chain([&mut left_foot.turn, &mut right_foot.turn]);
        for (channel, turn) in turns.enumerate() {
            *turn = Quat::from_scaled_axis(now(channel)) * *turn;
        }
        pose.hips += now(TURNS);
        for (side, foot) in pose.feet.iter_mut().enumerate() {
            let lift = stepping(self.offset[TURNS + 1 + side].xz().length(), stature);
            foot.at += now(TURNS + 1 + side) + Vec3::Y * lift * 4.0 * left * (1.0 - left);
        }
    }
}
