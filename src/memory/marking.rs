//! A save that adds no note: it says something of one that is there.

use super::draft::{Draft, linked};
use super::mark::{Marker, inherited_pin, markable};
use super::saved::{Saved, outcome};
use super::subject::Related;
use crate::error::Error;
use crate::note::{Kind, NoteId, Status, Verb};
use crate::store::{Record, Writer};
use crate::truth::{Journal, Snapshot, delivery, part_digest};

/// The passages that a correction speaks of, in each document.
pub type Corrected = Vec<(NoteId, Vec<String>)>;

/// With `are_both_true`, the note and those that had replaced it make no pair for review.
pub async fn restore(
    journal: &Journal,
    reference: String,
    are_both_true: bool,
) -> Result<Saved, Error> {
    let restore = move |snapshot: &Snapshot<'_>, writer: &Writer<'_>| {
        let record = markable(snapshot, &reference)?;
        let mut marker = Marker::new(snapshot, writer);
        let still_current = marker.restore(&record)?;
        for other in still_current.iter().filter(|_| are_both_true) {
            marker.say(Verb::BothTrue.between(record.note.id, *other), true)?;
        }
        Ok(Saved {
            still_current,
            related: Related {
                same_subject: Some(Vec::new()),
                ..Related::default()
            },
            ..marked(snapshot, &record, marker)?
        })
    };
    journal.write(restore).await
}

pub fn mark(
    snapshot: &Snapshot<'_>,
    writer: &Writer<'_>,
    draft: &Draft,
    corrected: &Corrected,
) -> Result<Saved, Error> {
    let mut marker = Marker::new(snapshot, writer);
    let mut subject = draft.id.clone();
    for mark in &draft.undo {
        marker.are_private = draft.private;
        subject.get_or_insert(marker.undo(mark)?.to_string());
    }
    marker.are_private = draft.private;
    let record = markable(snapshot, &subject.unwrap_or_default())?;
    let (id, text) = (record.note.id, snapshot.runs(&record)?.concat());
    let others = |references| {
        let others = linked(snapshot, references, &text)?;
        match others.iter().any(|other| other.id == id) {
            true => Err(Error::LinkToItself { id }),
            false => Ok(others),
        }
    };
    let replaced = others(&draft.supersedes)?;
    replaced
        .iter()
        .try_for_each(|old| marker.replace(id, old.id))?;
    for document in others(&draft.corrects)? {
        let claim = Verb::Corrects.between(id, document.id);
        let passages = corrected
            .iter()
            .filter(|it| it.0 == document.id)
            .flat_map(|it| &it.1);
        if !snapshot.validity_of(id)?.holds(claim) {
            marker.write(claim, true, passages.map(|it| part_digest(it)).collect())?;
        }
    }
    for other in others(&draft.both_true)? {
        marker.say(Verb::BothTrue.between(id, other.id), true)?;
    }
    match draft.pinned {
        Some(pinned) => marker.pin(id, pinned)?,
        None => marker.inherit_pin(id, inherited_pin(snapshot, &replaced)?)?,
    }
    match (draft.status, record.note.status) {
        (asked, saved) if asked.is_none() || (asked == saved && saved != Some(Status::Open)) => {}
        (asked, Some(Status::Open)) => {
            marker.say(Verb::Closed.of(id), asked == Some(Status::Done))?
        }
        _ if record.note.kind == Kind::Task => return Err(Error::NeedsText { argument: "status" }),
        _ => return Err(Error::StatusNeedsTask),
    }
    for doubt in snapshot
        .doubts(&record)?
        .into_iter()
        .filter(|_| draft.still_holds)
    {
        marker.say(Verb::StillHolds.between(id, doubt), true)?;
    }
    let says_nothing = draft.undo.is_empty()
        && [&draft.supersedes, &draft.corrects, &draft.both_true]
            .iter()
            .all(|it| it.is_empty())
        && (draft.pinned, draft.status, draft.still_holds) == (None, None, false);
    match says_nothing && draft.text.is_empty() {
        true => Err(Error::NothingToMark),
        false => marked(snapshot, &record, marker),
    }
}

fn marked(snapshot: &Snapshot<'_>, record: &Record, marker: Marker<'_>) -> Result<Saved, Error> {
    let mut saved = outcome(snapshot, record)?;
    if let Some(last) = marker.made.last()
        && let Some(carrier) = snapshot.reader().records().held_record(last.id)?
    {
        saved.delivery = delivery(snapshot, &carrier)?;
    }
    Ok(Saved {
        repeated: marker.made.is_empty(),
        only_marked: true,
        marks: marker.made,
        ..saved
    })
}
