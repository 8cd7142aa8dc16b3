//! Which project a repository is. It is known by its remote; without one, by its first commit;
//! without that, by its path. A submodule is a repository of its own.

use std::path::Path;
use std::time::{Duration, Instant};

use super::remote::Remote;
use super::repository::Repository;
use super::{aliases, git};
use crate::note::Project;

const GIT_WAIT: Duration = Duration::from_millis(1500);

/// The name that other clones give it too, and any other that its remote's address leads to.
pub fn names_of(repository: &Repository) -> (Project, Vec<Project>) {
    let (mut repository, mut passed) = (repository.clone(), Vec::new());
    let deadline = Instant::now() + GIT_WAIT;
    let by_history = |repository: &Repository, named_after: &Path| {
        (by_history(repository, named_after, deadline), Vec::new())
    };
    // A clone of a folder is whatever that folder's repository is.
    loop {
        let Some(url) = repository.remote_url() else {
            return by_history(&repository, repository.root());
        };
        let written = Remote::parse(&url);
        let path = match &written {
            Remote::Local(path) => repository.root().join(path),
            Remote::Hosted { host, path } => {
                let as_written = by_address(host, path);
                return match aliases::spelled_out(&repository, &url, deadline) {
                    Remote::Hosted { host, path } if written.has_short_host() => {
                        (by_address(&host, &path), vec![as_written])
                    }
                    Remote::Hosted { host, path } => (as_written, vec![by_address(&host, &path)]),
                    Remote::Local(_) => (as_written, Vec::new()),
                };
            }
        };
        let Some(next) = Repository::of_remote(&path) else {
            return by_history(&repository, &path);
        };
        passed.push(repository);
        // Repositories that name each other must all settle on the same one.
        if let Some(first) = passed.iter().skip_while(|seen| **seen != next).min() {
            return by_history(first, first.root());
        }
        repository = next;
    }
}

fn by_address(host: &str, path: &str) -> Project {
    let name = path.rsplit('/').next().unwrap_or_default();
    Project::of_repository(name, &format!("{host}/{path}"))
}

fn by_history(
    Repository(git_folder): &Repository,
    named_after: &Path,
    deadline: Instant,
) -> Project {
    let work_tree = named_after
        .parent()
        .filter(|_| named_after.ends_with(".git"));
    let name = work_tree
        .unwrap_or(named_after)
        .file_name()
        .unwrap_or_default();
    // First parents only, so that merging in another history changes nothing.
    let first_commit = |tip| {
        let arguments = [
            "--git-dir=.",
            "rev-list",
            "--max-parents=0",
            "--first-parent",
            tip,
            "--",
        ];
        let roots = git::output(git_folder, &arguments, deadline)?;
        roots.lines().last().map(str::to_owned)
    };
    // A bare repository's HEAD may name a branch that nobody has pushed.
    let commit = first_commit("HEAD").or_else(|| first_commit("--branches"));
    let identity = commit.unwrap_or_else(|| git_folder.to_string_lossy().into_owned());
    Project::of_repository(name.to_string_lossy().trim_end_matches(".git"), &identity)
}
