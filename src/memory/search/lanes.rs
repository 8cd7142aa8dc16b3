//! The search requests in flight, and what they have shown of the server's health.
//!
//! LightRAG never cancels a request, so one that a search has stopped waiting for keeps its place
//! here until it ends. Naive has a lane of its own, since it often works when the graph modes hang.

use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::race::{KnownTrouble, ServerFailure};
use crate::lightrag::{self, Client, Keywords, Mode, Retrieval, Retrieved};

const REQUESTS_PER_LANE: usize = 3;
/// More searches than this would only wait out their deadlines in a queue.
const WAITING_SEARCHES: usize = 8;
/// A failure this quick costs the next search nothing, so it is not remembered, and that search
/// notices a recovery by itself.
const QUICK_FAILURE: Duration = Duration::from_millis(40);
const FIRST_PROBE: Duration = Duration::from_millis(500);
const SLOWEST_PROBES: Duration = Duration::from_secs(8);
/// With nobody searching, trouble is forgotten instead of probed.
const INTEREST: Duration = Duration::from_secs(300);

pub struct Lanes {
    client: Arc<Client>,
    deadline: Duration,
    timeout: Duration,
    graph: Arc<Semaphore>,
    naive: Arc<Semaphore>,
    seats: Semaphore,
    health: Mutex<Health>,
}

struct Health {
    trouble: KnownTrouble,
    probing: bool,
    last_search: Instant,
    /// The last two replies that did not overlap: one freeze delays all that it overlaps.
    delays: [Duration; 2],
    last_reply: Instant,
}

impl Lanes {
    pub fn new(client: Arc<Client>, deadline: Duration, timeout: Duration) -> Arc<Self> {
        Arc::new(Self {
            client,
            deadline,
            timeout,
            graph: Arc::new(Semaphore::new(REQUESTS_PER_LANE)),
            naive: Arc::new(Semaphore::new(REQUESTS_PER_LANE)),
            seats: Semaphore::new(WAITING_SEARCHES),
            health: Mutex::new(Health {
                trouble: KnownTrouble::default(),
                probing: false,
                last_search: Instant::now(),
                delays: [Duration::ZERO; 2],
                last_reply: Instant::now(),
            }),
        })
    }

    /// For a search that is about to start. Without a seat, the server counts as busy.
    pub fn admit(&self) -> (Option<SemaphorePermit<'_>>, KnownTrouble) {
        let (seat, mut known) = (self.seats.try_acquire().ok(), self.known_trouble());
        if seat.is_none() {
            known.graph.get_or_insert(ServerFailure::Busy);
            known.naive.get_or_insert(ServerFailure::Busy);
        }
        (seat, known)
    }

    pub fn known_trouble(&self) -> KnownTrouble {
        let mut health = self.health();
        health.last_search = Instant::now();
        health.trouble.clone()
    }

    pub fn in_trouble(&self) -> bool {
        self.health().trouble.naive.is_some()
    }

    /// How long replies take, if they steadily miss the deadline.
    pub fn steady_delay(&self) -> Option<Duration> {
        let [earlier, latest] = self.health().delays;
        (earlier.min(latest) > self.deadline).then_some(latest)
    }

    /// Dropping the future gives up the place in the queue, but not a request that has been sent.
    pub async fn ask(
        self: &Arc<Self>,
        retrieval: Retrieval,
        search_started: Instant,
        patient: bool,
    ) -> Result<Retrieved, ServerFailure> {
        let (lane, queue_for) = match retrieval.mode {
            Mode::Naive => (&self.naive, self.timeout),
            _ if patient => (&self.graph, self.timeout),
            _ => (&self.graph, self.deadline / 2),
        };
        let place = timeout(queue_for, lane.clone().acquire_owned()).await;
        let place = place.ok().and_then(Result::ok).ok_or(ServerFailure::Busy)?;
        // Just ahead of the search's deadline, so that the next search already knows.
        let stalled_at = (search_started + self.deadline.mul_f32(0.98))
            .max(Instant::now() + self.deadline.mul_f32(0.45));
        let lanes = self.clone();
        let request = tokio::spawn(async move {
            let _place = place;
            let mut reply = pin!(lanes.retrieve(&retrieval, lanes.timeout));
            if let Ok(reply) = timeout_at(stalled_at, &mut reply).await {
                return reply;
            }
            if lanes.steady_delay().is_none() {
                lanes.record(retrieval.mode, Some(ServerFailure::Stalled));
            }
            reply.await
        });
        request
            .await
            .map_err(|_| ServerFailure::Busy)?
            .map_err(|error| ServerFailure::Failed { error })
    }

    /// Times the smallest real search.
    pub async fn probe(
        self: &Arc<Self>,
        mode: Mode,
        timeout: Duration,
    ) -> Result<Duration, lightrag::Error> {
        let retrieval = Retrieval {
            query: "memory".to_owned(),
            mode,
            keywords: Some(Keywords {
                high: vec!["memory".to_owned()],
                low: Vec::new(),
            }),
            chunks: 1,
            graph_items: 1,
            graph_tokens: 100,
        };
        let started = Instant::now();
        self.retrieve(&retrieval, timeout).await?;
        Ok(started.elapsed())
    }

    async fn retrieve(
        self: &Arc<Self>,
        retrieval: &Retrieval,
        timeout: Duration,
    ) -> Result<Retrieved, lightrag::Error> {
        let sent = Instant::now();
        let reply = self.client.retrieve(retrieval, timeout).await;
        let took = sent.elapsed();
        match &reply {
            // Before 1.5.7 this is how naive mode reports a dead embedder.
            Ok(reply)
                if reply.is_empty() && retrieval.mode == Mode::Naive && took > self.deadline => {}
            Ok(_) => {
                self.record(retrieval.mode, None);
                let mut health = self.health();
                if sent >= health.last_reply {
                    health.delays = [health.delays[1], took];
                    health.last_reply = Instant::now();
                }
            }
            Err(error) => {
                let costly = error.is_outage() && took > QUICK_FAILURE;
                self.record(
                    retrieval.mode,
                    costly.then(|| ServerFailure::Failed {
                        error: error.clone(),
                    }),
                );
            }
        }
        reply
    }

    fn record(self: &Arc<Self>, mode: Mode, trouble: Option<ServerFailure>) {
        let mut health = self.health();
        if trouble.is_some() && !std::mem::replace(&mut health.probing, true) {
            tokio::spawn(self.clone().watch_for_recovery());
        }
        match mode {
            Mode::Naive => health.trouble.naive = trouble,
            _ => health.trouble.graph = trouble,
        }
    }

    /// Boxed because it leads back to `record`, which spawns it.
    fn watch_for_recovery(self: Arc<Self>) -> futures_util::future::BoxFuture<'static, ()> {
        Box::pin(async move {
            let mut pause = FIRST_PROBE;
            loop {
                sleep(pause).await;
                let Some(mode) = self.mode_to_probe() else {
                    return;
                };
                let patience = (self.deadline * 3).min(self.timeout);
                let _ = self.probe(mode, patience).await;
                let recovered = self.mode_in_trouble() != Some(mode);
                pause = if recovered {
                    Duration::ZERO
                } else {
                    (pause * 2).clamp(FIRST_PROBE, SLOWEST_PROBES)
                };
            }
        })
    }

    fn mode_in_trouble(&self) -> Option<Mode> {
        self.health().trouble.first_mode()
    }

    fn mode_to_probe(&self) -> Option<Mode> {
        let mut health = self.health();
        if health.last_search.elapsed() > INTEREST {
            health.trouble = KnownTrouble::default();
        }
        let mode = health.trouble.first_mode();
        health.probing = mode.is_some();
        mode
    }

    fn health(&self) -> MutexGuard<'_, Health> {
        self.health.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl KnownTrouble {
    fn first_mode(&self) -> Option<Mode> {
        let naive = self.naive.as_ref().map(|_| Mode::Naive);
        naive.or(self.graph.as_ref().map(|_| Mode::Mix))
    }
}
