//! The world's date. It moves with the steps, and the input `clock` sets it.

use super::{Input, Refusal, World};
use crate::world::RefusalKind;
use liveling_formula::{date_text, parse_date};
use std::fmt;
use std::str::FromStr;

/// Seconds in a day of the calendar.
pub const DAY: i64 = 86_400;

/// A world's `[clock]`.
#[derive(Clone, Copy)]
pub struct Clock {
    /// Seconds of the date that pass in one second of `time`.
    pub pace: f64,
    /// Seconds after midnight at which a new world starts, unless it is given a date.
    pub starts: Option<i64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { pace: 1.0, starts: None }
    }
}

impl Clock {
    /// The date of a world's first step, if this one was asked for.
    pub(super) fn opening(self, asked: Moment) -> Moment {
        match self.starts.filter(|_| asked == Moment::default()) {
            Some(starts) => {
                Moment { seconds: asked.seconds - asked.seconds % DAY + starts, ..asked }
            }
            None => asked,
        }
    }
}

/// As in `07:30`.
pub(crate) fn hour_text(seconds: f64) -> String {
    let minutes = (seconds / 60.0).round().rem_euclid(1440.0) as u32;
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

impl World {
    /// Seconds by which its steps have moved its date.
    pub(crate) fn elapsed(&self) -> f64 {
        self.time() * self.rules.clock.pace
    }

    /// Its date, to the second.
    pub fn moment(&self) -> Moment {
        Moment { seconds: self.state.epoch + self.elapsed() as i64, offset: self.state.offset }
    }

    /// Seconds since local midnight.
    pub fn time_of_day(&self) -> f64 {
        self.moment().local().rem_euclid(DAY) as f64 + self.elapsed().fract()
    }
}

/// A date and time, and the offset from UTC of the place where it is. As text it is in RFC 3339,
/// such as `2026-06-01T14:00:00+02:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Moment {
    /// Since 1970 began in UTC.
    pub seconds: i64,
    /// Minutes by which local time is ahead of UTC.
    pub offset: i16,
}

impl Default for Moment {
    /// 2026-06-01T12:00:00Z.
    fn default() -> Self {
        Self { seconds: 1_780_315_200, offset: 0 }
    }
}

impl Moment {
    /// So many seconds since 1970 began in UTC, in a place that is so many minutes ahead of UTC.
    pub fn new(seconds: i64, offset: i16) -> Self {
        Self { seconds, offset }
    }

    /// What a clock on the wall there shows, as seconds since 1970.
    pub(crate) fn local(self) -> i64 {
        self.seconds.saturating_add(i64::from(self.offset) * 60)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (text, minutes) = (date_text(self.local()), self.offset.unsigned_abs());
        if minutes == 0 {
            return out.write_str(&text);
        }
        let sign = if self.offset < 0 { '-' } else { '+' };
        write!(out, "{}{sign}{:02}:{:02}", text.trim_end_matches('Z'), minutes / 60, minutes % 60)
    }
}

impl FromStr for Moment {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let refusal = |what: &str| {
            Refusal::new(
                RefusalKind::Invalid,
                format!("{what}, as in 2026-06-01T12:00:00Z or 2026-06-01T14:00:00+02:00"),
            )
        };
        let has_time = |_: &_| text.contains(':');
        let date = parse_date(text.trim()).filter(has_time);
        let (seconds, offset) =
            date.ok_or_else(|| refusal("expected a date and time that exist"))?;
        Ok(Self {
            seconds,
            offset: offset.ok_or_else(|| refusal("a time needs its offset from UTC"))?,
        })
    }
}

impl Input {
    /// Sets the world's date. If it was `away` until then, the gap is caught up.
    pub fn clock(now: Moment, away: bool) -> Self {
        Self::new("", "clock").with("date", now.to_string()).with("away", away)
    }
}
