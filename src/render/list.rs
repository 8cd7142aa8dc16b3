//! The reply with a list of notes, one line each.

use serde_json::{Value, json};

use super::Reply;
use super::budget::{Budget, Size};
use super::delivery::{delivery, delivery_json};
use super::escape::one_line;
use super::label::{Detail, own_label};
use super::notices::{notice_lines, notices_json};
use super::reply::merged;
use crate::i18n::{Texts, tr};
use crate::memory::{ListRequest, ListState, ListedNote, Listing};

/// Openings are shortened, step by step, before any note is left out.
const OPENING_CHARS: [usize; 3] = [200, 100, 50];

pub fn listing(texts: &Texts, listing: &Listing, request: &ListRequest, budget: Budget) -> Reply {
    let mut text = head(texts, listing, request, Detail::Full);
    if !Size::of(&text).fits(budget.room().divided_by(3)) {
        text = head(texts, listing, request, Detail::Brief);
    }
    let count = listing.notes.len();
    let longest_foot =
        Size::of(&foot(texts, count, false)) + Size::of(&foot(texts, 0, listing.more));
    let room = budget.room() - Size::of(&text) - longest_foot;
    let mut lines = Vec::new();
    for opening_chars in OPENING_CHARS {
        lines = fitting_lines(texts, &listing.notes, opening_chars, room);
        if lines.len() == count {
            break;
        }
    }
    let left_out = count - lines.len();
    let (shown, notes): (String, Vec<Value>) = lines.into_iter().unzip();
    text += &shown;
    text += &if count == 0 {
        tr!(texts, "list-empty")
    } else {
        foot(texts, left_out, listing.more)
    };
    let json = json!({
        "state": request.state,
        "notes": notes,
        "left_out": left_out,
        "more": listing.more || left_out > 0,
        "notices": notices_json(texts, &listing.notices),
    });
    Reply {
        text: budget.close(text),
        json: merged(listing, json),
    }
}

fn head(texts: &Texts, listing: &Listing, request: &ListRequest, detail: Detail) -> String {
    let mut parts = vec![match request.state {
        ListState::Current => tr!(texts, "list-current"),
        ListState::Open => tr!(texts, "list-open"),
        ListState::Review => tr!(texts, "list-review"),
        ListState::Conflict => tr!(texts, "list-conflict"),
        ListState::Undelivered => tr!(texts, "list-undelivered"),
    }];
    if detail == Detail::Full {
        parts.extend(request.kind.map(|kind| format!("kind {}", kind.as_str())));
        parts.extend(
            request
                .project
                .as_ref()
                .map(|name| format!("project {name}")),
        );
        parts.extend(
            request
                .since
                .map(|date| format!("since {}", date.date_naive())),
        );
    }
    parts.extend(listing.catalogue_is_behind.then(|| match detail {
        Detail::Full => tr!(texts, "list-catalogue-behind"),
        Detail::Brief => tr!(texts, "caveat-catalogue-brief"),
    }));
    format!(
        "[{}]\n{}",
        parts.join("; "),
        notice_lines(texts, &listing.notices, detail)
    )
}

/// The first notes that fit, each as its line and its JSON.
fn fitting_lines(
    texts: &Texts,
    notes: &[ListedNote],
    opening_chars: usize,
    mut room: Size,
) -> Vec<(String, Value)> {
    let mut lines = Vec::new();
    for note in notes {
        let mut line = line(texts, note, opening_chars, Detail::Full);
        if lines.is_empty() && !Size::of(&line).fits(room) {
            line = self::line(texts, note, opening_chars, Detail::Brief);
        }
        if !Size::of(&line).fits(room) {
            break;
        }
        room = room - Size::of(&line);
        let delivery = (note.delivery.as_ref()).map(|stage| delivery_json(texts, stage));
        lines.push((line, merged(note, json!({ "delivery": delivery }))));
    }
    lines
}

fn line(texts: &Texts, note: &ListedNote, opening_chars: usize, detail: Detail) -> String {
    let mut line = own_label(texts, &note.summary, detail);
    if let Some(stage) = note.delivery.as_ref().filter(|_| detail == Detail::Full) {
        line += &format!(" [{}]", delivery(texts, stage));
    }
    match note.opening.as_str() {
        "" => format!("{line} [{}]\n", tr!(texts, "reply-text-not-held")),
        opening => format!("{line} {}\n", one_line(opening, opening_chars)),
    }
}

fn foot(texts: &Texts, left_out: usize, more: bool) -> String {
    match (left_out, more) {
        (0, false) => String::new(),
        (0, true) => format!("[{}]", tr!(texts, "list-more")),
        (count, false) => format!("[{}]", tr!(texts, "list-left-out", count = count)),
        (count, true) => format!("[{}]", tr!(texts, "list-left-out-and-more", count = count)),
    }
}
