//! What an import may do with the memory.

use std::time::Duration;

use chrono::Utc;
use tokio::time::{Instant, timeout};

use super::mark::Marker;
use crate::error::Error;
use crate::note::{Claim, Note, NoteId};
use crate::server::remote::Remote;
use crate::server::upload::{Uploaded, upload};
use crate::store::{FollowedPath, Priority, Record, Writer};
use crate::truth::{Journal, Snapshot};

/// How long an import waits to hear what other machines have imported and forgotten.
const CATALOGUE_WAIT: Duration = Duration::from_secs(10);

pub struct Importer<'a> {
    pub(super) journal: &'a Journal,
    pub(super) remote: Option<&'a Remote>,
}

/// Writes what one file or line comes to.
pub struct ImportWriter<'a> {
    snapshot: &'a Snapshot<'a>,
    writer: &'a Writer<'a>,
}

impl Importer<'_> {
    /// Catches up with the server. `false` if its tombstones may not all be known here.
    pub async fn catch_up(&self) -> Result<bool, Error> {
        self.journal.access().ensure_writable()?;
        let Some(remote) = self.remote else {
            return Ok(true);
        };
        let asked = Utc::now() - CATALOGUE_WAIT;
        remote.list_now(CATALOGUE_WAIT).await;
        let listed = self.look(|snapshot| Ok(snapshot.reader().catalogue().listed_at()?));
        Ok(listed.await?.is_some_and(|at| at >= asked))
    }

    pub async fn look<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Snapshot<'_>) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.journal.read(|snapshot| look(snapshot)).await
    }

    /// Every version of every imported file.
    pub async fn versions(&self) -> Result<Vec<Record>, Error> {
        self.look(|snapshot| {
            let mut versions = Vec::new();
            snapshot.each_record(|record| {
                versions.extend(record.note.anchors.imported.then_some(record));
                Ok(())
            })?;
            Ok(versions)
        })
        .await
    }

    /// Each item sees what was written for those before it. Other writes get in between them.
    pub async fn write_each<I: Send + 'static, T: Send + 'static>(
        &self,
        items: Vec<I>,
        write: impl Fn(&Snapshot<'_>, &ImportWriter<'_>, I) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Result<Vec<T>, Error> {
        let written = self
            .journal
            .write_each(items, move |snapshot, writer, item| {
                write(snapshot, &ImportWriter { snapshot, writer }, item)
            });
        let written = written.await?;
        if let Some(remote) = self.remote {
            remote.syncer.outbox.wake();
        }
        Ok(written)
    }

    /// Waits for the outcome no longer than until `deadline`.
    pub async fn upload(
        &self,
        name: &str,
        bytes: &[u8],
        deadline: Instant,
    ) -> Result<Uploaded, Error> {
        self.journal.access().ensure_writable()?;
        let remote = self.remote.ok_or(Error::NoServer)?;
        Ok(upload(&remote.client, name, bytes, deadline).await?)
    }

    /// Lists the server and fills the mirror, for as long as a person will wait.
    pub async fn fetch_texts(&self) {
        if let Some(remote) = self.remote {
            remote.list_now(CATALOGUE_WAIT).await;
            let mirrored = remote.syncer.mirror.fill(|_, _| ());
            if let Ok(Err(error)) = timeout(CATALOGUE_WAIT, mirrored).await {
                tracing::info!("the mirror was not filled: {error}");
            }
        }
    }

    /// `None` if this machine cannot get all of it.
    pub async fn whole_text_of(&self, id: NoteId) -> Result<Option<String>, Error> {
        self.fetch_texts().await;
        self.look(move |snapshot| {
            let whole = snapshot.get(id)?.filter(|it| snapshot.has_whole_text(it));
            whole.map(|it| Ok(snapshot.runs(&it)?.concat())).transpose()
        })
        .await
    }

    /// Takes the text of the notes that were forgotten off the disk.
    pub async fn scrub(&self) {
        self.journal.store().scrub().await;
    }

    /// None for a caller with a scope, who may not learn of other projects' folders.
    pub async fn followed(&self) -> Result<Vec<FollowedPath>, Error> {
        if self.journal.access().scope.is_limited() {
            return Ok(Vec::new());
        }
        (self.look(|snapshot| Ok(snapshot.reader().followed().followed_paths()?))).await
    }

    /// In place of what was remembered of its path.
    pub async fn follow(&self, followed: FollowedPath) -> Result<(), Error> {
        self.journal.access().ensure_unscoped()?;
        (self
            .journal
            .write(move |_, writer| Ok(writer.followed_mut().follow(&followed)?)))
        .await
    }

    /// Whether it was followed.
    pub async fn unfollow(&self, path: String) -> Result<bool, Error> {
        self.journal.access().ensure_unscoped()?;
        (self
            .journal
            .write(move |_, writer| Ok(writer.followed_mut().unfollow(&path)?)))
        .await
    }

    pub async fn note_run(&self, run: FollowedPath) -> Result<(), Error> {
        (self
            .journal
            .write(move |_, writer| Ok(writer.followed_mut().note_followed_run(&run)?)))
        .await
    }
}

impl ImportWriter<'_> {
    pub fn add(&self, note: &Note, text: &str) -> Result<(), Error> {
        self.writer
            .journal_mut()
            .add_to_journal(note, text, None, Priority::Bulk)?;
        Ok(())
    }

    /// Lets the text be recognised after its note is forgotten.
    pub fn note_text(&self, digest: NoteId, note: NoteId) -> Result<(), Error> {
        Ok(self
            .writer
            .imported_texts_mut()
            .note_imported_text(digest, note)?)
    }

    pub fn forget(&self, tombstone: &Note) -> Result<(), Error> {
        Ok(self.writer.journal_mut().forget(tombstone)?)
    }

    pub fn say(&self, claim: Claim, holds: bool) -> Result<(), Error> {
        Marker::new(self.snapshot, self.writer).write(claim, holds, Vec::new())
    }
}
