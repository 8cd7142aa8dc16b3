//! Holds an import's files against their repositories' default branches. A follow shares a file as
//! that branch has it, and keeps what the checkout has made of it as a draft.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use chrono::DateTime;

use super::file::{File, overlap, with_slashes};
use super::options::Options;
use super::problem::{Failure, Place, Problem};
use super::revision::Revision;
use super::walk::{Found, find_absent};
use crate::memory::{Access, Record};
use crate::note::Anchors;
use crate::repo::{self, Mainline};

/// With more, git is quicker to answer for the whole repository.
const MAX_PATHS: usize = 100;

/// `versions` are the notes of earlier imports.
pub fn hold_against_git(
    found: &mut Found,
    versions: &[Record],
    options: &Options,
    access: &Access,
) {
    let shared = versions.iter().filter(|it| !it.note.private);
    let commits: BTreeSet<String> = shared
        .filter_map(|it| it.note.anchors.commit.clone())
        .collect();
    let commits = Vec::from_iter(commits);
    // A repository may have both followed files and others, which go by different commits.
    let mut parts = Vec::new();
    for (root, workplace) in found.repositories.clone() {
        let is_whole = options.shares_only_committed(&root);
        if !is_whole && options.followed_parts.iter().any(|it| overlap(it, &root)) {
            parts.push((root.clone(), workplace.clone(), true));
        }
        parts.push((root, workplace, is_whole));
    }
    for (root, workplace, only_committed) in parts {
        let Some(checkout) = workplace.checkout() else {
            continue;
        };
        let paths = paths_in(&root, found);
        let mainline = Mainline::read(checkout, only_committed, &paths, &commits);
        let has_none = matches!(mainline, Ok(None));
        let mainline = mainline.unwrap_or_else(|error| {
            let (place, cause) = (Place::of(&root), error.to_string());
            let problem = Problem::NoAnswerFromGit { cause };
            found
                .failures
                .extend(only_committed.then_some(Failure { place, problem }));
            None
        });
        let mainline = mainline.map(Arc::new);
        let is_inside = |file: &mut File| {
            repo::root_of(&file.path) == Some(&root)
                && options.shares_only_committed(&file.path) == only_committed
        };
        let mut files: Vec<File> = found.files.extract_if(.., is_inside).collect();
        if let Some(mainline) = mainline.as_ref().filter(|_| only_committed) {
            files.extend(absent_files(&root, mainline, options, access));
        }
        for file in &mut files {
            file.history.checkout = Some(root.to_string_lossy().into_owned());
        }
        if only_committed {
            let here = repo::anchors(&workplace, "", &[])
                .ok()
                .flatten()
                .unwrap_or_default();
            found.no_default_branch += if has_none { files.len() as u64 } else { 0 };
            if let Some(mainline) = &mainline {
                // A branch may lack a followed path, and the default branch may have deleted it.
                let is_on_other_branch = |inner: &str| {
                    versions.iter().any(|Record { note, .. }| {
                        note.anchors.draft_in.is_some()
                            && note.anchors.branch != here.branch
                            && note.repository() == Some(&checkout.project)
                            && Path::new(&note.source).starts_with(inner)
                    })
                };
                let is_explained = |failure: &Failure| {
                    let inner = failure.place.file.strip_prefix(&root).map(with_slashes);
                    matches!(failure.problem, Problem::NotFound | Problem::NoDocuments)
                        && inner.is_ok_and(|inner| {
                            mainline.has_had(&inner) || is_on_other_branch(&inner)
                        })
                };
                let explained = found.failures.extract_if(.., |it| is_explained(it));
                found
                    .named
                    .extend(explained.map(|failure| failure.place.file));
            }
            let split = |file| committed_and_draft(file, mainline.as_deref(), &here);
            files = files.into_iter().flat_map(split).flatten().collect();
        }
        if let Some(mainline) = mainline {
            for file in files.iter_mut().filter(|file| file.draft.is_none()) {
                if file.blob.is_some() || mainline.is_on_disk(&file.source) {
                    file.history.revision = Revision::of(&mainline, &file.source);
                }
            }
            found.mainlines.insert((root, only_committed), mainline);
        }
        found.files.extend(files);
    }
}

/// What the import names in this repository, from its root.
fn paths_in(root: &Path, found: &Found) -> Vec<String> {
    let missing = found.failures.iter().map(|failure| &failure.place.file);
    let inner = (found.named.iter().chain(missing)).filter_map(|path| path.strip_prefix(root).ok());
    // Git knows a name as the disk spells it.
    let spelled = |path: &Path| {
        path.to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    };
    let paths: Vec<String> = inner.map(spelled).collect();
    match paths.len() > MAX_PATHS || found.named.iter().any(|path| root.starts_with(path)) {
        true => Vec::new(),
        false => paths,
    }
}

/// The branch's documents that this checkout lacks.
fn absent_files(root: &Path, mainline: &Mainline, options: &Options, access: &Access) -> Vec<File> {
    let paths = mainline.names().map(|name| root.join(name));
    let absent: BTreeSet<_> = paths
        .filter(|path| options.shares_only_committed(path) && path.symlink_metadata().is_err())
        .collect();
    find_absent(options, access, &absent)
}

/// `here` are the checkout's branch and commit.
fn committed_and_draft(
    mut file: File,
    mainline: Option<&Mainline>,
    here: &Anchors,
) -> [Option<File>; 2] {
    if mainline.is_some_and(|it| it.is_on_disk(&file.source)) {
        return [Some(file), None];
    }
    let is_draft =
        file.state.is_some() && mainline.is_none_or(|it| it.is_changed_here(&file.source));
    let draft = is_draft.then(|| File {
        draft: Some(Anchors {
            draft_in: file.history.checkout.clone(),
            ..here.clone()
        }),
        ..file.clone()
    });
    let change = mainline.and_then(|it| it.last_change(&file.source));
    file.history.committed = change.and_then(|it| DateTime::from_timestamp_secs(it.authored));
    file.history.has_draft = is_draft;
    file.blob = mainline.and_then(|it| it.blob(&file.source));
    [Some(file).filter(|file| file.blob.is_some()), draft]
}
