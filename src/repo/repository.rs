//! Finds a repository by reading git's own files, which is quicker than starting git.

use std::fs;
use std::path::{Path, PathBuf};

use super::remote;

/// The top of the work tree that holds this path.
pub fn root_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The git folder that all worktrees of a repository share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Repository(pub PathBuf);

impl Repository {
    pub fn of_work_tree(folder: &Path) -> Option<Self> {
        Self::at(&git_folder_of(folder)?)
    }

    /// Git lets a remote leave off `.git`.
    pub fn of_remote(path: &Path) -> Option<Self> {
        (Self::of_work_tree(path).or_else(|| Self::at(path)))
            .or_else(|| Self::at(&path.with_added_extension("git")))
    }

    fn at(git_folder: &Path) -> Option<Self> {
        let common = read(&git_folder.join("commondir")).unwrap_or_default();
        let shared = canonical(&git_folder.join(common.trim()))?;
        shared.join("HEAD").is_file().then_some(Self(shared))
    }

    /// The main work tree, or the folder itself for a bare repository.
    pub fn root(&self) -> &Path {
        let is_hidden = self.0.ends_with(".git") || self.0.ends_with(".bare");
        self.0.parent().filter(|_| is_hidden).unwrap_or(&self.0)
    }

    pub fn remote_url(&self) -> Option<String> {
        remote::main_url(&read(&self.0.join("config"))?)
    }
}

pub fn git_folder_of(work_tree: &Path) -> Option<PathBuf> {
    let entry = work_tree.join(".git");
    // In a worktree or a submodule, `.git` is a file that points at the folder.
    match read(&entry) {
        Some(link) => Some(work_tree.join(link.strip_prefix("gitdir:")?.trim())),
        None => Some(entry),
    }
}

pub fn read(file: &Path) -> Option<String> {
    let bytes = file.is_file().then(|| fs::read(file).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Without the `\\?\` that Windows adds, after which neither git nor `..` works.
pub fn canonical(path: &Path) -> Option<PathBuf> {
    let path = fs::canonicalize(path).ok()?;
    let plain = path.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
    Some(
        plain
            .filter(|text| !text.starts_with("UNC"))
            .map(PathBuf::from)
            .unwrap_or(path),
    )
}
