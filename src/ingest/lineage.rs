//! What has become of the notes of earlier imports.

use std::borrow::Cow;

use super::item::Outcome;
use crate::memory::{Error, Record};
use crate::note::{Note, NoteId};
use crate::secrets;
use crate::truth::{Snapshot, along, direct_successors};

const MAX_VERSIONS: usize = 10_000;
/// Between two versions of a file lie a few edits or renames. Past so many, the way leads through other
/// files, as along a chain of decision records.
const MAX_STEPS: usize = 64;

/// Why a note with this id is not to be added, if the id is taken.
pub fn known(snapshot: &Snapshot<'_>, id: NoteId) -> Result<Option<Outcome>, Error> {
    Ok(match snapshot.get(id)? {
        Some(record) if !record.note.forgotten => Some(Outcome::Unchanged),
        // A tombstone has no project, so a scope hides it.
        _ => snapshot
            .reader()
            .records()
            .knows(id)?
            .then_some(Outcome::Forgotten),
    })
}

pub fn is_superseded(snapshot: &Snapshot<'_>, id: NoteId) -> Result<bool, Error> {
    Ok(!successors(snapshot, id)?.is_empty())
}

/// An agent's correction does not count: a later version of the file is in conflict with it. Nor does a
/// draft on another branch, which replaces nothing where that branch is not merged.
pub fn has_imported_successor(snapshot: &Snapshot<'_>, version: &Note) -> Result<bool, Error> {
    leads_to(snapshot, version.id, |id| {
        let anchors = snapshot
            .get(id)?
            .map(|it| it.note.anchors)
            .unwrap_or_default();
        Ok(anchors.imported
            && (anchors.branch.is_none() || anchors.branch == version.anchors.branch))
    })
}

/// Whether a note of the wanted kind supersedes this one, directly or through others.
pub fn leads_to(
    snapshot: &Snapshot<'_>,
    id: NoteId,
    is_wanted: impl Fn(NoteId) -> Result<bool, Error>,
) -> Result<bool, Error> {
    for successor in along(id, |id| successors(snapshot, id)).take(MAX_STEPS) {
        if is_wanted(successor?)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The team never learns of this machine's own versions of a file, so they replace no shared note.
fn successors(snapshot: &Snapshot<'_>, id: NoteId) -> Result<Vec<NoteId>, Error> {
    let mut successors = direct_successors(snapshot, id)?;
    if !successors.is_empty() && !snapshot.reader().journal().any_is_private([id])? {
        for Record { note, .. } in snapshot.records(successors.clone(), usize::MAX)? {
            successors.retain(|it| *it != note.id || !(note.private && note.anchors.imported));
        }
    }
    Ok(successors)
}

/// Every import of these sources into the file's project that is not forgotten.
pub fn versions_of<'a>(
    snapshot: &Snapshot<'_>,
    file: &Note,
    sources: impl IntoIterator<Item = &'a String>,
) -> Result<Vec<Record>, Error> {
    let mut records = Vec::new();
    for source in sources {
        records.extend(
            snapshot
                .reader()
                .records()
                .records_of_source(source, MAX_VERSIONS)?,
        );
        // Until another machine's note is mirrored, its source may be known only from its name.
        let in_name = Note::from_name(&Note::bare(file.id, source).named().name, "").source;
        if in_name != *source {
            let namesakes = (snapshot.reader())
                .records()
                .records_of_source(&in_name, MAX_VERSIONS)?;
            records.extend(namesakes.into_iter().filter(|record| !record.whole));
        }
    }
    let projects = snapshot.access().names_of(file.project.as_ref());
    records.retain(|it| it.note.anchors.imported && projects.contains(&it.note.project));
    Ok(records)
}

/// An id is a hash of the text, and must not help to guess a password in it.
pub fn masked_if(mask: bool, text: &str) -> Cow<'_, str> {
    if mask {
        secrets::mask(text).text
    } else {
        text.into()
    }
}
