//! What a save's reply says of other notes: those that it has linked, and those on its subject.

use super::escape::{inline, one_line};
use super::label::day;
use crate::i18n::{Texts, tr};
use crate::memory::{QuotedNote, Saved};

const QUOTED_CHARS: usize = 200;
const SOURCE_CHARS: usize = 60;

pub fn remarks(texts: &Texts, saved: &Saved) -> Vec<String> {
    let (implied, mut lines) = (&saved.implied, Vec::new());
    if let Some(task) = &implied.closed_task {
        lines.extend([tr!(texts, "saved-closes-task"), quotation(task)]);
    }
    if !implied.open_tasks.is_empty() {
        lines.push(tr!(texts, "saved-closes-nothing"));
        lines.extend(implied.open_tasks.iter().map(quotation));
    }
    if !implied.corrected_passages.is_empty() {
        lines.push(tr!(texts, "saved-corrects-passages"));
        let passages = implied.corrected_passages.iter();
        lines.extend(passages.map(|passage| format!("- {}", one_line(passage, QUOTED_CHARS))));
    } else if !saved.note.corrects.is_empty() && !saved.repeated {
        lines.push(tr!(texts, "saved-corrects-whole"));
    }
    for hidden in &implied.hidden_documents {
        let (source, id) = (inline(&hidden.source, SOURCE_CHARS), hidden.id.as_str());
        lines.push(tr!(
            texts,
            "saved-hides-document",
            source,
            id,
            chars = hidden.chars
        ));
    }
    let Some(same_subject) = &saved.same_subject else {
        lines.push(tr!(texts, "saved-not-compared"));
        return lines;
    };
    let is_named = |it: &&QuotedNote| {
        implied
            .open_tasks
            .iter()
            .any(|task| task.note.id == it.note.id)
    };
    let others: Vec<&QuotedNote> = same_subject.iter().filter(|it| !is_named(it)).collect();
    if !others.is_empty() {
        lines.push(tr!(texts, "saved-same-subject"));
        lines.extend(others.iter().map(|it| quotation(it)));
        lines.extend(
            others
                .iter()
                .any(|it| !it.is_part)
                .then(|| tr!(texts, "saved-how-to-supersede")),
        );
        lines.extend(
            others
                .iter()
                .any(|it| it.is_part)
                .then(|| tr!(texts, "saved-how-to-correct")),
        );
    }
    lines
}

pub fn quotation(quoted: &QuotedNote) -> String {
    let note = &quoted.note;
    let parts = [
        Some(inline(&note.source, SOURCE_CHARS)),
        Some(format!("id {}", note.id)),
        day(note),
    ];
    let label = parts.into_iter().flatten().collect::<Vec<_>>().join(" | ");
    format!("[{label}] {}", one_line(&quoted.text, QUOTED_CHARS))
}
