//! Angles along the ground, to the same bits on every system.
//!
//! glam's own take their sines from the standard library, unless a feature says otherwise, and Cargo
//! would turn that feature on for the whole of a game.

use glam::Vec2;

/// The unit vector at this many radians from +x.
#[inline]
pub fn direction_at(angle: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(angle);
    Vec2::new(cosine, sine)
}

/// The inverse, from -π to π.
#[inline]
pub fn angle_of(vector: Vec2) -> f32 {
    libm::atan2f(vector.y, vector.x)
}

/// The turn about +y that takes +z to `facing`, which is an x and a z of unit length.
///
/// It is no quaternion, since their products round differently with each kind of vector instruction.
pub fn turn_toward(facing: Vec2) -> glam::Mat3 {
    glam::Mat3::from_cols_array(&[facing.y, 0.0, -facing.x, 0.0, 1.0, 0.0, facing.x, 0.0, facing.y])
}
