//! Which histories are kept, and when they are read.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tokio::task::spawn_blocking;

use super::reading::{HistoryReport, Reading};
use crate::error::Error;
use crate::note::Project;
use crate::private_files;
use crate::repo::Checkout;
use crate::store::History;
use crate::truth::Journal;

/// The server has started and answered by then.
const FIRST_LOOK: Duration = Duration::from_secs(1);
const BETWEEN_LOOKS: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct HistoryRequest {
    /// Any folder in the repository, from the working directory.
    pub folder: PathBuf,
    pub project: Option<Project>,
    pub is_dry_run: bool,
    /// The commits are to go, and no more to come.
    pub removes: bool,
}

#[derive(Clone)]
pub struct Historian {
    pub(in crate::memory) journal: Journal,
    pub(in crate::memory) mask_secrets: bool,
}

impl Historian {
    pub async fn import(
        &self,
        request: HistoryRequest,
        progress: impl Fn(u64),
    ) -> Result<HistoryReport, Error> {
        let access = self.journal.access();
        access.ensure_writable()?;
        access.ensure_unscoped()?;
        let folder = access.workplace.folder().unwrap_or(Path::new(""));
        let folder = folder.join(&request.folder);
        let checkout = (self.checkout_at(&folder).await).ok_or_else(|| Error::NoRepository {
            path: folder.to_string_lossy().into_owned(),
        })?;
        let root = checkout.work_tree.root().to_string_lossy().into_owned();
        let is_callers =
            (access.workplace.checkout()).is_some_and(|it| it.project == checkout.project);
        let project = request.project.as_ref();
        let project = project.or(access.current_project().filter(|_| is_callers));
        let history = History {
            repository: checkout.project.clone(),
            project: project.unwrap_or(&checkout.project).clone(),
            root,
            read_up_to: String::new(),
        };
        let mut reading = Reading {
            is_dry_run: request.is_dry_run,
            ..self.reading(checkout, history)
        };
        let (mut report, (_turn, histories)) = (HistoryReport::default(), self.take_turn().await?);
        for earlier in histories {
            let wanted = &mut reading.history;
            let is_same = earlier.repository == wanted.repository;
            if is_same && !request.removes {
                if request.project.is_none() || earlier.project == wanted.project {
                    (wanted.project, wanted.read_up_to) = (earlier.project, earlier.read_up_to);
                    // With no new commit, a reading writes nothing, and would not note another checkout.
                    if earlier.root != wanted.root {
                        wanted.read_up_to.clear();
                    }
                }
            } else if is_same || earlier.root == wanted.root {
                // A repository that has got another remote has another name.
                report.dropped += self.remove(&reading, earlier).await?;
            }
        }
        match request.removes {
            true => Ok(report),
            false => reading.run(progress).await,
        }
    }

    /// Whether the caller works in a repository whose history is not kept, and could be.
    pub async fn is_worth_offering(&self) -> Result<bool, Error> {
        let (access, checkout) = (self.journal.access(), self.checkout_at(Path::new("")).await);
        let Some(checkout) = checkout.filter(|_| !access.read_only && !access.scope.is_limited())
        else {
            return Ok(false);
        };
        // Any read would make the journal.
        let kept = match self.journal.exists() {
            true => self.histories().await?,
            false => Vec::new(),
        };
        Ok(kept.iter().all(|it| it.repository != checkout.project))
    }

    /// Reads what is new in every history that is kept. The error is the first that was met.
    pub async fn catch_up(&self) -> Result<(), Error> {
        let access = self.journal.access();
        if access.read_only || access.scope.is_limited() || self.histories().await?.is_empty() {
            return Ok(());
        }
        let (mut outcome, (_turn, histories)) = (Ok(()), self.take_turn().await?);
        for history in histories {
            // The caller's checkout stands in for a work tree that has been moved or removed.
            for folder in [&history.root, ""].map(Path::new) {
                let checkout = self.checkout_at(folder).await;
                if let Some(checkout) = checkout.filter(|it| it.project == history.repository) {
                    let reading = self.reading(checkout, history.clone());
                    outcome = outcome.and(reading.run(|_| ()).await.map(drop));
                    break;
                }
            }
        }
        outcome
    }

    pub async fn keep_up(self) {
        tokio::time::sleep(FIRST_LOOK).await;
        loop {
            if let Err(error) = self.catch_up().await {
                tracing::info!("new commits were not read: {error}");
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }

    fn reading(&self, checkout: Arc<Checkout>, history: History) -> Reading {
        Reading {
            journal: self.journal.clone(),
            mask_secrets: self.mask_secrets,
            checkout,
            history,
            is_dry_run: false,
        }
    }

    async fn remove(&self, like: &Reading, history: History) -> Result<u64, Error> {
        let (store, repository) = (self.journal.store(), history.repository.clone());
        let reading = Reading {
            history,
            ..like.clone()
        };
        let dropped = reading.drop_all_but(HashSet::new()).await?;
        if !like.is_dry_run {
            store
                .write(move |it| it.commits_mut().drop_history(&repository))
                .await?;
        }
        Ok(dropped)
    }

    async fn histories(&self) -> Result<Vec<History>, Error> {
        Ok(self
            .journal
            .store()
            .read(|it| it.commits().histories())
            .await?)
    }

    /// One process reads at a time, or it might add a commit that another has just found to be gone.
    async fn take_turn(&self) -> Result<(Option<File>, Vec<History>), Error> {
        let path = self
            .journal
            .store()
            .location()
            .path()
            .with_extension("history");
        let turn = (private_files::folder_for(&path).and_then(|_| private_files::open(&path))).ok();
        let is_taken =
            |file: &File| matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
        while turn.as_ref().is_some_and(is_taken) {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Ok((turn, self.histories().await?))
    }

    async fn checkout_at(&self, folder: &Path) -> Option<Arc<Checkout>> {
        let (workplace, folder) = (self.journal.access().workplace.clone(), folder.to_owned());
        let find = move || {
            let folder = workplace.folder()?.join(folder);
            folder.is_dir().then(|| workplace.checkout_at(&folder))?
        };
        spawn_blocking(find).await.ok()?
    }
}
