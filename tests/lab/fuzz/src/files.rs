//! Dates, and the files that `import` reads.

use chrono::{DateTime, NaiveDate, SecondsFormat, Utc};

use crate::ingest::dates;
use crate::ingest::{decode, document, front_matter, markup};
use crate::note::{Note, NoteId};
use crate::parts;
use crate::text::calendar::{self, DateOrder, Period, When};
use crate::text::file;

pub fn dates(input: &str) {
    if let Ok(Some(period)) = calendar::parse(input, None) {
        assert!(period.start <= period.end);
        assert_fits_a_name(period.as_date());
    }
    let unordered = dates::parse(input, None);
    for order in [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd] {
        let ordered = dates::parse(input, Some(order));
        // An order settles doubts and makes none. Only dots suggest an order by themselves.
        if let (Ok(sure), false) = (&unordered, input.contains('.')) {
            assert!(ordered.is_ok(), "{sure:?} became {ordered:?}");
        }
        ordered.into_iter().flatten().for_each(assert_fits_a_name);
    }
    (dates::in_path(input, None).into_iter().flatten()).for_each(assert_fits_a_name);
}

pub fn periods(question: &str) {
    for today in [(2026, 12, 31), (2028, 2, 29), (2027, 1, 1)] {
        let today = NaiveDate::from_ymd_opt(today.0, today.1, today.2).unwrap();
        if let Some(mention) = calendar::mention_in(question, today) {
            assert!(
                question
                    .get(mention.bytes)
                    .is_some_and(|words| !words.is_empty())
            );
            if let When::In(period @ Period { start, end }) = mention.when {
                assert!(start <= end, "{period:?}");
                let _ = (period.ends(), period.stored_bounds());
            }
        }
    }
}

pub fn front_matter(bytes: &[u8]) {
    let Ok(text) = decode::decode(bytes, None) else {
        return;
    };
    let (Some(matter), body) = front_matter::split(&text) else {
        return assert_eq!(front_matter::split(&text).1, text);
    };
    // Nothing but the fences and remarks is lost.
    assert!(text.ends_with(body));
    let written: String = matter.fields.iter().map(|field| &*field.written).collect();
    let dropped = matter
        .block
        .strip_suffix(&written)
        .expect("fields in order");
    assert!(
        dropped
            .lines()
            .all(|line| line.trim().is_empty() || line.starts_with('#'))
    );
    let fences = text[..text.len() - body.len()].split_once('\n').unwrap();
    let closing = fences
        .1
        .strip_prefix(matter.block)
        .expect("the block follows its fence");
    assert_eq!((fences.0.trim().len(), closing.trim().len()), (3, 3));
    for field in &matter.fields {
        let _ = dates::parse(&field.value(), None);
    }
}

pub fn documents(input: &str) {
    let [source, text] = parts(input);
    let text = file::normalise(text);
    let kept = file::without_pictures(&text);
    assert!(kept == text || (kept.len() < text.len() && text.contains(";base64,")));
    assert_eq!(file::without_pictures(&kept), kept);
    for extension in ["md", "rst", "org", "adoc"] {
        let source = format!("{source}.{extension}");
        let mut rest = &*text;
        for line in markup::prose_lines(&text, &source) {
            rest = rest.split_once(line.text).expect("lines in order").1;
        }
        let options = crate::ingest::Options {
            ignore_bad_dates: true,
            ..Default::default()
        };
        let parsed = document::parse(&text, &source, &options).expect("bad dates are excused");
        parsed.date.into_iter().for_each(assert_fits_a_name);
        // Only fields and Logseq's bookkeeping are moved or dropped.
        if !["---", "+++", "::"].iter().any(|mark| text.contains(mark)) {
            assert_eq!(parsed.text, text);
        }
    }
}

/// A date must survive the trip through a name on the server, and through `--date`.
fn assert_fits_a_name(date: DateTime<Utc>) {
    let note = Note {
        date: Some(date),
        ..Note::bare(NoteId::derived(&[]), "note")
    };
    assert_eq!(Note::from_name(&note.named().name, "").date, Some(date));
    let spelled = date.to_rfc3339_opts(SecondsFormat::Secs, true);
    assert_eq!(
        calendar::parse(&spelled, None)
            .ok()
            .flatten()
            .map(|period| period.start),
        Some(date)
    );
}
