//! The few facts of the profile that go into the server's instructions.
//!
//! They are kept in a small file beside the journal, so that start-up opens neither SQLite nor the
//! network. Agents obey instructions, so the file holds only counts, dates and plain slugs, and
//! is checked again when it is read.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use std::time::Duration;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use tokio::time::{Instant, sleep};

use crate::graph::{Census, census};
use crate::snapshot::Journal;

const MAX_PROJECTS: usize = 5;
const MAX_SLUG_CHARS: usize = 32;
const MAX_FILE_BYTES: u64 = 1024;
/// Refreshes start out frequent, since many servers live for less than a minute.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Counting reads every note, so in a huge memory it waits this many times as long as it works.
const IDLE_FACTOR: u32 = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub notes: u64,
    pub span: Option<(NaiveDate, NaiveDate)>,
    /// The largest projects among those with plain names.
    pub projects: Vec<String>,
}

/// What the last profile of this journal and scope said, if it found any notes.
pub fn stored(journal: &Journal) -> Option<Overview> {
    let overview = exists(journal).then(|| read(&path_for(journal)))??;
    (overview.notes > 0).then_some(overview)
}

pub async fn keep_fresh(journal: Journal) {
    let (mut pause, mut took) = (FIRST_PAUSE, Duration::ZERO);
    loop {
        sleep(pause.max(took * IDLE_FACTOR)).await;
        let started = Instant::now();
        if exists(&journal)
            && let Ok(census) = journal.read(|snapshot| census(snapshot)).await
        {
            took = started.elapsed();
            keep(&journal, &census).await;
        }
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

pub async fn keep(journal: &Journal, census: &Census) {
    let projects = census.projects.iter().map(|project| project.name.clone());
    let overview = Overview {
        notes: census.current,
        span: census.span,
        projects: plain_slugs(projects),
    };
    let path = path_for(journal);
    if let Ok(Err(error)) = tokio::task::spawn_blocking(move || write(&path, &overview)).await {
        tracing::debug!(%error, "the profile was not stored");
    }
}

fn exists(journal: &Journal) -> bool {
    journal.store().location().path().is_file()
}

/// Each scope has its own, or one would tell of another's projects.
fn path_for(journal: &Journal) -> PathBuf {
    let mut scope = journal.access().scope.entries();
    scope.sort();
    let digest = Sha256::digest(scope.join("\n"));
    let mark: String = digest
        .iter()
        .take(8)
        .map(|byte| format!("{byte:02x}"))
        .collect();
    journal
        .store()
        .location()
        .path()
        .with_extension(format!("{mark}.profile"))
}

fn read(path: &Path) -> Option<Overview> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let overview: Overview =
        serde_json::from_reader(io::BufReader::new(file.take(MAX_FILE_BYTES))).ok()?;
    Some(Overview {
        projects: plain_slugs(overview.projects),
        ..overview
    })
}

/// A temporary file is private to its owner, and readers never see it half written.
fn write(path: &Path, overview: &Overview) -> io::Result<()> {
    if read(path).as_ref() == Some(overview) {
        return Ok(());
    }
    let file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    std::fs::write(&file, serde_json::to_vec(overview)?)?;
    file.persist(path)?;
    Ok(())
}

fn plain_slugs(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.');
    let is_slug =
        |name: &String| (1..=MAX_SLUG_CHARS).contains(&name.len()) && name.bytes().all(is_plain);
    names
        .into_iter()
        .filter(is_slug)
        .take(MAX_PROJECTS)
        .collect()
}
