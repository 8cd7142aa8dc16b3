//! The files of the default branch, and how a checkout's own files stand to them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Seek};
use std::path::PathBuf;
use std::time::Duration;

use unicode_normalization::UnicodeNormalization;

use super::changes::{self, Times};
use super::checkout::Checkout;
use super::git::{Git, GitError};
use super::identity::references_of;

const GIT_WAIT: Duration = Duration::from_secs(20);
/// So many go into a note.
pub(super) const COMMIT_DIGITS: usize = 12;

/// Some paths at one commit of the default branch. Names are from the root, with composed accents.
pub struct Mainline {
    commit: String,
    /// It is the latest commit that this clone has of the branch.
    pub is_tip: bool,
    root: PathBuf,
    blobs: HashMap<String, String>,
    last_changes: HashMap<String, Times>,
    /// Those of the commits that were asked about which lead to this one.
    earlier: HashSet<String>,
    /// Those that the branch had in this clone, and has lost to a reset or a forced push.
    dropped: HashSet<String>,
    /// The tracked files, each with git's letter for how its copy on the disk stands.
    tracked: HashMap<String, char>,
    /// Where the index differs from the commit, and from the one at which the checkout left the branch.
    unlike_commit: HashSet<String>,
    unlike_fork: Option<HashSet<String>>,
}

/// A file's bytes in git.
#[derive(Clone)]
pub struct Blob {
    root: PathBuf,
    id: String,
}

impl Mainline {
    /// At the branch's tip, or else at the last commit of it that the checkout holds. `None` if there
    /// is no such commit. `contains` will answer for `commits`.
    pub fn read(
        checkout: &Checkout,
        at_tip: bool,
        paths: &[String],
        commits: &[String],
    ) -> Result<Option<Self>, GitError> {
        let git = checkout.git(checkout.at_most(GIT_WAIT));
        let Some((tip, references)) = tip(checkout, &git)? else {
            return Ok(None);
        };
        // A checkout with no commit yet has no `HEAD`.
        let fork = match git.answer(&["merge-base", "HEAD", &tip]) {
            Err(GitError::Failed { .. }) => None,
            fork => fork?,
        };
        let Some(commit) = Some(tip.clone()).filter(|_| at_tip).or(fork.clone()) else {
            return Ok(None);
        };
        let paths = Vec::from_iter(paths.iter().map(String::as_str));
        let ask = |git: &Git, command: &[&str]| {
            let arguments = [&["--literal-pathspecs"], command, &["--"], &paths].concat();
            Ok::<String, GitError>(git.output(&arguments)?.nfc().collect())
        };
        let unlike = |commit: &str| {
            let command = ["diff-index", "--cached", "--name-only", "-z", commit];
            Ok(ask(&git, &command)?.split('\0').map(Into::into).collect())
        };
        let listing = ["ls-files", "-z", "-v", "--cached", "--modified"];
        let log = [&["log"][..], &changes::FORMAT, &["--no-renames", &commit]].concat();
        let earlier = leading_to(&git, &commit, commits)?;
        let others = commits
            .iter()
            .filter(|it| commit == tip && !earlier.contains(*it));
        Ok(Some(Self {
            is_tip: commit == tip,
            root: checkout.work_tree.root().to_owned(),
            blobs: blobs(&ask(&git, &["ls-tree", "-r", "-z", &commit])?),
            dropped: dropped_from(&git, &references, others.collect())?,
            earlier,
            tracked: tracked(&ask(&git.without_filters()?, &listing)?),
            unlike_commit: unlike(&commit)?,
            unlike_fork: fork.as_deref().map(unlike).transpose()?,
            last_changes: last_changes(&ask(&git, &log)?),
            commit,
        }))
    }

    /// The branch's latest commit here. It takes a few milliseconds.
    pub fn tip_of(checkout: &Checkout) -> Result<Option<String>, GitError> {
        Ok(tip(checkout, &checkout.git(checkout.at_most(GIT_WAIT)))?.map(|(tip, _)| tip))
    }

    pub fn short_commit(&self) -> String {
        self.commit.chars().take(COMMIT_DIGITS).collect()
    }

    pub fn contains(&self, commit: &str) -> bool {
        self.earlier.contains(commit) || commit == self.short_commit()
    }

    pub fn has_dropped(&self, commit: &str) -> bool {
        self.dropped.contains(commit)
    }

    pub fn has(&self, name: &str) -> bool {
        self.blobs.contains_key(name)
    }

    /// Its files, except those that a sparse checkout leaves out.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        (self.blobs.keys()).filter(|name| self.tracked.get(*name) != Some(&'S'))
    }

    pub fn blob(&self, name: &str) -> Option<Blob> {
        let (root, id) = (self.root.clone(), self.blobs.get(name)?.clone());
        Some(Blob { root, id })
    }

    /// A deletion is a change too. `committed` is the latest of all its changes' times, so that a
    /// wrong clock cannot make it go back.
    pub fn last_change(&self, name: &str) -> Option<Times> {
        self.last_changes.get(name).copied()
    }

    /// Whether it has ever had this file, or a file in this folder.
    pub fn has_had(&self, path: &str) -> bool {
        let mut names = self.last_changes.keys();
        names.any(|name| std::path::Path::new(name).starts_with(path))
    }

    /// Whether the file on the disk is the commit's.
    pub fn is_on_disk(&self, name: &str) -> bool {
        self.is_unedited(name) && !self.unlike_commit.contains(name)
    }

    /// Whether the file on the disk has changes of the checkout's own, and is not merely older.
    pub fn is_changed_here(&self, name: &str) -> bool {
        let is_as_at_fork = (self.unlike_fork.as_ref()).is_some_and(|it| !it.contains(name));
        let is_older = self.is_unedited(name) && is_as_at_fork;
        !self.is_on_disk(name) && !is_older
    }

    /// Git does not look at a file that it was told to assume unchanged, and gives it another letter.
    fn is_unedited(&self, name: &str) -> bool {
        self.tracked.get(name) == Some(&'H')
    }
}

impl Blob {
    /// A copy in a file with no name.
    pub fn open(&self) -> io::Result<fs::File> {
        let mut copy = tempfile::tempfile()?;
        Git::new(&self.root, GIT_WAIT).copy(&["cat-file", "blob", &self.id], &mut copy)?;
        copy.rewind()?;
        Ok(copy)
    }
}

/// The default branch's commit and its full names. The remote's copy counts if there is one, since
/// a commit that is not pushed may yet be discarded.
fn tip(checkout: &Checkout, git: &Git) -> Result<Option<(String, [String; 2])>, GitError> {
    for references in checkout.identity.default_branches().map(references_of) {
        for name in references.iter().rev() {
            if let Some(commit) = git.resolve(name)? {
                return Ok(Some((commit, references)));
            }
        }
    }
    Ok(None)
}

/// Those of the `commits` that one of the references has been at, and that neither has now.
fn dropped_from(
    git: &Git,
    [local, remote]: &[String; 2],
    commits: Vec<&String>,
) -> Result<HashSet<String>, GitError> {
    let mut dropped = HashSet::new();
    if commits.is_empty() {
        return Ok(dropped);
    }
    let list = ["rev-list", "--ignore-missing"];
    let past = git.output(&[&list[..], &["-g", local, remote, "--"]].concat())?;
    let past: HashSet<&str> = past
        .lines()
        .flat_map(|it| it.get(..COMMIT_DIGITS))
        .collect();
    for commit in commits.into_iter().filter(|it| past.contains(it.as_str())) {
        let beyond = ["-1", commit, "--not", local, remote, "--"];
        if !git.output(&[&list[..], &beyond].concat())?.is_empty() {
            dropped.insert(commit.clone());
        }
    }
    Ok(dropped)
}

fn leading_to(git: &Git, commit: &str, commits: &[String]) -> Result<HashSet<String>, GitError> {
    // They come from other machines too, and must not pass for git's options.
    let is_hash =
        |it: &&str| it.len() == COMMIT_DIGITS && it.bytes().all(|b| b.is_ascii_hexdigit());
    let commits = Vec::from_iter(commits.iter().map(String::as_str).filter(is_hash));
    let known = git.walk_from(&commits, "--no-walk")?;
    let beyond = git.walk_from(&commits, &format!("^{commit}"))?;
    let earlier = known
        .difference(&beyond)
        .filter_map(|it| it.get(..COMMIT_DIGITS));
    Ok(earlier.map(str::to_owned).collect())
}

/// Links and submodules have other modes.
fn blobs(printed: &str) -> HashMap<String, String> {
    let files = printed.split('\0').filter(|it| it.starts_with("100"));
    let blob = |entry: &str| {
        let (fields, name) = entry.split_once('\t')?;
        Some((name.to_owned(), fields.rsplit_once(' ')?.1.to_owned()))
    };
    files.filter_map(blob).collect()
}

/// A file that has been edited is listed again, under another letter.
fn tracked(printed: &str) -> HashMap<String, char> {
    let entry = |entry: &str| Some((entry.get(2..)?.to_owned(), entry.chars().next()?));
    printed.split('\0').filter_map(entry).collect()
}

fn last_changes(printed: &str) -> HashMap<String, Times> {
    let mut last = HashMap::<String, Times>::new();
    for change in changes::parse(printed) {
        if let Some(times) = change.times {
            let newest = last.entry(change.path.to_owned()).or_insert(times);
            newest.committed = newest.committed.max(times.committed);
        }
    }
    last
}
