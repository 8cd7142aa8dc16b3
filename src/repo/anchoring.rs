//! Ties a new note to the commit, the branch and the files that it speaks of.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::checkout::Checkout;
use super::mainline::COMMIT_DIGITS;
use super::workplace::Workplace;
use crate::note::Anchors;
use crate::text::mentions::{
    has_identifier, mentioned_identifiers, mentioned_paths, path_ends_with,
};

/// They travel in the note's header.
pub const MAX_FILES: usize = 16;
const MAX_IDENTIFIERS: usize = 12;
/// How many of a long text's words are looked up.
const MAX_MENTIONS: usize = 64;
const GIT_WAIT: Duration = Duration::from_millis(500);

/// `listed` are files that the author adds. There are no anchors outside a repository, and the
/// error is a listed path that leads out of it.
pub fn anchors(
    workplace: &Workplace,
    text: &str,
    listed: &[String],
) -> Result<Option<Anchors>, String> {
    let mut mentions: Vec<&str> = listed.iter().map(String::as_str).collect();
    mentions.extend(mentioned_paths(text).into_iter().take(MAX_MENTIONS));
    let Some(checkout) = checkout_for(workplace, &mentions, listed.first()) else {
        return Ok(None);
    };
    let (tree, mut files) = (&checkout.work_tree, Vec::<String>::new());
    for (place, found) in files_named(workplace, &checkout, &mentions)
        .into_iter()
        .enumerate()
    {
        let as_listed = |path: &String| {
            name_of(workplace, &checkout, &tree.root().join(path)).ok_or(path.clone())
        };
        let listed = || listed.get(place).map(as_listed);
        let file = found.map(Ok).or_else(listed).transpose()?;
        files.extend(file.filter(|file| !files.contains(file)));
    }
    files.truncate(MAX_FILES);

    let code: Vec<String> = files.iter().filter_map(|file| tree.code_of(file)).collect();
    let identifiers = (mentioned_identifiers(text).into_iter())
        .filter(|word| !files.iter().any(|file| has_identifier(file, word)))
        .take(MAX_MENTIONS)
        .filter(|word| code.iter().any(|code| has_identifier(code, word)));
    let head = Some(checkout.head(GIT_WAIT)).filter(|head| head.is_current);
    let head = head.map(|head| head.answer).unwrap_or_default();
    let at_fork = head.is_at_fork(&checkout.identity, &checkout.git(GIT_WAIT));
    Ok(Some(Anchors {
        commit: (head.commit.as_ref()).map(|hash| hash.chars().take(COMMIT_DIGITS).collect()),
        branch: head.branch.clone(),
        at_fork: at_fork.unwrap_or(false),
        identifiers: identifiers
            .take(MAX_IDENTIFIERS)
            .map(str::to_owned)
            .collect(),
        files,
        repository: Some(checkout.project.clone()),
        ..Anchors::default()
    }))
}

/// The author's own, unless a file is in another of its worktrees, or the first one listed is in
/// another repository.
fn checkout_for(
    workplace: &Workplace,
    mentions: &[&str],
    first_listed: Option<&String>,
) -> Option<Arc<Checkout>> {
    let (folder, own) = (workplace.folder()?, workplace.checkout());
    let existing = |mention: &str| Some(folder.join(mention)).filter(|path| path.is_file());
    let other_worktree = |path: PathBuf| {
        let (found, own) = (of_project(workplace, own?, &path)?, own?);
        (found.work_tree.root() != own.work_tree.root()).then_some(found)
    };
    let other_repository = || {
        let is_outside = |path: &PathBuf| own.is_none_or(|it| it.work_tree.name_of(path).is_none());
        workplace.checkout_at(&existing(first_listed?).filter(is_outside)?)
    };
    (mentions
        .iter()
        .find_map(|mention| other_worktree(existing(mention)?)))
    .or_else(other_repository)
    .or(own.cloned())
}

/// The checkout of the same project as `like` that holds a path.
fn of_project(workplace: &Workplace, like: &Checkout, path: &Path) -> Option<Arc<Checkout>> {
    let inner = workplace.checkout_at(path)?;
    (inner
        .with_superprojects()
        .find(|it| it.project == like.project))
    .cloned()
}

/// A file has the same name in every worktree.
fn name_of(workplace: &Workplace, checkout: &Checkout, path: &Path) -> Option<String> {
    let holder = of_project(workplace, checkout, path);
    holder
        .as_deref()
        .unwrap_or(checkout)
        .work_tree
        .name_of(path)
}

/// For each mention, the file at that path, or the only one whose path ends so. One that git
/// ignores does not count: it would be missing from every other checkout.
fn files_named(
    workplace: &Workplace,
    checkout: &Checkout,
    mentions: &[&str],
) -> Vec<Option<String>> {
    let tree = &checkout.work_tree;
    let at_path = |mention: &&str| {
        let bases = workplace.folder().into_iter().chain([tree.root()]);
        let path = bases
            .map(|base| base.join(mention))
            .find(|path| path.is_file())?;
        name_of(workplace, checkout, &path)
    };
    let ask = |command: &[&str], operands: Vec<&str>| {
        let arguments = [command, &["--"], &operands].concat();
        let printed =
            (!operands.is_empty()).then(|| checkout.git(GIT_WAIT).output(&arguments).ok());
        printed.flatten().unwrap_or_default()
    };
    let found: Vec<Option<String>> = mentions.iter().map(at_path).collect();
    let existing = found.iter().flatten().map(String::as_str).collect();
    // Reading a large repository's index would cost many times the save.
    let ignored = ask(&["check-ignore", "--no-index"], existing);
    let unplaced = mentions
        .iter()
        .zip(&found)
        .filter(|(_, file)| file.is_none());
    let patterns = unplaced.filter(|(mention, _)| may_end_a_path(mention));
    let patterns: Vec<String> = patterns
        .map(|(mention, _)| format!("*/{mention}"))
        .collect();
    let patterns = patterns.iter().map(String::as_str).collect();
    let tracked = ask(&["ls-files", "--recurse-submodules"], patterns);
    let by_end = |mention: &str| {
        let mut fitting =
            (tracked.lines()).filter(|file| path_ends_with(file, mention) && tree.has(file));
        fitting
            .next()
            .filter(|_| fitting.next().is_none())
            .map(str::to_owned)
    };
    (mentions.iter().zip(found))
        .map(|(mention, file)| file.or_else(|| by_end(mention)))
        .map(|file| file.filter(|file| !ignored.lines().any(|line| line == file)))
        .collect()
}

/// Git is not started for `and/or`, and would refuse all patterns for one that leads outside.
fn may_end_a_path(mention: &str) -> bool {
    let names_a_file = mention.contains('.') || mention.ends_with("file");
    names_a_file && !mention.contains("..") && !mention.starts_with('/')
}
