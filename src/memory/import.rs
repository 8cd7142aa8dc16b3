//! Importing: notes whose ids follow from what they say, so that a second import, here or on
//! another machine, recognises them with no record of the first.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::error::ensure_length;
use super::save::MAX_AUTHOR_CHARS;
use super::view::View;
use super::{Draft, Error, Memory, ProjectSource};
use crate::note::{Note, NoteId, Project, secrets};
use crate::store::{Priority, Record, Writer};
use crate::text;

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

impl Memory {
    /// Catches up with the server. `false` if its tombstones may not all be known here.
    pub async fn prepare_import(self: &Arc<Self>) -> Result<bool, Error> {
        self.ensure_writable()?;
        let Some(server) = &self.server else {
            return Ok(true);
        };
        let asked = Utc::now() - CATALOGUE_WAIT;
        server
            .syncer
            .freshen_catalogue(Duration::ZERO, CATALOGUE_WAIT)
            .await;
        self.view(None, move |view| {
            Ok(view.reader.listed_at()?.is_some_and(|at| at >= asked))
        })
        .await
    }

    /// What `import` would do with each.
    pub async fn preview_import(
        self: &Arc<Self>,
        batch: Vec<Incoming>,
    ) -> Result<Vec<Result<Imported, Error>>, Error> {
        self.view(None, move |view| {
            let preview = |incoming| Ok(refusal_apart(view.plan(incoming))?.map(|plan| plan.0));
            batch.into_iter().map(preview).collect()
        })
        .await
    }

    /// One transaction. A note that is refused does not stop the others.
    pub async fn import(
        self: &Arc<Self>,
        batch: Vec<Incoming>,
    ) -> Result<Vec<Result<Imported, Error>>, Error> {
        self.ensure_writable()?;
        let memory = self.clone();
        let commit_all = move |writer: &Writer<'_>| {
            let commit = |incoming| refusal_apart(commit(&memory, writer, incoming));
            batch
                .into_iter()
                .map(commit)
                .collect::<Result<Vec<_>, Error>>()
        };
        let imported = self.store.write(commit_all).await?;
        if imported
            .iter()
            .flatten()
            .any(|one| one.outcome == Outcome::Tombstone)
        {
            self.store.scrub().await;
        }
        self.wake_outbox();
        Ok(imported)
    }
}

fn commit(memory: &Memory, writer: &Writer<'_>, incoming: Incoming) -> Result<Imported, Error> {
    let (imported, text) = View::new(memory, writer, None).plan(incoming)?;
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

impl View<'_> {
    /// What is to be done, and the text to store.
    fn plan(&self, incoming: Incoming) -> Result<(Imported, String), Error> {
        let ((note, outcome), draft, masked) = match incoming {
            Incoming::File {
                mut draft,
                content,
                repository,
                modified,
            } => {
                // A project that the user has set beats the repository's.
                let from_git = matches!(self.memory.settings.project, ProjectSource::Repository(_));
                draft.project = draft.project.or(repository.filter(|_| from_git));
                let (draft, masked) = self.memory.vet(draft)?;
                (
                    self.plan_version(&draft, &content, modified)?,
                    draft,
                    masked,
                )
            }
            Incoming::Line(draft) => {
                let (draft, masked) = self.memory.vet(draft)?;
                (self.plan_line(&draft)?, draft, masked)
            }
            Incoming::Exported { note, text } => {
                let (draft, masked) = self.memory.vet(draft_of(&note, text))?;
                (self.plan_exported(note, &draft)?, draft, masked)
            }
            Incoming::Tombstone(note) => (self.plan_tombstone(note)?, Draft::default(), Vec::new()),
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
        &self,
        draft: &Draft,
        content: &str,
        modified: Option<DateTime<Utc>>,
    ) -> Result<(Note, Outcome), Error> {
        let mut note = self.complete(draft, NoteId::derived(&[]))?;
        let versions = self.versions_of(&note)?;
        let ids: HashSet<NoteId> = versions.iter().map(|version| version.note.id).collect();
        let (project, content) = (project_bytes(&note).to_vec(), self.masked(content));
        // A file that goes back to an earlier text is a new version all the same.
        for turn in 0u64.. {
            let parts = [
                &*project,
                note.source.as_bytes(),
                content.as_bytes(),
                &turn.to_le_bytes(),
            ];
            note.id = NoteId::derived(&parts);
            match self.known(note.id)? {
                None => break,
                Some(Outcome::Forgotten) => return Ok((note, Outcome::Forgotten)),
                Some(_) if self.leads_to(note.id, &ids)? => {}
                Some(outcome) if self.reader.direct_successors(note.id)?.is_empty() => {
                    return Ok((note, outcome));
                }
                Some(_) => return Ok((note, Outcome::Superseded)),
            }
        }
        let mut date = modified;
        for version in versions {
            if !self.leads_to(version.note.id, &ids)? {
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

    /// Every import of the file that is not forgotten.
    fn versions_of(&self, file: &Note) -> Result<Vec<Record>, Error> {
        let mut versions = self.reader.records_of_source(&file.source, MAX_VERSIONS)?;
        // Until another machine's note is mirrored, its source may be known only from its name.
        let in_name = Note::from_name(&file.name, "").source;
        if in_name != file.source {
            let namesakes = self.reader.records_of_source(&in_name, MAX_VERSIONS)?;
            versions.extend(namesakes.into_iter().filter(|record| !record.whole));
        }
        versions.retain(|Record { note, .. }| {
            note.project == file.project && note.author.as_deref() == Some(FILE_AUTHOR)
        });
        Ok(versions)
    }

    fn plan_line(&self, draft: &Draft) -> Result<(Note, Outcome), Error> {
        let mut note = self.complete(draft, NoteId::derived(&[]))?;
        let date = draft
            .date
            .map(|date| date.timestamp().to_string())
            .unwrap_or_default();
        let status = note
            .status
            .map(|status| status.as_str())
            .unwrap_or_default();
        let fields = [&note.source, &draft.text, &date, note.kind.as_str(), status];
        let fields = fields
            .into_iter()
            .chain(note.supersedes.iter().map(NoteId::as_str));
        let parts: Vec<&[u8]> = fields
            .map(str::as_bytes)
            .chain([project_bytes(&note)])
            .collect();
        note.id = NoteId::derived(&parts);
        let outcome = self.known(note.id)?.unwrap_or(Outcome::New);
        Ok((note.named(), outcome))
    }

    /// Its links may point at notes further down the file, so they need not be known yet.
    fn plan_exported(&self, mut note: Note, vetted: &Draft) -> Result<(Note, Outcome), Error> {
        let scope = &self.memory.settings.scope;
        note.source = vetted.source.clone().unwrap_or(note.source);
        let mut outside = !scope.admits(note.project.as_ref(), &note.source);
        for old in note.supersedes.iter().filter(|_| scope.is_limited()) {
            outside |= self.get(*old)?.is_none() && self.reader.knows(*old)?;
        }
        if outside {
            return Err(Error::OutsideScope {
                scope: scope.entries(),
            });
        }
        ensure_length(
            "author",
            note.author.as_deref().unwrap_or_default(),
            MAX_AUTHOR_CHARS,
        )?;
        let outcome = match self.get(note.id)?.filter(|record| !record.note.forgotten) {
            // The server has lost it, and this copy can bring it back.
            Some(record) if record.missing && !record.in_journal => Outcome::New,
            Some(record) if record.in_journal => {
                let held = self.runs(&record)?.concat();
                let same = text::squeeze(&self.masked(&held)) == text::squeeze(&vetted.text);
                if same {
                    Outcome::Unchanged
                } else {
                    Outcome::TextDiffers
                }
            }
            _ => self.known(note.id)?.unwrap_or(Outcome::New),
        };
        Ok((note.named(), outcome))
    }

    fn plan_tombstone(&self, tombstone: Note) -> Result<(Note, Outcome), Error> {
        let scope = &self.memory.settings.scope;
        match self.get(tombstone.id)? {
            Some(record) if record.note.forgotten => Ok((record.note, Outcome::Unchanged)),
            Some(record) => Ok((record.note.tombstone(), Outcome::Tombstone)),
            None if scope.is_limited() => Err(Error::OutsideScope {
                scope: scope.entries(),
            }),
            None => {
                // Its links are held to the same limit as any note's.
                self.memory
                    .vet(draft_of(&tombstone, tombstone.id.to_string()))?;
                Ok((tombstone, Outcome::Tombstone))
            }
        }
    }

    /// Why a note with this id is not to be added, if the id is taken.
    fn known(&self, id: NoteId) -> Result<Option<Outcome>, Error> {
        Ok(match self.get(id)? {
            Some(record) if !record.note.forgotten => Some(Outcome::Unchanged),
            // A tombstone has no project, so a scope hides it.
            _ => self.reader.knows(id)?.then_some(Outcome::Forgotten),
        })
    }

    /// Whether one of `versions` supersedes the note, directly or through forgotten ones.
    fn leads_to(&self, id: NoteId, versions: &HashSet<NoteId>) -> Result<bool, Error> {
        let (mut seen, mut ahead) = (HashSet::from([id]), vec![id]);
        while let Some(next) = ahead.pop() {
            for successor in self.reader.direct_successors(next)? {
                if versions.contains(&successor) {
                    return Ok(true);
                }
                ahead.extend(seen.insert(successor).then_some(successor));
            }
        }
        Ok(false)
    }

    /// An id is a hash of the text, and must not help to guess a password in it.
    fn masked<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.memory.settings.mask_secrets {
            secrets::mask(text).text
        } else {
            text.into()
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

fn project_bytes(note: &Note) -> &[u8] {
    note.project
        .as_ref()
        .map(Project::as_str)
        .unwrap_or_default()
        .as_bytes()
}
