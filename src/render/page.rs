//! One page of a note's exact text, in code fences that the text cannot close.

use super::budget::Size;
use super::escape::visible;

const GAP: &str = "…\n";
const SHORTEST_FENCE: usize = 3;

/// Offsets count the characters that this machine holds.
pub struct Page<'a> {
    /// A gap in the mirror lies between two parts.
    pub parts: Vec<&'a str>,
    pub start: usize,
    pub end: usize,
    pub total: usize,
}

impl<'a> Page<'a> {
    /// As much from `offset` on as [`Self::text`] can show in `room`.
    pub fn new(runs: &'a [String], offset: usize, mut room: Size) -> Self {
        let total = runs.iter().map(|run| run.chars().count()).sum();
        let start = offset.min(total);
        let mut page = Self {
            parts: Vec::new(),
            start,
            end: start,
            total,
        };
        let mut skip = start;
        for run in runs {
            let Some((at, _)) = run.char_indices().nth(skip) else {
                skip = skip.saturating_sub(run.chars().count());
                continue;
            };
            let rest = run.get(at..).unwrap_or_default();
            let part = fenced_prefix(rest, room);
            page.parts
                .extend(Some(part).filter(|part| !part.is_empty()));
            page.end += part.chars().count();
            if part.len() < rest.len() {
                break;
            }
            (room, skip) = (room - Size::of(&fenced(part)) - Size::of(GAP), 0);
        }
        page
    }

    pub fn next_offset(&self) -> Option<usize> {
        (self.end < self.total).then_some(self.end)
    }

    pub fn text(&self) -> String {
        self.parts
            .iter()
            .map(|part| fenced(part))
            .collect::<Vec<_>>()
            .join(GAP)
    }
}

fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(SHORTEST_FENCE.max(longest + 1));
    let lines = text
        .split("\r\n")
        .map(|line| line.chars().map(visible).collect::<String>());
    let shown = lines.collect::<Vec<_>>().join("\r\n");
    let line_break = if shown.ends_with('\n') { "" } else { "\n" };
    format!("{fence}\n{shown}{line_break}{fence}\n")
}

fn fenced_prefix(text: &str, room: Size) -> &str {
    let (mut size, mut fence, mut backticks) = (Size::ascii(3), SHORTEST_FENCE, 0);
    for (at, c) in text.char_indices() {
        backticks = if c == '`' { backticks + 1 } else { 0 };
        fence = fence.max(backticks + 1);
        size += Size {
            chars: 1,
            bytes: visible(c).len_utf8(),
        };
        if !(size + Size::ascii(2 * fence)).fits(room) {
            return text.get(..at).unwrap_or_default();
        }
    }
    text
}
