//! The tools that generators share: blended solids, swept surfaces, paint and rigging.

mod armature;
mod clay;
mod nets;
mod paint;
mod shape;
mod sweep;

pub use armature::Armature;
pub use clay::Clay;
pub use paint::{blush, paint};
pub use shape::Shape;
pub use sweep::{Coat, ball, lathe, place, sheet, tube};

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use liveling_formula::Colour;

/// The colour written `#rrggbb`.
pub const fn rgb(code: u32) -> Colour {
    let [_, red, green, blue] = code.to_be_bytes();
    Colour([red, green, blue])
}

/// A number between two others.
pub fn roll(dice: &mut Rng, least: f32, most: f32) -> f32 {
    least + (most - least) * dice.f32()
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The unit vector `yaw` to the left of +z and `rise` above level.
pub fn direction(yaw: f32, rise: f32) -> Vec3 {
    let ((left, ahead), (up, level)) = (libm::sincosf(yaw), libm::sincosf(rise));
    Vec3::new(left * level, up, ahead * level)
}

/// The `index`th of `count` directions spread evenly over a sphere, from the top down.
pub fn spread(index: u32, count: u32) -> Vec3 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let up = 1.0 - (2 * index + 1) as f32 / count as f32;
    direction(index as f32 * GOLDEN_ANGLE, libm::asinf(up))
}

/// A frame at `origin` whose y runs along `along`.
pub fn pointing(origin: Vec3, along: Vec3) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, along.normalize()), origin)
}

/// The point `share` of the way along a quadratic Bézier curve.
pub fn curve([start, pull, end]: [Vec3; 3], share: f32) -> Vec3 {
    start.lerp(pull, share).lerp(pull.lerp(end, share), share)
}
