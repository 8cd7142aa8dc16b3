//! Turns scored paragraphs into what a reply should show, in order, and decides where to stop.

use std::collections::HashSet;
use std::ops::Range;

use super::outline::{Outline, Paragraph};
use super::score::{Scorer, support_of_place};
use super::{Candidate, Excerpt};

/// A note of at most this many characters is shown whole: the reason for a decision is rarely in
/// the sentence that matched.
const SHORT_NOTE: usize = 600;
/// Relevance ends at this share of the best score.
const CUTOFF: f32 = 0.35;
/// The best paragraphs of a source's first notes get at least these shares of the best score,
/// whatever their words.
const FAVOURITES: [f32; 3] = [0.9, 0.8, 0.7];
/// What full support is worth with no word in common. It does not grow with the best
/// score, so later places are shown when words match poorly, as in a paraphrase, and only then.
const SUPPORT_ALONE: f32 = 0.4;
/// A paragraph of this many characters is shown once, however many notes hold it. A shorter one
/// ("Fixed.") may mean something else in each.
const LONG_ENOUGH_TO_REPEAT: usize = 80;
/// How many lines before and from its best line are shown of code that does not fit whole.
const CODE_LINES: (usize, usize) = (3, 9);
/// More than fill any budget; bounds the work on a query that matches everything.
const MOST_PARAGRAPHS: usize = 2000;

/// A candidate with a score for each of its paragraphs.
pub struct Scored<'a> {
    candidate: &'a Candidate,
    outline: &'a Outline,
    scores: Vec<f32>,
    /// The most that this note has, or one that it stands for.
    support: f32,
}

impl<'a> Scored<'a> {
    pub fn new(candidate: &'a Candidate, outline: &'a Outline, scorer: &Scorer) -> Self {
        let mut scores = scorer.paragraphs(outline);
        scores
            .iter_mut()
            .for_each(|score| *score *= candidate.boost);
        let support = candidate.pieces.iter().map(|piece| piece.support);
        let mut note = Self {
            candidate,
            outline,
            scores,
            support: support.fold(0.0, f32::max),
        };
        note.raise_best(SUPPORT_ALONE * note.support);
        note
    }

    pub fn stand_for(&mut self, replaced: &Scored) {
        self.raise_best(replaced.best());
        self.support = self.support.max(replaced.support);
    }

    fn best(&self) -> f32 {
        self.scores.iter().copied().fold(0.0, f32::max)
    }

    /// Raises the best paragraph to `floor`: one of the chunk that has most support, if any, and
    /// the first among equals. A heading would say nothing alone.
    fn raise_best(&mut self, floor: f32) {
        let outline = self.outline;
        let merit = |paragraph: &Paragraph, score: f32| {
            (
                !outline.is_heading(paragraph),
                paragraph.support.to_bits(),
                score.to_bits(),
            )
        };
        let paragraphs = outline.paragraphs.iter().zip(&mut self.scores).rev();
        if let Some((_, score)) =
            paragraphs.max_by_key(|(paragraph, score)| merit(paragraph, **score))
        {
            *score = score.max(floor);
        }
    }

    /// With no word in common, nothing tells which paragraph made a source choose a chunk. So the
    /// whole of a favourite chunk is relevant, at least when nothing matches better.
    fn raise_favourite_chunks(&mut self) {
        for (score, paragraph) in self.scores.iter_mut().zip(&self.outline.paragraphs) {
            if favourite_share(paragraph.support).is_some() {
                *score = score.max(SUPPORT_ALONE / 2.0 * paragraph.support);
            }
        }
    }

    fn is_short(&self) -> bool {
        let mut lengths = self
            .outline
            .paragraphs
            .iter()
            .map(|paragraph| paragraph.length);
        self.candidate.whole && lengths.try_fold(SHORT_NOTE, usize::checked_sub).is_some()
    }

    /// The passages to show for a paragraph: with all that explains it, then less and less for a
    /// budget that is running out, then its titles. Only the best of all code is shown in part.
    fn ranges(
        &self,
        at: usize,
        paragraph: &Paragraph,
        is_best: bool,
        scorer: &Scorer,
    ) -> Vec<Range<usize>> {
        let outline = self.outline;
        let own = paragraph.passages.clone();
        let mut ranges = Vec::new();
        if self.is_short() {
            ranges.push(0..outline.passages.len());
        }
        ranges.extend([self.with_context(at, paragraph), own.clone()]);
        if is_best || !paragraph.is_code {
            let share = |at: &usize| {
                outline
                    .found
                    .get(*at)
                    .map(|&found| scorer.share(found).to_bits())
            };
            if let Some(best) = own.clone().rev().max_by_key(share) {
                let around = best.saturating_sub(CODE_LINES.0).max(own.start)
                    ..own.end.min(best + CODE_LINES.1);
                ranges.extend(paragraph.is_code.then_some(around));
                ranges.push(best..best + 1);
            }
        }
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

    /// A paragraph with the question, lead-in or heading just before it, and with what it leads to
    /// if it is a lead-in or a heading itself.
    fn with_context(&self, at: usize, paragraph: &Paragraph) -> Range<usize> {
        let outline = self.outline;
        let neighbour = |at: usize| {
            outline
                .paragraphs
                .get(at)
                .filter(|other| other.run == paragraph.run)
        };
        let leads_on = |paragraph: &Paragraph, marks: &[char]| {
            let last = outline.text(paragraph).last().unwrap_or_default();
            outline.is_heading(paragraph) || last.trim_end().ends_with(marks)
        };
        let mut range = paragraph.passages.clone();
        if at
            .checked_sub(1)
            .and_then(neighbour)
            .is_some_and(|before| leads_on(before, &['?', '？', ':', '：']))
        {
            range.start -= 1;
        }
        if let Some(after) = neighbour(at + 1).filter(|_| leads_on(paragraph, &[':', '：'])) {
            range.end = after.passages.end;
        }
        range
    }
}

fn favourite_share(support: f32) -> Option<f32> {
    let mut places = FAVOURITES.into_iter().enumerate();
    places.find_map(|(place, share)| (support >= support_of_place(place)).then_some(share))
}

/// The excerpts of all `notes`, best first.
pub fn choose(mut notes: Vec<Scored>, scorer: &Scorer) -> Vec<Excerpt> {
    let best = notes.iter().map(Scored::best).fold(0.0, f32::max);
    for note in &mut notes {
        if let Some(share) = favourite_share(note.support) {
            note.raise_best(best * share);
            note.raise_favourite_chunks();
        }
    }
    let mut relevant = Vec::new();
    for (candidate, note) in notes.iter().enumerate() {
        for (at, (paragraph, &score)) in
            note.outline.paragraphs.iter().zip(&note.scores).enumerate()
        {
            // A table's rule scores by its neighbours, and says nothing.
            let has_words = || {
                note.outline
                    .text(paragraph)
                    .any(|text| text.contains(char::is_alphanumeric))
            };
            if score > best * CUTOFF && (note.is_short() || has_words()) {
                relevant.push((score, candidate, note, at, paragraph));
            }
        }
    }
    relevant.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut shown = HashSet::new();
    let mut excerpts = Vec::new();
    for (score, candidate, note, at, paragraph) in relevant.into_iter().take(MOST_PARAGRAPHS) {
        let text = note.outline.text(paragraph).map(str::trim);
        if paragraph.length < LONG_ENOUGH_TO_REPEAT || shown.insert(text.collect::<Vec<_>>()) {
            let ranges = note
                .ranges(at, paragraph, excerpts.is_empty(), scorer)
                .into_iter();
            excerpts.extend(ranges.map(|passages| Excerpt {
                candidate,
                passages,
                score,
            }));
        }
    }
    excerpts
}
