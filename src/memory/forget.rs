//! Forgetting: a note is erased here at once, and on the server through the outbox. Or it is only
//! put in the trash, for the owner to erase or restore.

use chrono::{SubsecRound, TimeDelta, Utc};
use serde::Serialize;

use crate::error::Error;
use crate::note::NoteId;
use crate::snapshot::{Delivery, Journal, Snapshot, State, delivery};
use crate::store::{Effort, Priority, Record, Remnant, Writer};

/// A transaction holds up other saves.
const BATCH: usize = 50;
/// What the release without a trash shows in place of the note. It names no entity.
const TRASH_MARK_TEXT: &str = "moved to the trash";

#[derive(Debug, Serialize)]
pub struct Forgotten {
    pub id: NoteId,
    /// It had been forgotten before.
    pub already: bool,
    /// It is only hidden.
    pub trashed: bool,
    pub erased_from_disk: bool,
    /// Where erased text may still be on this machine.
    pub remnants: Vec<Remnant>,
    pub delivery: Delivery,
}

#[derive(Debug, Default, Serialize)]
pub struct Erased {
    pub ids: Vec<NoteId>,
    pub erased_from_disk: bool,
    pub remnants: Vec<Remnant>,
}

pub async fn erase(journal: &Journal, reference: String, force: bool) -> Result<Forgotten, Error> {
    let erase = move |snapshot: &Snapshot<'_>, writer: &Writer<'_>| {
        erase_one(snapshot, writer, forgettable(snapshot, reference, force)?)
    };
    let forgotten = journal.write(erase).await?;
    let remnants = journal.store().scrub_with(Effort::Prompt).await;
    Ok(Forgotten {
        erased_from_disk: remnants.is_empty(),
        remnants,
        ..forgotten
    })
}

/// If one of them may not be erased, none is.
pub async fn erase_all(journal: &Journal, ids: Vec<NoteId>, force: bool) -> Result<Erased, Error> {
    let asked = ids.clone();
    let records = journal.read(move |snapshot| {
        let record = |id: &NoteId| forgettable(snapshot, id.to_string(), force);
        asked.iter().map(record).collect::<Result<Vec<_>, _>>()
    });
    for batch in records.await?.chunks(BATCH).map(<[_]>::to_vec) {
        let erase = move |snapshot: &Snapshot<'_>, writer: &Writer<'_>| {
            (batch.into_iter()).try_for_each(|record| erase_one(snapshot, writer, record).map(drop))
        };
        journal.write(erase).await?;
    }
    let remnants = journal.store().scrub_with(Effort::Prompt).await;
    Ok(Erased {
        ids,
        erased_from_disk: remnants.is_empty(),
        remnants,
    })
}

pub async fn trash(journal: &Journal, reference: String, force: bool) -> Result<Forgotten, Error> {
    let trash = move |snapshot: &Snapshot<'_>, writer: &Writer<'_>| {
        let mut record = forgettable(snapshot, reference, force)?;
        let (id, state) = (record.note.id, snapshot.state(&record)?);
        let already = matches!(state, State::Trashed | State::Forgotten);
        if !already {
            let now = Utc::now().trunc_subsecs(0);
            let after_others = writer
                .last_succession(id)?
                .map(|last| last + TimeDelta::seconds(1));
            let mark = record
                .note
                .trash_mark(after_others.map_or(now, |date| date.max(now)));
            let mark = snapshot.access().sign(mark);
            record = writer.add_to_journal(&mark, TRASH_MARK_TEXT, None, Priority::Usual)?;
        }
        Ok(Forgotten {
            id,
            already,
            trashed: state != State::Forgotten,
            erased_from_disk: false,
            remnants: Vec::new(),
            delivery: delivery(snapshot, &record)?,
        })
    };
    journal.write(trash).await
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

fn erase_one(
    snapshot: &Snapshot<'_>,
    writer: &Writer<'_>,
    mut record: Record,
) -> Result<Forgotten, Error> {
    let already = record.note.forgotten;
    if !already {
        record.note = snapshot.access().sign(record.note.tombstone());
        writer.forget(&record.note)?;
    }
    Ok(Forgotten {
        id: record.note.id,
        already,
        trashed: false,
        erased_from_disk: false,
        remnants: Vec::new(),
        delivery: delivery(snapshot, &record)?,
    })
}
