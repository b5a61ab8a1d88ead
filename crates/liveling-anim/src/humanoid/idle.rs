//! What a person does who does nothing: breathes, and now and then changes the standing leg.

use super::pace::tempo;
use crate::ease::smooth;
use liveling_formula::Dice;
use std::f32::consts::TAU;

/// Breaths in one round of both legs.
const BREATHS: f32 = 4.0;
/// The share of a round that a change of legs takes.
const CHANGE: f32 = 0.09;

/// One moment of standing about.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Idle {
    /// From −1, breathed out, to 1.
    pub breath: f32,
    /// From 1, with the weight on the left leg, to −1.
    pub standing: f32,
}

/// One person's round of standing about. It repeats, so that it can be baked into a loop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Habit {
    /// Seconds that a round lasts.
    pub period: f32,
    /// The share of it spent on the left leg.
    left: f32,
    /// The share of it at which it starts.
    pub start: f32,
}

impl Habit {
    pub fn new(stature: f32, seed: u32) -> Self {
        let [period, left, start] =
            [0, 1, 2].map(|roll| Dice::new(seed.into()).with(roll).unit() as f32);
        Self { period: (14.0 + 5.0 * period) / tempo(stature), left: 0.3 + 0.4 * left, start }
    }

    pub fn at(&self, time: f64) -> Idle {
        let round = ((time / f64::from(self.period)).fract() as f32 + self.start).fract();
        let standing = 2.0 * (smooth(round / CHANGE) - smooth((round - self.left) / CHANGE)) - 1.0;
        // A breath is drawn faster than it is let go, and nobody stands quite still.
        let angle = TAU * BREATHS * round;
        let breath = libm::sinf(angle + 0.4 * libm::sinf(angle));
        Idle { breath, standing: standing * (0.92 + 0.08 * libm::sinf(TAU * 3.0 * round)) }
    }
}
