//! The words of a text that may be names of files, or identifiers in code.

const MAX_NAME_BYTES: usize = 300;

/// In order, each once, without a line number or other place inside the file.
pub fn mentioned_paths(text: &str) -> Vec<&str> {
    // Only backticks tell where a name with spaces ends.
    let quoted = quoted_spans(text).filter(|span| span.contains(' ') && span.contains('/'));
    let words = text.split(|c: char| c.is_whitespace() || "`\"'«»“”<>,;|*=—–".contains(c));
    let words = words.flat_map(|word| word.split("]("));
    let paths = words
        .filter(|word| !word.contains("://"))
        .map(without_surroundings);
    distinct(paths.filter(|word| may_be_path(word)).chain(quoted))
}

/// What stands alone in backticks, and whatever is spelled as only code is: `snake_case`,
/// `camelCase` or `call()`.
pub fn mentioned_identifiers(text: &str) -> Vec<&str> {
    let alone = quoted_spans(text).filter(|span| !span.contains([' ', '/']));
    let is_code = |word: &&str| {
        word.trim_matches('_').contains('_')
            || (word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase))
    };
    let calls = text
        .match_indices("()")
        .filter_map(|(at, _)| text.get(..at)?.rsplit(|c| !is_part_of_identifier(c)).next());
    let words = text.split_whitespace().filter(|word| !word.contains('/'));
    let words = words.flat_map(identifiers).filter(is_code);
    let all = alone.flat_map(identifiers).chain(words).chain(calls);
    distinct(all.filter(|word| word.len() > 2 && !word.starts_with(char::is_numeric)))
}

/// Whether the code has this as a whole word.
pub fn has_identifier(code: &str, identifier: &str) -> bool {
    code.match_indices(identifier).any(|(at, _)| {
        let before = code.get(..at).unwrap_or_default();
        let after = code.get(at + identifier.len()..).unwrap_or_default();
        !before.ends_with(is_part_of_identifier) && !after.starts_with(is_part_of_identifier)
    })
}

/// Whether `end` is the path, or its last parts.
pub fn path_ends_with(path: &str, end: &str) -> bool {
    (path.strip_suffix(end)).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

fn quoted_spans(text: &str) -> impl Iterator<Item = &str> {
    (text.lines()).flat_map(|line| line.split('`').skip(1).step_by(2))
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_part_of_identifier(c))
}

fn is_part_of_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `(src/db.rs:12).` gives `src/db.rs`, and `C:\db.rs` stays.
fn without_surroundings(word: &str) -> &str {
    let word = word.trim_start_matches(['(', '[', '{', '@']);
    let place = (word.match_indices([':', '#'])).find(|(at, _)| *at > 1);
    let word = place.and_then(|(at, _)| word.get(..at)).unwrap_or(word);
    word.trim_end_matches(['.', ')', ']', '}', '!', '?', '…'])
        .trim_start_matches("./")
}

fn may_be_path(word: &str) -> bool {
    let has_extension = word.rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_abbreviation = ["e.g", "i.e"].contains(&word);
        !is_abbreviation
            && !stem.ends_with('.')
            && extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    });
    let is_build_file = word.ends_with("file") && word.starts_with(char::is_uppercase);
    let has_folder = word.contains(['/', '\\']) && word.contains(char::is_alphabetic);
    has_extension || is_build_file || has_folder
}

fn distinct<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    words
        .filter(|word| word.len() <= MAX_NAME_BYTES && seen.insert(*word))
        .collect()
}
