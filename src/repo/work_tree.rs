//! One checkout of a repository, read from git's own files.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::git;
use super::repository::{Repository, canonical, git_folder_of, read};

const GIT_WAIT: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub struct WorkTree {
    root: PathBuf,
    /// It has its own HEAD and index, and shares the rest with the repository's other work trees.
    git_folder: PathBuf,
    pub(super) repository: Repository,
}

#[derive(Default)]
pub struct Head {
    pub commit: Option<String>,
    pub branch: Option<String>,
}

impl WorkTree {
    pub fn around(folder: &Path) -> Option<Self> {
        canonical(folder)?.ancestors().find_map(|root| {
            Some(Self {
                repository: Repository::of_work_tree(root)?,
                git_folder: git_folder_of(root)?,
                root: root.to_owned(),
            })
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The path from the root, with `/` between its parts. `None` if it leads outside.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        // A file that is not there is named by the nearest folder that is.
        let (real, rest) = (path.ancestors())
            .find_map(|start| Some((canonical(start)?, path.strip_prefix(start).ok()?)))?;
        let inner = real.strip_prefix(&self.root).ok()?.join(rest);
        let parts = inner.components().map(|part| match part {
            Component::Normal(part) => part.to_str(),
            _ => None,
        });
        Some(parts.collect::<Option<Vec<_>>>()?.join("/")).filter(|name| !name.is_empty())
    }

    /// `None` for a name that could lead outside: anchors come from other machines too.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        let is_plain = |part| matches!(part, Component::Normal(_));
        (Path::new(name).components().all(is_plain)).then(|| self.root.join(name))
    }

    pub fn has(&self, name: &str) -> bool {
        (self.path_of(name)).is_some_and(|path| path.symlink_metadata().is_ok())
    }

    /// What git's files say. A repository that keeps its references in tables has neither part.
    pub fn head(&self) -> Head {
        let head = read(&self.git_folder.join("HEAD")).unwrap_or_default();
        let reference = head.trim().strip_prefix("ref: ");
        let commit = reference.map_or(Some(head.clone()), |name| self.commit_of(name));
        let branch = reference.and_then(|name| name.strip_prefix("refs/heads/"));
        Head {
            commit: commit
                .map(|hash| hash.trim().to_owned())
                .filter(|hash| hash.len() >= 40 && hash.bytes().all(|b| b.is_ascii_hexdigit())),
            branch: branch.filter(|name| *name != ".invalid").map(str::to_owned),
        }
    }

    pub(super) fn index_changed(&self) -> Option<SystemTime> {
        fs::metadata(self.git_folder.join("index"))
            .ok()?
            .modified()
            .ok()
    }

    /// The lines that a quick command prints; none if it fails.
    pub(super) fn ask(&self, command: &[&str], operands: &[String]) -> Vec<String> {
        if operands.is_empty() {
            return Vec::new();
        }
        let operands: Vec<&str> = operands.iter().map(String::as_str).collect();
        let arguments = [command, &["--"], &operands].concat();
        let printed = git::output(&self.root, &arguments, Instant::now() + GIT_WAIT);
        printed
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect()
    }

    fn commit_of(&self, reference: &str) -> Option<String> {
        let Repository(shared) = &self.repository;
        read(&shared.join(reference)).or_else(|| {
            let packed = read(&shared.join("packed-refs"))?;
            let mut lines = packed.lines().filter_map(|line| line.split_once(' '));
            Some(lines.find(|(_, name)| *name == reference)?.0.to_owned())
        })
    }
}
