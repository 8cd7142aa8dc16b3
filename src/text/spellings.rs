//! The other ways in which a note may spell a number that a query names.

/// What stands between the parts of `3.12.4` in a term.
const DIGIT_JOINER: char = '·';
/// Files are numbered like `0025-cache.md`.
const WIDEST_PADDING: usize = 5;

/// `25` with leading zeros.
pub fn padded_numbers(term: &str) -> impl Iterator<Item = String> {
    let widths = (term.len() + 1..=WIDEST_PADDING).filter(|_| is_number(term));
    widths.map(move |width| format!("{term:0>width$}"))
}

/// For `3.12`, what the terms of `3.12.4` and its like start with.
pub fn longer_versions(term: &str) -> Option<String> {
    (term.contains(DIGIT_JOINER)).then(|| format!("{term}{DIGIT_JOINER}"))
}

/// Whether a note's `word` is the query's `term`, in one of these spellings or its own.
pub(super) fn spells(word: &str, term: &str) -> bool {
    let is_padding = |start: &str| start.bytes().all(|byte| byte == b'0');
    word == term
        || (is_number(term)
            && word.len() <= WIDEST_PADDING
            && word.strip_suffix(term).is_some_and(is_padding))
        || (term.contains(DIGIT_JOINER)
            && (word.strip_prefix(term)).is_some_and(|rest| rest.starts_with(DIGIT_JOINER)))
}

pub(super) fn is_number(term: &str) -> bool {
    term.bytes().all(|byte| byte.is_ascii_digit())
}
