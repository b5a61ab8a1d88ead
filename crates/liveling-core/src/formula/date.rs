//! Dates as seconds since 1970 in UTC, by Howard Hinnant's civil-calendar arithmetic.

use toml_datetime::{Datetime, Offset};

const DAY: i64 = 86_400;
/// Days in the 400 years after which the calendar repeats.
const ERA: i64 = 146_097;
/// Days from 1 March of the year 0 to 1 January 1970.
const EPOCH: i64 = 719_468;

/// Midnight at the start of a day.
fn seconds_since_1970(year: i64, month: i64, day: i64) -> i64 {
    let year = year - i64::from(month <= 2);
    let in_era = year.rem_euclid(400);
    let in_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    (year.div_euclid(400) * ERA + in_era * 365 + in_era / 4 - in_era / 100 + in_year - EPOCH) * DAY
}

/// Nothing if it has no day. With no offset it is in UTC.
pub(crate) fn seconds_of(moment: &Datetime) -> Option<i64> {
    let day = moment.date?;
    let minutes = moment.time.map_or(0, |time| i64::from(time.hour) * 60 + i64::from(time.minute));
    let ahead =
        if let Some(Offset::Custom { minutes }) = moment.offset { minutes.into() } else { 0 };
    let seconds = i64::from(moment.time.and_then(|time| time.second).unwrap_or(0));
    let midnight = seconds_since_1970(day.year.into(), day.month.into(), day.day.into());
    Some(midnight + (minutes - ahead) * 60 + seconds)
}

/// The year, month and day.
fn civil(seconds: i64) -> (i64, i64, i64) {
    let days = seconds.div_euclid(DAY) + EPOCH;
    let in_era = days.rem_euclid(ERA);
    let years = (in_era - in_era / 1460 + in_era / 36_524 - in_era / (ERA - 1)) / 365;
    let in_year = in_era - (365 * years + years / 4 - years / 100);
    let from_march = (5 * in_year + 2) / 153;
    let (month, day) = ((from_march + 2) % 12 + 1, in_year - (153 * from_march + 2) / 5 + 1);
    (days.div_euclid(ERA) * 400 + years + i64::from(month <= 2), month, day)
}

/// As in `2026-06-01T12:00:00Z`.
pub(crate) fn date_text(seconds: i64) -> String {
    let ((year, month, day), time) = (civil(seconds), seconds.rem_euclid(DAY));
    let (hour, minute, second) = (time / 3600, time / 60 % 60, time % 60);
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z")
}

/// As in `1 June 2026`.
pub(crate) fn day_in_words(seconds: i64) -> String {
    #[rustfmt::skip]
    const MONTHS: [&str; 12] = [
        "January", "February", "March", "April", "May", "June",
        "July", "August", "September", "October", "November", "December",
    ];
    let (year, month, day) = civil(seconds);
    format!("{day} {} {year}", MONTHS[month as usize - 1])
}

/// A part of the local date that formulas can read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Calendar {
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
        match self {
            Self::TimeOfDay => seconds.rem_euclid(DAY) as f64 + fraction,
            Self::TimeOfYear => {
                let year = civil(seconds).0;
                let [start, end] = [year, year + 1].map(|year| seconds_since_1970(year, 1, 1));
                (seconds - start) as f64 / (end - start) as f64
            }
            Self::Month => civil(seconds).1 as f64,
            // 1970 began on a Thursday.
            Self::Weekday => ((seconds.div_euclid(DAY) + 3).rem_euclid(7) + 1) as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_match_the_calendar() {
        assert_eq!(seconds_since_1970(2000, 3, 1), 951_868_800);
        assert_eq!(date_text(951_868_800 - 1), "2000-02-29T23:59:59Z");
        assert_eq!(date_text(seconds_since_1970(1900, 3, 1) - 1), "1900-02-28T23:59:59Z");
    }
}
