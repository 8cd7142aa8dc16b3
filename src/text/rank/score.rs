//! How well each paragraph answers a query, on a scale where 1 is about "has every term".

use super::blocks::rarity;
use super::matcher::Found;
use super::outline::{Outline, Paragraph};
use crate::text::Query;
use crate::text::dates::is_date;

/// What a term counts for when only a relative of it is found.
const KIN: f32 = 0.5;
/// What a term counts for when it is one paragraph before, or after. Each further step fades.
const BEFORE: f32 = 0.6;
const AFTER: f32 = 0.4;
const FADE: f32 = 0.6;
const REACH: usize = 4;
/// What a term counts for when it is in the heading, or anywhere in the note.
const IN_HEADING: f32 = 0.6;
const IN_NOTE: f32 = 0.2;
/// The share of a score that comes from the best paragraph of the same note.
const BEST_IN_NOTE: f32 = 0.1;
/// What LightRAG's first place adds, and the place at which half of that is left.
const SERVER: f32 = 0.15;
const SERVER_HALF: f32 = 5.0;

pub struct Scorer {
    /// They add up to 1.
    weights: Vec<f32>,
    dates: u64,
}

impl Scorer {
    /// Without `weights` from an index, a term weighs by how few of the paragraphs in hand hold it.
    pub fn new(query: &Query, weights: Option<&[f32]>, outlines: &[Outline]) -> Self {
        let paragraphs = || outlines.iter().flat_map(|outline| &outline.paragraphs);
        let estimate = |bit: usize| {
            let holding = paragraphs().filter(|paragraph| paragraph.found.exact >> bit & 1 == 1);
            rarity(holding.count(), paragraphs().count())
        };
        let weight = |bit| {
            weights
                .and_then(|weights| weights.get(bit).copied())
                .unwrap_or_else(|| estimate(bit))
        };
        let weights: Vec<f32> = (0..query.terms().len()).map(weight).collect();
        let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let dates = query
            .terms()
            .iter()
            .enumerate()
            .map(|(bit, term)| u64::from(is_date(term)) << bit)
            .sum();
        Self {
            weights: weights.iter().map(|weight| weight / total).collect(),
            dates,
        }
    }

    /// The share of the query that is in `found`.
    pub fn share(&self, found: Found) -> f32 {
        self.weights
            .iter()
            .enumerate()
            .map(|(bit, weight)| weight * strength(found, bit))
            .sum()
    }

    /// A score for each paragraph. LightRAG's rank counts only for a note with a word in common.
    pub fn paragraphs(&self, outline: &Outline) -> Vec<f32> {
        let in_note = outline
            .paragraphs
            .iter()
            .fold(outline.in_label, |found, paragraph| found | paragraph.found);
        if in_note.kin == 0 {
            return vec![0.0; outline.paragraphs.len()];
        }
        let by_words: Vec<f32> = outline
            .paragraphs
            .iter()
            .enumerate()
            .map(|(at, paragraph)| self.by_words(outline, at, paragraph, in_note))
            .collect();
        let best = by_words.iter().copied().fold(0.0, f32::max);
        let fused = |(own, paragraph): (&f32, &Paragraph)| {
            (1.0 - BEST_IN_NOTE) * own + BEST_IN_NOTE * best + by_server(paragraph.server_rank)
        };
        by_words
            .iter()
            .zip(&outline.paragraphs)
            .map(fused)
            .collect()
    }

    /// Each term counts once, by how near to the paragraph it is found.
    fn by_words(&self, outline: &Outline, at: usize, paragraph: &Paragraph, in_note: Found) -> f32 {
        let found_at = |at: Option<usize>| {
            let other = outline
                .paragraphs
                .get(at?)
                .filter(|other| other.run == paragraph.run);
            other.map(|other| other.found)
        };
        let dates = Found {
            exact: in_note.exact & self.dates,
            kin: 0,
        };
        let mut sources = vec![
            (paragraph.found | dates, 1.0),
            (in_note, IN_NOTE),
            (outline.in_label, IN_HEADING),
        ];
        for title in [paragraph.heading, paragraph.table_head] {
            sources.extend(found_at(title).map(|found| (found, IN_HEADING)));
        }
        let mut fade = 1.0;
        for distance in 1..=REACH {
            sources.extend(found_at(at.checked_sub(distance)).map(|found| (found, BEFORE * fade)));
            sources.extend(found_at(Some(at + distance)).map(|found| (found, AFTER * fade)));
            fade *= FADE;
        }
        let nearest = |bit| {
            sources
                .iter()
                .map(|&(found, share)| share * strength(found, bit))
                .fold(0.0, f32::max)
        };
        self.weights
            .iter()
            .enumerate()
            .filter(|(bit, _)| in_note.kin >> bit & 1 == 1)
            .map(|(bit, weight)| weight * nearest(bit))
            .sum()
    }
}

/// What a place in LightRAG's ranking is worth. It is a fixed share of the query, so it decides
/// when words match poorly and only breaks ties when they match well.
pub fn by_server(rank: Option<usize>) -> f32 {
    rank.map_or(0.0, |rank| SERVER / (1.0 + rank as f32 / SERVER_HALF))
}

fn strength(found: Found, bit: usize) -> f32 {
    match (found.exact >> bit & 1, found.kin >> bit & 1) {
        (1, _) => 1.0,
        (_, 1) => KIN,
        _ => 0.0,
    }
}
