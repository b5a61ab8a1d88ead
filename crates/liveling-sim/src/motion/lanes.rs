//! A vector along the ground in each SIMD lane. Each method rounds as that of `Vec2` does.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy)]
pub(super) struct Lanes2<S: Simd> {
    pub x: S::f32s,
    pub y: S::f32s,
}

/// Instruction sets differ on which zero their own `max` gives.
#[inline(always)]
pub(super) fn greater<S: Simd>(one: S::f32s, other: S::f32s) -> S::f32s {
    one.simd_gt(other).select(one, other)
}

#[inline(always)]
pub(super) fn lesser<S: Simd>(one: S::f32s, other: S::f32s) -> S::f32s {
    one.simd_lt(other).select(one, other)
}

impl<S: Simd> Lanes2<S> {
    /// These in the lanes that `keep`, and the others in the rest.
    #[inline(always)]
    pub fn or(self, keep: S::mask32s, other: Self) -> Self {
        Self { x: keep.select(self.x, other.x), y: keep.select(self.y, other.y) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> S::f32s {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn perp_dot(self, other: Self) -> S::f32s {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        Self { x: self.x * other.x - self.y * other.y, y: self.y * other.x + self.x * other.y }
    }

    #[inline(always)]
    pub fn normalised(self, simd: S) -> Self {
        self * (S::f32s::splat(simd, 1.0) / self.dot(self).sqrt())
    }

    /// Shortened to at most `most`.
    #[inline(always)]
    pub fn capped(self, most: S::f32s) -> Self {
        let squared = self.dot(self);
        (self * (most / squared.sqrt())).or(squared.simd_gt(most * most), self)
    }
}

impl<S: Simd> Add for Lanes2<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Lanes2<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<S::f32s> for Lanes2<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: S::f32s) -> Self {
        Self { x: self.x * by, y: self.y * by }
    }
}
