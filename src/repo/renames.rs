//! Where files have moved, by git's history and index. Asking git takes milliseconds or more, so
//! its answer is kept in a file and brought up to date with the commits made since.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::{WorkTree, changes, git};

/// So that a git that hangs does not slow every search.
const RETRY_AFTER: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Renames {
    /// The commit, and the time of the index, at which git was last asked.
    asked_at: Option<(Option<String>, Option<SystemTime>)>,
    /// Git did not answer in time, and is to be asked again then.
    retry_at: Option<SystemTime>,
    /// The commit whose history has been read.
    read_up_to: Option<String>,
    /// From, to.
    committed: BTreeSet<(String, String)>,
    staged: BTreeSet<(String, String)>,
}

impl Renames {
    pub(super) fn kept_in(path: &Path) -> Self {
        serde_json::from_slice(&fs::read(path).unwrap_or_default()).unwrap_or_default()
    }

    pub(super) fn is_fresh(&self, work_tree: &WorkTree) -> bool {
        self.asked_at == Some((work_tree.head().commit, work_tree.index_changed()))
            && self.retry_at.is_none_or(|at| SystemTime::now() < at)
    }

    /// Of a history too long to read by the deadline, the latest part counts.
    pub(super) fn refreshed(&self, work_tree: &WorkTree, deadline: Instant) -> Self {
        let (mut renames, commit) = (self.clone(), work_tree.head().commit);
        renames.asked_at = Some((commit.clone(), work_tree.index_changed()));
        let ask = |command: &[&str]| {
            let arguments = [command, &changes::FORMAT, &["--diff-filter=R", "--"]].concat();
            let (printed, succeeded) = git::output_so_far(work_tree.root(), &arguments, deadline);
            let pair = |change: changes::FileChange<'_>| {
                Some((change.renamed_from?.to_owned(), change.path.to_owned()))
            };
            let pairs = changes::parse(&printed).into_iter().filter_map(pair);
            (pairs.collect::<BTreeSet<_>>(), succeeded)
        };
        let knows_staged;
        (renames.staged, knows_staged) = ask(&["diff", "--cached"]);
        if renames.read_up_to != commit {
            let not_read = renames.read_up_to.as_ref().map(|read| format!("^{read}"));
            let range = not_read.as_deref().unwrap_or("HEAD");
            let (pairs, succeeded) = ask(&["log", "--ignore-missing", "HEAD", range]);
            if succeeded || !pairs.is_empty() {
                renames.read_up_to.clone_from(&commit);
            }
            renames.committed.extend(pairs);
        }
        let is_behind = !knows_staged || renames.read_up_to != commit;
        renames.retry_at = is_behind.then(|| SystemTime::now() + RETRY_AFTER);
        renames
    }

    /// Every name, old or new, of the files that have moved.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let pairs = self.staged.iter().chain(&self.committed);
        pairs.flat_map(|(from, to)| [from.as_str(), to])
    }

    /// The names that the file has had since it had this one, nearest first.
    pub fn later_names<'a>(&'a self, file: &'a str) -> Vec<&'a str> {
        self.follow(file, |(from, to)| (from, to))
    }

    /// The names that the file had before, nearest first.
    pub fn earlier_names<'a>(&'a self, file: &'a str) -> Vec<&'a str> {
        self.follow(file, |(from, to)| (to, from))
    }

    fn follow<'a>(
        &'a self,
        file: &'a str,
        direction: impl Fn(&'a (String, String)) -> (&'a String, &'a String),
    ) -> Vec<&'a str> {
        let (mut names, mut done) = (vec![file], 0);
        while let Some(&name) = names.get(done) {
            for (here, next) in self.staged.iter().chain(&self.committed).map(&direction) {
                if here == name && !names.contains(&next.as_str()) {
                    names.push(next);
                }
            }
            done += 1;
        }
        names.split_off(1)
    }

    pub(super) fn keep(&self, path: &Path) -> io::Result<()> {
        let folder = crate::private_files::folder_for(path)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&serde_json::to_vec(self)?)?;
        Ok(draft.persist(path).map(drop)?)
    }
}
