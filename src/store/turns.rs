//! Agents' writes go ahead of bulk work, in any process.
//!
//! SQLite gives its one write lock to whoever asks at the right moment, which is nearly always the
//! import that has just let it go. So an agent's write holds a shared lock on a side file while it
//! waits, and bulk work, which looks at that file after each item, commits and stands back.

use std::fs::{File, TryLockError};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Error, Store, Writer};

/// The commit that a save must wait for grows with the transaction.
const LONGEST_TURN: Duration = Duration::from_millis(100);
const SHORTEST_TURN: Duration = Duration::from_millis(10);
const LONGEST_YIELD: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(2);

impl Store {
    /// For a write that someone is waiting for.
    pub async fn write_first<T: Send + 'static, E: From<Error> + Send + 'static>(
        self: &Arc<Self>,
        write: impl FnOnce(&Writer<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let signal = self.signal();
        // A look from the other side holds the file for an instant.
        if signal
            .as_ref()
            .is_some_and(|file| file.try_lock_shared().is_err())
        {
            tokio::time::sleep(POLL).await;
            let _ = signal.as_ref().map(File::try_lock_shared);
        }
        self.write(write).await
    }

    /// For bulk work, in as many transactions as it takes. An error undoes only the last.
    pub async fn write_each<I, T, E>(
        self: &Arc<Self>,
        items: Vec<I>,
        write: impl Fn(&Writer<'_>, I) -> Result<T, E> + Send + Sync + 'static,
    ) -> Result<Vec<T>, E>
    where
        I: Send + 'static,
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        let (mut left, mut done, write) = (items.into_iter(), Vec::new(), Arc::new(write));
        while left.len() > 0 {
            let (signal, write, began) = (self.signal(), write.clone(), Instant::now());
            while is_raised(signal.as_ref()) && began.elapsed() < LONGEST_YIELD {
                tokio::time::sleep(POLL).await;
            }
            let turn = self.write(move |writer| {
                // Agents that never pause leave the bulk work half of the time.
                let (earned, began) = (began.elapsed().max(SHORTEST_TURN), Instant::now());
                for item in left.by_ref() {
                    done.push(write(writer, item)?);
                    let took = began.elapsed();
                    if took > LONGEST_TURN || (took > earned && is_raised(signal.as_ref())) {
                        break;
                    }
                }
                Ok::<_, E>((left, done))
            });
            (left, done) = turn.await?;
        }
        Ok(done)
    }

    /// Without it writes still succeed, in any order.
    fn signal(&self) -> Option<File> {
        crate::private_files::open(&self.location.path().with_extension("turn")).ok()
    }
}

fn is_raised(signal: Option<&File>) -> bool {
    signal.is_some_and(|file| {
        let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        let _ = file.unlock();
        is_held
    })
}
