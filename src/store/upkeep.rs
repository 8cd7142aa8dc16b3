//! What the store does for itself: rebuilding what is damaged, and finishing a scrub.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};

use super::{Error, Store};

const BETWEEN_SCRUBS: Duration = Duration::from_secs(5);
/// A rebuild reads the whole file and holds up saves.
const AFTER_FAILED_REBUILD: Duration = Duration::from_secs(600);

pub(super) struct Upkeep {
    /// One scrub, check or repair at a time.
    pub turn: Arc<Semaphore>,
    damage_seen: AtomicBool,
    work_waits: Notify,
}

impl Upkeep {
    pub fn new() -> Self {
        Self {
            turn: Arc::new(Semaphore::new(1)),
            damage_seen: AtomicBool::new(false),
            work_waits: Notify::new(),
        }
    }

    pub fn wake(&self) {
        self.work_waits.notify_one();
    }

    pub fn observe(&self, error: rusqlite::Error) -> Error {
        let error = Error::from(error);
        if error == Error::Damaged {
            self.damage_seen.store(true, Ordering::Relaxed);
            self.wake();
        }
        error
    }
}

impl Store {
    /// Runs for as long as the runtime lives, and costs nothing while all is well.
    pub async fn keep_up(self: Arc<Self>) {
        loop {
            self.upkeep.work_waits.notified().await;
            let pause = match self.mend().await {
                true => BETWEEN_SCRUBS,
                false => AFTER_FAILED_REBUILD,
            };
            self.scrub().await;
            tokio::time::sleep(pause).await;
        }
    }

    /// Rebuilds the journal if a query has met damage. False if that takes `repair`.
    pub async fn mend(self: &Arc<Self>) -> bool {
        let damage_seen = self.upkeep.damage_seen.swap(false, Ordering::Relaxed);
        !damage_seen || self.rebuild_if_damaged().await.is_ok()
    }
}
