//! Moves by less than a position can tell.
//!
//! A position is an `f32`, which 90 km from the origin changes by 8 mm at the least. Rounding to the
//! nearest would leave a slow walker there standing, or take it at the wrong speed and angle.

use glam::Vec2;
use liveling_formula::{STEP, Tick};

/// Rounding alters a step of more than this many of a position's least changes by under 1%.
pub(super) const LONG: f32 = 64.0;
/// Where a step at top speed is more than this many, what rounding takes is a rest in all but name.
pub(super) const FINE: f32 = 4096.0;
/// The least change that is ever counted in, which keeps one at the origin from being 0.
pub(super) const LEAST: f32 = 1e-12;

/// The least by which each part of a position can grow.
#[inline]
pub(crate) fn resolution(at: Vec2) -> Vec2 {
    at.map(|part| f32::from_bits(part.to_bits() & 0x7f80_0000) * f32::EPSILON)
}

/// Where one step at this velocity leads. A step that is too short is dithered: it is rounded up in
/// a share of the steps and down in the rest, so that the mean is right.
#[inline(always)]
pub(super) fn moved(from: Vec2, velocity: Vec2, top_speed: f32, now: Tick) -> Vec2 {
    let (step, coarsest) = (velocity * STEP, from.abs().max_element() * f32::EPSILON);
    if step.abs().max_element() >= LONG * coarsest || top_speed * STEP >= FINE * coarsest {
        return from + step;
    }
    let least = resolution(from).max(Vec2::splat(LEAST));
    from + (step / least + dither(now)).floor() * least
}

/// Multiples of the golden ratio, which fill the unit interval evenly over any stretch of steps.
#[inline]
pub(super) fn dither(now: Tick) -> f32 {
    (now.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / (1 << 24) as f32
}
