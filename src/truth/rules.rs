//! Whose standing rule a pinned note is, and who has put an end to it.

use chrono::{DateTime, Utc};

use super::versions::{along, direct_successors};
use super::view::Snapshot;
use crate::error::Error;
use crate::note::{Mark, NoteId, Verb, in_force};
use crate::store::Record;

/// What somebody else has done to a rule of the caller's.
pub struct EndedRule {
    pub id: NoteId,
    /// `Pinned` stands for taking the pin back.
    pub how: Verb,
    /// The person, or else their agent.
    pub by: Option<String>,
    pub date: Option<DateTime<Utc>>,
}

/// Whether the caller is among those who have pinned it. A project's pin may be taken back by
/// anybody, and a pin for everywhere by nobody else.
pub fn is_callers_rule(snapshot: &Snapshot<'_>, id: NoteId) -> Result<bool, Error> {
    let mut pins = pins(snapshot, id)?;
    pins.retain(|(mark, by)| {
        let is_for_all = !mark.holds && (by.note.project.is_some() || by.note.user.is_none());
        is_for_all || snapshot.access().has_written(by)
    });
    Ok(!in_force(pins).is_empty())
}

/// For a note that is no rule in force. `None` unless the caller has pinned it, and has had no hand
/// in its end.
pub fn ended_by_others(snapshot: &Snapshot<'_>, id: NoteId) -> Result<Option<EndedRule>, Error> {
    let is_callers = |record: &Record| snapshot.access().has_written(record);
    let (own_pins, others_pins): (Vec<_>, Vec<_>) =
        (pins(snapshot, id)?.into_iter()).partition(|(_, by)| is_callers(by));
    if in_force(own_pins).is_empty() {
        return Ok(None);
    }
    let mut endings = endings_of(snapshot, id)?;
    if endings.is_empty() && !is_callers_rule(snapshot, id)? {
        let unpinnings = others_pins.into_iter().filter(|(mark, _)| !mark.holds);
        endings.extend(unpinnings.map(|(_, by)| (Verb::Pinned, by)));
    }
    // What has taken its place may have been ended in its turn, or adopted.
    for later in along(id, |id| direct_successors(snapshot, id)) {
        let later = later?;
        if snapshot.get(later)?.is_some_and(|it| !is_callers(&it))
            && is_callers_rule(snapshot, later)?
        {
            return Ok(None);
        }
        endings.extend(endings_of(snapshot, later)?);
    }
    if endings.iter().any(|(_, by)| is_callers(by)) {
        return Ok(None);
    }
    let last = endings.into_iter().max_by_key(|(_, by)| by.note.date);
    Ok(last.map(|(how, Record { note, .. })| EndedRule {
        id,
        how,
        by: note.user.or(note.author),
        date: note.date,
    }))
}

/// The marks in force by which the note is replaced, closed or trashed, each with what carries it.
fn endings_of(snapshot: &Snapshot<'_>, id: NoteId) -> Result<Vec<(Verb, Record)>, Error> {
    let (validity, mut endings) = (snapshot.validity_of(id)?, Vec::new());
    for verb in [Verb::Replaces, Verb::Closed, Verb::Trashed] {
        // A link may hold only in another project, or on another branch.
        if verb == Verb::Replaces && validity.successors(id).is_none() {
            continue;
        }
        let claims = validity.claims(verb, id).into_iter();
        let on_it = claims.filter(|claim| claim.other.unwrap_or(claim.note) == id);
        for carrier in on_it.flat_map(|claim| validity.marks_of(claim)) {
            let carrier = snapshot.reader().records().held_record(carrier)?;
            endings.extend(carrier.map(|carrier| (verb, carrier)));
        }
    }
    Ok(endings)
}

/// Every pinning and unpinning of the note that the caller may see, each with what carries it.
fn pins(snapshot: &Snapshot<'_>, id: NoteId) -> Result<Vec<(Mark, Record)>, Error> {
    let mut pins = Vec::new();
    for said in snapshot.reader().marks().said_of(id)? {
        let mut marks = said.marks().into_iter();
        if let Some(pin) = marks.find(|mark| mark.claim == Verb::Pinned.of(id)) {
            let carrier = snapshot.reader().records().held_record(said.id)?;
            pins.extend(carrier.map(|carrier| (pin, carrier)));
        }
    }
    Ok(pins)
}
