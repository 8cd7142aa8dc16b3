//! A document's lines as prose and headings, in Markdown and the formats that resemble it.

use std::borrow::Cow;

use crate::text::markdown;

/// Less is an example of the notation, and no picture.
const MIN_PICTURE_CHARS: usize = 60;

/// Neither blank nor inside a code fence.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub is_heading: bool,
}

/// `source` tells the format by its extension.
pub fn prose_lines<'a>(body: &'a str, source: &str) -> Vec<Line<'a>> {
    let as_markdown = markdown::with_markdown_headings(body, source);
    let mut parts = markdown::structure(&as_markdown).into_iter().peekable();
    let (mut lines, mut end) = (Vec::new(), 0);
    for line in body.split_inclusive('\n') {
        let start = end;
        end += line.len();
        while parts.next_if(|part| part.span.end <= start).is_some() {}
        let part = parts.peek().filter(|part| part.span.start < end);
        let is_fenced = part.is_some_and(|part| part.level.is_none());
        let is_underline = part.is_some() && !line.contains(char::is_alphanumeric);
        let is_comment = line.starts_with("<!--") && line.trim_end().ends_with("-->");
        if !is_fenced && !is_underline && !is_comment && !line.trim().is_empty() {
            // People also write `##Status`, which Markdown does not take for a heading.
            let is_heading = part.is_some() || line.starts_with('#');
            lines.push(Line {
                text: line.trim_end(),
                is_heading,
            });
        }
    }
    lines
}

/// The text with `…` for the data of each `data:…;base64,` address, which may be wrapped.
pub fn without_pictures(text: &str) -> Cow<'_, str> {
    const MARK: &str = ";base64,";
    let is_data = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let run = |text: &str| text.len() - text.trim_start_matches(is_data).len();
    let mut parts = text.split(MARK);
    let mut kept = Cow::from(parts.next().unwrap_or_default());
    for part in parts {
        let (mut rest, mut last) = (part, run(part));
        let is_picture = last >= MIN_PICTURE_CHARS;
        rest = rest.get(last..).filter(|_| is_picture).unwrap_or(rest);
        // A further line is data if it is a full one, or ends the address.
        while let Some(line) = rest
            .strip_prefix('\n')
            .filter(|_| last >= MIN_PICTURE_CHARS)
            && let Some(after) = line.get(run(line)..)
            && (run(line) >= MIN_PICTURE_CHARS
                || (run(line) > 0 && after.starts_with([')', '"', '\'', '>'])))
        {
            (rest, last) = (after, run(line));
        }
        kept.to_mut()
            .extend([MARK, if is_picture { "…" } else { "" }, rest]);
    }
    kept
}

/// In lower case, without the markup and numbering around it.
pub fn bare(label: &str) -> String {
    crate::text::squeeze(label.trim_matches(|c: char| !c.is_alphabetic())).to_lowercase()
}
