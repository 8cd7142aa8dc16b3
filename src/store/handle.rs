//! A process's connections to the file, and the turns at them.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::TransactionBehavior;
use tokio::sync::Semaphore;

use super::connection::{self, Open};
use super::other_journals::{LastLook, OtherJournal};
use super::upkeep::Upkeep;
use super::{Error, Location, Reader, Writer};
use crate::note::Scope;

/// For each kind of turn.
const MAX_READERS: usize = 3;

type Outcome = Box<dyn Any + Send>;
type Work = Box<dyn FnOnce(&Store) -> Outcome + Send>;

pub struct Store {
    pub(super) location: Location,
    scope: Scope,
    idle_readers: Mutex<Vec<Open>>,
    writer: Mutex<Option<Open>>,
    reading: Arc<Semaphore>,
    reading_next: Arc<Semaphore>,
    writing: Arc<Semaphore>,
    pub(super) upkeep: Arc<Upkeep>,
    other_journals: Mutex<LastLook>,
}

/// Where a read goes in the queue.
#[derive(Clone, Copy)]
pub enum ReadPriority {
    InOrder,
    /// For the last step of work that has already waited.
    Next,
}

impl Store {
    /// Opens nothing yet. A file that fails to open is tried again on every use.
    pub fn new(location: Location, scope: Scope) -> Arc<Self> {
        let writing = Arc::new(Semaphore::new(1));
        Self::sharing(location, scope, writing, Arc::new(Upkeep::new()))
    }

    /// The same file through connections of its own. Writers of both stand in one queue.
    pub fn with_scope(&self, scope: Scope) -> Arc<Self> {
        Self::sharing(
            self.location.clone(),
            scope,
            self.writing.clone(),
            self.upkeep.clone(),
        )
    }

    fn sharing(
        location: Location,
        scope: Scope,
        writing: Arc<Semaphore>,
        upkeep: Arc<Upkeep>,
    ) -> Arc<Self> {
        Arc::new(Self {
            location,
            scope,
            idle_readers: Mutex::default(),
            writer: Mutex::default(),
            reading: Arc::new(Semaphore::new(MAX_READERS)),
            reading_next: Arc::new(Semaphore::new(MAX_READERS)),
            writing,
            upkeep,
            other_journals: Mutex::default(),
        })
    }

    /// An empty store in memory, to read in place of one that is broken.
    pub fn blank(scope: Scope) -> Arc<Self> {
        Self::new(Location::in_memory(), scope)
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn other_journals(&self) -> Vec<OtherJournal> {
        lock(&self.other_journals).beside(self.location.path())
    }

    pub async fn read<T: Send + 'static, E: From<Error> + Send + 'static>(
        self: &Arc<Self>,
        read: impl FnOnce(&Reader<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        self.read_in(ReadPriority::InOrder, read).await
    }

    pub async fn read_in<T: Send + 'static, E: From<Error> + Send + 'static>(
        self: &Arc<Self>,
        turn: ReadPriority,
        read: impl FnOnce(&Reader<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let turns = match turn {
            ReadPriority::InOrder => &self.reading,
            ReadPriority::Next => &self.reading_next,
        };
        self.off_thread(turns, move |store| {
            let idle = lock(&store.idle_readers).pop();
            let mut open = store.reuse(idle)?;
            let snapshot = open.connection.transaction().map_err(Error::from)?;
            connection::ensure_known_schema(&snapshot)?;
            let outcome = read(&Reader {
                connection: &snapshot,
                upkeep: &store.upkeep,
            });
            drop(snapshot);
            lock(&store.idle_readers).push(open);
            outcome
        })
        .await
    }

    /// An error from `write` undoes all that it wrote.
    pub async fn write<T: Send + 'static, E: From<Error> + Send + 'static>(
        self: &Arc<Self>,
        write: impl FnOnce(&Writer<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        self.off_thread(&self.writing, move |store| {
            let mut slot = lock(&store.writer);
            let open = store.reuse(slot.take())?;
            let transaction = (slot.insert(open).connection)
                .transaction_with_behavior(TransactionBehavior::Immediate)
                .map_err(Error::from)?;
            // A newer program may have upgraded the file since it was opened.
            connection::ensure_known_schema(&transaction)?;
            let outcome = write(&Writer(Reader {
                connection: &transaction,
                upkeep: &store.upkeep,
            }))?;
            transaction.commit().map_err(Error::from)?;
            Ok(outcome)
        })
        .await
    }

    fn reuse(&self, open: Option<Open>) -> Result<Open, Error> {
        match open.and_then(|open| open.if_still_the_file(&self.location)) {
            Some(open) => Ok(open),
            None => Open::new(&self.location, &self.scope),
        }
    }

    pub(super) async fn off_thread<T: Send + 'static, E: From<Error> + Send + 'static>(
        self: &Arc<Self>,
        turns: &Arc<Semaphore>,
        work: impl FnOnce(&Self) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let outcome = self
            .run(turns, Box::new(|store| Box::new(work(store))))
            .await;
        let outcome = outcome.and_then(|it| it.downcast().map_err(|_| "another type".to_owned()));
        *outcome.map_err(|cause| Error::Other { cause })?
    }

    /// It is not generic, or the build would compile Tokio's task anew for every read and write.
    async fn run(self: &Arc<Self>, turns: &Arc<Semaphore>, work: Work) -> Result<Outcome, String> {
        let (store, turn) = (self.clone(), turns.clone().acquire_owned().await);
        let task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&store)
        });
        task.await.map_err(|error| error.to_string())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
