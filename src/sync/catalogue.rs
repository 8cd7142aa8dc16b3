//! Keeps the catalogue in step with the server's listing.
//!
//! The usual refresh is one request for the most recently changed documents. A deletion shows
//! only as a total that no longer agrees, and only then is the whole base listed.

use std::collections::HashSet;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use chrono::Utc;
use tokio::time::{Instant, timeout};

use super::{Error, REQUEST_TIMEOUT, Syncer, log_failure};
use crate::lightrag::{self, Document, DocumentState, Order};
use crate::note::Note;
use crate::store::{self, Progress, Role, ServerDocument};

/// The limits of LightRAG's pages.
const SMALLEST_PAGE: u32 = 10;
const LARGEST_PAGE: u32 = 200;
/// A listing is repeated when the base changes under it, this often.
const MAX_LISTINGS: usize = 3;

impl Syncer {
    /// Starts a refresh if one is due, and waits for it no longer than `wait`. After waiting in
    /// vain, callers go on without for `max_age`: a long listing must not slow every search.
    pub async fn freshen_catalogue(self: &Arc<Self>, max_age: Duration, wait: Duration) {
        let waited_in_vain = || {
            self.waited_in_vain
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if waited_in_vain().is_some_and(|at| at.elapsed() < max_age) {
            return;
        }
        let refresh = async {
            if self.is_fresh(max_age).await {
                return;
            }
            // Waiting in turn, so that searches during an outage do not pile up refreshes.
            let turn = self.listing.clone().lock_owned().await;
            let syncer = self.clone();
            let _ = tokio::spawn(async move {
                let _turn = turn;
                log_failure("listing", syncer.refresh_if_stale(max_age).await);
            })
            .await;
        };
        if timeout(wait, refresh).await.is_err() {
            *waited_in_vain() = Some(Instant::now());
        }
    }

    pub async fn list_everything(&self) -> Result<(), Error> {
        let _turn = self.listing.lock().await;
        self.list_all().await?;
        self.finish_listing().await
    }

    pub(super) async fn refresh_catalogue(&self, max_age: Duration) -> Result<(), Error> {
        let _turn = self.listing.lock().await;
        self.refresh_if_stale(max_age).await
    }

    /// Puts documents in the catalogue, with no write if there is no news.
    pub(super) async fn record(&self, documents: Vec<Document>) -> Result<(), store::Error> {
        let documents: Arc<[ServerDocument]> = documents.into_iter().map(describe).collect();
        let (limit, listed) = (self.mirror_limit, documents.clone());
        let (known, lacks_summaries) = (self.store.read(move |reader| {
            let known = listed.iter().map(|document| reader.lists_as_is(document));
            let known = known.collect::<Result<Vec<bool>, _>>()?;
            Ok::<_, store::Error>((known, limit.is_some() && reader.lacks_summaries()?))
        }))
        .await?;
        if known.contains(&false) || lacks_summaries {
            let write = move |writer: &store::Writer<'_>| {
                documents
                    .iter()
                    .try_for_each(|document| writer.record_document(document, limit))
            };
            self.store.write(write).await?;
        }
        Ok(())
    }

    async fn refresh_if_stale(&self, max_age: Duration) -> Result<(), Error> {
        if self.is_fresh(max_age).await {
            return Ok(());
        }
        let total = self.list_changes().await?;
        let mirrors = self.mirror_limit.is_some();
        let agrees = self.store.read(move |reader| {
            Ok::<_, store::Error>(
                reader.document_total()? == total && !(mirrors && reader.lacks_summaries()?),
            )
        });
        if !agrees.await? {
            self.list_all().await?;
        }
        self.finish_listing().await
    }

    async fn is_fresh(&self, max_age: Duration) -> bool {
        let listed_at = self.store.read(|reader| reader.listed_at()).await;
        let age = listed_at
            .ok()
            .flatten()
            .and_then(|at| (Utc::now() - at).to_std().ok());
        age.is_some_and(|age| age < max_age)
    }

    /// Lists from the latest change back to the last listing, and gives the server's total.
    async fn list_changes(&self) -> Result<u64, Error> {
        let seen_up_to = self.store.read(|reader| reader.latest_change()).await?;
        let mut newest = None;
        let pages =
            std::iter::once((1, SMALLEST_PAGE)).chain((1..).map(|page| (page, LARGEST_PAGE)));
        let mut total = 0;
        for (page, size) in pages {
            let page = self
                .client
                .list(Order::RecentlyUpdated, page, size, REQUEST_TIMEOUT)
                .await?;
            newest = newest.or_else(|| page.documents.first().map(|first| first.updated.clone()));
            let reached = page
                .documents
                .last()
                .is_none_or(|last| Some(&last.updated) <= seen_up_to.as_ref());
            self.record(page.documents).await?;
            total = page.total;
            if reached || !page.has_next {
                break;
            }
        }
        if newest != seen_up_to {
            self.store
                .write(move |writer| writer.set_latest_change(newest.as_deref()))
                .await?;
        }
        Ok(total)
    }

    /// Pages shift when the base changes, and a document that slips between two would be taken
    /// for deleted. So only a listing that adds up removes anything.
    async fn list_all(&self) -> Result<(), Error> {
        for _ in 0..MAX_LISTINGS {
            let known = self.store.read(|reader| reader.document_versions()).await?;
            let (mut seen, mut totals) = (HashSet::new(), HashSet::new());
            for page in 1.. {
                let page = self
                    .client
                    .list(Order::ById, page, LARGEST_PAGE, REQUEST_TIMEOUT)
                    .await?;
                let seen_before = seen.len();
                seen.extend(page.documents.iter().map(|document| document.id.clone()));
                totals.insert(page.total);
                self.record(page.documents).await?;
                if !page.has_next || seen.len() == seen_before {
                    break;
                }
            }
            if totals == HashSet::from([seen.len() as u64]) {
                let gone: Vec<_> = known
                    .into_iter()
                    .filter(|(id, _)| !seen.contains(id))
                    .collect();
                // In parts, so that saves get their turn.
                for part in gone.chunks(LARGEST_PAGE as usize).map(<[_]>::to_vec) {
                    self.store
                        .write(move |writer| writer.remove_unless_changed(&part))
                        .await?;
                }
                return Ok(());
            }
        }
        let route = "/documents/paginated";
        Err(lightrag::Error::BadReply {
            route,
            problem: lightrag::BadReply::CutShort,
        }
        .into())
    }

    async fn finish_listing(&self) -> Result<(), Error> {
        self.store.write(|writer| writer.mark_listed()).await?;
        // The listing may have brought tombstones.
        self.store.scrub().await;
        Ok(())
    }
}

fn describe(document: Document) -> ServerDocument {
    let mut note = Note::from_name(&document.name, &document.id);
    note.read_header(&document.summary);
    note.date = note.date.or(document.created);
    let role = match (document.duplicate, note.forgotten) {
        (true, _) => Role::Duplicate,
        (false, true) => Role::Tombstone,
        (false, false) => Role::Copy,
    };
    ServerDocument {
        id: document.id,
        note,
        role,
        progress: match document.state {
            DocumentState::Waiting => Progress::Waiting,
            DocumentState::Indexing => Progress::Indexing,
            DocumentState::Processed => Progress::Processed,
            DocumentState::Failed => Progress::Failed,
        },
        version: format!("{} {}", document.updated, document.length),
        error: document.error,
        chunks: document.chunks,
        summary: document.summary,
        summary_is_whole: document.summary_is_whole,
    }
}
