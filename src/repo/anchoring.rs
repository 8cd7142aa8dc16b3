//! Ties a new note to the commit, the branch and the files that it speaks of.

use std::fs;
use std::path::Path;

use super::WorkTree;
use crate::note::Anchors;
use crate::text::mentions::{
    has_identifier, mentioned_identifiers, mentioned_paths, path_ends_with,
};

/// They travel in the note's header.
pub const MAX_FILES: usize = 16;
const MAX_IDENTIFIERS: usize = 12;
/// How many of a long text's words are looked up.
const MAX_MENTIONS: usize = 64;
const MAX_CODE_BYTES: u64 = 1 << 20;
const COMMIT_DIGITS: usize = 12;

impl WorkTree {
    /// `listed` are files that the author adds, and `folder` is where the author works. The error
    /// is a listed path that leads outside the repository.
    pub fn anchors(&self, folder: &Path, text: &str, listed: &[String]) -> Result<Anchors, String> {
        let mut mentions: Vec<&str> = listed.iter().map(String::as_str).collect();
        mentions.extend(mentioned_paths(text).into_iter().take(MAX_MENTIONS));
        let mut files: Vec<String> = Vec::new();
        for (place, found) in self.files_named(folder, &mentions).into_iter().enumerate() {
            let as_listed =
                |path: &String| self.name_of(&self.root().join(path)).ok_or(path.clone());
            let listed = || listed.get(place).map(as_listed);
            let file = found.map(Ok).or_else(listed).transpose()?;
            files.extend(file.filter(|file| !files.contains(file)));
        }
        files.truncate(MAX_FILES);

        let code: Vec<String> = files.iter().filter_map(|file| self.code_of(file)).collect();
        let identifiers = (mentioned_identifiers(text).into_iter())
            .filter(|word| !files.iter().any(|file| has_identifier(file, word)))
            .take(MAX_MENTIONS)
            .filter(|word| code.iter().any(|code| has_identifier(code, word)));
        let head = self.head();
        Ok(Anchors {
            commit: head
                .commit
                .map(|hash| hash.chars().take(COMMIT_DIGITS).collect()),
            branch: head.branch,
            identifiers: identifiers
                .take(MAX_IDENTIFIERS)
                .map(str::to_owned)
                .collect(),
            files,
            ..Anchors::default()
        })
    }

    /// `None` for a link, which may lead outside, and for what is too large to read in passing.
    pub fn code_of(&self, file: &str) -> Option<String> {
        let path = self.path_of(file)?;
        let found = path.symlink_metadata().ok()?;
        let bytes = (found.is_file() && found.len() <= MAX_CODE_BYTES).then(|| fs::read(path));
        Some(String::from_utf8_lossy(&bytes?.ok()?).into_owned())
    }

    /// For each mention, the file at that path, or the only one whose path ends so. One that git
    /// ignores does not count: it would be missing from every other checkout.
    fn files_named(&self, folder: &Path, mentions: &[&str]) -> Vec<Option<String>> {
        let at_path = |mention: &&str| {
            let mut paths = [folder, self.root()]
                .into_iter()
                .map(|base| base.join(mention));
            self.name_of(&paths.find(|path| path.is_file())?)
        };
        let found: Vec<Option<String>> = mentions.iter().map(at_path).collect();
        let existing: Vec<String> = found.iter().flatten().cloned().collect();
        // Reading a large repository's index would cost many times the save.
        let ignored = self.ask(&["check-ignore", "--no-index"], &existing);
        let unplaced = mentions
            .iter()
            .zip(&found)
            .filter(|(_, file)| file.is_none());
        let patterns = unplaced.filter(|(mention, _)| may_end_a_path(mention));
        let patterns: Vec<String> = patterns
            .map(|(mention, _)| format!("*/{mention}"))
            .collect();
        let tracked = self.ask(&["ls-files"], &patterns);
        let by_end = |mention: &str| {
            let mut fitting =
                (tracked.iter()).filter(|file| path_ends_with(file, mention) && self.has(file));
            fitting.next().filter(|_| fitting.next().is_none()).cloned()
        };
        (mentions.iter().zip(found))
            .map(|(mention, file)| file.or_else(|| by_end(mention)))
            .map(|file| file.filter(|file| !ignored.contains(file)))
            .collect()
    }
}

/// Git is not started for `and/or`, and would refuse all patterns for one that leads outside.
fn may_end_a_path(mention: &str) -> bool {
    let names_a_file = mention.contains('.') || mention.ends_with("file");
    names_a_file && !mention.contains("..") && !mention.starts_with('/')
}
