//! The moment at which the tests' clock starts, as text.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// The clock counts nanoseconds in 64 bits.
const YEARS: std::ops::RangeInclusive<i16> = 1970..=2200;

/// `2026-01-14T10:00:00Z`
pub fn format_start(millis: i64) -> String {
    Timestamp::from_millisecond(millis)
        .unwrap_or_default()
        .to_string()
}

/// A date, with a time or without. It is in UTC unless it has an offset.
pub fn parse_start(text: &str) -> Result<i64, String> {
    let in_utc = || Offset::UTC.to_timestamp(text.trim().parse::<DateTime>()?);
    let moment = text.trim().parse::<Timestamp>().or_else(|_| in_utc()).ok();
    let moment = moment.filter(|&it| YEARS.contains(&Offset::UTC.to_datetime(it).year()));
    moment.map(Timestamp::as_millisecond).ok_or_else(|| format!("\"{text}\" is no date from 1970 to 2200. Write one like 2026-01-14 or 2026-01-14T10:00."))
}
