//! Moves by less than a position can tell.
//!
//! A position is an `f32`, which 90 km from the origin changes by 8 mm at the least. Rounding to the
//! nearest would leave a slow walker there standing, or take it at the wrong speed and angle.

use glam::Vec2;
use liveling_formula::{STEP, Tick};

/// Rounding alters a step of more than this many of a position's least changes by under 1%.
const LONG: f32 = 64.0;
/// Where a step at top speed is more than this many, what rounding takes is a rest in all but name.
const FINE: f32 = 4096.0;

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
    // Multiples of the golden ratio fill the unit interval evenly over any stretch of steps.
    let share = (now.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / (1 << 24) as f32;
    let least = resolution(from).max(Vec2::splat(1e-12));
    // Without SSE 4, `floor` is a call.
    let floor = |it: f32| {
        let whole = it as i64 as f32;
        whole - f32::from(whole > it)
    };
    from + (step / least + share).map(floor) * least
}
