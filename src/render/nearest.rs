//! The few nearest notes, in a line each, for a search that nothing fits.

use serde_json::{Value, json};

use super::budget::Size;
use super::escape::one_line;
use super::label::{Detail, label};
use super::reply::merged;
use crate::i18n::Texts;
use crate::memory::Findings;

/// A call that finds nothing must cost little, and one that is wrong about it must still lead on.
pub const REPLY_CHARS: usize = 1450;
const NOTES: usize = 5;
const FIRST_LINE_CHARS: usize = 400;
const LINE_CHARS: usize = 220;

/// The lines that fit, and their notes as JSON.
pub fn nearest(texts: &Texts, findings: &Findings, mut room: Size) -> (String, Vec<Value>) {
    let (mut text, mut notes, mut shown) = (String::new(), Vec::new(), Vec::new());
    for excerpt in &findings.excerpts {
        let Some(note) = findings.notes.get(excerpt.candidate) else {
            continue;
        };
        if shown.contains(&excerpt.candidate) || shown.len() == NOTES {
            continue;
        }
        let passage = note.text_of(excerpt);
        let from_start = note.from_start && excerpt.passages.start == 0;
        let to_end = note.to_end && excerpt.passages.end == note.passages.len();
        let chars = if shown.is_empty() {
            FIRST_LINE_CHARS
        } else {
            LINE_CHARS
        };
        // A narrower way to show it follows, which starts nearer to what matched.
        if excerpt.passages.len() > 1 && passage.chars().count() > chars && !(from_start && to_end)
        {
            continue;
        }
        let label = label(texts, &note.summary, &note.replaces, Detail::Full);
        let line = format!("{label} {}\n", one_line(&passage, chars));
        if !Size::of(&line).fits(room) {
            break;
        }
        room = room - Size::of(&line);
        text += &line;
        shown.push(excerpt.candidate);
        let fields = json!({
            "replaces": note.replaces,
            "fragments": [passage],
            "from_start": from_start,
            "to_end": to_end,
            "signals": excerpt.signals,
        });
        notes.push(merged(&note.summary, fields));
    }
    (text, notes)
}
