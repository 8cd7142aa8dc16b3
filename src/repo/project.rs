//! Which project a folder belongs to. A repository is known by its remote; without one, by its
//! first commit; without that, by its path.

use std::path::Path;
use std::time::{Duration, Instant};

use super::git;
use super::remote::Remote;
use super::repository::{Repository, canonical};
use crate::note::Project;

const GIT_WAIT: Duration = Duration::from_millis(1500);

/// `None` outside a repository. A submodule is a repository of its own, so it agrees with every
/// other clone of it.
pub fn project_around(folder: &Path) -> Option<Project> {
    let folder = canonical(folder)?;
    let mut repository = folder.ancestors().find_map(Repository::of_work_tree)?;
    let mut passed = Vec::new();
    // A clone of a folder is whatever that folder's repository is.
    loop {
        let path = match repository.remote() {
            Some(Remote::Hosted { host, path }) => {
                let name = path.rsplit('/').next().unwrap_or_default();
                return Some(Project::of_repository(name, &format!("{host}/{path}")));
            }
            Some(Remote::Local(path)) => repository.root().join(path),
            None => return Some(by_history(&repository, repository.root())),
        };
        let Some(next) = Repository::of_remote(&path) else {
            return Some(by_history(&repository, &path));
        };
        passed.push(repository);
        if let Some(start) = passed.iter().position(|seen| *seen == next) {
            // Repositories that name each other must all settle on the same one.
            let first = passed.iter().skip(start).min()?;
            return Some(by_history(first, first.root()));
        }
        repository = next;
    }
}

fn by_history(Repository(git_folder): &Repository, named_after: &Path) -> Project {
    let work_tree = named_after
        .parent()
        .filter(|_| named_after.ends_with(".git"));
    let name = work_tree
        .unwrap_or(named_after)
        .file_name()
        .unwrap_or_default();
    let deadline = Instant::now() + GIT_WAIT;
    // First parents only, so that merging in another history changes nothing.
    let first_commit = |tip| {
        let arguments = ["rev-list", "--max-parents=0", "--first-parent", tip, "--"];
        let roots = git::output(git_folder, &arguments, deadline)?;
        roots.lines().last().map(str::to_owned)
    };
    // A bare repository's HEAD may name a branch that nobody has pushed.
    let commit = first_commit("HEAD").or_else(|| first_commit("--branches"));
    let identity = commit.unwrap_or_else(|| git_folder.to_string_lossy().into_owned());
    Project::of_repository(name.to_string_lossy().trim_end_matches(".git"), &identity)
}
