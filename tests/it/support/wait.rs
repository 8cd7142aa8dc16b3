//! Waiting for a condition instead of for a length of time.

use std::time::{Duration, Instant};

/// Generous, because it only ends a test that has already failed.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Polls until `condition` holds; `what` names it if it never does.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, PATIENCE, || condition().then_some(()));
}

/// Polls until `probe` gives a value.
#[track_caller]
pub fn wait_for<T>(what: &str, limit: Duration, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        let waited = started.elapsed();
        assert!(
            waited < limit,
            "gave up after {limit:?} waiting until {what}"
        );
        std::thread::sleep(
            (waited / 8).clamp(Duration::from_millis(1), Duration::from_millis(250)),
        );
    }
}
