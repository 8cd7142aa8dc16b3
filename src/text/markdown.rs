//! The structure of a whole Markdown text.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// A heading or a code fence. `span` is in bytes, and takes in its marks and its underline.
pub struct Part {
    pub span: Range<usize>,
    /// From 1 to 6 for a heading, and `None` for a fence.
    pub level: Option<usize>,
}

/// The headings and the code fences, in order.
pub fn structure(text: &str) -> Vec<Part> {
    let part = |(event, span)| {
        let level = match event {
            Event::Start(Tag::Heading { level, .. }) => Some(level as usize),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => None,
            _ => return None,
        };
        Some(Part { span, level })
    };
    Parser::new(text)
        .into_offset_iter()
        .filter_map(part)
        .collect()
}
