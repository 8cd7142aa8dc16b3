//! The notes that one file has been. Their ids follow from what they say, so that a second import,
//! here or on another machine, recognises them with no record of the first.

use std::borrow::Cow;
use std::collections::HashSet;

use chrono::{DateTime, Utc};

use super::Outcome;
use crate::memory::{Draft, Error, complete};
use crate::note::{IMPORTER, Note, NoteId, Project};
use crate::secrets;
use crate::snapshot::Snapshot;
use crate::store::Record;

const MAX_VERSIONS: usize = 10_000;

pub fn plan_version(
    snapshot: &Snapshot<'_>,
    draft: &Draft,
    content: &str,
    modified: Option<DateTime<Utc>>,
    mask: bool,
) -> Result<(Note, Outcome), Error> {
    let mut note = complete(snapshot, draft, NoteId::derived(&[]))?;
    let versions = versions_of(snapshot, &note)?;
    let ids: HashSet<NoteId> = versions.iter().map(|version| version.note.id).collect();
    let (id, outcome) = find_version(snapshot, &note, &masked_if(mask, content), &ids)?;
    note.id = id;
    if let Some(outcome) = outcome {
        return Ok((note, outcome));
    }
    for project in snapshot.access().names_of(note.project.as_ref()) {
        let file = Note {
            project,
            ..note.clone()
        };
        if let (_, Some(outcome)) = find_version(snapshot, &file, &masked_if(mask, content), &ids)?
        {
            return Ok((note, outcome));
        }
    }
    for content in earlier_maskings(content) {
        if let (_, Some(outcome @ (Outcome::Forgotten | Outcome::Superseded))) =
            find_version(snapshot, &note, &content, &ids)?
        {
            return Ok((note, outcome));
        }
    }
    let mut date = modified;
    for version in versions {
        if !leads_to(snapshot, version.note.id, &ids)? {
            note.supersedes.push(version.note.id);
            date = date.max(version.note.date);
        }
    }
    if draft.date.is_none() && date.is_some() {
        note.date = note.date.min(date);
    }
    note.author = Some(IMPORTER.to_owned());
    note.anchors.imported = true;
    let outcome = if note.supersedes.is_empty() {
        Outcome::New
    } else {
        Outcome::Changed
    };
    Ok((note.named(), outcome))
}

/// The id of the file's note with this content, and why it is not to be added, if it is not.
fn find_version(
    snapshot: &Snapshot<'_>,
    file: &Note,
    content: &str,
    versions: &HashSet<NoteId>,
) -> Result<(NoteId, Option<Outcome>), Error> {
    // A file that goes back to an earlier text is a new version all the same.
    let mut repeat = 0u64;
    loop {
        let (source, content) = (file.source.as_bytes(), content.as_bytes());
        let id = NoteId::derived(&[project_bytes(file), source, content, &repeat.to_le_bytes()]);
        match known(snapshot, id)? {
            Some(Outcome::Unchanged) if leads_to(snapshot, id, versions)? => repeat += 1,
            Some(Outcome::Unchanged) if is_superseded(snapshot, id)? => {
                return Ok((id, Some(Outcome::Superseded)));
            }
            outcome => return Ok((id, outcome)),
        }
    }
}

fn is_superseded(snapshot: &Snapshot<'_>, id: NoteId) -> Result<bool, Error> {
    Ok(!snapshot.reader().direct_successors(id)?.is_empty())
}

/// What an earlier import may have made of this text: 0.1 masked less, and masking can be off.
fn earlier_maskings(text: &str) -> [Cow<'_, str>; 2] {
    [secrets::mask_as_first_release(text), text.into()]
}

/// Every import of the file that is not forgotten.
fn versions_of(snapshot: &Snapshot<'_>, file: &Note) -> Result<Vec<Record>, Error> {
    let mut versions = snapshot
        .reader()
        .records_of_source(&file.source, MAX_VERSIONS)?;
    // Until another machine's note is mirrored, its source may be known only from its name.
    let in_name = Note::from_name(&file.name, "").source;
    if in_name != file.source {
        let namesakes = snapshot
            .reader()
            .records_of_source(&in_name, MAX_VERSIONS)?;
        versions.extend(namesakes.into_iter().filter(|record| !record.whole));
    }
    versions.retain(|Record { note, .. }| {
        note.anchors.imported
            && snapshot
                .access()
                .names_of(file.project.as_ref())
                .contains(&note.project)
    });
    Ok(versions)
}

/// `written` is the line's text before masking.
pub fn plan_line(
    snapshot: &Snapshot<'_>,
    draft: &Draft,
    written: &str,
) -> Result<(Note, Outcome), Error> {
    let mut note = complete(snapshot, draft, NoteId::derived(&[]))?;
    note.id = line_id(&note, draft.date, &draft.text);
    if let Some(outcome) = known(snapshot, note.id)? {
        return Ok((note.named(), outcome));
    }
    for text in earlier_maskings(written) {
        let earlier = line_id(&note, draft.date, &text);
        let outcome = match known(snapshot, earlier)? {
            None => continue,
            Some(Outcome::Forgotten) => Outcome::Forgotten,
            Some(_) if is_superseded(snapshot, earlier)? => Outcome::Superseded,
            Some(_) => Outcome::Changed,
        };
        note.supersedes.push(earlier);
        return Ok((note.named(), outcome));
    }
    Ok((note.named(), Outcome::New))
}

fn line_id(note: &Note, date: Option<DateTime<Utc>>, text: &str) -> NoteId {
    let date = (date.map(|date| date.timestamp().to_string())).unwrap_or_default();
    let status = note.status.map(|status| status.as_str());
    let kind = note.kind.as_str();
    let fields = [&note.source, text, &date, kind, status.unwrap_or_default()];
    let links = note.supersedes.iter().map(NoteId::as_str);
    let parts = fields.into_iter().chain(links).map(str::as_bytes);
    NoteId::derived(&parts.chain([project_bytes(note)]).collect::<Vec<_>>())
}

/// Why a note with this id is not to be added, if the id is taken.
pub fn known(snapshot: &Snapshot<'_>, id: NoteId) -> Result<Option<Outcome>, Error> {
    Ok(match snapshot.get(id)? {
        Some(record) if !record.note.forgotten => Some(Outcome::Unchanged),
        // A tombstone has no project, so a scope hides it.
        _ => snapshot.reader().knows(id)?.then_some(Outcome::Forgotten),
    })
}

/// Whether one of `versions` supersedes the note, directly or through forgotten ones.
fn leads_to(
    snapshot: &Snapshot<'_>,
    id: NoteId,
    versions: &HashSet<NoteId>,
) -> Result<bool, Error> {
    let (mut seen, mut ahead) = (HashSet::from([id]), vec![id]);
    while let Some(next) = ahead.pop() {
        for successor in snapshot.reader().direct_successors(next)? {
            if versions.contains(&successor) {
                return Ok(true);
            }
            ahead.extend(seen.insert(successor).then_some(successor));
        }
    }
    Ok(false)
}

/// An id is a hash of the text, and must not help to guess a password in it.
pub fn masked_if(mask: bool, text: &str) -> Cow<'_, str> {
    if mask {
        secrets::mask(text).text
    } else {
        text.into()
    }
}

fn project_bytes(note: &Note) -> &[u8] {
    note.project
        .as_ref()
        .map(Project::as_str)
        .unwrap_or_default()
        .as_bytes()
}
