//! A Markdown export that its owner has edited. An edit's id follows from the note that it
//! supersedes and from its text, so the edits of one file can be told from other successors.

use super::Outcome;
use super::lineage::{is_superseded, known, masked_if};
use crate::memory::{Draft, Error, Record, complete};
use crate::note::{Anchors, Note, NoteId};
use crate::text;
use crate::truth::{Snapshot, direct_successors};

/// `held` is the exported note as the memory has it, and `file` and `text` are what its file now
/// says. `None` if they say the same.
pub fn plan_edit(
    snapshot: &Snapshot<'_>,
    held: Record,
    file: &Note,
    text: &str,
    mask: bool,
) -> Result<Option<(Note, Outcome)>, Error> {
    let said = |record: &Record| {
        let text = snapshot.runs(record)?.concat();
        Ok::<_, Error>(essence(
            &snapshot.as_marked(&record.note)?,
            &masked_if(mask, &text),
        ))
    };
    let edited = essence(file, text);
    if said(&held)? == edited {
        return Ok(None);
    }
    let mut last = held;
    loop {
        let id = edit_id(last.note.id, &edited);
        match known(snapshot, id)? {
            Some(Outcome::Unchanged) if is_superseded(snapshot, id)? => {
                return Ok(Some((last.note, Outcome::Superseded)));
            }
            Some(outcome) => return Ok(Some((last.note, outcome))),
            None => {}
        }
        let mut next = None;
        for successor in snapshot.records(direct_successors(snapshot, last.note.id)?, usize::MAX)? {
            if successor.note.id == edit_id(last.note.id, &said(&successor)?) {
                next = Some(successor);
            }
        }
        match next {
            Some(earlier_edit) => last = earlier_edit,
            None => {
                return Ok(Some((
                    successor(snapshot, &last.note, file, id)?,
                    Outcome::Changed,
                )));
            }
        }
    }
}

fn successor(snapshot: &Snapshot<'_>, last: &Note, file: &Note, id: NoteId) -> Result<Note, Error> {
    let draft = Draft {
        id: Some(last.id.to_string()),
        source: Some(file.source.clone()),
        kind: Some(file.kind),
        status: file.status,
        supersedes: vec![last.id.to_string()],
        ..Draft::default()
    };
    let reworded = complete(snapshot, &draft, id)?;
    let note = Note {
        status: file.status,
        private: last.private,
        based_on: file.based_on.clone(),
        corrects: last.corrects.clone(),
        corrected_parts: last.corrected_parts.clone(),
        anchors: Anchors {
            imported: false,
            draft_in: None,
            ..last.anchors.clone()
        },
        ..reworded
    };
    Ok(note.named())
}

/// What an edit can change, without what an editor or LightRAG may change by itself. Stored ids are
/// made of it, so it keeps its form.
fn essence(note: &Note, text: &str) -> String {
    let text = text::squeeze(&text.replace(|c: char| c.is_control() && !c.is_whitespace(), ""));
    let status = note
        .status
        .map(|status| status.as_str())
        .unwrap_or_default();
    format!("{} {status} false {text}", note.kind.as_str())
}

fn edit_id(of: NoteId, essence: &str) -> NoteId {
    NoteId::derived(&[b"edit", of.as_str().as_bytes(), essence.as_bytes()])
}
