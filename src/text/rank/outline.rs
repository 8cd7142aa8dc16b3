//! A candidate as ranking sees it: paragraphs, and the terms found in them.

use std::ops::Range;

use super::matcher::{Found, Matcher};
use super::{Candidate, Passage};
use crate::text::passages::{is_heading, is_table_row, passages};

/// Sentences of one line stay together up to this many characters.
const PARAGRAPH: usize = 400;

pub struct Outline {
    pub passages: Vec<Passage>,
    /// For each passage.
    pub found: Vec<Found>,
    pub paragraphs: Vec<Paragraph>,
    pub in_label: Found,
}

/// A short line, or some sentences of a long one: the least that makes sense alone.
pub struct Paragraph {
    pub passages: Range<usize>,
    pub found: Found,
    /// In characters.
    pub length: usize,
    pub server_rank: Option<usize>,
    /// Paragraphs of one run have no gap between them.
    pub run: usize,
    /// The paragraphs that say what this one is about: its heading, and the head of its table.
    pub heading: Option<usize>,
    pub table_head: Option<usize>,
}

impl Outline {
    pub fn new(candidate: &Candidate, matcher: &mut Matcher) -> Self {
        let in_label = matcher.find(&candidate.label);
        let mut outline = Self {
            passages: Vec::new(),
            found: Vec::new(),
            paragraphs: Vec::new(),
            in_label,
        };
        let mut pieces: Vec<_> = candidate.pieces.iter().collect();
        pieces.sort_by_key(|piece| piece.position);
        let runs = pieces.chunk_by(|one, next| one.position.checked_add(1) == Some(next.position));
        for (run, pieces) in runs.enumerate() {
            for piece in pieces {
                for text in passages(&piece.text) {
                    outline.push(text, matcher.find(text), piece.server_rank, run);
                }
            }
        }
        outline
    }

    pub fn text(&self, passages: Range<usize>) -> impl Iterator<Item = &str> {
        self.passages
            .get(passages)
            .into_iter()
            .flatten()
            .map(|passage| passage.text.as_str())
    }

    fn push(&mut self, text: &str, found: Found, server_rank: Option<usize>, run: usize) {
        let at = self.passages.len();
        let length = text.chars().count();
        let before = self
            .passages
            .last()
            .map_or("", |passage| passage.text.as_str());
        let previous_index = self.paragraphs.len().checked_sub(1);
        let previous = self
            .paragraphs
            .last_mut()
            .filter(|previous| previous.run == run);
        let follows_previous = previous.is_some();
        match previous {
            Some(open) if !before.ends_with('\n') && open.length + length <= PARAGRAPH => {
                open.passages.end += 1;
                open.found = open.found | found;
                open.length += length;
            }
            previous => {
                let heading =
                    previous
                        .as_ref()
                        .filter(|_| !is_heading(text))
                        .and_then(|previous| {
                            if is_heading(before) {
                                previous_index
                            } else {
                                previous.heading
                            }
                        });
                let table_head = previous
                    .filter(|_| is_table_row(text) && is_table_row(before))
                    .and_then(|previous| previous.table_head.or(previous_index));
                self.paragraphs.push(Paragraph {
                    passages: at..at + 1,
                    found,
                    length,
                    server_rank,
                    run,
                    heading,
                    table_head,
                });
            }
        }
        self.passages.push(Passage {
            text: text.to_owned(),
            follows_previous,
        });
        self.found.push(found);
    }
}
