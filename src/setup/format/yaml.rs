//! YAML. Its parser drops comments, so this goes by lines and indentation, which covers the block
//! style that config files use. The caller parses the result, and so catches the rest.

use std::ops::Range;

use serde_json::Value;

use super::value_at;
use crate::setup::Error;

pub fn parse(text: &str) -> Result<Value, Error> {
    yaml_serde::from_str(text).map_err(|error| match error.location() {
        Some(place) => Error::Syntax {
            line: place.line(),
            column: place.column(),
        },
        None => Error::Layout,
    })
}

pub fn rewrite(text: &str, differences: &[Vec<&str>], new: &Value) -> Option<String> {
    differences
        .iter()
        .try_fold(text.to_owned(), |text, keys| set(&text, keys, new))
}

/// Makes the text agree with `new` at `keys`.
fn set(text: &str, keys: &[&str], new: &Value) -> Option<String> {
    let mut lines: Vec<&str> = text.split_terminator('\n').collect();
    let mut block = 0..lines
        .iter()
        .position(|line| line.trim_end() == "...")
        .unwrap_or(lines.len());
    for (depth, key) in keys.iter().enumerate() {
        let first = lines
            .get(block.clone())?
            .iter()
            .find(|line| is_content(line));
        let margin = first.map_or(2 * depth, |line| indentation(line));
        let (place, comment) = match find(&lines, block.clone(), margin, key) {
            None => (block.end..block.end, ""),
            Some((place, value, comment)) => {
                if depth + 1 < keys.len() {
                    if value.is_empty() || (value.starts_with('&') && !value.contains(' ')) {
                        block = place.start + 1..place.end;
                        continue;
                    }
                    // Flow style is written anew, which would lose the comments inside it.
                    if lines
                        .get(place.start + 1..place.end)?
                        .iter()
                        .any(|line| line.contains(" #"))
                    {
                        return None;
                    }
                }
                (place, comment)
            }
        };
        let value = value_at(new, keys.get(..=depth)?);
        let written = value.map(|value| write(key, value, margin, comment));
        lines.splice(place, written.as_deref());
        return Some(lines.iter().flat_map(|line| [line, "\n"]).collect());
    }
    None
}

/// The lines of `key` and its value, and the value and comment that stand on the first of them.
fn find<'a>(
    lines: &[&'a str],
    block: Range<usize>,
    margin: usize,
    key: &str,
) -> Option<(Range<usize>, &'a str, &'a str)> {
    let spellings = [key.to_owned(), format!("\"{key}\""), format!("'{key}'")];
    let mut rest = block.clone().zip(lines.get(block)?);
    let (start, after_key) = rest.find_map(|(number, line)| {
        let line = line.get(margin..).filter(|_| indentation(line) == margin)?;
        let after = spellings
            .iter()
            .find_map(|key| line.strip_prefix(key)?.trim_start().strip_prefix(':'));
        Some((number, after?))
    })?;
    let is_inside = |line: &str| indentation(line) > margin || line.trim_start().starts_with("- ");
    let following = rest.take_while(|(_, line)| !is_content(line) || is_inside(line));
    let inside = following.filter(|(_, line)| !line.trim().is_empty() && is_inside(line));
    let end = inside.last().map_or(start, |(number, _)| number) + 1;
    let (value, comment) = split_comment(after_key);
    // Comments under a key with no value are not part of it.
    let is_bare = !lines
        .get(start + 1..end)?
        .iter()
        .any(|line| is_content(line));
    Some((
        start..if is_bare { start + 1 } else { end },
        value.trim(),
        comment,
    ))
}

/// A `#` inside quotes starts no comment, and the parser knows best which those are.
fn split_comment(text: &str) -> (&str, &str) {
    const MOST_TRIES: usize = 16;
    let splits = text
        .match_indices(" #")
        .filter_map(|(at, _)| text.split_at_checked(at));
    splits
        .take(MOST_TRIES)
        .find(|(value, _)| parse(value).is_ok())
        .unwrap_or((text, ""))
}

fn write(key: &str, value: &Value, margin: usize, comment: &str) -> String {
    let is_plain = key
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    let key = if is_plain {
        key.to_owned()
    } else {
        flow(&key.into())
    };
    match value.as_object().filter(|members| !members.is_empty()) {
        Some(members) => {
            let members = members
                .iter()
                .map(|(key, value)| write(key, value, margin + 2, ""));
            format!(
                "{:margin$}{key}:{comment}\n{}",
                "",
                members.collect::<Vec<_>>().join("\n")
            )
        }
        None => format!("{:margin$}{key}: {}{comment}", "", flow(value)),
    }
}

/// JSON is YAML, once the characters that YAML forbids or takes for line breaks are escaped.
fn flow(value: &Value) -> String {
    let escaped = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    value.to_string().chars().map(escaped).collect()
}

fn is_content(line: &str) -> bool {
    !matches!(line.trim().chars().next(), None | Some('#' | '%')) && !line.starts_with("---")
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
