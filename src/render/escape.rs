//! Keeps other people's text from passing for a part of the reply or acting on a terminal.
//!
//! The reply's own lines start with `[` or are `#` and `##` headings. No line of stored text is
//! shown starting that way.

use super::budget::Size;

/// Anyone's text as one line of at most `max_chars` characters that cannot close a label.
pub fn inline(text: &str, max_chars: usize) -> String {
    let harmless = |c| match c {
        '[' | '［' => '(',
        ']' | '］' => ')',
        '|' | '｜' => '¦',
        other => other,
    };
    one_line(text, max_chars).chars().map(harmless).collect()
}

/// Like [`inline`] with its brackets left alone, for the end of a line.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let words = text
        .split_whitespace()
        .flat_map(|word| " ".chars().chain(word.chars()));
    let mut rest = words.skip(1).map(visible);
    let mut line: String = rest.by_ref().take(max_chars).collect();
    if rest.next().is_some() && line.pop().is_some() {
        line.push('…');
    }
    line
}

/// Stored text as lines of a reply, each with its line break. A line that could pass for the
/// reply's own starts with a backslash; in a closed code fence, with a space, which keeps the
/// code valid. A fence that is never closed is escaped too, or it would swallow the next label.
pub fn quoted(text: &str) -> String {
    let text = text.trim_end().replace("\r\n", "\n");
    let lines = text
        .split(is_line_break)
        .skip_while(|line| line.trim().is_empty());
    let lines: Vec<&str> = lines.collect();
    let mut shown = String::with_capacity(text.len() + 8);
    for (line, fenced) in lines.iter().zip(in_closed_fences(&lines)) {
        let start = line.trim_start_matches(is_invisible);
        if !fenced && (poses_as_ours(start) || fence(line).is_some()) {
            shown.push('\\');
        } else if poses_as_ours(start) && !line.starts_with([' ', '\t']) {
            shown.push(' ');
        }
        shown.extend(line.chars().map(visible));
        shown.push('\n');
    }
    shown
}

/// The most that `text` adds to what [`quoted`] returns, whatever stands around it.
pub fn quoted_size(text: &str) -> Size {
    let (mut size, mut at_line_start) = (Size::default(), true);
    for c in text.chars() {
        size += Size {
            chars: 1,
            bytes: visible(c).len_utf8().max(c.len_utf8()),
        };
        if is_line_break(c) {
            at_line_start = true;
        } else if at_line_start && !is_invisible(c) {
            at_line_start = false;
            size += Size::ascii(usize::from(matches!(
                c,
                '[' | '［' | '#' | '＃' | '`' | '~'
            )));
        }
    }
    size
}

/// The longest start of `text` whose [`quoted_size`] fits, ending with a word where it can.
pub fn quoted_prefix(text: &str, room: Size) -> &str {
    let mut prefix = room.prefix(text);
    let excess = quoted_size(prefix) - room;
    if excess != Size::default() {
        // No character grows to more than three times its bytes, or twice its length.
        let within = (Size::of(prefix) - excess).prefix(prefix);
        let certain = room.divided_by(3).prefix(prefix);
        prefix = if within.len() > certain.len() {
            within
        } else {
            certain
        };
    }
    match prefix.rsplit_once(char::is_whitespace) {
        Some((words, _)) if prefix.len() < text.len() && words.len() > prefix.len() / 2 => words,
        _ => prefix,
    }
}

/// A stand-in for a character that a terminal would obey instead of showing.
pub fn visible(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\t' | '\n' => c,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or('\u{fffd}'),
        // The last two override the direction of writing.
        '\x7f'..='\u{9f}' | '\u{202d}' | '\u{202e}' => '\u{fffd}',
        _ => c,
    }
}

fn poses_as_ours(start: &str) -> bool {
    if let Some(rest) = start.strip_prefix(['[', '［']) {
        let link = rest
            .split_once(']')
            .filter(|(_, after)| after.starts_with('('));
        return link.is_none_or(|(words, _)| words.contains(['|', ':']));
    }
    let rest = start.trim_start_matches(['#', '＃']);
    let level = start
        .chars()
        .take(3)
        .take_while(|c| matches!(c, '#' | '＃'))
        .count();
    // `##Entities` reads as a heading too, while `#include` does not.
    level == 2 || (level == 1 && rest.chars().next().is_none_or(is_invisible))
}

/// For each line, whether it belongs to a code fence that is closed.
fn in_closed_fences(lines: &[&str]) -> Vec<bool> {
    let mut fenced = Vec::with_capacity(lines.len());
    let mut opening = None;
    for (at, line) in lines.iter().enumerate() {
        match (opening, fence(line)) {
            (None, Some(marks)) => opening = Some(marks),
            (None, None) => fenced.push(false),
            (Some(open), Some(marks)) if marks.starts_with(open) && marks == line.trim() => {
                fenced.resize(at + 1, true);
                opening = None;
            }
            (Some(_), _) => {}
        }
    }
    fenced.resize(lines.len(), false);
    fenced
}

/// The marks of a line that opens or closes a code fence.
fn fence(line: &str) -> Option<&str> {
    let start = line.trim_start_matches([' ', '\t']);
    let mark = start.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = start.trim_start_matches(mark);
    start
        .strip_suffix(info)
        .filter(|marks| marks.len() >= 3 && !info.contains('`'))
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// White space, Unicode's default-ignorable characters and the blank Braille pattern.
fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202c}'
            | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}
