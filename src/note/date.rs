//! Dates as agents give them: a year, a month, a day or a timestamp.

use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveDateTime, NaiveTime, SubsecRound, Utc};

/// The first and the last second of what was named, in UTC unless a timestamp has an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: DateTime<Utc>,
    pub end: DateTime<Utc>,
}

impl Period {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        // Four digits of year are what a name holds, and `26-03-14` would be a guess.
        let (year, rest) = text.split_at_checked(4)?;
        if !year.bytes().all(|b| b.is_ascii_digit()) || !(rest.is_empty() || rest.starts_with('-'))
        {
            return None;
        }
        let period = calendar(text).or_else(|| instant(text))?;
        (1..=9999).contains(&period.start.year()).then_some(period)
    }
}

fn calendar(text: &str) -> Option<Period> {
    let numbers = text.split('-').map(|n| n.parse::<u16>().ok());
    let numbers = numbers.collect::<Option<Vec<_>>>()?;
    let day = |y: u16, m: u16, d: u16| NaiveDate::from_ymd_opt(y.into(), m.into(), d.into());
    let months = |first: NaiveDate, count| {
        Some((
            first,
            first.checked_add_months(Months::new(count))?.pred_opt()?,
        ))
    };
    let (first, last) = match *numbers.as_slice() {
        [year] => months(day(year, 1, 1)?, 12)?,
        [year, month] => months(day(year, month, 1)?, 1)?,
        [year, month, date] => day(year, month, date).map(|day| (day, day))?,
        _ => return None,
    };
    Some(Period {
        start: first.and_time(NaiveTime::MIN).and_utc(),
        end: last.and_hms_opt(23, 59, 59)?.and_utc(),
    })
}

fn instant(text: &str) -> Option<Period> {
    let text = text
        .to_uppercase()
        .replace(" UTC", "Z")
        .replacen(' ', "T", 1);
    let moment = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"]
        .iter()
        .find_map(|form| {
            let zoned =
                DateTime::parse_from_str(&text, &format!("{form}%#z")).map(|at| at.to_utc());
            let plain = || NaiveDateTime::parse_from_str(&text, form).map(|at| at.and_utc());
            zoned.or_else(|_| plain()).ok()
        })?;
    // Through the timestamp, so that a leap second becomes an ordinary one.
    let second = DateTime::from_timestamp(moment.trunc_subsecs(0).timestamp(), 0)?;
    Some(Period {
        start: second,
        end: second,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_runs_from_its_first_second_to_its_last() {
        for (text, start, end) in [
            ("2026", "2026-01-01 00:00:00", "2026-12-31 23:59:59"),
            ("2024-02", "2024-02-01 00:00:00", "2024-02-29 23:59:59"),
            (" 2026-3-4 ", "2026-03-04 00:00:00", "2026-03-04 23:59:59"),
            (
                "2026-03-14 10:30",
                "2026-03-14 10:30:00",
                "2026-03-14 10:30:00",
            ),
            (
                "2026-03-14T10:30:05.9Z",
                "2026-03-14 10:30:05",
                "2026-03-14 10:30:05",
            ),
            (
                "2026-03-14T01:00:00+03:00",
                "2026-03-13 22:00:00",
                "2026-03-13 22:00:00",
            ),
        ] {
            let period = Period::parse(text).unwrap();
            let spelled = [period.start, period.end].map(|at| at.naive_utc().to_string());
            assert_eq!(spelled, [start, end], "{text}");
        }
    }

    #[test]
    fn what_would_be_a_guess_is_refused() {
        for text in [
            "",
            "26-03-14",
            "03/04/2026",
            "2026-13",
            "2026-02-30",
            "20260",
            "0000",
            "вчера",
        ] {
            assert_eq!(Period::parse(text), None, "{text}");
        }
    }
}
