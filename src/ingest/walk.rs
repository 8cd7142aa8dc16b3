//! Finds the files to import, and names each in a way that holds on every machine.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use unicode_normalization::UnicodeNormalization;

use super::{Failure, Place, Problem};
use crate::note::Project;
use crate::repo;

const DOCUMENT_EXTENSIONS: [&str; 5] = ["md", "markdown", "mdx", "txt", "text"];

#[derive(Default)]
pub struct Found {
    pub files: Vec<File>,
    /// Links and files of other types inside the folders.
    pub passed_over: u64,
    pub failures: Vec<Failure>,
}

pub struct File {
    /// As the user would spell it.
    pub shown: PathBuf,
    pub path: PathBuf,
    pub source: String,
    /// That of the repository around it.
    pub project: Option<Project>,
}

/// A path that is named is taken even if it is hidden or ignored.
pub fn find(paths: &[PathBuf]) -> Found {
    let home = etcetera::home_dir()
        .ok()
        .and_then(|home| home.canonicalize().ok());
    let mut finder = Finder {
        home,
        ..Finder::default()
    };
    for shown in paths {
        match shown.canonicalize() {
            Ok(path) if path.is_dir() => finder.add_folder(shown, &path),
            Ok(path) if path.is_file() => finder.add(shown.clone(), path),
            Ok(_) => finder.fail(shown, Problem::NotAFile),
            Err(error) => finder.fail(shown, error.into()),
        }
    }
    finder.found
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let its = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|extension| its.eq_ignore_ascii_case(extension))
}

#[derive(Default)]
struct Finder {
    found: Found,
    home: Option<PathBuf>,
    seen: HashSet<PathBuf>,
    projects: HashMap<PathBuf, Option<Project>>,
}

impl Finder {
    fn add_folder(&mut self, shown: &Path, folder: &Path) {
        let walk = WalkBuilder::new(folder)
            // Inside a repository this stops at its root, as git does.
            .require_git(repo::root_of(folder).is_some())
            .filter_entry(|entry| entry.file_name() != "node_modules")
            .sort_by_file_name(Ord::cmp)
            .build();
        let mut is_empty = true;
        for entry in walk {
            match entry {
                Err(error) => self.fail(
                    shown,
                    Problem::Unreadable {
                        cause: error.to_string(),
                    },
                ),
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {}
                Ok(entry)
                    if entry.file_type().is_some_and(|kind| kind.is_file())
                        && has_extension(entry.path(), &DOCUMENT_EXTENSIONS) =>
                {
                    let inner = entry.path().strip_prefix(folder).unwrap_or(entry.path());
                    self.add(shown.join(inner), entry.into_path());
                    is_empty = false;
                }
                Ok(_) => self.found.passed_over += 1,
            }
        }
        if is_empty {
            self.fail(shown, Problem::NoDocuments);
        }
    }

    fn add(&mut self, shown: PathBuf, path: PathBuf) {
        if !self.seen.insert(path.clone()) {
            return;
        }
        let root = repo::root_of(&path);
        let under = |base: Option<&Path>| path.strip_prefix(base?).ok().map(with_slashes);
        let source = (under(root))
            .or_else(|| under(self.home.as_deref()).map(|inner| format!("~/{inner}")))
            .unwrap_or_else(|| with_slashes(&path));
        let project = root.and_then(|root| {
            self.projects
                .entry(root.to_owned())
                .or_insert_with(|| {
                    Some(
                        repo::Workplace::new(Some(root.to_owned()), None)
                            .checkout()?
                            .project
                            .clone(),
                    )
                })
                .clone()
        });
        self.found.files.push(File {
            shown,
            path,
            source,
            project,
        });
    }

    fn fail(&mut self, shown: &Path, problem: Problem) {
        let place = Place::of(shown);
        self.found.failures.push(Failure { place, problem });
    }
}

/// macOS spells `й` as two characters, and Windows puts `\\?\` before a canonical path.
fn with_slashes(path: &Path) -> String {
    let spelled = path.to_string_lossy();
    spelled
        .trim_start_matches(r"\\?\")
        .replace(std::path::MAIN_SEPARATOR, "/")
        .nfc()
        .collect()
}
