//! Mulberry32, by Tommy Ettinger: the dice of a being that is its own 32-bit seed.
//!
//! Its state only counts, so any output can be had without those before it.

/// The `nth` output for a seed, counting from 1.
pub(crate) fn mulberry32(seed: u32, nth: u32) -> u32 {
    let mut bits = seed.wrapping_add(nth.wrapping_mul(0x6d2b_79f5));
    bits = (bits ^ (bits >> 15)).wrapping_mul(bits | 1);
    bits ^= bits.wrapping_add((bits ^ (bits >> 7)).wrapping_mul(bits | 61));
    bits ^ (bits >> 14)
}
