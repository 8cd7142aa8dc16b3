//! Who is calling, and what they may see and change.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::error::Error;
use crate::note::{Note, Project, Scope};

#[derive(Clone, Debug, Default)]
pub struct Access {
    /// The author of the notes that the caller saves.
    pub agent: Option<String>,
    pub scope: Scope,
    pub project: ProjectSource,
    pub read_only: bool,
}

/// Where the current project comes from.
#[derive(Clone, Debug, Default)]
pub enum ProjectSource {
    #[default]
    None,
    Named(Project),
    /// The git repository around this folder, and its project once that has been looked up.
    Repository(PathBuf, Arc<OnceLock<Option<Project>>>),
}

impl ProjectSource {
    pub fn around(folder: PathBuf) -> Self {
        Self::Repository(folder, Arc::default())
    }
}

impl Access {
    /// The first call may read the repository.
    pub fn current_project(&self) -> Option<&Project> {
        let project = match &self.project {
            ProjectSource::None => None,
            ProjectSource::Named(project) => Some(project),
            ProjectSource::Repository(folder, found) => found
                .get_or_init(|| crate::repo::project_around(folder))
                .as_ref(),
        };
        project.or(self.scope.sole_project())
    }

    /// Looks the project up ahead of a transaction, since that may have to wait for git.
    pub(super) async fn find_project(&self) {
        if matches!(&self.project, ProjectSource::Repository(_, found) if found.get().is_none()) {
            let access = self.clone();
            let find = move || access.current_project().is_some();
            tokio::task::spawn_blocking(find).await.ok();
        }
    }

    pub fn in_current_project(&self, note: &Note) -> bool {
        let both = self.current_project().zip(note.project.as_ref());
        both.is_some_and(|(current, its)| current.covers(its) || its.covers(current))
    }

    pub fn admits(&self, note: &Note) -> bool {
        self.scope.admits(note.project.as_ref(), &note.source)
    }

    pub fn ensure_writable(&self) -> Result<(), Error> {
        (!self.read_only).then_some(()).ok_or(Error::ReadOnly)
    }

    /// For work that would see past a scope.
    pub fn ensure_unscoped(&self) -> Result<(), Error> {
        (!self.scope.is_limited())
            .then_some(())
            .ok_or(Error::NotInScopedMemory)
    }

    /// The error for writing a note that the caller could not see.
    pub fn outside_scope(&self) -> Error {
        Error::OutsideScope {
            scope: self.scope.entries(),
        }
    }
}
