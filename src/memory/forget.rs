//! Forgetting: a note is erased here at once, and on the server through the outbox.

use std::sync::Arc;

use serde::Serialize;

use super::view::View;
use super::{Delivery, Error, Memory};
use crate::note::NoteId;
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

impl Memory {
    /// `force` allows it for a document that another tool wrote.
    pub async fn forget(
        self: &Arc<Self>,
        reference: &str,
        force: bool,
    ) -> Result<Forgotten, Error> {
        self.ensure_writable()?;
        let attempt = || {
            let (memory, reference) = (self.clone(), reference.to_owned());
            self.store
                .write(move |writer| erase(&memory, writer, reference, force))
        };
        let forgotten = self.retry_on_unknown(attempt).await?;
        let scrubbed = self.store.scrub().await;
        self.wake_outbox();
        Ok(Forgotten {
            scrubbed,
            ..forgotten
        })
    }
}

fn erase(
    memory: &Memory,
    writer: &Writer<'_>,
    reference: String,
    force: bool,
) -> Result<Forgotten, Error> {
    let view = View::new(memory, writer, None);
    let mut record = view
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
        delivery: view.delivery(&record)?,
    })
}
