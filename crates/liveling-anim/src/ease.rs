//! Curves and angles that the jobs of movement share.

use glam::{Quat, Vec3};
use std::f32::consts::{PI, TAU};

/// Smoothstep: 0 up to 0, and 1 from 1 on.
pub fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The same angle, between −π and π.
pub fn shortest(angle: f32) -> f32 {
    angle - TAU * ((angle + PI) / TAU).floor()
}

/// The share of its way that something covers in `seconds`, if it closes at `rate` e-folds a second.
pub(super) fn closing(rate: f32, seconds: f32) -> f32 {
    1.0 - libm::expf(-rate * seconds)
}

/// A number that has all but died away is 0. Left alone it would go subnormal, which is very slow.
pub(super) fn spent(value: f32) -> f32 {
    if value.abs() < 1e-9 { 0.0 } else { value }
}

/// The turn of a rotation vector. Most are small, and a series is much quicker for those.
pub(super) fn rotation(vector: Vec3) -> Quat {
    let square = vector.length_squared() / 4.0;
    if square > 0.5 {
        return Quat::from_scaled_axis(vector);
    }
    let series = |[a, b, c, d]: [f32; 4]| {
        1.0 - square * a * (1.0 - square * b * (1.0 - square * c * (1.0 - square * d)))
    };
    let sine = series([1.0 / 6.0, 1.0 / 20.0, 1.0 / 42.0, 1.0 / 72.0]);
    let cosine = series([1.0 / 2.0, 1.0 / 12.0, 1.0 / 30.0, 1.0 / 56.0]);
    Quat::from_vec4((vector * sine / 2.0).extend(cosine))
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
