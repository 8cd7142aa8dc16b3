//! Forgetting: a note is erased here at once, and on the server through the outbox.

use serde::Serialize;

use crate::error::Error;
use crate::note::NoteId;
use crate::snapshot::{Delivery, Journal, Snapshot, delivery};
use crate::store::Writer;

#[derive(Debug, Serialize)]
pub struct Forgotten {
    pub id: NoteId,
    /// It had been forgotten before.
    pub already: bool,
    /// No file holds its text any longer. If not, another process is reading the journal, and the
    /// next `sync` or `forget` finishes the job.
    pub scrubbed: bool,
    pub delivery: Delivery,
}

pub async fn forget(journal: &Journal, reference: String, force: bool) -> Result<Forgotten, Error> {
    let forgotten =
        (journal.write(move |snapshot, writer| erase(snapshot, writer, reference, force))).await?;
    Ok(Forgotten {
        scrubbed: journal.store().scrub().await,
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
        scrubbed: false,
        delivery: delivery(snapshot, &record)?,
    })
}
