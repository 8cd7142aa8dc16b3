//! How far a note has got on its way to LightRAG, and what holds it up.

use chrono::Utc;

use super::escape::inline;
use super::failures::DETAIL_CHARS;
use super::json;
use super::units::span;
use crate::i18n::{Texts, tr};
use crate::memory::{Backlog, Cause, Delivery, Missing, Trouble};

/// A whole sentence.
pub fn delivery_line(texts: &Texts, stage: &Delivery) -> String {
    tr!(texts, "delivery", stage = delivery(texts, stage))
}

/// The stage and its trouble, in a few words.
pub fn delivery(texts: &Texts, stage: &Delivery) -> String {
    let words = match stage {
        Delivery::Local => tr!(texts, "delivery-local"),
        Delivery::Queued { .. } => tr!(texts, "delivery-queued"),
        Delivery::Accepted { .. } => tr!(texts, "delivery-accepted"),
        Delivery::Repairing { next_try, .. } => {
            tr!(
                texts,
                "delivery-repairing",
                time = span(texts, Utc::now(), *next_try)
            )
        }
        Delivery::Indexed => tr!(texts, "delivery-indexed"),
        Delivery::Deleting { .. } => tr!(texts, "delivery-deleting"),
        Delivery::Deleted => tr!(texts, "delivery-deleted"),
        Delivery::Missing => tr!(texts, "delivery-missing"),
        Delivery::NotIndexed => tr!(texts, "delivery-not-indexed"),
    };
    with_trouble(texts, words, trouble(stage))
}

pub fn delivery_json<'a>(texts: &Texts, stage: &'a Delivery) -> json::Delivery<'a> {
    json::Delivery {
        next_try: None,
        stage,
        trouble: trouble(stage).map(|it| trouble_json(texts, it)),
    }
}

/// The count, the age and the reason, in a few words. `None` if nothing is waiting.
pub fn backlog(texts: &Texts, backlog: &Backlog) -> Option<String> {
    let mut counts = Vec::new();
    counts.extend((backlog.notes > 0).then(|| tr!(texts, "backlog-notes", count = backlog.notes)));
    let deletions = backlog.deletions;
    counts.extend((deletions > 0).then(|| tr!(texts, "backlog-deletions", count = deletions)));
    if counts.is_empty() {
        return None;
    }
    let age = backlog.since.map(|since| span(texts, since, Utc::now()));
    counts.extend(age.map(|time| tr!(texts, "backlog-age", time)));
    Some(with_trouble(
        texts,
        counts.join(", "),
        backlog.trouble.as_ref(),
    ))
}

/// The same as a sentence, which also says that nothing is.
pub fn backlog_line(texts: &Texts, waiting: &Backlog) -> String {
    match backlog(texts, waiting) {
        Some(backlog) => tr!(texts, "status-undelivered", backlog),
        None => tr!(texts, "status-delivered"),
    }
}

pub fn backlog_json<'a>(texts: &Texts, backlog: &'a Backlog) -> json::Backlog<'a> {
    let trouble = backlog.trouble.as_ref().map(|it| trouble_json(texts, it));
    json::Backlog { backlog, trouble }
}

pub fn off_server<'a>(
    texts: &Texts,
    backlog: &'a Backlog,
    missing: Missing,
) -> json::OffServer<'a> {
    json::OffServer {
        undelivered: backlog_json(texts, backlog),
        missing: missing.total(),
        lost: missing.lost,
    }
}

fn trouble(stage: &Delivery) -> Option<&Trouble> {
    match stage {
        Delivery::Queued { trouble }
        | Delivery::Accepted { trouble }
        | Delivery::Repairing { trouble, .. }
        | Delivery::Deleting { trouble } => trouble.as_ref(),
        _ => None,
    }
}

fn with_trouble(texts: &Texts, words: String, trouble: Option<&Trouble>) -> String {
    match trouble {
        Some(trouble) => format!("{words}; {}", reason(texts, trouble)),
        None => words,
    }
}

fn trouble_json<'a>(texts: &Texts, trouble: &'a Trouble) -> json::Trouble<'a> {
    let (code, message) = (trouble.cause, reason(texts, trouble));
    json::Trouble {
        cause: json::Coded { code, message },
        detail: &trouble.detail,
    }
}

fn reason(texts: &Texts, trouble: &Trouble) -> String {
    let cause = match trouble.cause {
        Cause::Unreachable => tr!(texts, "trouble-unreachable"),
        Cause::Timeout => tr!(texts, "trouble-timeout"),
        Cause::Unauthorized => tr!(texts, "trouble-unauthorized"),
        Cause::ServerError => tr!(texts, "trouble-server-error"),
        Cause::WrongAddress => tr!(texts, "trouble-wrong-address"),
        Cause::Busy => tr!(texts, "trouble-busy"),
        Cause::Refused => tr!(texts, "trouble-refused"),
        Cause::IndexingFailed => tr!(texts, "trouble-indexing-failed"),
        Cause::Stranded => tr!(texts, "trouble-stranded"),
        Cause::Vanished => tr!(texts, "trouble-vanished"),
        Cause::NotDeleted => tr!(texts, "trouble-not-deleted"),
    };
    match inline(&trouble.detail, DETAIL_CHARS).as_str() {
        "" => cause,
        detail => format!("{cause} ({detail})"),
    }
}
