//! The graph requests in flight.
//!
//! As with searches, a request that nobody waits for any more keeps its place until it ends.
//! While one is overdue the server is frozen, most likely by a save, and is not asked again.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use crate::lightrag;
use crate::memory::ServerFailure;

const REQUESTS_IN_FLIGHT: usize = 4;

pub struct GraphLane {
    places: Arc<Semaphore>,
    overdue: Arc<AtomicUsize>,
}

impl Default for GraphLane {
    fn default() -> Self {
        Self {
            places: Arc::new(Semaphore::new(REQUESTS_IN_FLIGHT)),
            overdue: Arc::default(),
        }
    }
}

impl GraphLane {
    pub fn is_stalled(&self) -> bool {
        self.overdue.load(Ordering::Relaxed) > 0
    }

    /// Dropping the future gives up the place in the queue, but not a request that has been sent.
    /// `overdue_at` is asked when the request gets its place.
    pub async fn ask<T: Send + 'static>(
        &self,
        request: impl Future<Output = Result<T, lightrag::Error>> + Send + 'static,
        overdue_at: impl FnOnce() -> Instant,
    ) -> Result<T, ServerFailure> {
        let place = self
            .places
            .clone()
            .acquire_owned()
            .await
            .map_err(|_| ServerFailure::Busy)?;
        let (overdue, overdue_at) = (self.overdue.clone(), overdue_at());
        let task = tokio::spawn(async move {
            let _place = place;
            let mut request = pin!(request);
            if let Ok(reply) = timeout_at(overdue_at, &mut request).await {
                return reply;
            }
            overdue.fetch_add(1, Ordering::Relaxed);
            let reply = request.await;
            overdue.fetch_sub(1, Ordering::Relaxed);
            reply
        });
        task.await
            .map_err(|_| ServerFailure::Busy)?
            .map_err(|error| ServerFailure::Failed { error })
    }
}
