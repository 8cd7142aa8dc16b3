//! Importing: notes whose ids follow from what they say, so that a second import, here or on
//! another machine, recognises them with no record of the first.

use std::borrow::Cow;
use std::collections::HashSet;

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::save::{Draft, MAX_AUTHOR_CHARS, checked, complete};
use crate::error::{Error, ensure_length};
use crate::note::{Note, NoteId, Project};
use crate::remote::Remote;
use crate::snapshot::{Journal, ProjectSource, Snapshot};
use crate::store::{Priority, Record, Writer};
use crate::{secrets, text};

/// Tells a file's versions from notes that merely cite the file as their source.
const FILE_AUTHOR: &str = "import";
const MAX_VERSIONS: usize = 10_000;
/// How long an import waits to hear what other machines have imported and forgotten.
const CATALOGUE_WAIT: Duration = Duration::from_secs(10);

pub enum Incoming {
    /// A file as it is now. It supersedes what the file said at an earlier import.
    File {
        draft: Draft,
        /// Changes when, and only when, the file does.
        content: String,
        repository: Option<Project>,
        modified: Option<DateTime<Utc>>,
    },
    /// A note that stands alone, whatever else has its source.
    Line(Draft),
    Exported {
        note: Note,
        text: String,
    },
    Tombstone(Note),
}

pub struct Imported {
    pub note: Note,
    pub outcome: Outcome,
    /// How many credentials were masked.
    pub masked: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    New,
    /// A new version of a file.
    Changed,
    /// A tombstone that was not here yet.
    Tombstone,
    Unchanged,
    /// The file has not changed, and a later note has taken its place.
    Superseded,
    Forgotten,
    /// An exported note whose id has another text here.
    TextDiffers,
}

impl Incoming {
    pub fn text_bytes(&self) -> usize {
        match self {
            Self::File { draft, .. } | Self::Line(draft) => draft.text.len(),
            Self::Exported { text, .. } => text.len(),
            Self::Tombstone(_) => 0,
        }
    }
}

/// Catches up with the server. `false` if its tombstones may not all be known here.
pub async fn prepare(journal: &Journal, remote: Option<&Remote>) -> Result<bool, Error> {
    journal.access().ensure_writable()?;
    let Some(remote) = remote else {
        return Ok(true);
    };
    let asked = Utc::now() - CATALOGUE_WAIT;
    remote
        .syncer
        .freshen_catalogue(Duration::ZERO, CATALOGUE_WAIT)
        .await;
    journal
        .read(move |snapshot| Ok(snapshot.reader().listed_at()?.is_some_and(|at| at >= asked)))
        .await
}

/// What `import` would do with each.
pub async fn preview(
    journal: &Journal,
    batch: Vec<Incoming>,
    mask: bool,
) -> Result<Vec<Result<Imported, Error>>, Error> {
    journal
        .read(move |snapshot| {
            let preview =
                |incoming| Ok(refusal_apart(plan(snapshot, incoming, mask))?.map(|plan| plan.0));
            batch.into_iter().map(preview).collect()
        })
        .await
}

/// One transaction. A note that is refused does not stop the others.
pub async fn import(
    journal: &Journal,
    batch: Vec<Incoming>,
    mask: bool,
) -> Result<Vec<Result<Imported, Error>>, Error> {
    let commit_all = move |snapshot: &Snapshot<'_>, writer: &Writer<'_>| {
        let commit = |incoming| refusal_apart(commit(&snapshot.anew(), writer, incoming, mask));
        batch
            .into_iter()
            .map(commit)
            .collect::<Result<Vec<_>, Error>>()
    };
    let imported = journal.write(commit_all).await?;
    if imported
        .iter()
        .flatten()
        .any(|one| one.outcome == Outcome::Tombstone)
    {
        journal.store().scrub().await;
    }

    Ok(imported)
}

fn commit(
    snapshot: &Snapshot<'_>,
    writer: &Writer<'_>,
    incoming: Incoming,
    mask: bool,
) -> Result<Imported, Error> {
    let (imported, text) = plan(snapshot, incoming, mask)?;
    match imported.outcome {
        Outcome::New | Outcome::Changed => {
            writer.add_to_journal(&imported.note, &text, None, Priority::Bulk)?;
        }
        Outcome::Tombstone => writer.forget(&imported.note)?,
        _ => {}
    }
    Ok(imported)
}

/// Trouble with the journal ends the batch; any other error concerns one note.
fn refusal_apart<T>(result: Result<T, Error>) -> Result<Result<T, Error>, Error> {
    match result {
        Err(Error::Store(trouble)) => Err(Error::Store(trouble)),
        other => Ok(other),
    }
}

/// What is to be done, and the text to store.
fn plan(
    snapshot: &Snapshot<'_>,
    incoming: Incoming,
    mask: bool,
) -> Result<(Imported, String), Error> {
    let ((note, outcome), draft, masked) = match incoming {
        Incoming::File {
            mut draft,
            content,
            repository,
            modified,
        } => {
            // A project that the user has set beats the repository's.
            let from_git = matches!(snapshot.access().project, ProjectSource::Repository(..));
            draft.project = draft.project.or(repository.filter(|_| from_git));
            let (draft, masked) = checked(draft, mask)?;
            (
                plan_version(snapshot, &draft, &content, modified, mask)?,
                draft,
                masked,
            )
        }
        Incoming::Line(draft) => {
            let written = draft.text.clone();
            let (draft, masked) = checked(draft, mask)?;
            (plan_line(snapshot, &draft, &written)?, draft, masked)
        }
        Incoming::Exported { note, text } => {
            let (draft, masked) = checked(draft_of(&note, text), mask)?;
            (plan_exported(snapshot, note, &draft, mask)?, draft, masked)
        }
        Incoming::Tombstone(note) => (
            plan_tombstone(snapshot, note)?,
            Draft::default(),
            Vec::new(),
        ),
    };
    Ok((
        Imported {
            note,
            outcome,
            masked: masked.len(),
        },
        draft.text,
    ))
}

fn plan_version(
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
    note.author = Some(FILE_AUTHOR.to_owned());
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
    let mut turn = 0u64;
    loop {
        let (source, content) = (file.source.as_bytes(), content.as_bytes());
        let id = NoteId::derived(&[project_bytes(file), source, content, &turn.to_le_bytes()]);
        match known(snapshot, id)? {
            Some(Outcome::Unchanged) if leads_to(snapshot, id, versions)? => turn += 1,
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
        note.project == file.project && note.author.as_deref() == Some(FILE_AUTHOR)
    });
    Ok(versions)
}

/// `written` is the line's text before masking.
fn plan_line(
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

/// Its links may point at notes further down the file, so they need not be known yet.
fn plan_exported(
    snapshot: &Snapshot<'_>,
    mut note: Note,
    draft: &Draft,
    mask: bool,
) -> Result<(Note, Outcome), Error> {
    let scope = &snapshot.access().scope;
    note.source = draft.source.clone().unwrap_or(note.source);
    let mut outside = !scope.admits(note.project.as_ref(), &note.source);
    for old in note.supersedes.iter().filter(|_| scope.is_limited()) {
        outside |= snapshot.get(*old)?.is_none() && snapshot.reader().knows(*old)?;
    }
    if outside {
        return Err(snapshot.access().outside_scope());
    }
    ensure_length(
        "author",
        note.author.as_deref().unwrap_or_default(),
        MAX_AUTHOR_CHARS,
    )?;
    let outcome = match snapshot
        .get(note.id)?
        .filter(|record| !record.note.forgotten)
    {
        // The server has lost it, and this copy can bring it back.
        Some(record) if record.missing && !record.in_journal => Outcome::New,
        Some(record) if record.in_journal => {
            let held = snapshot.runs(&record)?.concat();
            let same = text::squeeze(&masked_if(mask, &held)) == text::squeeze(&draft.text);
            if same {
                Outcome::Unchanged
            } else {
                Outcome::TextDiffers
            }
        }
        _ => known(snapshot, note.id)?.unwrap_or(Outcome::New),
    };
    Ok((note.named(), outcome))
}

fn plan_tombstone(snapshot: &Snapshot<'_>, tombstone: Note) -> Result<(Note, Outcome), Error> {
    let scope = &snapshot.access().scope;
    match snapshot.get(tombstone.id)? {
        Some(record) if record.note.forgotten => Ok((record.note, Outcome::Unchanged)),
        Some(record) => Ok((record.note.tombstone(), Outcome::Tombstone)),
        None if scope.is_limited() => Err(snapshot.access().outside_scope()),
        None => {
            // Its links are held to the same limit as any note's.
            checked(draft_of(&tombstone, tombstone.id.to_string()), false)?;
            Ok((tombstone, Outcome::Tombstone))
        }
    }
}

/// Why a note with this id is not to be added, if the id is taken.
fn known(snapshot: &Snapshot<'_>, id: NoteId) -> Result<Option<Outcome>, Error> {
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
fn masked_if(mask: bool, text: &str) -> Cow<'_, str> {
    if mask {
        secrets::mask(text).text
    } else {
        text.into()
    }
}

fn draft_of(note: &Note, text: String) -> Draft {
    let spelled = |ids: &[NoteId]| ids.iter().map(NoteId::to_string).collect();
    Draft {
        text,
        source: Some(note.source.clone()),
        supersedes: spelled(&note.supersedes),
        based_on: spelled(&note.based_on),
        ..Draft::default()
    }
}

fn project_bytes(note: &Note) -> &[u8] {
    note.project
        .as_ref()
        .map(Project::as_str)
        .unwrap_or_default()
        .as_bytes()
}
