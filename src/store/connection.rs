//! Opening the file: its privacy, its durability and its schema.

use std::fs::{self, DirBuilder, OpenOptions};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{io, thread};

use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::migrations::MIGRATIONS;
use super::{Error, Location, lock};
use crate::note::{Project, Scope};

/// The outbox without the notes that a listing shows as processed. With no gateway running, no
/// round comes to finish their jobs, and they must not be reported as stuck.
const UNDELIVERED_VIEW: &str = "CREATE TEMP VIEW undelivered AS SELECT * FROM outbox AS job
    WHERE NOT (stage = 'accepted' AND EXISTS (
        SELECT 1 FROM documents JOIN notes ON key = note
        WHERE note = job.note AND state = 'processed' AND role = iif(forgotten, 'tombstone', 'copy')))";
const BUSY_TIMEOUT: Duration = Duration::from_secs(15);
const SCRUB_TIMEOUT: Duration = Duration::from_secs(2);
/// Rewriting the file holds up saves, for about half a second at this size.
const MAX_REWRITTEN_BYTES: i64 = 64 << 20;

/// Closing any handle to the file drops this process's locks on it, so it is created with no
/// other thread opening it.
static OPENING: Mutex<()> = Mutex::new(());

pub struct Open {
    pub connection: Connection,
    identity: Option<u64>,
}

impl Open {
    pub fn new(location: &Location, scope: &Scope) -> Result<Self, Error> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = if location.is_in_memory() {
            Connection::open_in_memory()?
        } else {
            let _alone = lock(&OPENING);
            set_aside_orphaned_log(location.path());
            create_privately(location.path())?;
            Connection::open_with_flags(location.path(), flags)?
        };
        // SQLite would go on read-only, and leave side files that outlast the user's cure.
        if connection.is_readonly(rusqlite::MAIN_DB)? {
            return Err(Error::ReadOnly);
        }
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(64);
        // Before anything that could write to a file that is not ours to change.
        let version = ensure_known_schema(&connection)?;
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
             PRAGMA journal_size_limit = 8388608;",
        )?;
        if version < MIGRATIONS.len() {
            migrate(&mut connection, location.name())?;
        }
        connection.create_aggregate_function(
            "packed_keys",
            1,
            FunctionFlags::SQLITE_UTF8,
            super::index::PackedKeys,
        )?;
        connection.execute_batch(UNDELIVERED_VIEW)?;
        limit_to(&connection, scope.clone())?;
        Ok(Self {
            connection,
            identity: identity(location.path()),
        })
    }

    /// `None` if the file has been moved, deleted or replaced: a note written to it would be lost.
    pub fn if_still_the_file(self, location: &Location) -> Option<Self> {
        if self.identity == identity(location.path()) {
            return Some(self);
        }
        // The latest notes are in the log, which did not move. This writes them into the file.
        let _ = (self.connection).query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()));
        None
    }
}

/// The file's schema version.
pub fn ensure_known_schema(connection: &Connection) -> Result<usize, Error> {
    let mut statement = connection.prepare_cached("PRAGMA user_version")?;
    let found: u32 = statement.query_row([], |row| row.get(0))?;
    let known = MIGRATIONS.len() as u32;
    if found > known {
        return Err(Error::NewerSchema { found, known });
    }
    Ok(found as usize)
}

/// Deleted rows are overwritten at once, but their old pages stay in the write-ahead log, and
/// rebalancing can leave a stale copy of a row inside a page.
pub fn scrub(connection: &Connection, erasures: i64) -> Result<bool, Error> {
    let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    if connection.query_row(size, [], |row| row.get::<_, i64>(0))? <= MAX_REWRITTEN_BYTES {
        connection.execute_batch("VACUUM")?;
    }
    connection.busy_timeout(SCRUB_TIMEOUT)?;
    let blocked = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    connection.busy_timeout(BUSY_TIMEOUT)?;
    if blocked? {
        return Ok(false);
    }
    // If another process has erased more meanwhile, the count stays for the next scrub.
    connection.execute(
        "UPDATE state SET erasures = 0 WHERE erasures = ?",
        [erasures],
    )?;
    Ok(true)
}

fn migrate(connection: &mut Connection, name: &str) -> Result<(), Error> {
    // When two processes turn on the log together, SQLite fails one without waiting.
    let started = Instant::now();
    while let Err(error) = connection.execute_batch("PRAGMA journal_mode = WAL") {
        match Error::from(error) {
            Error::Locked if started.elapsed() < BUSY_TIMEOUT => {
                thread::sleep(Duration::from_millis(5))
            }
            error => return Err(error),
        }
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version = ensure_known_schema(&transaction)?;
    for migration in MIGRATIONS.iter().skip(version) {
        transaction.execute_batch(migration)?;
    }
    if version == 0 {
        transaction.execute("INSERT INTO state (name) VALUES (?)", [name])?;
    }
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(transaction.commit()?)
}

/// The one place where the scope hides stored notes.
fn limit_to(connection: &Connection, scope: Scope) -> Result<(), Error> {
    if !scope.is_limited() {
        return Ok(connection.execute_batch("CREATE TEMP VIEW visible AS SELECT * FROM notes")?);
    }
    connection.create_scalar_function("in_scope", 2, FunctionFlags::SQLITE_UTF8, move |call| {
        let project = call
            .get::<Option<String>>(0)?
            .and_then(|name| Project::new(&name));
        Ok(scope.admits(project.as_ref(), &call.get::<String>(1)?))
    })?;
    Ok(connection.execute_batch(
        "CREATE TEMP VIEW visible AS
         SELECT * FROM notes WHERE NOT forgotten AND in_scope(project, source)",
    )?)
}

/// Beside a new file, SQLite deletes the log of one that was moved away, and the notes in it.
fn set_aside_orphaned_log(path: &Path) {
    let (log, shared) = (path.with_extension("db-wal"), path.with_extension("db-shm"));
    // In this order: a log that another process has just made has its file already.
    if log.exists() && !path.exists() {
        let now = chrono::Utc::now().timestamp_millis();
        let _ = fs::rename(log, path.with_extension(format!("db-wal.orphaned-{now}")));
        let _ = fs::remove_file(shared);
    }
}

/// SQLite gives its side files the permissions of this one.
fn create_privately(path: &Path) -> io::Result<()> {
    let (mut folders, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        file.mode(0o600);
    }
    folders
        .recursive(true)
        .create(path.parent().unwrap_or(path))?;
    match file.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn identity(path: &Path) -> Option<u64> {
    fs::metadata(path)
        .ok()
        .as_ref()
        .map(std::os::unix::fs::MetadataExt::ino)
}

/// Windows does not let an open file be deleted or replaced.
#[cfg(not(unix))]
fn identity(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|_| 0)
}
