//! The reply with notes' exact text, their history, and the verdict on a quote.

use super::Reply;
use super::budget::{Budget, Size};
use super::escape::inline;
use super::json;
use super::label::{Detail, day, id_list, own_label};
use super::outline::{outline, place};
use super::page::Page;
use super::subject::quotation;
use crate::i18n::{Texts, tr};
use crate::memory::{NoteSummary, NoteText, Quote, Reading, State};
use crate::text::calendar::day_of;

/// With less room than this, a note is left for another call.
const LEAST_ROOM: Size = Size {
    chars: 400,
    bytes: 800,
};
/// A note of more characters opens with its outline.
const LONG_NOTE: usize = 2000;
const NAME_CHARS: usize = 255;
const SHORT_NAME_CHARS: usize = 40;

/// One note's part of the reply.
struct Part<'a> {
    text: String,
    json: json::Reading<'a>,
}

/// `offset` applies to each note. Long notes share equally the room that short ones leave.
pub fn readings(texts: &Texts, readings: &[Reading], offset: usize, budget: Budget) -> Reply {
    let render = |each, room| reading(texts, each, offset, room);
    let mut room = budget.room();
    let mut replies: Vec<Part> = readings.iter().map(|each| render(each, room)).collect();
    let size = |reply: &Part| Size::of(&reply.text);
    if readings.len() > 1 && !replies.iter().map(size).sum::<Size>().fits(room) {
        let mut free = room - Size::of(&left_out(texts, readings.len()));
        let fitting = replies.iter().take_while(|reply| {
            let is_short = size(reply).fits(LEAST_ROOM);
            free.spend(if is_short { size(reply) } else { LEAST_ROOM })
        });
        replies.truncate(fitting.count().max(1));
        room = room - Size::of(&left_out(texts, readings.len() - replies.len()));
        let mut shortest_first: Vec<_> = replies.iter_mut().zip(readings).collect();
        shortest_first.sort_by_key(|(reply, _)| reply.text.len());
        for (waiting, (reply, each)) in (1..=shortest_first.len()).rev().zip(shortest_first) {
            if !size(reply).fits(room.divided_by(waiting)) {
                *reply = render(each, room.divided_by(waiting));
            }
            room = room - size(reply);
        }
    }
    let rest = readings
        .iter()
        .skip(replies.len())
        .map(|each| &each.reference);
    let rest: Vec<&String> = rest.collect();
    let (text, notes): (String, Vec<_>) = replies.into_iter().map(|r| (r.text, r.json)).unzip();
    Reply::new(
        budget.close(text + &left_out(texts, rest.len())),
        json::Readings {
            notes,
            left_out: rest,
        },
    )
}

fn left_out(texts: &Texts, count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!("[{}]", tr!(texts, "read-left-out", count)),
    }
}

fn reading<'a>(texts: &Texts, reading: &'a Reading, offset: usize, room: Size) -> Part<'a> {
    let json = |page: Option<_>| json::Reading {
        reading,
        found: page.is_some(),
        page,
    };
    let Some(found) = &reading.found else {
        let name = inline(&reading.reference, 2 * SHORT_NAME_CHARS);
        return Part {
            text: format!("[{}]\n", tr!(texts, "read-unknown", name)),
            json: json(None),
        };
    };
    let mut text = own_label(texts, &found.summary, Detail::Full) + "\n";
    if !Size::of(&text).fits(room.divided_by(4)) {
        text = own_label(texts, &found.summary, Detail::Brief) + "\n";
    }
    text.extend(
        verdict(texts, found)
            .into_iter()
            .chain(gaps(texts, found))
            .map(|line| line + "\n"),
    );
    let total = found.runs.iter().map(|run| run.chars().count()).sum();
    text += &guide(
        texts,
        found,
        offset == 0 && total > LONG_NOTE,
        (room - Size::of(&text)).divided_by(3),
    );
    let mut free = room - Size::of(&text) - Size::of_line(&more(texts, total, total));
    // The text comes before what is known about it, up to half of the room.
    let for_text = Size::of(&Page::new(&found.runs, offset, free.divided_by(2)).text());
    for line in particulars(texts, found) {
        if Size::of_line(&line).fits(free - for_text) {
            free = free - Size::of_line(&line);
            text = text + &line + "\n";
        }
    }
    let page = Page::new(&found.runs, offset, free);
    text += &page.text();
    match page.next_offset() {
        Some(next) => text += &(more(texts, next, total) + "\n"),
        None if page.parts.is_empty() && total > 0 => {
            text += &format!("[{}]\n", tr!(texts, "read-past-end", total));
        }
        None => {}
    }
    let shown = json::Page {
        offset: page.start,
        next_offset: page.next_offset(),
        total_chars: page.total,
        outline: &found.outline,
        citation: citation(texts, &found.summary),
        fragments: page.parts,
    };
    Part {
        text,
        json: json(Some(shown)),
    }
}

/// What must be known before the text is read, as far as it fits.
fn guide(texts: &Texts, found: &NoteText, opens_long_note: bool, room: Size) -> String {
    let mut guide = found
        .section
        .as_ref()
        .map(|section| place(texts, section))
        .unwrap_or_default();
    for newer in &found.read_first {
        let heading = if newer.summary.newer_than.is_some() {
            "read-newer"
        } else {
            "read-first"
        };
        let line = tr!(texts, heading, note = quotation(texts, newer)) + "\n";
        if (Size::of(&guide) + Size::of(&line)).fits(room) {
            guide += &line;
        }
    }
    let wants_outline = found
        .section
        .as_ref()
        .map_or(opens_long_note, |section| section.title.is_none());
    if wants_outline && found.outline.len() > 1 {
        guide += &outline(texts, &found.outline, room - Size::of(&guide));
    }
    guide
}

fn more(texts: &Texts, next: usize, total: usize) -> String {
    format!("[{}]", tr!(texts, "read-more", next, total))
}

fn verdict(texts: &Texts, found: &NoteText) -> Option<String> {
    let state = state(texts, found.summary.state);
    Some(match (found.quote?, found.summary.state) {
        (_, State::Forgotten) => tr!(texts, "read-quote-forgotten"),
        (Quote::Found, State::Current) => tr!(texts, "read-quote-holds"),
        (Quote::Found, _) => tr!(texts, "read-quote-not-current", state),
        (Quote::Corrected, _) => tr!(texts, "read-quote-corrected"),
        (Quote::FileChanged, _) => tr!(texts, "read-quote-file-changed"),
        (Quote::NotFound, _) => tr!(texts, "read-quote-not-found", state),
        (Quote::CannotTell, _) => tr!(texts, "read-quote-cannot-tell", state),
    })
}

fn gaps(texts: &Texts, found: &NoteText) -> Option<String> {
    match found.runs.len() {
        _ if found.summary.state == State::Forgotten => Some(tr!(texts, "read-forgotten")),
        0 if found.summary.state == State::Trashed => Some(tr!(texts, "read-trashed")),
        0 => Some(tr!(texts, "read-not-held")),
        1 if found.whole => None,
        _ => Some(tr!(texts, "read-gaps")),
    }
}

/// Lines about the note, the most needed first.
fn particulars(texts: &Texts, found: &NoteText) -> Vec<String> {
    let (note, state) = (&found.summary.note, state(texts, found.summary.state));
    let mut lines = vec![tr!(texts, "read-state", state)];
    if found.summary.state != State::Forgotten {
        lines.push(tr!(
            texts,
            "read-citation",
            citation = citation(texts, &found.summary)
        ));
    }
    let [author, user] =
        [&note.author, &note.user].map(|name| Some(inline(name.as_ref()?, NAME_CHARS)));
    if note.forgotten {
        let names = author
            .into_iter()
            .chain(user)
            .reduce(|all, name| all + ", " + &name);
        lines.extend(names.map(|name| tr!(texts, "read-forgotten-by", name)));
    } else {
        lines.extend(author.map(|name| tr!(texts, "read-author", name)));
        lines.extend(user.map(|name| tr!(texts, "read-user", name)));
    }
    let project = note
        .project
        .as_ref()
        .filter(|_| !found.summary.other_project);
    lines.extend(project.map(|name| tr!(texts, "read-project", name = name.as_str())));
    let list = |summaries| relatives(texts, summaries);
    lines.extend(list(&found.later).map(|notes| tr!(texts, "read-later", notes)));
    lines.extend(list(&found.earlier).map(|notes| tr!(texts, "read-earlier", notes)));
    lines.extend(found.history_is_cut.then(|| tr!(texts, "read-history-cut")));
    lines.extend(list(&found.evidence).map(|notes| tr!(texts, "read-evidence", notes)));
    for made in found.marks.iter().rev() {
        let by = made
            .user
            .as_ref()
            .or(made.author.as_ref())
            .map(|name| inline(name, SHORT_NAME_CHARS));
        let facts = [
            Some(made.id.to_string()),
            made.date.map(|at| day_of(at).to_string()),
            by,
        ];
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        lines.push(tr!(
            texts,
            "read-mark",
            said = super::save::mark(texts, &made.mark),
            facts
        ));
    }
    if !found.namesakes.is_empty() {
        lines.push(tr!(
            texts,
            "read-namesakes",
            ids = id_list(&found.namesakes, usize::MAX)
        ));
    }
    lines
}

/// `id (source, date, state); …`
fn relatives(texts: &Texts, summaries: &[NoteSummary]) -> Option<String> {
    let relative = |summary: &NoteSummary| {
        let source = Some(inline(&summary.note.source, SHORT_NAME_CHARS));
        let facts = [
            source,
            day(&summary.note),
            Some(state(texts, summary.state)),
        ];
        format!(
            "{} ({})",
            summary.note.id,
            facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
        )
    };
    (!summaries.is_empty()).then(|| {
        summaries
            .iter()
            .map(relative)
            .collect::<Vec<_>>()
            .join("; ")
    })
}

fn citation(texts: &Texts, summary: &NoteSummary) -> String {
    let (source, id) = (
        inline(&summary.note.source, NAME_CHARS),
        summary.note.id.as_str(),
    );
    match day(&summary.note) {
        Some(date) => tr!(texts, "citation", source, id, date),
        None => tr!(texts, "citation-undated", source, id),
    }
}

fn state(texts: &Texts, state: State) -> String {
    match state {
        State::Current => tr!(texts, "state-current"),
        State::Scheduled => tr!(texts, "state-scheduled"),
        State::Superseded => tr!(texts, "label-superseded"),
        State::Forgotten => tr!(texts, "label-forgotten"),
        State::Trashed => tr!(texts, "label-trashed"),
        State::Missing => tr!(texts, "label-missing"),
    }
}
