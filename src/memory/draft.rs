//! What a save is asked, and the note that this stands for.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use serde::Deserialize;

use super::mark::{Pin, inherited_pin, with_privacy};
use crate::error::{Error, ensure_count, ensure_length, ensure_not_blank};
use crate::note::{Anchors, DEFAULT_SOURCE, Kind, Note, NoteId, Project, Status};
use crate::secrets;
use crate::store::Record;
use crate::text::calendar::{placed, unlike_a_day};
use crate::truth::{Snapshot, State};

pub const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_SOURCE_CHARS: usize = 500;
/// The links travel in the note's name and header.
const MAX_LINKS: usize = 32;
const MAX_CORRECTED: usize = 4;

/// A note as its author gives it. With `id` and no text, it is what is said of that note.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub text: String,
    /// A note to mark or, with a text, to make a new version of.
    pub id: Option<String>,
    pub source: Option<String>,
    pub kind: Option<Kind>,
    pub status: Option<Status>,
    /// Ids, or names of documents.
    pub supersedes: Vec<String>,
    pub based_on: Vec<String>,
    pub corrects: Vec<String>,
    pub both_true: Vec<String>,
    pub still_holds: bool,
    /// The ids of marks to take back.
    pub undo: Vec<String>,
    pub date: Option<DateTime<Utc>>,
    pub project: Option<Project>,
    /// Files that it is about, besides those that the text names.
    pub files: Vec<String>,
    #[serde(skip)]
    pub anchors: Anchors,
    pub private: bool,
    /// It belongs to no project.
    pub everywhere: bool,
    /// `None` is as the note that it supersedes.
    pub pinned: Option<bool>,
    /// Who an imported line says wrote it. The caller's own name beats it.
    #[serde(skip)]
    pub author: Option<String>,
}

impl Draft {
    pub fn only_marks(&self) -> bool {
        self.text.is_empty() && (self.id.is_some() || !self.undo.is_empty())
    }

    /// The first argument that cannot be had with the others.
    fn misplaced_argument(&self) -> Option<Error> {
        let first = |given: &[(&'static str, bool)]| given.iter().find(|it| it.1).map(|it| it.0);
        let of_marks = first(&[
            ("both_true", !self.both_true.is_empty()),
            ("still_holds", self.still_holds),
            ("undo", !self.undo.is_empty()),
        ]);
        let of_notes = first(&[
            ("source", self.source.is_some()),
            ("kind", self.kind.is_some()),
            ("based_on", !self.based_on.is_empty()),
            ("date", self.date.is_some()),
            ("project", self.project.is_some()),
            ("files", !self.files.is_empty()),
            ("everywhere", self.everywhere),
            ("status", self.status == Some(Status::Retracted)),
        ]);
        match self.only_marks() {
            true => of_notes.map(|argument| Error::NeedsText { argument }),
            false => of_marks.map(|argument| Error::TakesNoText { argument }),
        }
    }
}

/// Holds a draft to the limits, and masks its credentials.
pub fn checked(mut draft: Draft, mask_secrets: bool) -> Result<(Draft, Vec<&'static str>), Error> {
    if draft.text.len() > MAX_TEXT_BYTES {
        return Err(Error::TextTooLarge {
            limit: MAX_TEXT_BYTES,
        });
    }
    if !draft.only_marks() {
        ensure_not_blank("text", &draft.text)?;
    }
    if draft.everywhere && draft.project.is_some() {
        return Err(Error::EverywhereWithProject);
    }
    draft.misplaced_argument().map_or(Ok(()), Err)?;
    ensure_count("supersedes", &draft.supersedes, MAX_LINKS)?;
    ensure_count("based_on", &draft.based_on, MAX_LINKS)?;
    ensure_count("both_true", &draft.both_true, MAX_LINKS)?;
    ensure_count("corrects", &draft.corrects, MAX_CORRECTED)?;
    let source = draft.source.as_deref().unwrap_or_default();
    ensure_length("source", source, MAX_SOURCE_CHARS)?;
    draft.source = Some(source.trim().to_owned()).filter(|it| !it.is_empty());
    let mut masked = Vec::new();
    if mask_secrets {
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

/// The note that a checked draft stands for. A successor takes the kind, the project and the pin of
/// what it supersedes, unless it names its own.
pub fn complete(snapshot: &Snapshot<'_>, draft: &Draft, id: NoteId) -> Result<Note, Error> {
    let access = snapshot.access();
    let linked = |references| linked(snapshot, references, &draft.text);
    let (superseded, corrected) = (linked(&draft.supersedes)?, linked(&draft.corrects)?);
    let (kind, status) = kind_and_status(draft, superseded.first())?;
    let ids = |notes: &[Note]| notes.iter().map(|note| note.id).collect();
    let mut corrects: Vec<NoteId> = ids(&corrected);
    // A correction that is reworded still corrects.
    if let Some(old) = superseded.first()
        && corrects.is_empty()
        && status != Some(Status::Retracted)
    {
        let corrections = snapshot.corrections()?.iter();
        let its = corrections.filter(|it| it.record.note.id == old.id);
        corrects = its.map(|it| it.document).collect();
    }
    let (date, scheduled) = date_for(snapshot, draft, superseded.first(), status)?;
    let mut note = Note {
        anchors: draft.anchors.clone(),
        date: Some(date),
        project: project_for(snapshot, draft, superseded.first().or(corrected.first())),
        kind,
        status,
        author: draft.author.clone(),
        private: draft.private,
        supersedes: ids(&superseded),
        based_on: ids(&linked(&draft.based_on)?),
        corrects,
        scheduled,
        pinned: draft
            .pinned
            .unwrap_or(match inherited_pin(snapshot, &superseded)? {
                Pin::Private => draft.private || superseded.iter().any(|old| old.private),
                pin => pin == Pin::Shared,
            }),
        ..Note::bare(id, draft.source.as_deref().unwrap_or(DEFAULT_SOURCE))
    };
    note.anchors
        .repository
        .take_if(|repository| note.project.as_ref() == Some(repository));
    if !access.admits(&note) {
        return Err(access.outside_scope());
    }
    if note.is_mark() {
        return Err(Error::TrashIsOwners);
    }
    Ok(with_privacy(snapshot, access.sign(note))?.named())
}

/// The notes that these ids or sources mean, as their marks have them. `text` is that of the note
/// which links to them.
pub(super) fn linked(
    snapshot: &Snapshot<'_>,
    references: &[String],
    text: &str,
) -> Result<Vec<Note>, Error> {
    let mut notes: Vec<Note> = Vec::new();
    for reference in references {
        let mut found = meant_namesakes(snapshot, snapshot.resolve(reference)?, text)?;
        if found.len() > 1 {
            return Err(Error::AmbiguousSource {
                source_name: reference.clone(),
                ids: found.iter().map(|record| record.note.id).collect(),
            });
        }
        match found.pop() {
            Some(record) if notes.iter().any(|known| known.id == record.note.id) => {}
            Some(record) if !snapshot.withholds(&record)? => {
                notes.push(snapshot.as_marked(&record.note)?);
            }
            _ => {
                let reference = reference.clone();
                return Err(Error::UnknownNote { reference });
            }
        }
    }
    Ok(notes)
}

/// Of the notes that have one source, those that a note with `text` can mean by its name: the
/// current ones, and not itself or a correction that merely cites the source.
fn meant_namesakes(
    snapshot: &Snapshot<'_>,
    mut namesakes: Vec<Record>,
    text: &str,
) -> Result<Vec<Record>, Error> {
    let (mut meant, mut itself) = (Vec::new(), None);
    for record in namesakes.iter().filter(|_| namesakes.len() > 1) {
        let note = snapshot.as_marked(&record.note)?;
        if snapshot.runs(record)?.concat().trim() == text.trim() {
            itself = itself.or(Some(note));
        } else if note.corrects.is_empty()
            && matches!(snapshot.state(record)?, State::Current | State::Scheduled)
        {
            meant.push(record.clone());
        }
    }
    // A repeated save has superseded the note that it means.
    let superseded = itself.and_then(|itself| itself.supersedes.first().copied());
    if meant.is_empty() && namesakes.iter().any(|it| Some(it.note.id) == superseded) {
        namesakes.retain(|it| Some(it.note.id) == superseded);
    }
    Ok(if meant.is_empty() { namesakes } else { meant })
}

fn project_for(
    snapshot: &Snapshot<'_>,
    draft: &Draft,
    predecessor: Option<&Note>,
) -> Option<Project> {
    // What has changed for all projects must not stay true in the others. But a project's exception to
    // a rule must not become their rule, so only an edit or `everywhere` changes a rule in all.
    let replaces_common_note = draft.project.is_none()
        && !snapshot.access().scope.is_limited()
        && predecessor.is_some_and(|old| old.is_common() && (!old.pinned || draft.id.is_some()));
    if draft.everywhere || replaces_common_note {
        return None;
    }
    let inherited = predecessor.and_then(|note| note.project.as_ref());
    let usual = inherited.or(snapshot.access().current_project());
    let named = draft.project.as_ref();
    // The short name of the usual project means that project.
    let project = match named {
        Some(named) => usual.filter(|usual| named.covers(usual)).or(Some(named)),
        None => usual,
    };
    project.cloned()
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

/// When the note became true, and whether it waits for that. New words for a note make it no newer,
/// but a new status is news.
fn date_for(
    snapshot: &Snapshot<'_>,
    draft: &Draft,
    old: Option<&Note>,
    status: Option<Status>,
) -> Result<(DateTime<Utc>, bool), Error> {
    if let Some(date) = draft.date {
        return Ok((date, placed(date) > Utc::now() + TimeDelta::seconds(1)));
    }
    // The marks by which the old version was said again do not pass to the new one.
    if let Some(old) = old.filter(|old| draft.id.is_some() && old.status == status)
        && let Some(date) = old.date.max(snapshot.reaffirmed(old.id)?)
    {
        return Ok((date, old.scheduled));
    }
    Ok((unlike_a_day(Utc::now().trunc_subsecs(0)), false))
}
