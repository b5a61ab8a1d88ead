//! Curves and angles that the jobs of movement share.

use std::f32::consts::{PI, TAU};

/// Smoothstep: 0 up to 0, and 1 from 1 on.
pub(crate) fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The same angle, between −π and π.
pub(super) fn shortest(angle: f32) -> f32 {
    angle - TAU * ((angle + PI) / TAU).floor()
}

/// The share of its way that something covers in `seconds`, if it closes at `rate` e-folds a second.
pub(super) fn closing(rate: f32, seconds: f32) -> f32 {
    1.0 - libm::expf(-rate * seconds)
}

/// A Catmull-Rom curve through evenly spaced values, from `share` 0 to 1.
pub(super) fn through(values: &[f32], share: f32) -> f32 {
    let last = values.len() - 1;
    let place = share.clamp(0.0, 1.0) * last as f32;
    let index = (place as usize).min(last - 1);
    let slope = |at: usize| {
        let (before, after) = (at.saturating_sub(1), (at + 1).min(last));
        (values[after] - values[before]) / (after - before) as f32
    };
    let (t, rise) = (place - index as f32, values[index + 1] - values[index]);
    let (from, to) = (slope(index), slope(index + 1));
    values[index] + t * (from + t * (3.0 * rise - 2.0 * from - to + t * (from + to - 2.0 * rise)))
}
