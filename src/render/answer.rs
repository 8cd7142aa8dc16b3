//! The reply with LightRAG's own answer: warnings first, then the answer and its sources.

use super::Reply;
use super::budget::{Budget, Size};
use super::escape::{quoted, quoted_prefix};
use super::json;
use super::label::{Detail, id_list, own_label};
use crate::i18n::{Texts, tr};
use crate::memory::{Answer, NoteSummary, State};
use crate::note::NoteId;

const NAMED_IDS: usize = 3;

pub fn answer(texts: &Texts, answer: &Answer, budget: Budget) -> Reply {
    let (text, shown) = match answer {
        Answer::Given {
            text,
            sources,
            undelivered,
            unchecked,
        } => {
            let mut reply =
                warnings(texts, sources, *unchecked) + &not_indexed(texts, *undelivered);
            let room = budget.room() - Size::of(&reply);
            // A long answer leaves its sources a quarter of the room.
            let beside_answer = room - Size::of(&quoted(text));
            let quarter = room.divided_by(4);
            let source_room = if quarter.fits(beside_answer) {
                beside_answer
            } else {
                quarter
            };
            let (source_lines, listed) = source_lines(texts, sources, source_room);
            let (lines, shown) = answer_lines(texts, text, room - Size::of(&source_lines));
            reply = reply + &lines + &source_lines;
            let json = json::ShownAnswer {
                answer: shown,
                cut: shown.len() < text.len(),
                sources: sources.get(..listed).unwrap_or_default(),
                sources_left_out: sources.len() - listed,
                superseded_sources: superseded(sources),
                sources_checked: !unchecked,
            };
            (reply, Some(json))
        }
        Answer::NoMatch { undelivered } => (
            not_indexed(texts, *undelivered) + &tr!(texts, "answer-no-match"),
            None,
        ),
        Answer::Withheld { forgotten } => {
            let ids = id_list(forgotten, NAMED_IDS);
            (tr!(texts, "answer-withheld", ids), None)
        }
    };
    Reply::new(
        budget.close(text),
        json::Answer {
            result: answer,
            shown,
        },
    )
}

fn superseded(sources: &[NoteSummary]) -> Vec<NoteId> {
    let stale = sources
        .iter()
        .filter(|summary| summary.state == State::Superseded);
    stale.map(|summary| summary.note.id).collect()
}

fn warnings(texts: &Texts, sources: &[NoteSummary], unchecked: bool) -> String {
    let stale = superseded(sources);
    let outdated = (!stale.is_empty())
        .then(|| tr!(texts, "answer-superseded", ids = id_list(&stale, NAMED_IDS)));
    let warnings = outdated
        .into_iter()
        .chain(unchecked.then(|| tr!(texts, "answer-unchecked")));
    warnings.map(|warning| format!("[{warning}]\n")).collect()
}

fn not_indexed(texts: &Texts, notes: u64) -> String {
    match notes {
        0 => String::new(),
        count => format!("[{}]\n", tr!(texts, "answer-undelivered", count)),
    }
}

/// The lines to show, and the part of `text` that they hold.
fn answer_lines<'a>(texts: &Texts, text: &'a str, room: Size) -> (String, &'a str) {
    let whole = quoted(text);
    if Size::of(&whole).fits(room) {
        return (whole, text);
    }
    let mark = format!("[{}]\n", tr!(texts, "answer-cut"));
    let start = quoted_prefix(text, room - Size::of_line(&mark));
    (quoted(start) + &mark, start)
}

/// The section, and how many sources it names.
fn source_lines(texts: &Texts, sources: &[NoteSummary], room: Size) -> (String, usize) {
    if sources.is_empty() {
        return (String::new(), 0);
    }
    let mut lines = format!("## {}\n", tr!(texts, "answer-sources"));
    let more = |count: usize| format!("[{}]", tr!(texts, "answer-more-sources", count));
    let mut free = room - Size::of(&lines) - Size::of(&more(sources.len()));
    for (listed, summary) in sources.iter().enumerate() {
        let label = own_label(texts, summary, Detail::Full) + "\n";
        if !free.spend(Size::of(&label)) {
            return (lines + &more(sources.len() - listed), listed);
        }
        lines += &label;
    }
    (lines, sources.len())
}
