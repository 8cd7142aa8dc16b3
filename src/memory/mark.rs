//! Saying something about notes, and taking it back. The notes themselves never change.

use chrono::{DateTime, SubsecRound, Utc};
use serde::Serialize;

use crate::error::Error;
use crate::note::{Claim, Mark, Note, NoteId, PrivateNotes, Verb};
use crate::store::{Priority, Record, Writer};
use crate::truth::{Snapshot, State, is_callers_rule};

/// A mark with its author and its time. Its id takes it back.
#[derive(Clone, Debug, Serialize)]
pub struct MadeMark {
    pub id: NoteId,
    #[serde(flatten)]
    pub mark: Mark,
    pub date: Option<DateTime<Utc>>,
    pub author: Option<String>,
    pub user: Option<String>,
    pub private: bool,
}

impl MadeMark {
    fn carried_by(carrier: Note) -> Option<Self> {
        Some(Self {
            mark: carrier.marks().pop().filter(|_| carrier.is_mark())?,
            id: carrier.id,
            date: carrier.date,
            author: carrier.author,
            user: carrier.user,
            private: carrier.private,
        })
    }
}

/// Those that the caller may see, oldest first.
pub(super) fn marks_on(snapshot: &Snapshot<'_>, record: &Record) -> Result<Vec<MadeMark>, Error> {
    let mut marks = Vec::new();
    for carrier in snapshot.reader().marks().said_of(record.note.id)? {
        if carrier.is_mark() && snapshot.may_see_mark(&carrier)? {
            marks.extend(MadeMark::carried_by(carrier));
        }
    }
    marks.sort_by_key(|made| (made.date, made.mark.turn));
    Ok(marks)
}

/// Writes the marks of one call.
pub struct Marker<'a> {
    snapshot: &'a Snapshot<'a>,
    writer: &'a Writer<'a>,
    /// The marks stay on this machine, whatever they are said of.
    pub are_private: bool,
    pub made: Vec<MadeMark>,
}

impl<'a> Marker<'a> {
    pub fn new(snapshot: &'a Snapshot<'a>, writer: &'a Writer<'a>) -> Self {
        Self {
            snapshot,
            writer,
            are_private: false,
            made: Vec::new(),
        }
    }

    /// Writes nothing if it is so already.
    pub fn say(&mut self, claim: Claim, holds: bool) -> Result<(), Error> {
        match self.snapshot.validity_of(claim.note)?.holds(claim) == holds {
            true => Ok(()),
            false => self.write(claim, holds, Vec::new()),
        }
    }

    /// `parts` are the digests of the passages that a correction is about.
    pub fn write(&mut self, claim: Claim, holds: bool, parts: Vec<String>) -> Result<(), Error> {
        let said = self.writer.marks().said_of(claim.note)?;
        let mark = Mark::after(said.iter().flat_map(Note::marks), claim, holds);
        // A clock that is behind must not put it before the mark that it answers.
        let answered = said
            .iter()
            .filter(|it| it.mark.is_some_and(|it| it.claim == claim));
        let date = (answered.filter_map(|it| it.date)).fold(Utc::now().trunc_subsecs(0), Ord::max);
        let subject = self.snapshot.get(claim.note)?;
        let carrier = self.snapshot.access().sign(Note {
            project: subject.and_then(|subject| subject.note.project),
            private: self.are_private,
            corrected_parts: parts,
            ..Note::carrying(mark, date)
        });
        let carrier = with_privacy(self.snapshot, carrier)?.named();
        (self.writer)
            .journal_mut()
            .add_to_journal(&carrier, "", None, Priority::Usual)?;
        self.made.extend(MadeMark::carried_by(carrier));
        Ok(())
    }

    pub fn pin(&mut self, note: NoteId, pinned: bool) -> Result<(), Error> {
        // Somebody else's pin does not make it the caller's rule.
        match pinned != is_callers_rule(self.snapshot, note)? {
            true => self.write(Verb::Pinned.of(note), pinned, Vec::new()),
            false => self.say(Verb::Pinned.of(note), pinned),
        }
    }

    pub fn inherit_pin(&mut self, note: NoteId, pin: Pin) -> Result<(), Error> {
        let are_private = self.are_private;
        self.are_private |= pin == Pin::Private;
        if pin != Pin::None {
            self.pin(note, true)?;
        }
        self.are_private = are_private;
        Ok(())
    }

    pub fn replace(&mut self, new: NoteId, old: NoteId) -> Result<(), Error> {
        // The opposite verdict goes, or the two would be in a circle.
        let validity = self.snapshot.validity_of(new)?;
        for claim in validity.claims(Verb::Replaces, new) {
            let leads_to_old = claim.note == old
                || validity
                    .successors(claim.note)
                    .is_some_and(|it| it.contains(&old));
            if claim.note != new && leads_to_old {
                self.say(claim, false)?;
            }
        }
        self.say(Verb::Replaces.between(new, old), true)
    }

    /// Takes a note out of the trash or, if it is not there, takes back what has replaced it. No other
    /// note is hidden. The result is those that had replaced it.
    pub fn restore(&mut self, record: &Record) -> Result<Vec<NoteId>, Error> {
        let id = record.note.id;
        if self.snapshot.state(record)? == State::Trashed {
            return self.say(Verb::Trashed.of(id), false).map(|()| Vec::new());
        }
        let mut claims = self.snapshot.validity_of(id)?.claims(Verb::Replaces, id);
        claims.retain(|claim| claim.note != id);
        claims.iter().try_for_each(|it| self.say(*it, false))?;
        let successors = self.snapshot.successors(id)?.into_iter();
        let claiming = successors.filter(|it| !it.note.is_retraction());
        Ok(claiming.map(|it| it.note.id).collect())
    }

    /// Takes back a mark, or what a note said as it was saved. The result is the note concerned.
    pub fn undo(&mut self, reference: &str) -> Result<NoteId, Error> {
        let unknown = || Error::UnknownNote {
            reference: reference.to_owned(),
        };
        let by = self
            .snapshot
            .note_or_mark(reference)?
            .ok_or_else(unknown)?
            .note;
        let marks = by.marks();
        let concerned = marks.first().ok_or(Error::NothingToUndo { id: by.id })?;
        self.are_private |= by.private;
        for Mark { claim, holds, .. } in &marks {
            if claim.verb == Verb::Trashed && !self.snapshot.access().by_owner {
                return Err(Error::TrashIsOwners);
            }
            self.snapshot.get(claim.note)?.ok_or_else(unknown)?;
            if self.snapshot.validity_of(claim.note)?.holds(*claim) == *holds {
                self.write(*claim, !holds, by.corrected_parts.clone())?;
            }
        }
        Ok(concerned.claim.note)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pin {
    None,
    Private,
    Shared,
}

/// The pin that a successor takes over. Another person's rule for everywhere is theirs alone.
pub(super) fn inherited_pin(snapshot: &Snapshot<'_>, replaced: &[Note]) -> Result<Pin, Error> {
    let mut pin = Pin::None;
    for old in replaced.iter().filter(|old| old.pinned) {
        if old.project.is_some() || is_callers_rule(snapshot, old.id)? {
            let validity = snapshot.validity_of(old.id)?;
            pin = pin.max(Pin::Private);
            for mark in validity.marks_of(Verb::Pinned.of(old.id)) {
                if !snapshot.reader().journal().any_is_private([mark])? {
                    pin = Pin::Shared;
                }
            }
        }
    }
    Ok(pin)
}

/// What is said of a private note is private, and stays with that note's person. On a shared gateway
/// it may change no shared note, which that would hide from the gateway's other people.
pub(super) fn with_privacy(snapshot: &Snapshot<'_>, mut note: Note) -> Result<Note, Error> {
    let reader = snapshot.reader();
    let linked = snapshot.records(note.linked_ids(), usize::MAX)?;
    if let Some(old) = linked.into_iter().find(|old| old.note.private) {
        note.user = old.note.user;
    }
    note.private |= reader.journal().any_is_private(note.linked_ids())?;
    if note.private && snapshot.access().scope.private_notes != PrivateNotes::All {
        for Mark { claim, .. } in note.marks() {
            let changed = match claim.verb {
                Verb::Replaces | Verb::Corrects => claim.other,
                Verb::BothTrue => None,
                _ => Some(claim.note).filter(|id| *id != note.id),
            };
            if let Some(id) = changed
                && !reader.journal().any_is_private([id])?
            {
                return Err(Error::PrivateChangesShared { id });
            }
        }
    }
    Ok(note)
}

/// It may be seen and read.
pub(super) fn markable(snapshot: &Snapshot<'_>, reference: &str) -> Result<Record, Error> {
    match snapshot.exactly(reference)? {
        Some(record) if record.note.forgotten => Err(Error::TextNotHeld { id: record.note.id }),
        Some(record) if !snapshot.withholds(&record)? => Ok(record),
        _ => Err(Error::UnknownNote {
            reference: reference.to_owned(),
        }),
    }
}
