//! The background work done in the foreground, to its end.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::{Error, Memory};
use crate::lightrag;
use crate::store::{Backlog, Coverage};
use crate::sync;

#[derive(Clone, Copy, Debug)]
pub enum SyncProgress {
    Listing,
    Delivering { done: u64, total: u64 },
    Mirroring { done: u64, total: u64 },
}

#[derive(Debug, Default, Serialize)]
pub struct SyncReport {
    /// Notes, tombstones and deletions that were confirmed.
    pub delivered: u64,
    /// Notes and tombstones that `restore` queued again.
    pub restored: u64,
    /// What is still to be delivered.
    pub left: Backlog,
    /// Notes that disappeared from the server.
    pub missing: u64,
    /// `None` when there is no mirror.
    pub mirror: Option<Coverage>,
    /// Why the mirror stopped early. That does not fail a sync.
    pub mirror_error: Option<lightrag::Error>,
    /// Why the server could not be listed. That does.
    pub server_error: Option<lightrag::Error>,
}

impl SyncReport {
    pub fn is_complete(&self) -> bool {
        self.left.notes + self.left.deletions == 0 && self.server_error.is_none()
    }
}

impl Memory {
    /// Lists the server, delivers all that can be, and fills the mirror. It stops waiting for
    /// LightRAG when nothing has been delivered for `patience`.
    pub async fn sync(
        self: &Arc<Self>,
        restore: bool,
        patience: Duration,
        progress: impl Fn(SyncProgress) + Sync,
    ) -> Result<SyncReport, Error> {
        if restore {
            self.ensure_writable()?;
        }
        let mut report = SyncReport::default();
        let Some(server) = &self.server else {
            self.store.scrub().await;
            return Ok(report);
        };
        let syncer = &server.syncer;
        self.store
            .write(|writer| writer.retry_mirror_gaps())
            .await?;
        progress(SyncProgress::Listing);
        // Tombstones first, so that nothing forgotten elsewhere is sent.
        report.server_error = server_error(syncer.list_everything().await)?;
        if report.server_error.is_none() {
            if restore {
                report.restored = self.store.write(|writer| writer.queue_missing()).await?;
            }
            let delivers = !self.settings.read_only;
            let delivering = |done, total| progress(SyncProgress::Delivering { done, total });
            if delivers {
                report.delivered = syncer.deliver_all(patience, delivering).await?;
            }
            let was_done = self.store.read(|reader| reader.job_count()).await? == 0;
            let mirroring = |done, total| progress(SyncProgress::Mirroring { done, total });
            report.mirror_error = server_error(syncer.mirror_everything(mirroring).await)?;
            if delivers && was_done {
                // Meanwhile an agent may have saved a note, or a listing brought a tombstone.
                report.delivered += syncer.deliver_all(patience, delivering).await?;
            }
        }
        let report = self.view(None, move |view| {
            report.left = view.reader.backlog()?;
            report.missing = view.reader.missing_count()?;
            if view.memory.settings.mirror_limit.is_some() {
                report.mirror = Some(view.reader.coverage()?);
            }
            Ok(report)
        });
        let report = report.await;
        self.store.scrub().await;
        report
    }

    /// Deletes the copy of the server's text, and gives its size in bytes. The journal stays.
    pub async fn clear_mirror(&self) -> Result<u64, Error> {
        let bytes = self.store.write(|writer| writer.clear_mirror()).await?;
        self.store.scrub().await;
        Ok(bytes)
    }
}

/// The server's trouble belongs in the report; the journal's ends the sync.
fn server_error(outcome: Result<(), sync::Error>) -> Result<Option<lightrag::Error>, Error> {
    match outcome {
        Ok(()) => Ok(None),
        Err(sync::Error::Server(error)) => Ok(Some(error)),
        Err(sync::Error::Store(error)) => Err(error.into()),
    }
}
