//! Work with the server that no agent waits for: delivering the outbox, keeping the catalogue
//! current, and filling the mirror.
//!
//! There is no daemon. Every process that is alive runs these loops, and they take turns through
//! leases in the store. Each step can be repeated, so a process may be killed at any point.

mod catalogue;
mod deletions;
mod hollow;
mod job;
mod mirror;
mod outbox;
mod schedule;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::{Mutex, Notify, OnceCell};
use tokio::time::{Instant, sleep, timeout};

use crate::lightrag::{self, Client};
use crate::note::NoteId;
use crate::store::{self, LEASE, Store};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
/// How often a worker looks for work that other processes have left.
const IDLE_POLL: Duration = Duration::from_secs(1);
const BUSY_POLL: Duration = Duration::from_millis(100);
const LISTING_PERIOD: Duration = Duration::from_secs(5);
const IDLE_LISTING_PERIOD: Duration = Duration::from_secs(60);
/// How long the outbox waits for a listing before it goes on with its other work.
const LONGEST_LISTING: Duration = Duration::from_secs(5);
const MIRROR_RETRY: Duration = Duration::from_secs(30);
/// `sync` waits for a retry that is this near, and reports one that is further off.
const SYNC_HORIZON: Duration = Duration::from_secs(10);
const SYNC_MAX_PAUSES: u32 = 3;

pub struct Syncer {
    store: Arc<Store>,
    client: Arc<Client>,
    mirror_limit: Option<u64>,
    /// This process's name on its leases.
    holder: String,
    new_work: Notify,
    /// A lease keeps out other processes only.
    delivering: Mutex<()>,
    listing: Arc<Mutex<()>>,
    waited_in_vain: std::sync::Mutex<Option<Instant>>,
    /// Goes up when a search starts and when it ends.
    search_events: AtomicUsize,
    searches_running: AtomicUsize,
    confirms_early: OnceCell<bool>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Server(#[from] lightrag::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}

/// The mirror holds back while one of these is alive.
pub struct Searching<'a>(&'a Syncer);

impl Syncer {
    pub fn new(store: Arc<Store>, client: Arc<Client>, mirror_limit: Option<u64>) -> Arc<Self> {
        Arc::new(Self {
            store,
            client,
            mirror_limit,
            holder: NoteId::random().to_string(),
            new_work: Notify::new(),
            delivering: Mutex::new(()),
            listing: Arc::default(),
            waited_in_vain: std::sync::Mutex::default(),
            search_events: AtomicUsize::new(0),
            searches_running: AtomicUsize::new(0),
            confirms_early: OnceCell::new(),
        })
    }

    pub fn wake_outbox(&self) {
        self.new_work.notify_one();
    }

    pub fn search_in_progress(&self) -> Searching<'_> {
        self.searches_running.fetch_add(1, Ordering::Relaxed);
        self.search_events.fetch_add(1, Ordering::Relaxed);
        Searching(self)
    }

    pub async fn keep_delivering(self: Arc<Self>) {
        loop {
            match self.deliver(None).await {
                Ok(true) => sleep(BUSY_POLL).await,
                outcome => {
                    log_failure("delivery", outcome);
                    let _ = timeout(IDLE_POLL, self.new_work.notified()).await;
                }
            }
        }
    }

    pub async fn follow_server(self: Arc<Self>) {
        let catalogue = async {
            // Gateways stay open for days, so one that nobody searches asks less and less often.
            let (mut period, mut events) = (LISTING_PERIOD / 2, 0);
            loop {
                log_failure("listing", self.refresh_catalogue(period / 2).await);
                let before =
                    std::mem::replace(&mut events, self.search_events.load(Ordering::Relaxed));
                let slower = (period * 2).min(IDLE_LISTING_PERIOD);
                period = if events == before {
                    slower
                } else {
                    LISTING_PERIOD
                };
                sleep(period).await;
            }
        };
        let mirror = async {
            loop {
                sleep(IDLE_POLL).await;
                if let Err(error) = self.mirror_gently().await {
                    tracing::debug!(%error, "mirroring failed");
                    sleep(MIRROR_RETRY).await;
                }
            }
        };
        tokio::join!(catalogue, mirror);
    }

    /// One round, with this note first. Whatever is not done in time stays in the outbox.
    pub async fn deliver_once(self: &Arc<Self>, id: NoteId, limit: Duration) {
        match timeout(limit, self.deliver(Some(id))).await {
            Ok(outcome) => log_failure("delivery", outcome),
            Err(_) => log_failure("delivery", self.release(outbox::ROLE).await),
        }
    }

    /// Delivers until nothing is left, nothing more can be tried soon, or nothing has been
    /// confirmed for `patience`. The result is how many notes and deletions were confirmed.
    pub async fn deliver_all(
        self: &Arc<Self>,
        patience: Duration,
        progress: impl Fn(u64, u64),
    ) -> Result<u64, store::Error> {
        self.store.write(|writer| writer.hurry_everything()).await?;
        let (mut done, mut left_before) = (0, None);
        let mut give_up_at = Instant::now() + patience;
        loop {
            let (left, jobs, has_work, pause) = (self.store.read(|reader| {
                let backlog = reader.backlog()?;
                let has_work = reader.has_work_within(SYNC_HORIZON)?;
                let left = backlog.notes + backlog.deletions;
                Ok::<_, store::Error>((left, reader.job_count()?, has_work, reader.pause()?))
            }))
            .await?;
            if let Some(before) = left_before.replace(left).filter(|before| *before > left) {
                done += before - left;
                give_up_at = Instant::now() + patience;
            }
            progress(done, done + left);
            let time_left = give_up_at.saturating_duration_since(Instant::now());
            let server_is_down = !pause.firm && pause.count >= SYNC_MAX_PAUSES;
            if jobs == 0 || !has_work || server_is_down || pause.left >= time_left {
                return Ok(done);
            }
            match timeout(time_left, self.deliver(None)).await {
                Ok(outcome) => outcome.map(drop)?,
                Err(_) => self.release(outbox::ROLE).await?,
            }
            sleep(BUSY_POLL).await;
        }
    }

    /// Runs `work` if no other process is doing it, and stops it if one takes over.
    async fn with_lease<T>(
        &self,
        role: &'static str,
        work: impl Future<Output = T>,
    ) -> Result<Option<T>, store::Error> {
        let take = || {
            let holder = self.holder.clone();
            self.store
                .write(move |writer| writer.take_lease(role, &holder))
        };
        if !take().await? {
            return Ok(None);
        }
        let renew = async {
            loop {
                sleep(LEASE / 3).await;
                if !take().await? {
                    return Ok::<_, store::Error>(());
                }
            }
        };
        let outcome = tokio::select! {
            outcome = work => Some(outcome),
            lost = renew => lost.map(|()| None)?,
        };
        self.release(role).await?;
        Ok(outcome)
    }

    async fn release(&self, role: &'static str) -> Result<(), store::Error> {
        let holder = self.holder.clone();
        self.store
            .write(move |writer| writer.release_lease(role, &holder))
            .await
    }
}

impl Drop for Searching<'_> {
    fn drop(&mut self) {
        self.0.searches_running.fetch_sub(1, Ordering::Relaxed);
        self.0.search_events.fetch_add(1, Ordering::Relaxed);
    }
}

/// Users hear of trouble through notices and `status`, so the log stays quiet.
fn log_failure<T>(work: &str, outcome: Result<T, impl std::fmt::Display>) {
    if let Err(error) = outcome {
        tracing::debug!(%error, "{work} failed");
    }
}
