//! Dates as seconds since 1970 in UTC, by Howard Hinnant's civil-calendar arithmetic.

const DAY: i64 = 86_400;
/// Days in the 400 years after which the calendar repeats.
const ERA: i64 = 146_097;
/// Days from 1 March of the year 0 to 1 January 1970.
const EPOCH: i64 = 719_468;

/// Midnight at the start of a day.
pub(crate) fn seconds_since_1970(year: i64, month: i64, day: i64) -> i64 {
    let year = year - i64::from(month <= 2);
    let in_era = year.rem_euclid(400);
    let in_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    (year.div_euclid(400) * ERA + in_era * 365 + in_era / 4 - in_era / 100 + in_year - EPOCH) * DAY
}

/// As in `2026-06-01T12:00:00Z`.
pub(crate) fn date_text(seconds: i64) -> String {
    let (days, time) = (seconds.div_euclid(DAY) + EPOCH, seconds.rem_euclid(DAY));
    let in_era = days.rem_euclid(ERA);
    let years = (in_era - in_era / 1460 + in_era / 36_524 - in_era / (ERA - 1)) / 365;
    let in_year = in_era - (365 * years + years / 4 - years / 100);
    let from_march = (5 * in_year + 2) / 153;
    let (month, day) = ((from_march + 2) % 12 + 1, in_year - (153 * from_march + 2) / 5 + 1);
    let year = days.div_euclid(ERA) * 400 + years + i64::from(month <= 2);
    let (hour, minute, second) = (time / 3600, time / 60 % 60, time % 60);
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z")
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
