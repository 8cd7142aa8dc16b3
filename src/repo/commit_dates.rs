//! When files were written, by git's history. A clone or a checkout gives every file a new time.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};

use super::{WorkTree, changes, git};

/// More would not fit on a command line, so their top folders are asked about.
const MAX_PATHS: usize = 100;

impl WorkTree {
    /// The author's date of the last commit that changed each file's text. A file that has been
    /// edited since has none. `names` are the files' present and earlier ones.
    pub fn when_committed<'a>(
        &self,
        names: impl Iterator<Item = &'a str>,
        wait: Duration,
    ) -> HashMap<String, DateTime<Utc>> {
        let mut paths: BTreeSet<&str> = names.collect();
        if paths.len() > MAX_PATHS {
            paths = paths
                .iter()
                .map(|name| name.split_once('/').map_or(".", |(top, _)| top))
                .collect();
        }
        let (paths, deadline) = (Vec::from_iter(paths), Instant::now() + wait);
        let ask = |command: &[&str]| {
            let arguments = [
                &["--literal-pathspecs"],
                command,
                &changes::FORMAT,
                &["HEAD", "--"],
                &paths,
            ]
            .concat();
            git::output_so_far(self.root(), &arguments, deadline)
        };
        let mut dates = HashMap::new();
        let Some((uncommitted, true)) = (!paths.is_empty()).then(|| ask(&["diff"])) else {
            return dates;
        };
        let history = ask(&["log", "--no-follow"]).0;
        // Newest first, so a name is met before the one that it was renamed from.
        let mut present_names: HashMap<&str, &str> = HashMap::new();
        let mut last_edits: HashMap<&str, Option<i64>> = HashMap::new();
        for change in [&uncommitted, &history]
            .into_iter()
            .flat_map(|printed| changes::parse(printed))
        {
            let name = present_names
                .get(change.path)
                .copied()
                .unwrap_or(change.path);
            present_names.extend(change.renamed_from.map(|earlier| (earlier, name)));
            if change.is_edit {
                last_edits.entry(name).or_insert(change.authored);
            }
        }
        for (name, seconds) in last_edits {
            dates.extend(
                seconds
                    .and_then(DateTime::from_timestamp_secs)
                    .map(|date| (name.to_owned(), date)),
            );
        }
        dates
    }
}
