//! The reply with a list of notes, one line each.

use super::Reply;
use super::budget::{Budget, Size};
use super::delivery::{delivery, delivery_json};
use super::escape::one_line;
use super::json;
use super::label::{Detail, own_label};
use super::notices::{notice_lines, notices_json};
use super::units::days;
use crate::i18n::{Texts, tr};
use crate::memory::{Delivery, ListRequest, ListState, Listing, Quotation, State};
use crate::text;

/// Openings are shortened, step by step, before any note is left out.
const OPENING_CHARS: [usize; 3] = [200, 100, 50];

pub fn listing(texts: &Texts, listing: &Listing, request: &ListRequest, budget: Budget) -> Reply {
    let mut text = head(texts, listing, request, Detail::Full);
    if !Size::of(&text).fits(budget.room().divided_by(3)) {
        text = head(texts, listing, request, Detail::Brief);
    }
    let count = listing.notes.len();
    let longest_foot = Size::of(&foot(texts, request.offset.saturating_add(count)));
    let room = budget.room() - Size::of(&text) - longest_foot;
    let mut lines = Vec::new();
    for opening_chars in OPENING_CHARS {
        lines = fitting_lines(texts, listing, opening_chars, room);
        if lines.len() == count {
            break;
        }
    }
    let left_out = count - lines.len();
    let (shown, notes): (String, Vec<_>) = lines.into_iter().unzip();
    text += &shown;
    let more = listing.more || left_out > 0;
    let next_offset = more.then(|| request.offset.saturating_add(notes.len()));
    text.extend((count == 0).then(|| tr!(texts, "list-empty")));
    text.extend(next_offset.map(|offset| foot(texts, offset)));
    let json = json::Listing {
        state: request.state,
        notes,
        left_out,
        more,
        catalogue_is_behind: listing.catalogue_is_behind,
        next_offset,
        notices: notices_json(texts, &listing.notices),
    };
    Reply::new(budget.close(text), json)
}

/// Every note, with no budget.
pub fn list_lines(texts: &Texts, notes: &[Quotation]) -> String {
    let [_, opening_chars, _] = OPENING_CHARS;
    notes
        .iter()
        .map(|note| line(texts, note, None, opening_chars, Detail::Full))
        .collect()
}

fn head(texts: &Texts, listing: &Listing, request: &ListRequest, detail: Detail) -> String {
    let mut parts = vec![match request.state {
        ListState::Current => tr!(texts, "list-current"),
        ListState::Open => tr!(texts, "list-open"),
        ListState::Review => tr!(texts, "list-review"),
        ListState::Conflict => tr!(texts, "list-conflict"),
        ListState::Overlap => tr!(texts, "list-overlap"),
        ListState::Undelivered => tr!(texts, "list-undelivered"),
        ListState::Superseded => tr!(texts, "list-superseded"),
        ListState::Trashed => tr!(texts, "list-trashed"),
        ListState::All => tr!(texts, "list-all"),
    }];
    if detail == Detail::Full {
        parts.extend(request.kind.map(|kind| format!("kind {}", kind.as_str())));
        parts.extend(
            request
                .project
                .as_ref()
                .map(|name| format!("project {name}")),
        );
        parts.extend(request.period().map(|period| days(texts, period)));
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
fn fitting_lines<'a>(
    texts: &Texts,
    listing: &'a Listing,
    opening_chars: usize,
    mut room: Size,
) -> Vec<(String, json::ListedNote<'a>)> {
    let mut lines = Vec::new();
    for (at, note) in listing.notes.iter().enumerate() {
        let stage = listing.deliveries.get(at);
        let mut line = line(texts, note, stage, opening_chars, Detail::Full);
        if lines.is_empty() && !Size::of(&line).fits(room) {
            line = self::line(texts, note, stage, opening_chars, Detail::Brief);
        }
        if !room.spend(Size::of(&line)) {
            break;
        }
        let delivery = stage.map(|stage| delivery_json(texts, stage));
        let (summary, opening) = (&note.summary, text::squeeze(&note.text));
        lines.push((
            line,
            json::ListedNote {
                summary,
                opening,
                delivery,
            },
        ));
    }
    lines
}

fn line(
    texts: &Texts,
    note: &Quotation,
    stage: Option<&Delivery>,
    opening_chars: usize,
    detail: Detail,
) -> String {
    let mut line = own_label(texts, &note.summary, detail);
    if let Some(stage) = stage.filter(|_| detail == Detail::Full) {
        line += &format!(" [{}]", delivery(texts, stage));
    }
    match note.text.trim() {
        "" if note.summary.state == State::Trashed => line + "\n",
        "" => format!("{line} [{}]\n", tr!(texts, "reply-text-not-held")),
        opening => format!("{line} {}\n", one_line(opening, opening_chars)),
    }
}

fn foot(texts: &Texts, next_offset: usize) -> String {
    format!(
        "[{}]",
        tr!(texts, "list-next", offset = next_offset.to_string())
    )
}
