//! Chance with no state: a roll is a hash of what it is for, so order and threads cannot matter.

use crate::direction_at;
use glam::Vec2;
use std::f32::consts::TAU;

/// A key, narrowed one part at a time: seed, being, step, the roll's name.
#[derive(Clone, Copy, Debug)]
pub struct Dice(u64);

impl Dice {
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(0).with(seed)
    }

    /// A number that stands for a roll's name.
    #[inline]
    pub fn name(text: &str) -> u64 {
        xxhash_rust::xxh3::xxh3_64(text.as_bytes())
    }

    /// Mixes in one more part, with the finaliser of Steele, Lea and Flood's SplitMix64.
    #[must_use]
    #[inline]
    pub fn with(self, part: u64) -> Self {
        let mut bits = (self.0 ^ part).wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// Even over 0 up to, but not including, 1.
    #[inline]
    pub fn unit(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Even over `0..count`.
    #[inline]
    pub fn below(self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    /// A unit vector, even over all directions.
    #[inline]
    pub fn direction(self) -> Vec2 {
        direction_at(self.unit() as f32 * TAU)
    }
}
