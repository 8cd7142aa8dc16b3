//! The passages that a prompt or a failure brings up unasked. They come from local data alone.

use std::collections::HashSet;

use super::brief::with_companions;
use crate::error::Error;
use crate::find::{Filter, Findings, Pool, Question};
use crate::truth::{MOST_NEWER, Quotation, Snapshot, State};

const RECALLED_NOTES: usize = 3;
/// The hook shows so much of a passage.
const PASSAGE_CHARS: usize = 800;
/// All errors sound somewhat alike, and a note on the wrong one sends the agent astray.
const SURER_ON_FAILURE: f32 = 1.5;

#[derive(Clone, Copy)]
pub enum Trigger {
    Prompt,
    Failure,
}

/// The few passages that clearly match a part of the prompt, and usually none. Those whose keys are
/// in `skip` are left out, and nothing worse takes their place.
pub fn recall(
    snapshot: &Snapshot<'_>,
    parts: &[String],
    skip: &HashSet<String>,
    trigger: Trigger,
) -> Result<Vec<Quotation>, Error> {
    let (mut recalled, mut keys, mut taken) = (Vec::new(), skip.clone(), HashSet::new());
    for part in parts {
        if recalled.len() >= RECALLED_NOTES {
            break;
        }
        let mut pool = Pool::gather(snapshot, Question::about(part, Filter::here(snapshot)))?;
        let (verdict, mut findings) = (pool.judge(snapshot)?, Findings::default());
        let wanted = match trigger {
            Trigger::Prompt => verdict.wanted.unasked,
            Trigger::Failure => verdict.wanted.unasked * SURER_ON_FAILURE,
        };
        for candidate in verdict.over(wanted) {
            let ways = findings.ways_to(snapshot, &pool, candidate)?;
            findings.excerpts.extend(ways);
        }
        for excerpt in &findings.excerpts {
            let Some(note) = findings.notes.get(excerpt.note) else {
                continue;
            };
            let (text, summary) = (note.text_of(&excerpt.way), &note.summary);
            // A narrower way to show it follows.
            let is_too_long =
                excerpt.way.passages.len() > 1 && text.chars().count() > PASSAGE_CHARS;
            let is_shown =
                !(is_too_long || summary.other_project) && summary.state == State::Current;
            if is_shown && recalled.len() < RECALLED_NOTES && taken.insert(summary.note.id) {
                let block = note
                    .passages_of(&excerpt.way)
                    .last()
                    .map_or(0, |it| it.piece);
                let quoted = Quotation {
                    summary: summary.clone(),
                    text,
                    is_part: false,
                };
                let notes = with_companions(snapshot, quoted, block, MOST_NEWER)?.into_iter();
                recalled.extend(notes.filter(|note| keys.insert(note.key())));
            }
        }
    }
    Ok(recalled)
}
