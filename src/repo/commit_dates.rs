//! When files were written, by git's history. A clone or a checkout gives every file a new time.

use std::collections::{BTreeSet, HashMap};

use chrono::{DateTime, Utc};

use super::changes;
use super::git::{Git, GitError};
use super::health::is_shallow;

/// More would not fit on a command line, so their top folders are asked about.
const MAX_PATHS: usize = 100;

/// The author's date of the last commit that changed each file's text. A file has none if it has
/// been edited since, or if that commit is past the end of a shallow clone. `names` are the files'
/// present and earlier ones.
pub fn when_committed<'a>(
    git: &Git,
    names: impl Iterator<Item = &'a str>,
) -> Result<HashMap<String, DateTime<Utc>>, GitError> {
    let mut paths: BTreeSet<&str> = names.collect();
    if paths.is_empty() {
        return Ok(HashMap::new());
    } else if paths.len() > MAX_PATHS {
        let top = |name: &&'a str| name.split_once('/').map_or(".", |(top, _)| top);
        paths = paths.iter().map(top).collect();
    }
    let paths = Vec::from_iter(paths);
    let on_paths =
        |command: &[&'a str]| [&["--literal-pathspecs"], command, &["--"], &paths].concat();
    let changed_by =
        |command: &[&'a str]| on_paths(&[command, &changes::FORMAT, &["HEAD"]].concat());
    let edited = (git.without_filters()?).output(&on_paths(&["ls-files", "-z", "--modified"]))?;
    let staged = git.output(&changed_by(&["diff-index", "--cached"]))?;
    let is_shallow = is_shallow(git)?;
    let history = git.output_so_far(&changed_by(&["log"])).0;

    // Newest first, so a name is met before the one that it was renamed from.
    let mut present_names: HashMap<&str, &str> = HashMap::new();
    let mut last_edits: HashMap<&str, Option<i64>> =
        edited.split('\0').map(|name| (name, None)).collect();
    for change in [&staged, &history]
        .into_iter()
        .flat_map(|printed| changes::parse(printed))
    {
        let name = present_names
            .get(change.path)
            .copied()
            .unwrap_or(change.path);
        present_names.extend(change.renamed_from.map(|earlier| (earlier, name)));
        if change.is_edit {
            // The commit at which a shallow clone ends seems to add every file.
            let authored = (change.times.map(|it| it.authored))
                .filter(|_| !(is_shallow && change.lacks_parents));
            last_edits.entry(name).or_insert(authored);
        }
    }
    let dated = |(name, seconds): (&str, Option<i64>)| {
        Some((name.to_owned(), DateTime::from_timestamp_secs(seconds?)?))
    };
    Ok(last_edits.into_iter().filter_map(dated).collect())
}
