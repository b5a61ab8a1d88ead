//! Columns of numbers, and the SIMD lanes that they are read into. Each method rounds as that of `Vec2` does.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec2;
use std::ops::{Add, Mul, Sub};

/// As many as there are bits in the number that names a set of them.
pub(super) const LANES: usize = 64;

pub(super) type Column = [f32; LANES];

/// A column of vectors along the ground.
#[derive(Clone, Copy)]
pub(super) struct Vectors([Column; 2]);

impl Vectors {
    pub const ZERO: Self = Self([[0.0; LANES]; 2]);

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.0[0][lane], self.0[1][lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, to: Vec2) {
        (self.0[0][lane], self.0[1][lane]) = (to.x, to.y);
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "the build for pages would call each adapter")]
    pub fn fill(&mut self, from: &[Vec2]) {
        for lane in 0..from.len().min(LANES) {
            self.set(lane, from[lane]);
        }
    }

    #[inline(always)]
    pub fn pour(&self, into: &mut [Vec2]) {
        for lane in 0..into.len().min(LANES) {
            into[lane] = self.get(lane);
        }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, lane: usize) -> Lanes2<S> {
        Lanes2 { x: load(simd, &self.0[0], lane), y: load(simd, &self.0[1], lane) }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, lane: usize, vectors: Lanes2<S>) {
        store::<S>(&mut self.0[0], lane, vectors.x);
        store::<S>(&mut self.0[1], lane, vectors.y);
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, column: &Column, lane: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[lane..][..S::f32s::LEN])
}

#[inline(always)]
pub(super) fn store<S: Simd>(column: &mut Column, lane: usize, numbers: S::f32s) {
    numbers.store_slice(&mut column[lane..][..S::f32s::LEN]);
}

/// The first lane of each SIMD vector. It does as `step_by` does, which the build for pages would call.
pub(super) struct Starts {
    next: usize,
    width: usize,
    count: usize,
}

impl Starts {
    #[inline(always)]
    pub fn of<S: Simd>(count: usize) -> Self {
        Self { next: 0, width: S::f32s::LEN, count }
    }
}

impl Iterator for Starts {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        self.next += self.width;
        if self.next - self.width < self.count { Some(self.next - self.width) } else { None }
    }
}

/// Which of the lanes from this one on are in a set.
#[inline(always)]
pub(super) fn members<S: Simd>(simd: S, set: u64, lane: usize) -> S::mask32s {
    S::mask32s::from_bitmask(simd, set >> lane)
}

/// A vector along the ground in each lane.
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
    #[inline(always)]
    pub fn splat(simd: S, vector: Vec2) -> Self {
        Self { x: S::f32s::splat(simd, vector.x), y: S::f32s::splat(simd, vector.y) }
    }

    #[inline(always)]
    pub fn is_zero(self) -> S::mask32s {
        self.x.simd_eq(0.0) & self.y.simd_eq(0.0)
    }

    #[inline(always)]
    pub fn greater(self, other: Self) -> Self {
        Self { x: greater::<S>(self.x, other.x), y: greater::<S>(self.y, other.y) }
    }

    #[inline(always)]
    pub fn lesser(self, other: Self) -> Self {
        Self { x: lesser::<S>(self.x, other.x), y: lesser::<S>(self.y, other.y) }
    }

    #[inline(always)]
    pub fn longest_part(self) -> S::f32s {
        greater::<S>(self.x.abs(), self.y.abs())
    }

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
