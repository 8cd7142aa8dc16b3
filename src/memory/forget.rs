//! Forgetting: a note is erased here at once, and on the server through the outbox. Or it is only
//! put in the trash, for the owner to erase or restore.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::mark::{MadeMark, Marker};
use crate::error::Error;
use crate::note::{NoteId, Verb};
use crate::store::{Effort, Record, Remnant, Writer};
use crate::text;
use crate::truth::{Delivery, Journal, Snapshot, State, delivery, relatives};

/// A transaction holds up other saves.
const BATCH: usize = 50;
/// So many of a text's terms, the longest, are enough to find the notes that may hold it.
const PROBED_TERMS: usize = 8;

#[derive(Debug, Serialize)]
pub struct Forgotten {
    pub id: NoteId,
    /// It had been forgotten before.
    pub already: bool,
    /// It is only hidden.
    pub trashed: bool,
    pub marks: Vec<MadeMark>,
    /// What it had replaced, which does not come back by itself.
    pub still_superseded: Vec<NoteId>,
    #[serde(flatten)]
    pub left: Left,
    #[serde(skip)]
    pub delivery: Delivery,
}

#[derive(Debug, Default, Serialize)]
pub struct Erased {
    pub ids: Vec<NoteId>,
    #[serde(flatten)]
    pub left: Left,
}

/// Where a forgotten text may still be read.
#[derive(Debug, Default, Serialize)]
pub struct Left {
    /// Its earlier and later versions.
    pub versions: BTreeSet<NoteId>,
    /// Other notes that hold it word for word.
    pub copies: BTreeSet<NoteId>,
    /// Notes that it has once replaced, or the reverse, and that are no versions of it now.
    pub once_linked: BTreeSet<NoteId>,
    pub erased_from_disk: bool,
    /// Places on this machine.
    pub remnants: Vec<Remnant>,
}

/// Erases the note if the caller may and `may_erase`, and else puts it in the trash. `force` allows
/// either for a document that another tool wrote.
pub async fn forget(
    journal: &Journal,
    reference: String,
    force: bool,
    may_erase: bool,
) -> Result<Forgotten, Error> {
    journal.access().ensure_may_forget()?;
    let asked = reference.clone();
    let look = move |snapshot: &mut Snapshot<'_>| {
        left_by(snapshot, &[forgettable(snapshot, asked, force)?])
    };
    let left = journal.read(look).await?;
    let forget = move |snapshot: &Snapshot<'_>, writer: &Writer<'_>| {
        let mut record = forgettable(snapshot, reference, force)?;
        let (id, was_erased) = (record.note.id, record.note.forgotten);
        let trashed = !(was_erased || (may_erase && snapshot.access().erases(&record)));
        let mut still_superseded = Vec::new();
        for old in snapshot.records(snapshot.as_marked(&record.note)?.supersedes, usize::MAX)? {
            let is_hidden = trashed && snapshot.state(&old)? == State::Superseded;
            still_superseded.extend(is_hidden.then_some(old.note.id));
        }
        let mut marker = Marker::new(snapshot, writer);
        if trashed {
            marker.say(Verb::Trashed.of(id), true)?;
        } else if let Some(key) = record.key.filter(|_| force && was_erased) {
            writer.journal_mut().erase_again(key)?;
        } else {
            record = erase(snapshot, writer, record)?;
        }
        let carrier = marker
            .made
            .first()
            .map(|mark| writer.records().held_record(mark.id));
        Ok(Forgotten {
            id,
            already: was_erased || (trashed && marker.made.is_empty()),
            trashed,
            still_superseded,
            left,
            delivery: delivery(snapshot, &carrier.transpose()?.flatten().unwrap_or(record))?,
            marks: marker.made,
        })
    };
    let mut forgotten = journal.write(forget).await?;
    if !forgotten.trashed {
        scrub(journal, &mut forgotten.left).await;
    }
    Ok(forgotten)
}

/// If one of them may not be erased, none is.
pub async fn erase_all(journal: &Journal, ids: Vec<NoteId>, force: bool) -> Result<Erased, Error> {
    let asked = ids.clone();
    let look = move |snapshot: &mut Snapshot<'_>| {
        let record = |id: &NoteId| forgettable(snapshot, id.to_string(), force);
        let records = asked.iter().map(record).collect::<Result<Vec<_>, _>>()?;
        Ok((left_by(snapshot, &records)?, records))
    };
    let (mut left, records) = journal.read(look).await?;
    for batch in records.chunks(BATCH).map(<[_]>::to_vec) {
        let erase = move |snapshot: &Snapshot<'_>, writer: &Writer<'_>| {
            (batch.into_iter()).try_for_each(|record| erase(snapshot, writer, record).map(drop))
        };
        journal.write(erase).await?;
    }
    scrub(journal, &mut left).await;
    Ok(Erased { ids, left })
}

fn left_by(snapshot: &Snapshot<'_>, going: &[Record]) -> Result<Left, Error> {
    let ids: Vec<NoteId> = going.iter().map(|record| record.note.id).collect();
    let relatives = relatives(snapshot, &ids)?;
    let mut left = Left {
        versions: relatives.versions,
        ..Left::default()
    };
    let ids: HashSet<NoteId> = ids.into_iter().collect();
    for record in going {
        let text = text::squeeze(&snapshot.runs(record)?.concat());
        let mut terms = text::terms(&text);
        terms.sort_by_key(|term| std::cmp::Reverse(term.len()));
        terms.truncate(PROBED_TERMS);
        for key in snapshot.reader().index().notes_with_all(&terms)? {
            if let Some(other) = snapshot.reader().records().record_by_key(key)?
                && !(ids.contains(&other.note.id) || left.versions.contains(&other.note.id))
                && text::squeeze(&snapshot.runs(&other)?.concat()).contains(&text)
            {
                left.copies.insert(other.note.id);
            }
        }
    }
    left.once_linked = &relatives.once_linked - &left.copies;
    Ok(left)
}

async fn scrub(journal: &Journal, left: &mut Left) {
    left.remnants = journal.store().scrub_with(Effort::Prompt).await;
    left.erased_from_disk = left.remnants.is_empty();
}

fn forgettable(snapshot: &Snapshot<'_>, reference: String, force: bool) -> Result<Record, Error> {
    let record = snapshot
        .exactly(&reference)?
        .ok_or(Error::UnknownNote { reference })?;
    let id = record.note.id;
    if id.is_foreign() && !record.note.forgotten && !force {
        return Err(Error::ForeignNeedsForce { id });
    }
    Ok(record)
}

/// Gives the tombstone.
fn erase(
    snapshot: &Snapshot<'_>,
    writer: &Writer<'_>,
    mut record: Record,
) -> Result<Record, Error> {
    if !record.note.forgotten {
        record.note = snapshot.access().sign(record.note.tombstone());
        writer.journal_mut().forget(&record.note)?;
    }
    Ok(record)
}
