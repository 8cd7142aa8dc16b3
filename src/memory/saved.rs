//! What a save gives back, whether it added a note or only marked one.

use serde::Serialize;

use super::mark::MadeMark;
use super::subject::Related;
use crate::error::Error;
use crate::note::{Note, NoteId};
use crate::store::Record;
use crate::truth::{Delivery, Notice, Snapshot, State, delivery};

#[derive(Debug, Serialize)]
pub struct Saved {
    /// As its marks have it.
    #[serde(flatten)]
    pub note: Note,
    pub state: State,
    /// The same note was already there, or all that was said of it was so already.
    pub repeated: bool,
    /// No note was added.
    #[serde(skip)]
    pub only_marked: bool,
    pub marks: Vec<MadeMark>,
    /// The kind of each credential that was masked.
    pub masked: Vec<&'static str>,
    #[serde(flatten)]
    pub related: Related,
    pub corrected_passages: Vec<String>,
    /// The notes that had replaced a restored one, and are still current.
    pub still_current: Vec<NoteId>,
    /// Current notes that supersede the same one as this does.
    pub conflicts_with: Vec<NoteId>,
    /// Of the note, or else of its last mark.
    #[serde(skip)]
    pub delivery: Delivery,
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

impl Saved {
    /// What this call has queued for the server last.
    pub fn last_queued(&self) -> NoteId {
        self.marks.last().map_or(self.note.id, |mark| mark.id)
    }
}

pub fn outcome(snapshot: &Snapshot<'_>, record: &Record) -> Result<Saved, Error> {
    let snapshot = snapshot.anew();
    let (validity, id) = (snapshot.validity_of(record.note.id)?, record.note.id);
    let rivals = snapshot.records(validity.rivals(id), usize::MAX)?;
    Ok(Saved {
        note: snapshot.as_marked(&record.note)?,
        state: snapshot.state(record)?,
        repeated: false,
        only_marked: false,
        marks: Vec::new(),
        masked: Vec::new(),
        related: Related::default(),
        corrected_passages: Vec::new(),
        still_current: Vec::new(),
        conflicts_with: rivals.iter().map(|rival| rival.note.id).collect(),
        delivery: delivery(&snapshot, record)?,
        notices: Vec::new(),
    })
}
