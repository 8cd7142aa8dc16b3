//! A note as it stands now, with what an agent must know before relying on it.

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::branches::{Unmerged, unmerged};
use super::code::{CodeChange, code_changes};
use super::newer::Older;
use super::rules::is_callers_rule;
use super::view::MAX_RELATIVES;
use super::{Moment, Snapshot, State};
use crate::error::Error;
use crate::note::{Kind, Note, NoteId, Status, Verb};
use crate::store::Record;
use crate::text;

#[derive(Clone, Debug, Serialize)]
pub struct NoteSummary {
    /// Its links, its pin and its status are as its marks have them.
    #[serde(flatten)]
    pub note: Note,
    pub state: State,
    /// What stands in its place now. Empty if that is forgotten or may not be shown.
    pub superseded_by: Vec<NoteId>,
    /// A decision whose evidence is no longer true, or whose code has changed.
    #[serde(rename = "needs_review")]
    pub under_review: bool,
    pub code_changes: Vec<CodeChange>,
    /// The branch that it was saved on, if the caller's checkout may lack that work.
    pub unmerged: Option<Unmerged>,
    pub in_conflict: bool,
    pub conflicts_with: Vec<NoteId>,
    /// The newer note on its subject that is shown beside it. Nobody has linked the two.
    pub newer: Vec<NoteId>,
    /// The same, from the other side.
    pub newer_than: Option<Older>,
    /// The notes that correct parts of it.
    pub corrected_by: Vec<NoteId>,
    /// It is a correction, and the parts that it corrected have changed since.
    pub corrected_part_changed: bool,
    /// When it was last said to hold still.
    pub reaffirmed: Option<DateTime<Utc>>,
    /// Who wrote it, if that is not the caller.
    pub by_another: Option<String>,
    /// It belongs to a project other than the current one.
    #[serde(skip)]
    pub other_project: bool,
}

/// A note and a piece of its text: its opening, or the passage that matters to the caller.
#[derive(Clone, Debug, Serialize)]
pub struct Quotation {
    #[serde(flatten)]
    pub summary: NoteSummary,
    /// Empty if this machine does not hold it, or the caller may not read it.
    pub text: String,
    /// The note is long, and only this part of it is meant.
    pub is_part: bool,
}

impl Quotation {
    pub fn new(
        snapshot: &Snapshot<'_>,
        record: &Record,
        block: Option<u32>,
    ) -> Result<Self, Error> {
        let at = block.unwrap_or_default();
        let text = match snapshot.blocks(record, at..at + 1)?.pop() {
            Some(block) if !snapshot.withholds(record)? => block.text,
            _ => String::new(),
        };
        Ok(Self {
            summary: snapshot.summary(record)?,
            text,
            is_part: block.is_some(),
        })
    }

    pub fn id(&self) -> NoteId {
        self.summary.note.id
    }

    /// The same for copies of a text.
    pub fn key(&self) -> String {
        match text::squeeze(&self.text) {
            words if words.is_empty() => self.id().to_string(),
            words => text::hex_digest(&words, 8),
        }
    }
}

impl Snapshot<'_> {
    pub fn summary(&self, record: &Record) -> Result<NoteSummary, Error> {
        let (validity, id) = (self.validity_of(record.note.id)?, record.note.id);
        let ids = |records: Vec<Record>| records.iter().map(|r| r.note.id).collect::<Vec<_>>();
        let mut note = self.as_marked(&self.as_seen(&record.note)?)?;
        if self.access().scope.is_limited() {
            note = Note {
                name: note.name.clone(),
                ..self.as_seen(&note)?
            };
        }
        let state = self.state(record)?;
        let is_current = state == State::Current;
        let code_changes = match is_current {
            true => self.unsettled_code_changes(record)?,
            false => Vec::new(),
        };
        let lost_its_code = note.kind == Kind::Decision && !code_changes.is_empty();
        let corrections = self.corrections()?.iter();
        let still_corrects = corrections.clone().any(|it| it.record.note.id == id);
        let corrected_by = corrections.filter(|it| it.document == id);
        Ok(NoteSummary {
            newer: Vec::new(),
            newer_than: None,
            corrected_by: corrected_by.map(|it| it.record.note.id).collect(),
            corrected_part_changed: is_current && !note.corrects.is_empty() && !still_corrects,
            state,
            superseded_by: ids(self.successors(id)?),
            under_review: is_current && (validity.doubts(id).next().is_some() || lost_its_code),
            code_changes,
            unmerged: unmerged(&self.inquiry, &record.note),
            in_conflict: validity.rivals(id).next().is_some(),
            conflicts_with: ids(self.records(validity.rivals(id), MAX_RELATIVES)?),
            reaffirmed: self.reaffirmed(id)?,
            by_another: self.access().other_author(record),
            other_project: note.project.is_some() && !self.access().in_current_project(&note),
            note,
        })
    }

    /// The note with the links, the pin and the status that its marks give it.
    pub fn as_marked(&self, note: &Note) -> Result<Note, Error> {
        let (validity, mut marked) = (self.validity_of(note.id)?, note.clone());
        for (verb, ids) in [
            (Verb::Replaces, &mut marked.supersedes),
            (Verb::Corrects, &mut marked.corrects),
        ] {
            let mut others = validity.others(verb, note.id);
            others.sort_by_key(|id| ids.iter().position(|it| it == id).unwrap_or(usize::MAX));
            *ids = self.without_others_private(others)?;
        }
        marked.pinned = validity.holds(Verb::Pinned.of(note.id))
            || (note.project.is_none()
                && matches!(self.moment(), Moment::Now(_))
                && self.reader().marks().was_unpinned(note.id)?
                && is_callers_rule(self, note.id)?);
        if validity.holds(Verb::Closed.of(note.id)) {
            marked.status = Some(Status::Done);
        }
        Ok(marked)
    }

    /// The note without its links to what lies outside the scope. The name spells them too.
    pub fn as_seen(&self, note: &Note) -> Result<Note, Error> {
        let mut seen = note.clone();
        if self.access().scope.is_limited() {
            for ids in [&mut seen.supersedes, &mut seen.based_on, &mut seen.corrects] {
                let records = self.records(ids.drain(..), usize::MAX)?;
                ids.extend(records.iter().map(|record| record.note.id));
            }
        }
        let is_same = seen.supersedes == note.supersedes && seen.corrects == note.corrects;
        Ok(if is_same { seen } else { seen.named() })
    }

    /// Whether it is a decision whose evidence, or whose code, has changed.
    pub fn needs_review(&self, record: &Record) -> Result<bool, Error> {
        let Note {
            based_on, anchors, ..
        } = &record.note;
        // Most decisions rest on nothing, and need no look at their marks.
        let has_grounds = !based_on.is_empty() || !anchors.files.is_empty() || anchors.imported;
        Ok(record.note.kind == Kind::Decision && has_grounds && !self.doubts(record)?.is_empty())
    }

    /// All that the note would have to hold in spite of.
    pub fn doubts(&self, record: &Record) -> Result<Vec<NoteId>, Error> {
        let (id, changes) = (record.note.id, self.unsettled_code_changes(record)?);
        let validity = self.validity_of(id)?;
        Ok(validity
            .doubts(id)
            .chain(changes.iter().map(id_of))
            .collect())
    }

    pub fn reaffirmed(&self, id: NoteId) -> Result<Option<DateTime<Utc>>, Error> {
        let (validity, mut latest) = (self.validity_of(id)?, None);
        let claims = validity.claims(Verb::StillHolds, id).into_iter();
        for claim in claims.filter(|claim| claim.note == id) {
            for mark in validity.marks_of(claim) {
                latest = latest.max(
                    self.reader()
                        .records()
                        .held_record(mark)?
                        .and_then(|it| it.note.date),
                );
            }
        }
        Ok(latest)
    }

    fn unsettled_code_changes(&self, record: &Record) -> Result<Vec<CodeChange>, Error> {
        let (mut changes, id) = (code_changes(self, record), record.note.id);
        let validity = self.validity_of(id)?;
        changes.retain(|change| !validity.holds(Verb::StillHolds.between(id, id_of(change))));
        Ok(changes)
    }

    /// On a shared gateway, a mark may link a shared note to somebody else's private one.
    fn without_others_private(&self, ids: Vec<NoteId>) -> Result<Vec<NoteId>, Error> {
        let mut seen = Vec::new();
        for id in ids {
            if !self.reader().journal().any_is_private([id])? || self.get(id)?.is_some() {
                seen.push(id);
            }
        }
        Ok(seen)
    }
}

/// What a mark calls the change.
fn id_of(change: &CodeChange) -> NoteId {
    NoteId::derived(&[&serde_json::to_vec(change).unwrap_or_default()])
}
