//! Asks git whether a commit's history holds the work that a note was saved on.

use std::collections::HashSet;

use chrono::{DateTime, Utc};

use super::git::{Git, GitError};
use super::patch::{self, Trace};

/// What an amend or a rebase keeps of a commit: its date, author and subject.
const LIKENESS: &str = "--format=%at %ae %s";

/// What a note records of its branch.
pub struct Work<'a> {
    pub branch: &'a str,
    /// In hexadecimal digits.
    pub commit: &'a str,
    /// `commit` is only where the branch began, so the work is in the commits that followed.
    pub at_fork: bool,
    pub saved: Option<DateTime<Utc>>,
}

#[derive(PartialEq)]
pub enum Finding {
    /// Any checkout that has this commit has the work.
    In(String),
    Absent,
    Unknown,
}

pub fn find(git: &Git, head: &str, work: &Work<'_>) -> Result<Finding, GitError> {
    let whole = format!("{}^{{commit}}", work.commit);
    let Some(commit) = git.resolve(&whole)? else {
        // It was never fetched, or was rebased before it was merged.
        let since = work
            .saved
            .map(|saved| format!("--since=@{} +0000", saved.timestamp() + 1));
        let merge = since.map(|since| merge_of(git, work.branch, head, &since));
        return Ok(merge
            .transpose()?
            .flatten()
            .map_or(Finding::Unknown, Finding::In));
    };
    let proof = match work.at_fork {
        true => merge_of(git, work.branch, head, &format!("^{commit}"))?,
        false => is_ancestor(git, &commit, head)?.then(|| commit.clone()),
    };
    if let Some(proof) = proof {
        return Ok(Finding::In(proof));
    }

    let (mut ends, tips) = (Vec::new(), tips_of(git, work.branch)?);
    for tip in tips.iter().filter(|tip| **tip != commit) {
        let has_the_work = match work.at_fork {
            true => !is_ancestor(git, tip, &commit)?,
            false => carries(git, tip, &commit)?,
        };
        ends.extend(has_the_work.then_some(tip));
    }
    // With no commit to show for the work, it can be missing here but cannot be found.
    let is_uncommitted = work.at_fork && ends.is_empty();
    ends.extend((is_uncommitted || !work.at_fork).then_some(&commit));

    // A branch also moves when it takes in other branches' commits, which are not its work.
    let own = match work.at_fork && !is_uncommitted {
        true => made_on(git, work.branch)?,
        false => HashSet::new(),
    };
    let has_own = |end: &str| {
        let later = git.output(&["log", LIKENESS, end, "--not", &commit, "--"])?;
        Ok::<bool, GitError>(later.lines().any(|it| own.contains(it)))
    };
    let may_have_own = |end: &str| match own.is_empty() {
        true => Ok(!is_ancestor(git, end, &commit)?),
        false => has_own(end),
    };

    let mut finding = Finding::Absent;
    for end in ends {
        // There is none in a shallow clone that ends too early.
        let Some(base) = git.answer(&["merge-base", end, head])? else {
            finding = Finding::Unknown;
            continue;
        };
        let trace = match base == *end {
            true if work.at_fork && !has_own(end)? => Trace::Most,
            true => Trace::Whole(base.clone()),
            false => patch::trace(git, &base, end, head)?,
        };
        match trace {
            Trace::Whole(proof) if !is_uncommitted => return Ok(Finding::In(proof)),
            Trace::Whole(_) | Trace::Most => finding = Finding::Unknown,
            // Commits that this clone has lost may have rewritten the lines before a squash.
            Trace::Little if tips.is_empty() => finding = Finding::Unknown,
            // The branch's first commits may be among those that are here.
            _ if work.at_fork && may_have_own(&base)? => finding = Finding::Unknown,
            Trace::Little | Trace::None => {}
        }
    }
    Ok(finding)
}

fn is_ancestor(git: &Git, commit: &str, of: &str) -> Result<bool, GitError> {
    Ok((git.answer(&["merge-base", "--is-ancestor", commit, of])?).is_some())
}

/// A merge that names the branch, as those of git and of the forges do.
fn merge_of(git: &Git, branch: &str, head: &str, limit: &str) -> Result<Option<String>, GitError> {
    let merges = git.output(&["log", "--merges", "--format=%H %s", head, limit, "--"])?;
    let names_it = |merge: &&str| {
        let words = Vec::from_iter(merge.split(' ').skip(1).map(|it| it.trim_matches('\'')));
        match words[..] {
            // Only these put a remote or an owner before the name.
            ["Merge", "remote-tracking", "branch", name, ..]
            | ["Merge", "pull", "request", _, "from", name] => {
                name.split_once('/').is_some_and(|it| it.1 == branch)
            }
            _ => (words.windows(2))
                .any(|pair| matches!(pair, ["branch" | "from" | "in", name] if *name == branch)),
        }
    };
    let merge = merges.lines().rfind(names_it);
    Ok(merge.and_then(|line| Some(line.split_once(' ')?.0.to_owned())))
}

/// The likenesses of the commits that this clone has made on the branch. The branch's own reflog
/// goes when it is deleted, and then only that of `HEAD` tells.
fn made_on(git: &Git, branch: &str) -> Result<HashSet<String>, GitError> {
    let (local, format) = (format!("refs/heads/{branch}"), format!("{LIKENESS}%x00%gs"));
    let mut made = HashSet::new();
    for log in [&local, "HEAD", "main-worktree/HEAD"] {
        let moves = git.reflog(log, &format)?;
        let mut is_on_it = log == local;
        for (likeness, why) in moves.lines().rev().flat_map(|it| it.split_once('\0')) {
            if why.starts_with("commit") {
                made.extend(is_on_it.then(|| likeness.to_owned()));
            } else if why.starts_with("checkout: ") || why.contains("): returning to ") {
                is_on_it = (why.rsplit(' ').next()).is_some_and(|to| to == branch || to == local);
            }
        }
    }
    Ok(made)
}

/// Where the branch is, here and on the remotes. For a deleted one, where it was last left.
fn tips_of(git: &Git, branch: &str) -> Result<Vec<String>, GitError> {
    let (local, remote) = (
        format!("refs/heads/{branch}"),
        format!("refs/remotes/*/{branch}"),
    );
    let format = "--format=%(objectname) %(refname)";
    let listed = git.output(&["for-each-ref", format, &local, &remote])?;
    let references = listed.lines().filter_map(|line| line.split_once(' '));
    // A pattern also matches the branches in a folder of that name.
    let tips = references.filter(|(_, name)| name.ends_with(&format!("/{branch}")));
    let mut tips: Vec<String> = tips.map(|(tip, _)| tip.to_owned()).collect();
    let left = format!("checkout: moving from {branch} to ");
    let renamed = format!("Branch: renamed {local} to ");
    for head in ["HEAD", "main-worktree/HEAD"] {
        if !tips.is_empty() {
            break;
        }
        let moves = git.reflog(head, "--format=%H %gs")?;
        let mut moves = moves.lines().filter_map(|line| line.split_once(' '));
        // Newest first, so the next entry says where HEAD was before the move.
        match moves.find(|(_, why)| why.starts_with(&left) || why.starts_with(&renamed)) {
            Some((_, why)) if let Some(new_name) = why.strip_prefix(&renamed) => {
                tips.extend(git.resolve(new_name)?);
            }
            _ => tips.extend(moves.next().map(|(tip, _)| tip.to_owned())),
        }
    }
    tips.dedup();
    Ok(tips)
}

/// Whether the history of `tip` has the commit, or what an amend or a rebase made of it.
fn carries(git: &Git, tip: &str, commit: &str) -> Result<bool, GitError> {
    let own = git.output(&["log", "-1", LIKENESS, commit, "--"])?;
    let later = git.output(&["log", LIKENESS, tip, "--not", &format!("{commit}^@"), "--"])?;
    Ok(later.lines().any(|line| line == own.trim_end_matches('\n')))
}
