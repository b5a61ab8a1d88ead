//! The computer's clock, which only `play` reads.

use jiff::ZonedDateTime;
use liveling::Moment;
use liveling_host::Clock;
use std::time::{Duration, Instant};

/// The date, with the offset of the system's time zone.
pub fn now() -> Moment {
    let now = ZonedDateTime::now();
    Moment::new(now.timestamp().as_second(), (now.offset().seconds() / 60) as i16)
}

/// Counts from the instant that it holds.
pub struct SystemClock(pub Instant);

impl Clock for SystemClock {
    fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }

    fn date(&self) -> Moment {
        now()
    }
}
