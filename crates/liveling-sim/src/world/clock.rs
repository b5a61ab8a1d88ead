//! The world's date. It moves with the steps, and the input `clock` sets it.

use super::{Input, Refusal};
use liveling_formula::{date_text, parse_date};
use std::fmt;
use std::str::FromStr;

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
            Refusal(format!("{what}, as in 2026-06-01T12:00:00Z or 2026-06-01T14:00:00+02:00"))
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
