//! A checkout's commits: those of its head and of the default branch.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::cache::Stamp;
use super::checkout::Checkout;
use super::git::GitError;
use super::identity::references_of;

const SHORT_WAIT: Duration = Duration::from_secs(10);
/// For a command that reads a whole history. Nobody's call waits for it.
const LONG_WAIT: Duration = Duration::from_secs(60 * 60);
/// No message holds a zero byte, so an empty field where a file's status is due starts a commit.
const FORMAT: &str = "--format=%x00%H%x00%h%x00%P%x00%at%x00%aN%x00%aE%x00%B";
const FIELDS_BEFORE_FILES: usize = 8;

/// Where a history ends, on both sides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tips {
    head: Option<String>,
    /// The default branch, here and on the remote.
    defaults: Vec<String>,
    /// Of the file that says where a shallow clone ends.
    boundary: Stamp,
    pub is_shallow: bool,
}

pub struct Commit {
    pub hash: String,
    pub short_hash: String,
    pub parents: usize,
    pub date: Option<DateTime<Utc>>,
    pub author: String,
    pub email: String,
    pub message: String,
    /// Each path after Git's letter for what became of it, such as `A` for added.
    pub changes: Vec<(char, String)>,
    /// The checkout's branch, if the default branch lacks the commit.
    pub branch: Option<String>,
}

impl Tips {
    pub fn of(checkout: &Checkout) -> Result<Self, GitError> {
        let (git, identity) = (checkout.git(SHORT_WAIT), &checkout.identity);
        let names = Vec::from_iter(identity.default_branches().flat_map(references_of));
        let mut arguments = vec!["rev-list", "--no-walk", "--ignore-missing"];
        arguments.extend(names.iter().map(String::as_str).chain(["--"]));
        let boundary = identity.folders.shared.join("shallow");
        Ok(Self {
            head: git.resolve("HEAD")?,
            defaults: git.output(&arguments)?.lines().map(Into::into).collect(),
            is_shallow: boundary.exists(),
            boundary: Stamp::of(&boundary),
        })
    }

    /// If not, the clone has been deepened or cut since.
    pub fn starts_like(&self, earlier: &Self) -> bool {
        self.boundary == earlier.boundary
    }

    /// Whether every commit of `earlier` is still there. Git may have discarded one that is not.
    pub fn keeps_all_of(&self, checkout: &Checkout, earlier: &Self) -> bool {
        let range = range(earlier.all(), self.all());
        let gone = (checkout.git(SHORT_WAIT)).output(&[&["rev-list", "-1"], &*range].concat());
        gone.is_ok_and(|gone| gone.is_empty())
    }

    pub fn hashes(&self, checkout: &Checkout) -> Result<HashSet<String>, GitError> {
        list(checkout, range(self.all(), []))
    }

    /// The commits that `earlier` lacks, newest first.
    pub fn each_commit(
        &self,
        checkout: &Checkout,
        earlier: Option<&Self>,
        mut visit: impl FnMut(Commit) -> ControlFlow<()>,
    ) -> Result<(), GitError> {
        if self.all().next().is_none() {
            return Ok(());
        }
        let branch = checkout.head(SHORT_WAIT).answer.branch.clone();
        let unmerged = match self.defaults.is_empty() {
            true => HashSet::new(),
            false => list(checkout, range(&self.head, &self.defaults))?,
        };
        let mut arguments = vec!["log", "-z", FORMAT, "--encoding=UTF-8", "--ignore-missing"];
        // Finding renames would read the files, which a partial clone lacks.
        arguments.extend(["--name-status", "--no-renames", "--no-color", "--no-notes"]);
        arguments.extend(range(self.all(), earlier.into_iter().flat_map(Self::all)));
        let mut finish = |fields: Vec<String>| match Commit::parse(&fields) {
            Some(mut commit) => {
                commit.branch = branch.clone().filter(|_| unmerged.contains(&commit.hash));
                // The commit at which a shallow clone ends seems to add every file.
                (commit.changes).retain(|_| !(self.is_shallow && commit.parents == 0));
                visit(commit)
            }
            None => ControlFlow::Continue(()),
        };
        let mut fields = Vec::new();
        checkout.git(LONG_WAIT).records(&arguments, 0, |field| {
            if field.is_empty() && fields.len() >= FIELDS_BEFORE_FILES {
                finish(std::mem::take(&mut fields))?;
            }
            fields.push(field.to_owned());
            ControlFlow::Continue(())
        })?;
        let _ = finish(fields);
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = &String> {
        self.head.iter().chain(&self.defaults)
    }
}

impl Commit {
    fn parse(fields: &[String]) -> Option<Self> {
        let ([_, hash, short_hash, parents, date, author, email, message], files) =
            fields.split_first_chunk::<FIELDS_BEFORE_FILES>()?;
        let change =
            |[status, path]: &[String; 2]| Some((status.trim().chars().next()?, path.clone()));
        Some(Self {
            hash: hash.clone(),
            short_hash: short_hash.clone(),
            parents: parents.split_whitespace().count(),
            date: date.parse().ok().and_then(DateTime::from_timestamp_secs),
            author: author.clone(),
            email: email.clone(),
            message: message.clone(),
            changes: files.as_chunks().0.iter().filter_map(change).collect(),
            branch: None,
        })
    }
}

/// The whole of a hash that a message may have shortened.
pub fn whole_hash(checkout: &Checkout, hash: &str) -> Option<String> {
    if matches!(hash.len(), 40 | 64) {
        return Some(hash.to_owned());
    }
    let git = checkout.git(SHORT_WAIT);
    git.resolve(&format!("{hash}^{{commit}}")).ok()?
}

fn list(checkout: &Checkout, range: Vec<&str>) -> Result<HashSet<String>, GitError> {
    let arguments = [vec!["rev-list", "--ignore-missing"], range].concat();
    let listed = checkout.git(LONG_WAIT).output(&arguments)?;
    Ok(listed.lines().map(str::to_owned).collect())
}

fn range<'a>(
    tips: impl IntoIterator<Item = &'a String>,
    without: impl IntoIterator<Item = &'a String>,
) -> Vec<&'a str> {
    let (tips, without) = (tips.into_iter(), without.into_iter());
    (tips.map(String::as_str).chain(["--not"]))
        .chain(without.map(String::as_str).chain(["--"]))
        .collect()
}
