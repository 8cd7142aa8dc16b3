//! Reads what `git log` and `git diff` print with [`FORMAT`].

/// A commit's times and its parents follow byte 1, and every field ends with a NUL.
pub const FORMAT: [&str; 5] = [
    "-z",
    "-M",
    "--name-status",
    "--no-color",
    "--format=%x01%at %ct %p",
];

/// What one commit did to one file.
#[derive(Debug, PartialEq)]
pub struct FileChange<'a> {
    pub path: &'a str,
    pub renamed_from: Option<&'a str>,
    /// It did more than move the file.
    pub is_edit: bool,
    /// `None` for a change that is only staged.
    pub times: Option<Times>,
    /// The commit has none, or is where a shallow clone ends.
    pub lacks_parents: bool,
}

/// In seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    pub authored: i64,
    pub committed: i64,
}

/// In git's order. The output may be cut anywhere.
pub fn parse(printed: &str) -> Vec<FileChange<'_>> {
    let whole = printed.rsplit_once('\0').unwrap_or_default().0;
    let (mut fields, mut changes, mut times) = (whole.split('\0'), Vec::new(), None);
    let mut lacks_parents = false;
    while let Some(status) = fields.next().map(str::trim) {
        if let Some(commit) = status.strip_prefix('\u{1}') {
            let mut words = commit.split(' ');
            let mut time = || words.next()?.parse().ok();
            times = time().zip(time()).map(|(authored, committed)| Times {
                authored,
                committed,
            });
            lacks_parents = words.next().is_none();
            continue;
        }
        let renamed_from = status.starts_with('R').then(|| fields.next()).flatten();
        changes.extend(fields.next().map(|path| FileChange {
            path,
            renamed_from,
            is_edit: status != "R100",
            times,
            lacks_parents,
        }));
    }
    changes
}
