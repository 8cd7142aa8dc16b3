//! One SQLite file per server: the journal, the outbox, the catalogue, the mirror and the index.
//!
//! Any number of processes share the file. Each file here adds its queries to `Reader` and
//! `Writer`. Queries for front ends read the `visible` view, which hides what is out of scope.

mod activity;
mod anchors;
mod catalogue;
mod connection;
mod counts;
mod disappearances;
mod error;
mod files;
mod followed;
mod index;
mod journal;
mod lease;
mod location;
mod migrations;
mod mirror;
mod nearest;
mod network;
mod other_journals;
mod outbox;
mod overlaps;
mod records;
mod repair;
mod scrub;
mod trash;
mod turns;
mod units;
mod upkeep;

use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, Params, Row, Statement, TransactionBehavior};
use tokio::sync::Semaphore;

pub use activity::{Activity, ActivityLog, ActivityRequest, NoteUse};
pub use catalogue::{Listed, Progress, Role, ServerDocument};
pub use counts::{Backlog, Coverage};
pub use disappearances::{Disappearance, KnownDocument, Missing};
pub use error::Error;
pub use followed::FollowedPath;
pub use index::{Block, join_blocks};
pub use lease::LEASE;
pub use location::Location;
pub use mirror::{FoundChunk, Wanted};
pub use nearest::{Nearest, UnitSearch};
pub use network::network_kind;
pub use other_journals::OtherJournal;
pub use outbox::{Cause, Job, Pause, Priority, Stage, Task, Trouble};
pub use overlaps::{Compared, Overlap};
pub use records::{Record, RecordFilter};
pub use repair::Repair;
pub use scrub::{Effort, Remnant};
pub use units::{EmbeddedBlock, Unit};

use crate::note::Scope;
use connection::Open;
use upkeep::Upkeep;

/// For each kind of turn.
const MAX_READERS: usize = 3;

pub struct Store {
    location: Location,
    scope: Scope,
    idle_readers: Mutex<Vec<Open>>,
    writer: Mutex<Option<Open>>,
    reading: Arc<Semaphore>,
    reading_next: Arc<Semaphore>,
    writing: Arc<Semaphore>,
    upkeep: Upkeep,
    other_journals: Mutex<other_journals::LastLook>,
}

/// Where a read goes in the queue.
#[derive(Clone, Copy)]
pub enum ReadPriority {
    InOrder,
    /// For the last step of work that has already waited.
    Next,
}

/// One snapshot of the file.
pub struct Reader<'a> {
    connection: &'a Connection,
    upkeep: &'a Upkeep,
}

/// A transaction that is on the disk when `Store::write` returns.
pub struct Writer<'a>(Reader<'a>);

impl Store {
    /// Opens nothing yet. A file that fails to open is tried again on every use.
    pub fn new(location: Location, scope: Scope) -> Arc<Self> {
        Arc::new(Self {
            location,
            scope,
            idle_readers: Mutex::default(),
            writer: Mutex::default(),
            reading: Arc::new(Semaphore::new(MAX_READERS)),
            reading_next: Arc::new(Semaphore::new(MAX_READERS)),
            writing: Arc::new(Semaphore::new(1)),
            upkeep: Upkeep::new(),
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

    async fn off_thread<T: Send + 'static, E: From<Error> + Send + 'static>(
        self: &Arc<Self>,
        turns: &Arc<Semaphore>,
        work: impl FnOnce(&Self) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let (store, turn) = (self.clone(), turns.clone().acquire_owned().await);
        let task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&store)
        });
        task.await.map_err(|error| Error::Other {
            cause: error.to_string(),
        })?
    }
}

impl Reader<'_> {
    /// Every query passes through here, so that damage is noticed wherever it is met.
    fn with_statement<T>(
        &self,
        sql: &str,
        work: impl FnOnce(&mut Statement<'_>) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        (self.connection.prepare_cached(sql))
            .and_then(|mut statement| work(&mut statement))
            .map_err(|error| self.upkeep.observe(error))
    }

    fn one<T: rusqlite::types::FromSql>(&self, sql: &str, params: impl Params) -> Result<T, Error> {
        self.with_statement(sql, |query| query.query_row(params, |row| row.get(0)))
    }

    fn first<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, Error> {
        self.with_statement(sql, |query| {
            query.query_map(params, read)?.next().transpose()
        })
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Error> {
        self.with_statement(sql, |query| query.query_map(params, read)?.collect())
    }

    fn column<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> Result<Vec<T>, Error> {
        self.all(sql, params, |row| row.get(0))
    }
}

impl Writer<'_> {
    /// How many rows it changed.
    fn run(&self, sql: &str, params: impl Params) -> Result<usize, Error> {
        self.with_statement(sql, |statement| statement.execute(params))
    }
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.0
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stores an enum as a word.
macro_rules! stored_as_words {
    ($type:ty { $($variant:ident = $word:literal),+ $(,)? }) => {
        impl rusqlite::ToSql for $type {
            fn to_sql(&self, to: rusqlite::types::Assign) -> rusqlite::Result<()> {
                match self { $(Self::$variant => $word.to_sql(to)),+ }
            }
        }

        impl rusqlite::types::FromSql for $type {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                match value.as_str()? {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(rusqlite::types::FromSqlError::InvalidType),
                }
            }
        }
    };
}
use stored_as_words;
