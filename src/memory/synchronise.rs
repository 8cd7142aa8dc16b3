//! The background work done in the foreground, to its end.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::model::{self, ModelReport};
use crate::embed;
use crate::error::Error;
use crate::note::NoteId;
use crate::server::lightrag;
use crate::server::remote::Remote;
use crate::server::sync;
use crate::store::{Backlog, Coverage, Effort, Missing, OtherJournal, Remnant, Store};
use crate::truth::{Delivery, Journal, delivery, left_behind};

/// How long a command that is about to exit gives its one attempt at delivery.
const ONE_ATTEMPT: Duration = Duration::from_secs(2);
/// The same, if the server has been seen to stall lately.
const DOUBTFUL_ATTEMPT: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug)]
pub enum SyncProgress {
    Listing,
    Delivering { done: u64, total: u64 },
    Mirroring { done: u64, total: u64 },
    Embedding { done: u64, total: u64 },
}

#[derive(Debug, Default, Serialize)]
pub struct SyncReport {
    /// Notes, tombstones and deletions that were confirmed.
    pub delivered: u64,
    /// Notes and tombstones that `restore` queued again.
    pub restored: u64,
    /// What is still to be delivered.
    #[serde(rename = "undelivered")]
    pub left: Backlog,
    /// Notes that disappeared from the server.
    #[serde(skip)]
    pub missing: Missing,
    /// `None` when there is no mirror.
    pub mirror: Option<Coverage>,
    /// Why the mirror stopped early. That does not fail a sync.
    pub mirror_error: Option<lightrag::Error>,
    /// Why the server could not be listed. That does.
    pub server_error: Option<lightrag::Error>,
    /// `None` when no model was ever asked for.
    #[serde(skip)]
    pub model: Option<Result<ModelReport, embed::Error>>,
    /// Other journals whose notes this sync could not deliver.
    pub other_journals: Vec<OtherJournal>,
    /// Where forgotten text may still be on this machine.
    pub remnants: Vec<Remnant>,
}

impl SyncReport {
    pub fn is_complete(&self) -> bool {
        self.left.notes + self.left.deletions == 0 && self.server_error.is_none()
    }
}

/// Lists the server, delivers all that can be, fills the mirror and embeds. It stops waiting for
/// LightRAG when nothing has been delivered for `patience`.
pub async fn sync(
    journal: &Journal,
    remote: Option<&Remote>,
    restore: bool,
    patience: Duration,
    progress: impl Fn(SyncProgress) + Sync,
) -> Result<SyncReport, Error> {
    if restore {
        journal.access().ensure_writable()?;
    }
    let (store, mut report) = (journal.store(), SyncReport::default());
    crate::store::rebuild_if_damaged(store).await?;
    report.other_journals = journal.read(|snapshot| Ok(left_behind(snapshot)?)).await?;
    let Some(remote) = remote else {
        report.model = embed_everything(journal, &progress).await?;
        report.remnants = store.scrub_with(Effort::Thorough).await;
        return Ok(report);
    };
    let syncer = &remote.syncer;
    store
        .write(|writer| writer.mirror_mut().retry_mirror_gaps())
        .await?;
    progress(SyncProgress::Listing);
    // Tombstones first, so that nothing forgotten elsewhere is sent.
    report.server_error = server_error(syncer.catalogue.list_everything().await)?;
    let is_listed = report.server_error.is_none();
    if restore && is_listed {
        report.restored = store
            .write(|writer| writer.disappearances_mut().queue_missing())
            .await?;
    }
    let is_shut_out = report.server_error.as_ref().is_some_and(bars_every_route);
    let delivers = !journal.access().read_only && !is_shut_out;
    let delivering = |done, total| progress(SyncProgress::Delivering { done, total });
    if delivers {
        report.delivered = syncer.outbox.deliver_all(patience, delivering).await?;
    }
    if is_listed {
        let was_done = store.read(|reader| reader.outbox().job_count()).await? == 0;
        let mirroring = |done, total| progress(SyncProgress::Mirroring { done, total });
        report.mirror_error = server_error(syncer.mirror.fill(mirroring).await)?;
        if delivers && was_done {
            // Meanwhile an agent may have saved a note, or a listing brought a tombstone.
            report.delivered += syncer.outbox.deliver_all(patience, delivering).await?;
        }
    }
    report.model = embed_everything(journal, &progress).await?;
    let report = journal.read(move |snapshot| {
        report.left = snapshot.reader().counts().backlog()?;
        report.missing = snapshot.reader().disappearances().missing()?;
        if snapshot.mirror_limit().is_some() {
            report.mirror = Some(snapshot.reader().counts().coverage()?);
        }
        Ok(report)
    });
    let mut report = report.await?;
    report.remnants = store.scrub_with(Effort::Thorough).await;
    Ok(report)
}

async fn embed_everything(
    journal: &Journal,
    progress: impl Fn(SyncProgress),
) -> Result<Option<Result<ModelReport, embed::Error>>, Error> {
    let embedding = |done, total| progress(SyncProgress::Embedding { done, total });
    journal.vectors().embed_everything(embedding).await?;
    Ok(match model::report(journal).await {
        Err(embed::Error::TurnedOff | embed::Error::NotPulled(None)) => None,
        state => Some(state),
    })
}

/// One bounded attempt to deliver a note or its forgetting, for a process about to exit.
pub async fn deliver_once(
    journal: &Journal,
    remote: Option<&Remote>,
    id: NoteId,
) -> Result<Delivery, Error> {
    if let Some(remote) = remote {
        let wait = match remote.health.history.is_stalled_in_any_mode() {
            true => DOUBTFUL_ATTEMPT,
            false => ONE_ATTEMPT,
        };
        remote.syncer.outbox.deliver_once(id, wait).await;
    }
    let outcome =
        journal.read(
            move |snapshot| match snapshot.reader().records().held_record(id)? {
                Some(record) => delivery(snapshot, &record),
                // A tombstone has no project, so it is in nobody's scope.
                None => Ok(Delivery::Deleting { trouble: None }),
            },
        );
    outcome.await
}

/// Deletes the copy of the server's text, and gives its size in bytes. The journal stays.
pub async fn clear_mirror(store: &Arc<Store>) -> Result<u64, Error> {
    let bytes = store
        .write(|writer| writer.mirror_mut().clear_mirror())
        .await?;
    store.scrub().await;
    Ok(bytes)
}

/// The server's trouble belongs in the report; the journal's ends the sync.
fn server_error(outcome: Result<(), sync::Error>) -> Result<Option<lightrag::Error>, Error> {
    match outcome {
        Ok(()) => Ok(None),
        Err(sync::Error::Server(error)) => Ok(Some(error)),
        Err(sync::Error::Store(error)) => Err(error.into()),
    }
}

fn bars_every_route(error: &lightrag::Error) -> bool {
    use lightrag::Error::{BadReply, Status, Timeout};
    !matches!(error, BadReply { .. } | Status { .. } | Timeout { .. })
}
