//! Saving: one transaction in the journal, and no wait for the network.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Local, NaiveTime, SubsecRound, TimeDelta, Utc};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::error::{ensure_count, ensure_length, ensure_not_blank};
use super::view::View;
use super::{Delivery, Error, Memory, Notice, State};
use crate::note::{DEFAULT_SOURCE, Kind, Note, NoteId, Project, Status, secrets};
use crate::store::{Priority, Record, Writer};

pub const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_SOURCE_CHARS: usize = 500;
pub(super) const MAX_AUTHOR_CHARS: usize = 64;
/// The links travel in the note's name and header.
const MAX_LINKS: usize = 32;
/// How long a command that is about to exit gives its one attempt at delivery.
const ONE_ATTEMPT: Duration = Duration::from_secs(2);

/// A note as its author gives it.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub text: String,
    pub source: Option<String>,
    pub kind: Option<Kind>,
    pub status: Option<Status>,
    /// Ids, or names of documents.
    pub supersedes: Vec<String>,
    pub based_on: Vec<String>,
    pub date: Option<DateTime<Utc>>,
    pub project: Option<Project>,
    /// The client's name; the `agent` setting beats it.
    pub client: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Saved {
    #[serde(flatten)]
    pub note: Note,
    /// The same note was already there.
    pub repeated: bool,
    /// The kind of each credential that was masked.
    pub masked: Vec<&'static str>,
    /// A current note that this one may be meant to supersede.
    pub similar: Option<NoteId>,
    /// Current notes that supersede the same one as this does.
    pub conflicts_with: Vec<NoteId>,
    pub delivery: Delivery,
    pub notices: Vec<Notice>,
}

impl Memory {
    pub async fn save(self: &Arc<Self>, draft: Draft) -> Result<Saved, Error> {
        self.ensure_writable()?;
        let (draft, masked) = self.vet(draft)?;
        let (draft, id) = (Arc::new(draft), NoteId::random());
        let attempt = || {
            let (memory, draft) = (self.clone(), draft.clone());
            self.store
                .write(move |writer| commit(&memory, writer, &draft, id))
        };
        // Looked up while the commit waits for the disk. The save does not depend on them.
        let asked = draft.clone();
        let remarks = self.view(None, move |view| {
            Ok((view.hint(&asked, id)?, view.notices()?))
        });
        let (saved, remarks) = tokio::join!(self.retry_on_unknown(attempt), remarks);
        let saved = saved.map_err(|error| match error {
            Error::Store(trouble) => Error::NotSaved(trouble),
            other => other,
        })?;
        self.wake_outbox();
        let (similar, notices) = remarks.unwrap_or_default();
        Ok(Saved {
            masked,
            similar: similar.filter(|_| !saved.repeated),
            notices,
            ..saved
        })
    }

    /// One bounded attempt to deliver a note or its forgetting, for a process about to exit.
    pub async fn deliver_once(self: &Arc<Self>, id: NoteId) -> Result<Delivery, Error> {
        if let Some(server) = &self.server {
            server.syncer.deliver_once(id, ONE_ATTEMPT).await;
        }
        self.view(None, move |view| match view.get(id)? {
            Some(record) => view.delivery(&record),
            // A tombstone has no project, so it is in nobody's scope.
            None => Ok(Delivery::Deleting { trouble: None }),
        })
        .await
    }

    pub async fn notices(self: &Arc<Self>) -> Result<Vec<Notice>, Error> {
        self.view(None, |view| view.notices()).await
    }

    /// Holds a draft to the limits, and masks its credentials.
    pub(super) fn vet(&self, mut draft: Draft) -> Result<(Draft, Vec<&'static str>), Error> {
        if draft.text.len() > MAX_TEXT_BYTES {
            return Err(Error::TextTooLarge {
                limit: MAX_TEXT_BYTES,
            });
        }
        ensure_not_blank("text", &draft.text)?;
        ensure_count("supersedes", &draft.supersedes, MAX_LINKS)?;
        ensure_count("based_on", &draft.based_on, MAX_LINKS)?;
        ensure_length(
            "source",
            draft.source.as_deref().unwrap_or_default(),
            MAX_SOURCE_CHARS,
        )?;
        draft.source = draft
            .source
            .map(|s| s.trim().to_owned())
            .filter(|s| !s.is_empty());
        let mut masked = Vec::new();
        if self.settings.mask_secrets {
            for text in std::iter::once(&mut draft.text).chain(&mut draft.source) {
                let outcome = secrets::mask(text);
                if !outcome.found.is_empty() {
                    masked.extend(outcome.found);
                    *text = outcome.text.into_owned();
                }
            }
        }
        Ok((draft, masked))
    }
}

fn commit(memory: &Memory, writer: &Writer<'_>, draft: &Draft, id: NoteId) -> Result<Saved, Error> {
    let view = View::new(memory, writer, None);
    let note = view.complete(draft, id)?;
    let fingerprint = fingerprint(draft, &note);
    let saved = |record: Record, repeated| {
        Ok(Saved {
            repeated,
            masked: Vec::new(),
            similar: None,
            conflicts_with: rivals(memory, writer, &record)?,
            delivery: view.delivery(&record)?,
            notices: Vec::new(),
            note: record.note,
        })
    };
    if let Some(twin) = writer.latest_with_fingerprint(&fingerprint)?
        && matches!(view.state(&twin)?, State::Current | State::Scheduled)
    {
        return saved(twin, true);
    }
    let record = writer.add_to_journal(&note, &draft.text, Some(&fingerprint), Priority::Usual)?;
    saved(record, false)
}

/// Following the chains costs as much as there are links, so it is done only after a fork.
fn rivals(memory: &Memory, writer: &Writer<'_>, record: &Record) -> Result<Vec<NoteId>, Error> {
    for old in &record.note.supersedes {
        if writer.direct_successors(*old)?.len() > 1 {
            // A new view, which sees the new link.
            return Ok(View::new(memory, writer, None)
                .summary(record)?
                .conflicts_with);
        }
    }
    Ok(Vec::new())
}

impl View<'_> {
    /// The note that a vetted draft stands for. A successor takes the kind and the project of
    /// what it supersedes, unless it names its own.
    pub(super) fn complete(&self, draft: &Draft, id: NoteId) -> Result<Note, Error> {
        let settings = &self.memory.settings;
        let superseded = self.linked(&draft.supersedes)?;
        let (kind, status) = kind_and_status(draft, superseded.first())?;
        let author = settings.agent.as_ref().or(draft.client.as_ref());
        let ids = |notes: &[Note]| notes.iter().map(|note| note.id).collect();
        let note = Note {
            date: Some(draft.date.unwrap_or_else(Utc::now).trunc_subsecs(0)),
            project: self.project_for(draft, superseded.first()),
            kind,
            status,
            author: (author.map(|name| name.trim().chars().take(MAX_AUTHOR_CHARS).collect()))
                .filter(|name: &String| !name.is_empty()),
            supersedes: ids(&superseded),
            based_on: ids(&self.linked(&draft.based_on)?),
            scheduled: draft.date.is_some_and(lies_ahead),
            ..Note::bare(id, draft.source.as_deref().unwrap_or(DEFAULT_SOURCE))
        };
        if !settings.scope.admits(note.project.as_ref(), &note.source) {
            return Err(Error::OutsideScope {
                scope: settings.scope.entries(),
            });
        }
        Ok(note.named())
    }

    /// A note that names what it supersedes needs no hint.
    fn hint(&self, draft: &Draft, id: NoteId) -> Result<Option<NoteId>, Error> {
        if !draft.supersedes.is_empty() {
            return Ok(None);
        }
        self.similar_to(id, &draft.text, self.project_for(draft, None).as_ref())
    }

    fn linked(&self, references: &[String]) -> Result<Vec<Note>, Error> {
        let mut notes: Vec<Note> = Vec::new();
        for reference in references {
            let mut found = self.resolve(reference)?;
            if found.len() > 1 {
                return Err(Error::AmbiguousSource {
                    source_name: reference.clone(),
                    ids: found.iter().map(|record| record.note.id).collect(),
                });
            }
            let unknown = || Error::UnknownNote {
                reference: reference.clone(),
            };
            let note = found.pop().ok_or_else(unknown)?.note;
            if notes.iter().all(|known| known.id != note.id) {
                notes.push(note);
            }
        }
        Ok(notes)
    }

    fn project_for(&self, draft: &Draft, predecessor: Option<&Note>) -> Option<Project> {
        let inherited = predecessor.and_then(|note| note.project.as_ref());
        let usual = inherited.or(self.memory.project());
        let named = draft.project.as_ref();
        // The short name of the usual project means that project.
        let project = match named {
            Some(named) => usual.filter(|usual| named.covers(usual)).or(Some(named)),
            None => usual,
        };
        project.cloned()
    }
}

fn kind_and_status(draft: &Draft, old: Option<&Note>) -> Result<(Kind, Option<Status>), Error> {
    let kind = draft.kind.or(old.map(|note| note.kind)).unwrap_or_default();
    match (draft.status, draft.kind) {
        (Some(Status::Retracted), _) if old.is_none() => Err(Error::RetractionNeedsTarget),
        (Some(Status::Retracted), _) => Ok((kind, draft.status)),
        (Some(_), Some(Kind::Fact | Kind::Decision)) => Err(Error::StatusNeedsTask),
        (Some(_), _) => Ok((Kind::Task, draft.status)),
        (None, _) => Ok((kind, (kind == Kind::Task).then_some(Status::Open))),
    }
}

/// Today's date is not in the future where it is already today, though its midnight in UTC is.
fn lies_ahead(date: DateTime<Utc>) -> bool {
    let is_today = date.time() == NaiveTime::MIN && date.date_naive() <= Local::now().date_naive();
    !is_today && date > Utc::now() + TimeDelta::seconds(1)
}

/// Equal for saves with the same arguments.
fn fingerprint(draft: &Draft, note: &Note) -> Vec<u8> {
    let arguments = (
        &note.source,
        note.kind,
        note.status,
        &note.supersedes,
        &note.based_on,
        draft.date,
        &note.project,
    );
    let arguments = serde_json::to_vec(&arguments).unwrap_or_default();
    Sha256::new()
        .chain_update(arguments)
        .chain_update(&draft.text)
        .finalize()
        .to_vec()
}
