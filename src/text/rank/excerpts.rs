//! Turns scored paragraphs into what a reply should show, in order, and decides where to stop.

use std::collections::{HashMap, HashSet};

use super::blend::{Blend, support_of_place};
use super::outline::{Outline, Paragraph};
use super::ranges::ways_to_show;
use super::score::Scorer;
use super::{Candidate, Excerpt, Signals};
use crate::text::units::WHOLE_NOTE;

/// A note of at most this many characters is shown whole: the reason for a decision is rarely in
/// the sentence that matched.
const SHORT_NOTE: usize = 600;
/// Relevance ends at this share of the best score.
const CUTOFF: f32 = 0.35;
/// A cosine that is the note's own parts the relevant from the rest more sharply.
const CUTOFF_WITH_ONE_VECTOR: f32 = 0.44;
/// The best paragraphs of a source's first notes get at least these shares of the best score,
/// whatever their words.
const FAVOURITES: [f32; 3] = [0.9, 0.8, 0.7];
/// What full support is worth with no word in common. It does not grow with the best
/// score, so later places are shown when words match poorly, as in a paraphrase, and only then.
const SUPPORT_ALONE: f32 = 0.4;
/// With cosines at hand, a source that goes by meaning too has less to add.
const SUPPORT_ALONE_WITH_MEANING: f32 = 0.24;
const FAVOUR_WITH_MEANING: f32 = 0.75;
/// The most that a note's later paragraphs lose, and the place at which they have lost half of it.
const CROWDING: f32 = 0.1;
const HALF_CROWDED: f32 = 5.0;
/// A paragraph of this many characters is shown once, however many notes hold it. A shorter one
/// ("Fixed.") may mean something else in each.
const LONG_ENOUGH_TO_REPEAT: usize = 80;
/// The same for a whole note, as when one preference is saved in several conversations.
const LONG_ENOUGH_TO_BE_A_COPY: usize = 24;
/// More than fill any budget; bounds the work on a query that matches everything.
const MOST_PARAGRAPHS: usize = 2000;

/// A candidate with a score for each of its paragraphs.
pub struct Scored<'a> {
    candidate: &'a Candidate,
    outline: &'a Outline,
    signals: Vec<Signals>,
    scores: Vec<f32>,
    is_short: bool,
    cutoff: f32,
    /// The most that this note has, or one that it stands for.
    support: f32,
}

impl<'a> Scored<'a> {
    pub fn new(
        candidate: &'a Candidate,
        outline: &'a Outline,
        scorer: &Scorer,
        blend: &Blend,
    ) -> Self {
        let by_words = scorer.paragraphs(outline, candidate.length);
        let has_one_vector = candidate.whole && candidate.length <= WHOLE_NOTE;
        let signals = outline.paragraphs.iter().zip(by_words);
        let signals: Vec<Signals> = signals
            .map(|(paragraph, words)| Signals {
                words,
                meaning: paragraph.cosine,
                server: paragraph.support,
            })
            .collect();
        let is_short = candidate.whole && candidate.length <= SHORT_NOTE;
        let score = |signals: &Signals| blend.score(*signals, has_one_vector) * candidate.boost;
        let support = candidate.pieces.iter().map(|piece| piece.support);
        let mut note = Self {
            candidate,
            outline,
            scores: signals.iter().map(score).collect(),
            signals,
            is_short,
            cutoff: match has_one_vector && blend.has_meaning() {
                true => CUTOFF_WITH_ONE_VECTOR,
                false => CUTOFF,
            },
            support: support.fold(0.0, f32::max),
        };
        let alone = match blend.has_meaning() {
            true => SUPPORT_ALONE_WITH_MEANING,
            false => SUPPORT_ALONE,
        };
        note.raise_best(alone * note.support);
        note
    }

    pub fn stand_for(&mut self, replaced: &Scored) {
        if replaced.best() > self.best()
            && let Some(at) = self.raise_best(replaced.best())
            && let Some(signals) = self.signals.get_mut(at)
        {
            let theirs = replaced.signals.iter().zip(&replaced.scores);
            let best = theirs.max_by(|one, other| one.1.total_cmp(other.1));
            *signals = best.map_or(*signals, |(signals, _)| *signals);
        }
        self.support = self.support.max(replaced.support);
    }

    fn best(&self) -> f32 {
        self.scores.iter().copied().fold(0.0, f32::max)
    }

    /// Raises the best paragraph to `floor`: one of the chunk that has most support, if any, and
    /// the first among equals. A heading would say nothing alone.
    fn raise_best(&mut self, floor: f32) -> Option<usize> {
        let outline = self.outline;
        let merit = |paragraph: &Paragraph, score: f32| {
            (
                !outline.is_heading(paragraph),
                paragraph.support.to_bits(),
                score.to_bits(),
            )
        };
        let paragraphs = outline
            .paragraphs
            .iter()
            .zip(&mut self.scores)
            .enumerate()
            .rev();
        let (at, (_, score)) =
            paragraphs.max_by_key(|(_, (paragraph, score))| merit(paragraph, **score))?;
        *score = score.max(floor);
        Some(at)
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

    /// The paragraphs that score over `floor`, by index. Each after the note's best counts for a
    /// little less, so that one long document does not crowd out the other notes.
    fn relevant(&self, floor: f32) -> Vec<(usize, f32)> {
        // A table's rule scores by its neighbours, and says nothing.
        let has_words = |paragraph| {
            (self.outline.text(paragraph)).any(|text| text.contains(char::is_alphanumeric))
        };
        let scored = self.outline.paragraphs.iter().zip(&self.scores).enumerate();
        let mut relevant: Vec<(usize, f32)> = scored
            .filter(|(_, (paragraph, score))| {
                **score > floor && (self.is_short || has_words(paragraph))
            })
            .map(|(at, (_, score))| (at, *score))
            .collect();
        relevant.sort_by(|one, other| other.1.total_cmp(&one.1));
        for (place, (_, score)) in relevant.iter_mut().enumerate() {
            *score *= 1.0 - CROWDING * place as f32 / (place as f32 + HALF_CROWDED);
        }
        relevant
    }

    /// What tells that a paragraph has been shown already, if it is long enough to tell.
    fn wording(&self, paragraph: &'a Paragraph) -> Option<Vec<&'a str>> {
        let is_whole_note = self.is_short
            && self.outline.paragraphs.len() == 1
            && self.candidate.stands_for.is_empty();
        let least = if is_whole_note {
            LONG_ENOUGH_TO_BE_A_COPY
        } else {
            LONG_ENOUGH_TO_REPEAT
        };
        (paragraph.length >= least).then(|| self.outline.text(paragraph).map(str::trim).collect())
    }

    fn whole_wording(&self) -> Option<Vec<&'a str>> {
        let passages = self.outline.passages.iter();
        (self.is_short
            && self.outline.paragraphs.len() > 1
            && self.candidate.length >= LONG_ENOUGH_TO_BE_A_COPY)
            .then(|| passages.map(|passage| passage.text.trim()).collect())
    }
}

fn favourite_share(support: f32) -> Option<f32> {
    let mut places = FAVOURITES.into_iter().enumerate();
    places.find_map(|(place, share)| (support >= support_of_place(place)).then_some(share))
}

/// The excerpts of all `notes`, best first.
pub fn choose(mut notes: Vec<Scored>, scorer: &Scorer, blend: &Blend) -> Vec<Excerpt> {
    let best = notes.iter().map(Scored::best).fold(0.0, f32::max);
    let favour = match blend.has_meaning() {
        true => FAVOUR_WITH_MEANING,
        false => 1.0,
    };
    for note in &mut notes {
        if let Some(share) = favourite_share(note.support) {
            note.raise_best(best * share * favour);
            note.raise_favourite_chunks();
        }
    }
    let mut relevant = Vec::new();
    for (candidate, note) in notes.iter().enumerate() {
        let paragraphs = note.relevant(best * note.cutoff).into_iter();
        relevant.extend(paragraphs.map(|(at, score)| (score, candidate, note, at)));
    }
    relevant.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (mut shown, mut originals) = (HashSet::new(), HashMap::new());
    let mut excerpts = Vec::new();
    for (score, candidate, note, at) in relevant.into_iter().take(MOST_PARAGRAPHS) {
        let wording = note
            .outline
            .paragraphs
            .get(at)
            .and_then(|paragraph| note.wording(paragraph));
        let original = note
            .whole_wording()
            .map(|wording| *originals.entry(wording).or_insert(candidate));
        if original.is_some_and(|original| original != candidate)
            || wording.is_some_and(|wording| !shown.insert(wording))
        {
            continue;
        }
        let whole = note.is_short.then(|| Excerpt {
            passages: 0..note.outline.passages.len(),
            ..Excerpt::default()
        });
        let mut ways: Vec<Excerpt> = whole
            .into_iter()
            .chain(ways_to_show(note.outline, at, excerpts.is_empty(), scorer))
            .collect();
        ways.dedup();
        excerpts.extend(ways.into_iter().map(|way| Excerpt {
            candidate,
            score,
            signals: note.signals.get(at).copied().unwrap_or_default(),
            ..way
        }));
    }
    excerpts
}
