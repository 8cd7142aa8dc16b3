//! Forgetting: a note is erased here at once, and on the server through the outbox.

use serde::Serialize;

use crate::error::Error;
use crate::note::NoteId;
use crate::snapshot::{Delivery, Journal, Snapshot, delivery};
use crate::store::{Effort, Remnant, Writer};

#[derive(Debug, Serialize)]
pub struct Forgotten {
    pub id: NoteId,
    /// It had been forgotten before.
    pub already: bool,
    /// Where its text may still be on this machine.
    pub remnants: Vec<Remnant>,
    pub delivery: Delivery,
}

pub async fn forget(journal: &Journal, reference: String, force: bool) -> Result<Forgotten, Error> {
    let forgotten =
        (journal.write(move |snapshot, writer| erase(snapshot, writer, reference, force))).await?;
    Ok(Forgotten {
        remnants: journal.store().scrub_with(Effort::Prompt).await,
        ..forgotten
    })
}

fn erase(
    snapshot: &Snapshot<'_>,
    writer: &Writer<'_>,
    reference: String,
    force: bool,
) -> Result<Forgotten, Error> {
    let mut record = snapshot
        .exactly(&reference)?
        .ok_or(Error::UnknownNote { reference })?;
    let (id, already) = (record.note.id, record.note.forgotten);
    if id.is_foreign() && !already && !force {
        return Err(Error::ForeignNeedsForce { id });
    }
    if !already {
        record.note = record.note.tombstone();
        writer.forget(&record.note)?;
    }
    Ok(Forgotten {
        id,
        already,
        remnants: Vec::new(),
        delivery: delivery(snapshot, &record)?,
    })
}
