//! Dates as seconds since 1970 in UTC.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

const DAY: i64 = 86_400;

/// A date past the years ±9999 is taken for the last that there is.
fn civil(seconds: i64) -> DateTime {
    let end = if seconds < 0 { Timestamp::MIN } else { Timestamp::MAX };
    Offset::UTC.to_datetime(Timestamp::from_second(seconds).unwrap_or(end))
}

/// Reads RFC 3339, where the time and the offset may be left out. With no offset it is in UTC.
/// Also gives the offset in minutes, if there is one.
pub fn parse_date(text: &str) -> Option<(i64, Option<i16>)> {
    let pieces = Pieces::parse(text).ok()?;
    let (local, offset) =
        (pieces.date().to_datetime(pieces.time().unwrap_or_default()), pieces.to_numeric_offset());
    let since = local.with().subsec_nanosecond(0).build().ok()?.duration_since(civil(0)).as_secs();
    let ahead = offset.map(Offset::seconds);
    Some((since - i64::from(ahead.unwrap_or(0)), ahead.map(|seconds| (seconds / 60) as i16)))
}

/// As in `2026-06-01T12:00:00Z`.
pub fn date_text(seconds: i64) -> String {
    format!("{:.0}Z", civil(seconds))
}

/// As in `1 June 2026`.
pub fn day_in_words(seconds: i64) -> String {
    civil(seconds).strftime("%-d %B %Y").to_string()
}

/// A part of the local date that formulas can read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Calendar {
    /// Seconds since midnight.
    TimeOfDay,
    /// The share of the year that has passed.
    TimeOfYear,
    Month,
    /// From 1 for Monday.
    Weekday,
}

impl Calendar {
    /// At this fraction of a second past `seconds`.
    pub fn of(self, seconds: i64, fraction: f64) -> f64 {
        let in_day = seconds.rem_euclid(DAY);
        match self {
            Self::TimeOfDay => in_day as f64 + fraction,
            Self::TimeOfYear => {
                let date = civil(seconds);
                let in_year = i64::from(date.day_of_year() - 1) * DAY + in_day;
                in_year as f64 / (i64::from(date.days_in_year()) * DAY) as f64
            }
            Self::Month => civil(seconds).month().into(),
            Self::Weekday => civil(seconds).weekday().to_monday_one_offset().into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_match_the_calendar() {
        assert_eq!(parse_date("2000-03-01"), Some((951_868_800, None)));
        assert_eq!(parse_date("2000-03-01 02:00:00.9+02:00"), Some((951_868_800, Some(120))));
        assert_eq!(date_text(951_868_800 - 1), "2000-02-29T23:59:59Z");
        assert_eq!(day_in_words(951_868_800), "1 March 2000");
        assert_eq!(parse_date("1900-02-29"), None);
    }
}
