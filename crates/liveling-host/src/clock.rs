//! The time as a host tells it, and holding a world to that.

use liveling_engine::{Input, Moment};
use std::time::Duration;

/// Seconds between two looks that mean that the world was not running: the computer slept, the
/// world was paused or unwatched, or the clock was set forward.
const ABSENCE: i64 = 60;
/// Seconds by which a world that runs fast or slow may stray from the real date.
const STRAY: i64 = 30;

/// A host's sense of time.
pub trait Clock: Send {
    /// The time since any fixed moment. It never goes back.
    fn elapsed(&self) -> Duration;
    /// The date, with the offset of the user's time zone.
    fn date(&self) -> Moment;
}

/// Holds a running world's date to the real one.
pub struct Timekeeper {
    /// The real date at the last look.
    looked: i64,
}

impl Timekeeper {
    /// For a world that was told the date at this moment.
    pub fn new(told: Moment) -> Self {
        Self { looked: told.seconds }
    }

    /// The input that a world with this `date` needs, if any. Ask before each stretch of steps.
    pub fn correction(&mut self, date: Moment, now: Moment) -> Option<Input> {
        let away = now.seconds - std::mem::replace(&mut self.looked, now.seconds) >= ABSENCE;
        let strayed = (now.seconds - date.seconds).abs() > STRAY || now.offset != date.offset;
        (away || strayed).then(|| Input::clock(now, away))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: i64, offset: i16) -> Moment {
        Moment::new(1_800_000_000 + seconds, offset)
    }

    #[test]
    fn only_a_jump_of_the_real_clock_is_an_absence() {
        // The world's date, the real one, and whether the world is then told that it was away.
        for (date, now, away) in [
            (at(1, 60), at(1, 60), None),
            (at(-20, 60), at(1, 60), None),
            (at(-900, 60), at(1, 60), Some(false)),
            (at(900, 60), at(1, 60), Some(false)),
            (at(1, 60), at(1, 120), Some(false)),
            (at(1, 60), at(-86_400, 60), Some(false)),
            (at(1, 60), at(28_800, -300), Some(true)),
        ] {
            let correction = Timekeeper::new(at(0, 60)).correction(date, now);
            assert_eq!(correction, away.map(|away| Input::clock(now, away)), "{date} at {now}");
        }
    }

    #[test]
    fn a_world_that_lags_for_an_hour_is_never_away() {
        let mut keeper = Timekeeper::new(at(0, 0));
        for second in 1..3600 {
            let correction = keeper.correction(at(0, 0), at(second, 0));
            assert_ne!(correction, Some(Input::clock(at(second, 0), true)));
        }
    }
}
