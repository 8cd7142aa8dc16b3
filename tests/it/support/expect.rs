//! Assertions on replies that show the whole reply when they fail.

#[track_caller]
pub fn says(reply: &str, parts: &[&str]) {
    for part in parts {
        assert!(reply.contains(part), "{part:?} is missing from:\n{reply}");
    }
}

#[track_caller]
pub fn omits(reply: &str, parts: &[&str]) {
    for part in parts {
        assert!(!reply.contains(part), "{part:?} must not be in:\n{reply}");
    }
}

/// A search reply's first line.
pub fn header(reply: &str) -> &str {
    reply.lines().next().unwrap_or_default()
}

/// The label of the note with this id in a search reply.
#[track_caller]
pub fn label<'a>(reply: &'a str, id: &str) -> &'a str {
    let is_label = |line: &&str| line.starts_with('[') && line.contains(&format!("id {id}"));
    let found = reply.lines().find(is_label);
    found.unwrap_or_else(|| panic!("no note {id} in:\n{reply}"))
}
