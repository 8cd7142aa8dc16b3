//! What a save's reply says of other notes: those that it has linked, and those on its subject.

use super::escape::{inline, one_line};
use super::label::{Detail, id_list, label};
use crate::i18n::{Texts, tr};
use crate::memory::{Quotation, Related, Saved};
use crate::note::{NoteId, Verb};

const QUOTED_CHARS: usize = 200;
const SOURCE_CHARS: usize = 60;

/// How the reader of a reply makes the call that it suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calls {
    Tools,
    Commands,
}

impl Calls {
    /// Names of tools and arguments are not translated.
    pub fn link(self, id: NoteId, argument: &str, other: &str) -> String {
        match self {
            Self::Tools => format!("memory_save(id: \"{id}\", {argument}: [\"{other}\"])"),
            Self::Commands => format!("lightrag-memory save --id {id} --{argument} {other}"),
        }
    }

    pub fn undo(self, marks: &[NoteId]) -> String {
        let marks: Vec<&str> = marks.iter().map(NoteId::as_str).collect();
        match self {
            Self::Tools => format!("memory_save(undo: [\"{}\"])", marks.join("\", \"")),
            Self::Commands => format!("lightrag-memory save --undo {}", marks.join(",")),
        }
    }
}

pub fn remarks(texts: &Texts, saved: &Saved, calls: Calls) -> Vec<String> {
    let related: &Related = &saved.related;
    let (id, mut lines) = (saved.note.id, Vec::new());
    if let Some(task) = &related.closed_task {
        lines.extend([tr!(texts, "saved-closes-task"), quotation(texts, task)]);
    }
    if !related.still_hold_elsewhere.is_empty() {
        let ids = id_list(&related.still_hold_elsewhere, usize::MAX);
        lines.push(tr!(texts, "saved-only-in-project", ids));
    }
    let is_settled = (saved.marks.iter()).any(|it| it.mark.claim.verb == Verb::BothTrue);
    if let Some(other) = saved.still_current.first().filter(|_| !is_settled) {
        let (ids, call) = (
            id_list(&saved.still_current, usize::MAX),
            calls.link(id, "supersedes", other.as_str()),
        );
        lines.push(tr!(texts, "restored-beside", ids, call));
    }
    lines.extend((!related.open_tasks.is_empty()).then(|| tr!(texts, "saved-closes-nothing")));
    for task in &related.open_tasks {
        let call = calls.link(id, "supersedes", task.id().as_str());
        lines.extend([quotation(texts, task), format!("  {call}")]);
    }
    if !saved.corrected_passages.is_empty() {
        lines.push(tr!(texts, "saved-corrects-passages"));
        let passages = saved.corrected_passages.iter();
        lines.extend(passages.map(|passage| format!("- {}", one_line(passage, QUOTED_CHARS))));
    } else if !saved.note.corrects.is_empty() && !saved.repeated && !saved.only_marked {
        lines.push(tr!(texts, "saved-corrects-whole"));
    }
    for hidden in &related.hidden_documents {
        let (source, id) = (inline(&hidden.source, SOURCE_CHARS), hidden.id.as_str());
        let chars = hidden.chars;
        lines.push(tr!(texts, "saved-hides-document", source, id, chars));
    }
    let Some(others) = &related.same_subject else {
        lines.push(tr!(texts, "saved-not-compared"));
        return lines;
    };
    lines.extend((!others.is_empty()).then(|| tr!(texts, "saved-same-subject")));
    lines.extend(others.iter().map(|it| quotation(texts, it)));
    for (is_part, argument, advice) in [
        (false, "supersedes", "saved-how-to-supersede"),
        (true, "corrects", "saved-how-to-correct"),
    ] {
        if let Some(first) = others.iter().find(|it| it.is_part == is_part) {
            let call = calls.link(id, argument, first.id().as_str());
            lines.push(tr!(texts, advice, call));
        }
    }
    lines
}

pub fn quotation(texts: &Texts, quoted: &Quotation) -> String {
    let label = label(texts, &quoted.summary, &[], Detail::Full);
    format!("{label} {}", one_line(&quoted.text, QUOTED_CHARS))
}
