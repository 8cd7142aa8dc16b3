//! Our lines in `CLAUDE.md` or `AGENTS.md`, between two markers.

use super::Error;

const START: &str = "<!-- lightrag-memory:start -->";
const END: &str = "<!-- lightrag-memory:end -->";

/// Lines that are there already stay as they are: the user may have reworded them.
pub fn add(text: &str, lines: &str) -> String {
    if text.contains(START) {
        return text.to_owned();
    }
    let gap = match text {
        "" => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    format!("{text}{gap}{START}\n{lines}\n{END}\n")
}

pub fn remove(text: &str) -> Result<String, Error> {
    let Some((before, rest)) = text.split_once(START) else {
        return Ok(text.to_owned());
    };
    let (_, after) = rest.split_once(END).ok_or(Error::Layout)?;
    let without_gap = before
        .strip_suffix('\n')
        .filter(|before| before.ends_with('\n'));
    Ok([
        without_gap.unwrap_or(before),
        after.strip_prefix('\n').unwrap_or(after),
    ]
    .concat())
}
