//! All that one process has of the server.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::{ReplyHistory, RequestLimiter, ServerFailure, ServerHealth};
use crate::server::lightrag::Client;
use crate::server::sync::{self, Freshening, Syncer};

const GRAPH_REQUESTS_IN_FLIGHT: usize = 4;
/// How long a read waits for news from other machines before it goes on without.
const FRESHEN_WAIT: Duration = Duration::from_millis(300);

pub struct Remote {
    pub client: Arc<Client>,
    pub health: Arc<ServerHealth>,
    pub graph_requests: RequestLimiter,
    pub syncer: Arc<Syncer>,
    /// When a call gives the agent what it has.
    pub deadline: Duration,
    /// When one request is given up.
    pub timeout: Duration,
    is_followed: AtomicBool,
}

impl Remote {
    pub fn new(
        client: Arc<Client>,
        syncer: Arc<Syncer>,
        history: ReplyHistory,
        deadline: Duration,
        timeout: Duration,
    ) -> Self {
        Self {
            health: ServerHealth::new(client.clone(), history, deadline, timeout),
            graph_requests: RequestLimiter::new(GRAPH_REQUESTS_IN_FLIGHT, deadline),
            client,
            syncer,
            deadline,
            timeout,
            is_followed: AtomicBool::new(false),
        }
    }

    /// Follows the server for as long as the runtime lives.
    pub fn follow(&self, delivering: bool) {
        self.is_followed.store(true, Ordering::Relaxed);
        tokio::spawn(self.syncer.clone().follow_server());
        if delivering {
            tokio::spawn(self.syncer.outbox.clone().keep_delivering());
        }
    }

    pub fn is_followed(&self) -> bool {
        self.is_followed.load(Ordering::Relaxed)
    }

    /// Gives a stale catalogue a moment to catch up, unless the server is known to be in trouble.
    pub async fn freshen(&self) {
        self.freshen_within(FRESHEN_WAIT).await;
    }

    /// Lists the server's changes, however fresh the catalogue is.
    pub async fn list_now(&self, wait: Duration) {
        self.syncer.catalogue.freshen(Duration::ZERO, wait).await;
    }

    /// A wiped server finds nothing too, and only a listing tells the two apart.
    pub async fn confirm_no_match(&self, started: Instant) -> Result<(), ServerFailure> {
        let end = (started + self.deadline).max(Instant::now() + FRESHEN_WAIT);
        let seconds = self.deadline.as_secs_f64();
        match timeout_at(end, self.syncer.catalogue.refresh_detached(Duration::ZERO)).await {
            Ok(Err(sync::Error::Server(error))) => Err(ServerFailure::Failed { error }),
            // Trouble with the journal shows when the search reads it.
            Ok(_) => Ok(()),
            Err(_) => Err(ServerFailure::Late { seconds }),
        }
    }

    pub async fn freshen_within(&self, limit: Duration) -> Freshening {
        if self.health.in_trouble() {
            return Freshening::NotDue;
        }
        // While agents search, the background worker lists more often than this.
        let max_age = Duration::from_secs(if self.is_followed() { 10 } else { 1 });
        let wait = FRESHEN_WAIT.min(limit).min(self.deadline / 4);
        self.syncer.catalogue.freshen(max_age, wait).await
    }
}
