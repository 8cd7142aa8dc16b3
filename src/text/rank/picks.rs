//! Turns scored paragraphs into what a reply should show, in order, and decides where to stop.

use std::collections::HashMap;
use std::ops::Range;

use super::outline::{Outline, Paragraph};
use super::score::{Scorer, by_server};
use super::{Candidate, Pick};
use crate::text::passages::is_heading;

/// A note of at most this many characters is shown whole: the reason for a decision is rarely in
/// the sentence that matched.
const SHORT_NOTE: usize = 600;
/// Relevance ends at this share of the best score.
const CUTOFF: f32 = 0.25;
/// The best paragraphs of LightRAG's first chunks get at least these shares of the best score,
/// whatever their words: that is how a paraphrase is found.
const SERVER_FAVOURITES: [f32; 3] = [0.9, 0.8, 0.7];
/// A paragraph of this many characters is shown once, however many notes hold it. A shorter one
/// ("Fixed.") may mean something else in each.
const LONG_ENOUGH_TO_REPEAT: usize = 80;
/// More than fill any budget; bounds the work on a query that matches everything.
const MOST_PARAGRAPHS: usize = 2000;

/// A candidate with a score for each of its paragraphs.
pub struct Scored<'a> {
    candidate: &'a Candidate,
    outline: &'a Outline,
    scores: Vec<f32>,
    /// The best place in LightRAG's ranking, of this note or one that it stands for.
    server_rank: Option<usize>,
}

impl<'a> Scored<'a> {
    pub fn new(candidate: &'a Candidate, outline: &'a Outline, scorer: &Scorer) -> Self {
        let mut scores = scorer.paragraphs(outline);
        for (score, paragraph) in scores.iter_mut().zip(&outline.paragraphs) {
            if is_favourite(paragraph.server_rank) {
                *score = score.max(by_server(paragraph.server_rank));
            }
            *score *= candidate.boost;
        }
        let server_rank = candidate
            .pieces
            .iter()
            .filter_map(|piece| piece.server_rank)
            .min();
        Self {
            candidate,
            outline,
            scores,
            server_rank,
        }
    }

    pub fn stand_for(&mut self, replaced: &Scored) {
        self.raise_best(replaced.best());
        self.server_rank = self
            .server_rank
            .into_iter()
            .chain(replaced.server_rank)
            .min();
    }

    fn best(&self) -> f32 {
        self.scores.iter().copied().fold(0.0, f32::max)
    }

    /// Raises the best paragraph to `floor`, preferring those that LightRAG chose, and the first
    /// among equals. A heading would say nothing alone.
    fn raise_best(&mut self, floor: f32) {
        let merit = |paragraph: &Paragraph, score: f32| {
            let is_text = !self
                .outline
                .text(paragraph.passages.clone())
                .any(is_heading);
            (
                is_text,
                is_favourite(paragraph.server_rank),
                score.to_bits(),
            )
        };
        let paragraphs = self.outline.paragraphs.iter().zip(&mut self.scores).rev();
        if let Some((_, score)) =
            paragraphs.max_by_key(|(paragraph, score)| merit(paragraph, **score))
        {
            *score = score.max(floor);
        }
    }

    fn is_short(&self) -> bool {
        let lengths = self
            .outline
            .paragraphs
            .iter()
            .map(|paragraph| paragraph.length);
        self.candidate.whole && lengths.sum::<usize>() <= SHORT_NOTE
    }

    /// The passages to show for a paragraph, the most needed first.
    fn ranges(&self, paragraph: &Paragraph, scorer: &Scorer) -> Vec<Range<usize>> {
        let outline = self.outline;
        let own = paragraph.passages.clone();
        let mut ranges = Vec::new();
        if self.is_short() {
            ranges.push(0..outline.passages.len());
        }
        ranges.push(self.with_context(own.clone()));
        // For a budget too small for the above.
        let share = |at: &usize| {
            outline
                .found
                .get(*at)
                .map(|&found| scorer.share(found).to_bits())
        };
        ranges.extend(own.rev().max_by_key(share).map(|best| best..best + 1));
        let titles = [paragraph.table_head, paragraph.heading]
            .into_iter()
            .flatten();
        ranges.extend(
            titles
                .filter_map(|at| outline.paragraphs.get(at))
                .map(|title| title.passages.clone()),
        );
        ranges.dedup();
        ranges
    }

    /// Adds the question or lead-in that `range` answers, and what its own heading or lead-in opens.
    fn with_context(&self, mut range: Range<usize>) -> Range<usize> {
        let passages = &self.outline.passages;
        let leads_to = |next: usize, marks: &[char]| {
            let before = next.checked_sub(1).and_then(|at| passages.get(at));
            passages.get(next).is_some_and(|next| next.follows_previous)
                && before.is_some_and(|before| {
                    is_heading(&before.text) || before.text.trim_end().ends_with(marks)
                })
        };
        if leads_to(range.start, &['?', '？', ':', '：']) {
            range.start -= 1;
        }
        if leads_to(range.end, &[':', '：']) {
            range.end += 1;
        }
        range
    }
}

/// The picks of all `notes`, best first.
pub fn choose(mut notes: Vec<Scored>, scorer: &Scorer) -> Vec<Pick> {
    let best = notes.iter().map(Scored::best).fold(0.0, f32::max);
    for note in &mut notes {
        if let Some(share) = note
            .server_rank
            .and_then(|rank| SERVER_FAVOURITES.get(rank))
        {
            note.raise_best(best * share);
        }
    }
    let mut relevant = Vec::new();
    for (candidate, note) in notes.iter().enumerate() {
        for (paragraph, &score) in note.outline.paragraphs.iter().zip(&note.scores) {
            if score > best * CUTOFF {
                relevant.push((score, candidate, note, paragraph));
            }
        }
    }
    relevant.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut shown = HashMap::new();
    let mut picks = Vec::new();
    for (score, candidate, note, paragraph) in relevant.into_iter().take(MOST_PARAGRAPHS) {
        if paragraph.length >= LONG_ENOUGH_TO_REPEAT {
            let text: Vec<&str> = note
                .outline
                .text(paragraph.passages.clone())
                .map(str::trim)
                .collect();
            if shown.insert(text, candidate).is_some() {
                continue;
            }
        }
        let ranges = note.ranges(paragraph, scorer).into_iter();
        picks.extend(ranges.map(|passages| Pick {
            candidate,
            passages,
            score,
        }));
    }
    picks
}

fn is_favourite(server_rank: Option<usize>) -> bool {
    server_rank.is_some_and(|rank| rank < SERVER_FAVOURITES.len())
}
