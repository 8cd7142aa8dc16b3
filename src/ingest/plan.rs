//! What is to be done with each thing that an import reads.

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::Problem;
use super::versions::{known, masked_if, plan_line, plan_version};
use crate::error::{Error, ensure_length};
use crate::memory::{Draft, MAX_AUTHOR_CHARS, checked};
use crate::note::{Note, NoteId, Project};
use crate::snapshot::{ProjectSource, Snapshot};
use crate::text;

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
    pub text: String,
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

pub fn plan(snapshot: &Snapshot<'_>, incoming: Incoming, mask: bool) -> Result<Imported, Problem> {
    let ((note, outcome), (draft, masked)) = match incoming {
        Incoming::File {
            mut draft,
            content,
            repository,
            modified,
        } => {
            // A project that the user has set beats the repository's.
            let from_git = matches!(snapshot.access().project, ProjectSource::Repository);
            draft.project = draft.project.or(repository.filter(|_| from_git));
            let checked = checked(draft, mask)?;
            (
                plan_version(snapshot, &checked.0, &content, modified, mask)?,
                checked,
            )
        }
        Incoming::Line(draft) => {
            let checked = checked(draft.clone(), mask)?;
            (plan_line(snapshot, &checked.0, &draft.text)?, checked)
        }
        Incoming::Exported { note, text } => {
            let checked = checked(draft_of(&note, text), mask)?;
            (plan_exported(snapshot, note, &checked.0, mask)?, checked)
        }
        Incoming::Tombstone(note) => (plan_tombstone(snapshot, note)?, Default::default()),
    };
    Ok(Imported {
        note,
        text: draft.text,
        outcome,
        masked: masked.len(),
    })
}

/// Its links may point at notes further down the file, so they need not be known yet.
fn plan_exported(
    snapshot: &Snapshot<'_>,
    mut note: Note,
    draft: &Draft,
    mask: bool,
) -> Result<(Note, Outcome), Problem> {
    let scope = &snapshot.access().scope;
    note.source = draft.source.clone().unwrap_or(note.source);
    let mut outside = !scope.admits(note.project.as_ref(), &note.source);
    for old in note.supersedes.iter().filter(|_| scope.is_limited()) {
        outside |= snapshot.get(*old)?.is_none() && known(snapshot, *old)?.is_some();
    }
    if outside {
        return Err(snapshot.access().outside_scope().into());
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
            if text::squeeze(&masked_if(mask, &held)) != text::squeeze(&draft.text) {
                return Err(Problem::TextDiffers);
            }
            Outcome::Unchanged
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
