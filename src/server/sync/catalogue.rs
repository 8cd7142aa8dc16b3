//! Keeps the catalogue in step with the server's listing.
//!
//! The usual refresh is one request for the most recently changed documents. The whole base is
//! listed only when that shows that something is gone: the total no longer agrees, or one of the
//! latest documents is not among them, as after a restore from a backup.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use chrono::Utc;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use super::error::{Error, log_failure};
use super::schedule::REQUEST_TIMEOUT;
use crate::note::Note;
use crate::server::lightrag::{self, Client, Document, DocumentState, Order};
use crate::store::{self, Disappearance, Progress, Role, ServerDocument, Store, Writer};

/// The limits of LightRAG's pages.
const SMALLEST_PAGE: u32 = 10;
const LARGEST_PAGE: u32 = 200;

pub struct Catalogue {
    pub(super) store: Arc<Store>,
    pub(super) client: Arc<Client>,
    pub(super) mirror_limit: Option<u64>,
    listing: Arc<Mutex<()>>,
    waited_in_vain: std::sync::Mutex<Option<Instant>>,
}

/// What the latest changes show.
pub(super) struct Changes {
    /// Nothing is gone from the server, and the catalogue lacks nothing.
    agree: bool,
    newest: Option<String>,
}

/// What came of giving the catalogue a moment to catch up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshening {
    NotDue,
    Ended,
    Late,
}

impl Catalogue {
    pub(super) fn new(
        store: Arc<Store>,
        client: Arc<Client>,
        mirror_limit: Option<u64>,
    ) -> Arc<Self> {
        Arc::new(Self {
            store,
            client,
            mirror_limit,
            listing: Arc::default(),
            waited_in_vain: std::sync::Mutex::default(),
        })
    }

    /// Starts a refresh if one is due, and waits for it no longer than `wait`. After waiting in
    /// vain, callers go on without for `max_age`: a long listing must not slow every search.
    pub async fn freshen(self: &Arc<Self>, max_age: Duration, wait: Duration) -> Freshening {
        let waited_in_vain = || {
            self.waited_in_vain
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let is_in_vain = waited_in_vain().is_some_and(|at| at.elapsed() < max_age);
        if is_in_vain || self.is_fresh(max_age).await {
            return Freshening::NotDue;
        }
        let Ok(outcome) = timeout(wait, self.refresh_detached(max_age)).await else {
            *waited_in_vain() = Some(Instant::now());
            return Freshening::Late;
        };
        log_failure("listing", outcome);
        Freshening::Ended
    }

    /// A refresh that goes on if the caller stops waiting for it.
    pub async fn refresh_detached(self: &Arc<Self>, max_age: Duration) -> Result<(), Error> {
        if self.is_fresh(max_age).await {
            return Ok(());
        }
        // Waiting in turn, so that searches during an outage do not pile up refreshes.
        let turn = self.listing.clone().lock_owned().await;
        let catalogue = self.clone();
        let refresh = tokio::spawn(async move {
            let _turn = turn;
            catalogue.refresh_if_stale(max_age).await
        });
        refresh.await.map_err(|error| store::Error::Other {
            cause: error.to_string(),
        })?
    }

    pub async fn list_everything(&self) -> Result<(), Error> {
        let _turn = self.listing.lock().await;
        let latest = self
            .client
            .list(Order::RecentlyUpdated, 1, SMALLEST_PAGE, REQUEST_TIMEOUT);
        let latest = latest.await?.documents;
        let newest = latest.first().map(|document| document.updated.clone());
        self.record(latest).await?;
        self.list_all().await?;
        self.set_latest_change(newest).await?;
        Ok(self
            .store
            .write(|writer| writer.catalogue_mut().mark_listed())
            .await?)
    }

    pub(super) async fn refresh(&self, max_age: Duration) -> Result<(), Error> {
        let _turn = self.listing.lock().await;
        self.refresh_if_stale(max_age).await
    }

    /// Puts documents in the catalogue, with no write if there is no news.
    pub(super) async fn record(&self, documents: Vec<Document>) -> Result<(), store::Error> {
        let (limit, documents) = (self.mirror_limit, documents.into_iter().map(describe));
        let news = self.store.read(move |reader| {
            let lacks_summaries = limit.is_some() && reader.mirror().lacks_summaries()?;
            let mut news = Vec::new();
            for document in documents {
                if lacks_summaries || !reader.catalogue().lists_as_is(&document)? {
                    news.push(document);
                }
            }
            Ok::<_, store::Error>(news)
        });
        let record =
            move |writer: &Writer<'_>, news| writer.catalogue_mut().record_document(&news, limit);
        self.store.write_each(news.await?, record).await.map(drop)
    }

    async fn refresh_if_stale(&self, max_age: Duration) -> Result<(), Error> {
        if self.is_fresh(max_age).await {
            return Ok(());
        }
        let mut changes = self.list_changes().await?;
        if !changes.agree {
            // A document that was added at that very moment upsets the totals too.
            changes = self.list_changes().await?;
        }
        if !changes.agree {
            self.list_all().await?;
            self.set_latest_change(changes.newest).await?;
        }
        Ok(self
            .store
            .write(|writer| writer.catalogue_mut().mark_listed())
            .await?)
    }

    pub(super) async fn is_fresh(&self, max_age: Duration) -> bool {
        let listed_at = self
            .store
            .read(|reader| reader.catalogue().listed_at())
            .await;
        let age = listed_at
            .ok()
            .flatten()
            .and_then(|at| (Utc::now() - at).to_std().ok());
        age.is_some_and(|age| age < max_age)
    }

    /// Lists from the latest change back to the last listing. It takes nothing out of the
    /// catalogue, and so need not wait for a refresh that is under way.
    pub(super) async fn list_changes(&self) -> Result<Changes, Error> {
        let (seen_up_to, latest_known) = (self.store.read(|reader| {
            let seen_up_to = reader.catalogue().latest_change()?;
            let known = reader
                .catalogue()
                .documents_since(seen_up_to.as_deref().unwrap_or_default())?;
            Ok::<_, store::Error>((seen_up_to, known))
        }))
        .await?;
        let (mut newest, mut oldest, mut total) = (None, None, 0);
        let mut versions = HashMap::new();
        let pages = std::iter::once((1, SMALLEST_PAGE)).chain((1..).map(|n| (n, LARGEST_PAGE)));
        for (number, size) in pages {
            let order = Order::RecentlyUpdated;
            let page = self
                .client
                .list(order, number, size, REQUEST_TIMEOUT)
                .await?;
            if number == 1 {
                // What is added later only pushes older documents into the further pages.
                (newest, total) = (
                    page.documents.first().map(|it| it.updated.clone()),
                    page.total,
                );
            }
            let last = page.documents.last().filter(|_| page.has_next);
            oldest = last.map(|last| last.updated.clone());
            versions.extend(page.documents.iter().map(|it| (it.id.clone(), version(it))));
            self.record(page.documents).await?;
            if oldest <= seen_up_to {
                break;
            }
        }
        // Documents that share the oldest time may be on the next page.
        let was_undone = latest_known.iter().any(|known| {
            let is_covered = oldest
                .as_ref()
                .is_none_or(|at| !known.version.starts_with(at));
            is_covered && versions.get(&known.id) < Some(&known.version)
        });
        let mirrors = self.mirror_limit.is_some();
        let adds_up = self.store.read(move |reader| {
            Ok::<_, store::Error>(
                reader.catalogue().document_total()? == total
                    && !(mirrors && reader.mirror().lacks_summaries()?),
            )
        });
        let agree = !was_undone && adds_up.await?;
        // Until the whole base is listed, every look must find again what was undone.
        if !was_undone && newest != seen_up_to {
            self.set_latest_change(newest.clone()).await?;
        }
        Ok(Changes { agree, newest })
    }

    async fn set_latest_change(&self, newest: Option<String>) -> Result<(), store::Error> {
        let mark =
            move |writer: &Writer<'_>| writer.catalogue_mut().set_latest_change(newest.as_deref());
        self.store.write(mark).await
    }

    /// When the base changes under a listing, a document can slip between two pages. So one that a
    /// listing lacks is gone only if that listing adds up, or if a second, whose pages end
    /// elsewhere, lacks it too.
    async fn list_all(&self) -> Result<(), Error> {
        let known = self
            .store
            .read(|reader| reader.catalogue().documents_since(""))
            .await?;
        let (mut gone, mut absent) = (known.clone(), Vec::new());
        for size in [LARGEST_PAGE, LARGEST_PAGE - 7] {
            let (seen, adds_up) = self.list_by_id(size).await?;
            gone.retain(|document| !seen.contains(&document.id));
            if gone.is_empty() {
                return Ok(());
            }
            // A wipe in the middle of the first listing shows its size only in the second.
            absent = Vec::from_iter(known.iter().filter(|it| !seen.contains(&it.id)).cloned());
            if adds_up {
                break;
            }
        }
        let cause = match absent.len() == known.len() {
            true => Disappearance::Loss,
            false => {
                self.store
                    .read(move |r| r.disappearances().explain_absence(&absent))
                    .await?
            }
        };
        let remove = move |writer: &Writer<'_>, known| {
            writer.catalogue_mut().remove_unless_changed(&known, cause)
        };
        self.store.write_each(gone, remove).await?;
        Ok(())
    }

    /// The ids of all documents, and whether every page gave their number as the total.
    async fn list_by_id(&self, size: u32) -> Result<(HashSet<String>, bool), Error> {
        let (mut seen, mut totals) = (HashSet::new(), HashSet::new());
        for number in 1.. {
            let page = (self.client.list(Order::ById, number, size, REQUEST_TIMEOUT)).await?;
            let seen_before = seen.len();
            seen.extend(page.documents.iter().map(|document| document.id.clone()));
            totals.insert(page.total);
            self.record(page.documents).await?;
            // A store that fails halfway lists nothing from there on.
            if seen.len() == seen_before && (page.has_next || (number > 1 && page.total == 0)) {
                let (route, problem) = ("/documents/paginated", lightrag::BadReply::CutShort);
                return Err(lightrag::Error::BadReply { route, problem }.into());
            }
            if !page.has_next {
                break;
            }
        }
        let adds_up = totals == HashSet::from([seen.len() as u64]);
        Ok((seen, adds_up))
    }
}

fn version(document: &Document) -> String {
    format!("{} {}", document.updated, document.length)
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
        version: version(&document),
        id: document.id,
        note,
        role,
        progress: match document.state {
            DocumentState::Waiting => Progress::Waiting,
            DocumentState::Indexing => Progress::Indexing,
            DocumentState::Processed => Progress::Processed,
            DocumentState::Failed => Progress::Failed,
        },
        error: document.error,
        chunks: document.chunks,
        summary: document.summary,
        summary_is_whole: document.summary_is_whole,
    }
}
