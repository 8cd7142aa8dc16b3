//! The commit and the branch that a checkout is on.

use serde::{Deserialize, Serialize};

use super::cache::Watch;
use super::git::{Git, GitError};
use super::identity::{GitFolders, Identity, references_of};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Head {
    /// `None` before the first commit.
    pub commit: Option<String>,
    /// `None` on a detached head.
    pub branch: Option<String>,
}

impl Head {
    pub(super) fn of(folders: &GitFolders, git: &Git, watch: &mut Watch) -> Result<Self, GitError> {
        let git = git.with_git_folder(&folders.own);
        watch.add([folders.own.join("HEAD")]);
        watch.add(folders.reference_tables());
        let reference = git.answer(&["symbolic-ref", "-q", "HEAD"])?;
        watch.add(reference.iter().map(|name| folders.shared.join(name)));
        Ok(Self {
            commit: git.resolve("HEAD")?,
            branch: reference.and_then(|name| Some(name.strip_prefix("refs/heads/")?.to_owned())),
        })
    }

    /// Whether the branch has no commit of its own yet. Once it is merged or deleted, history no
    /// longer tells.
    pub(super) fn is_at_fork(&self, identity: &Identity, git: &Git) -> Result<bool, GitError> {
        let (Some(commit), Some(branch)) = (&self.commit, &self.branch) else {
            return Ok(false);
        };
        if identity.is_default_branch(branch) {
            return Ok(false);
        }
        let defaults = identity.default_branches().flat_map(references_of);
        let defaults = Vec::from_iter(defaults.map(|name| format!("^{name}")));
        let mut arguments = vec!["rev-list", "-1", "--ignore-missing", commit];
        arguments.extend(defaults.iter().map(String::as_str));
        if git.output(&arguments)?.is_empty() {
            return Ok(true);
        }
        let reference = format!("refs/heads/{branch}");
        let last_move = git.output(&["log", "-g", "-1", "--format=%gs", &reference, "--"])?;
        // One that is made from its namesake on the remote carries on that one's work.
        let origin = last_move.trim_end().strip_prefix("branch: Created from ");
        Ok(origin.is_some_and(|origin| !origin.ends_with(&format!("/{branch}"))))
    }
}
