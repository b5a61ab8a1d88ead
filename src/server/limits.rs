//! What the server allows a viewer. `docs/limits.md` states each of these.

use std::time::{Duration, Instant};

/// Bytes in one message from a viewer.
pub const MESSAGE_SIZE: usize = 16 * 1024;
/// Messages a second from one viewer, on average.
pub const MESSAGE_RATE: f32 = 200.0;
/// Messages from one viewer at once.
pub const MESSAGE_BURST: f32 = 600.0;
/// The length of the key by which a page's visitor is known: too long to guess.
pub const KEY_LENGTH: std::ops::RangeInclusive<usize> = 32..=64;
/// How long a viewer may neither speak, answer a ping nor take data.
pub const SILENCE: Duration = Duration::from_secs(60);

/// Holds one viewer to the message rate, as a token bucket.
pub struct Allowance {
    left: f32,
    counted: Instant,
}

impl Allowance {
    pub fn new(now: Instant) -> Self {
        Self { left: MESSAGE_BURST, counted: now }
    }

    /// Counts a message, and says whether it was within the limit.
    pub fn spend(&mut self, now: Instant) -> bool {
        let earned = now.duration_since(self.counted).as_secs_f32() * MESSAGE_RATE;
        (self.left, self.counted) = ((self.left + earned).min(MESSAGE_BURST) - 1.0, now);
        self.left >= 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 10,000 messages at this rate are allowed, after an idle hour.
    fn allowed(rate: f32) -> usize {
        let start = Instant::now();
        let mut allowance = Allowance::new(start);
        let later = start + Duration::from_secs(3600);
        let times = (0..10_000).map(|index| later + Duration::from_secs_f32(index as f32 / rate));
        times.take_while(|&now| allowance.spend(now)).count()
    }

    #[test]
    fn the_stated_rate_goes_on_for_ever_and_a_flood_ends_after_the_burst() {
        assert_eq!(allowed(MESSAGE_RATE), 10_000);
        assert_eq!(allowed(1e9), MESSAGE_BURST as usize);
        assert!(allowed(1.5 * MESSAGE_RATE) < 2000);
    }
}
