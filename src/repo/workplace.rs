//! The folder that a caller works in, and what this machine remembers of repositories.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::identity::names_of;
use super::projects::{CloneId, JoinedProjects, ProjectEvent};
use super::{Renames, WorkTree, git};
use crate::note::{NoteId, Project};

const USER_WAIT: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub struct Workplace {
    /// `None` for a caller on another machine.
    folder: Option<PathBuf>,
    /// With none, nothing is remembered.
    data_dir: Option<PathBuf>,
    checkout: OnceLock<Option<Checkout>>,
    user: OnceLock<Option<String>>,
    projects: Mutex<Arc<JoinedProjects>>,
    renames: Mutex<Arc<Renames>>,
}

#[derive(Debug)]
pub struct Checkout {
    pub work_tree: WorkTree,
    pub project: Project,
}

impl Workplace {
    /// Touches nothing yet.
    pub fn new(folder: Option<PathBuf>, data_dir: Option<PathBuf>) -> Arc<Self> {
        Arc::new(Self {
            folder,
            data_dir,
            ..Self::default()
        })
    }

    /// Another place on the same machine.
    pub fn at(&self, folder: Option<PathBuf>) -> Arc<Self> {
        Self::new(folder, self.data_dir.clone())
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Does what may wait for git ahead of a transaction, and takes in other processes' merges.
    pub async fn prepare(self: &Arc<Self>) {
        if self.checkout.get().is_none() && self.folder.is_some() {
            let workplace = self.clone();
            let look = move || workplace.checkout().is_some();
            tokio::task::spawn_blocking(look).await.ok();
        }
        self.reload_projects();
    }

    /// `None` outside a repository. The first call may wait for git.
    pub fn checkout(&self) -> Option<&Checkout> {
        let find = || {
            let work_tree = WorkTree::around(self.folder()?)?;
            let (project, other_names) = names_of(&work_tree.repository);
            if let Err(error) = self.remember(&work_tree, &project, other_names) {
                tracing::debug!("the project of this repository was not remembered: {error}");
            }
            Some(Checkout { work_tree, project })
        };
        self.checkout.get_or_init(find).as_ref()
    }

    /// Asks git for its `user.name`, once.
    pub async fn find_user(self: &Arc<Self>) {
        if let (None, Some(folder)) = (self.user.get(), self.folder.clone()) {
            let ask = move || {
                git::output(
                    &folder,
                    &["config", "user.name"],
                    Instant::now() + USER_WAIT,
                )
            };
            self.user
                .set(tokio::task::spawn_blocking(ask).await.ok().flatten())
                .ok();
        }
    }

    /// What `find_user` has found.
    pub fn user(&self) -> Option<&String> {
        self.user.get()?.as_ref()
    }

    pub fn projects(&self) -> Arc<JoinedProjects> {
        lock(&self.projects).clone()
    }

    pub fn record(&self, event: &ProjectEvent) -> io::Result<()> {
        event.append_to(&self.projects_log().ok_or(io::ErrorKind::NotFound)?)?;
        self.reload_projects();
        Ok(())
    }

    /// The renames known without asking git, and whether they are all.
    pub fn renames(&self) -> (Arc<Renames>, bool) {
        let mut renames = lock(&self.renames);
        let Some(Checkout { work_tree, .. }) = self.checkout() else {
            return (renames.clone(), true);
        };
        if renames.is_fresh(work_tree) {
            return (renames.clone(), true);
        }
        if let Some(path) = self.renames_file(work_tree).filter(|path| path.exists()) {
            *renames = Arc::new(Renames::kept_in(&path));
        }
        (renames.clone(), renames.is_fresh(work_tree))
    }

    /// Asks git if a commit has been made, or a file staged, since it was last asked.
    pub fn fresh_renames(&self, wait: Duration) -> Arc<Renames> {
        let (known, is_fresh) = self.renames();
        let Some(Checkout { work_tree, .. }) = self.checkout().filter(|_| !is_fresh) else {
            return known;
        };
        let renames = Arc::new(known.refreshed(work_tree, Instant::now() + wait));
        if let Some(Err(error)) = self.renames_file(work_tree).map(|path| renames.keep(&path)) {
            tracing::debug!("renames were not kept: {error}");
        }
        *lock(&self.renames) = renames.clone();
        renames
    }

    fn remember(
        &self,
        work_tree: &WorkTree,
        project: &Project,
        other_names: Vec<Project>,
    ) -> io::Result<()> {
        let git_folder = work_tree.repository.0.clone();
        let created = fs::metadata(&git_folder)?.created().ok();
        let clone = CloneId {
            git_folder,
            created,
        };
        self.reload_projects();
        if self.projects().clones.get(&clone) != Some(project) {
            let other_names = other_names.into_iter().filter(|name| name != project);
            for project in other_names.chain([project.clone()]) {
                let clone = clone.clone();
                self.record(&ProjectEvent::Seen { clone, project })?;
            }
        }
        Ok(())
    }

    fn reload_projects(&self) {
        let mut projects = lock(&self.projects);
        if let Some(log) = self.projects_log()
            && fs::metadata(&log).map_or(0, |found| found.len()) != projects.length
        {
            *projects = Arc::new(JoinedProjects::read(&log));
        }
    }

    fn projects_log(&self) -> Option<PathBuf> {
        Some(self.data_dir.as_ref()?.join("repositories/projects.jsonl"))
    }

    fn renames_file(&self, work_tree: &WorkTree) -> Option<PathBuf> {
        let digest = NoteId::derived(&[work_tree.root().as_os_str().as_encoded_bytes()]);
        Some((self.data_dir.as_ref()?).join(format!("repositories/renames-{digest}.json")))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
