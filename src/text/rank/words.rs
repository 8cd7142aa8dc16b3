//! Where a paragraph has the words of a query. What each place is worth is for the judge to say.

use super::matcher::Found;
use super::outline::{Outline, Paragraph};
use crate::text::Query;
use crate::text::calendar::is_date;

/// Evens out the weights of terms, so that several terms together beat a single rare one.
const EVENNESS: f32 = 0.7;
/// What a term counts for when only a relative of it is found.
const KIN: f32 = 0.5;
/// What a term counts for in a title, or one paragraph away. Each further step fades as much again.
const NEARBY: f32 = 0.6;
const REACH: usize = 4;
/// In so many characters a term must recur once more to be half a topic of its note.
const CHARS_PER_MENTION: f32 = 1700.0;
/// The terms that may stand beside a record's number.
const RECORD_TERMS: [&str; 3] = ["record", "decis", "решен"];
/// With one of these, a number is a record's whatever else is asked.
const SERIES_TERMS: [&str; 2] = ["adr", "rfc"];

/// Each is a share of the query's whole weight, or else 1 for yes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Words {
    pub own: f32,
    /// In the one sentence of it that has most.
    pub in_sentence: f32,
    /// Each term where it is nearest: in the paragraph, around it or in a title over it.
    pub near: f32,
    pub in_note: f32,
    /// Terms that recur throughout the note.
    pub as_topic: f32,
    /// In the name of its source.
    pub in_name: f32,
    /// Before the colon of a line like `timeout: 30 s`.
    pub as_subject: f32,
    /// It holds the query word for word, as it would an error's text.
    pub quotes: f32,
    /// It has every identifier, path and version that the query has.
    pub identifiers: f32,
    /// Its note is a record that the query asks for by number.
    pub is_record: f32,
}

/// What each term of a query weighs.
#[derive(Clone, Debug)]
pub struct Weights {
    /// They add up to 1.
    shares: Vec<f32>,
    /// The sum of the terms' rarities: how much it means to have them all.
    pub total: f32,
}

impl Weights {
    pub fn new(rarities: &[f32]) -> Self {
        let evened = rarities.iter().map(|rarity| rarity.powf(EVENNESS));
        let sum = evened.clone().sum::<f32>().max(f32::MIN_POSITIVE);
        Self {
            shares: evened.map(|weight| weight / sum).collect(),
            total: rarities.iter().sum(),
        }
    }

    pub fn share(&self, found: Found) -> f32 {
        self.sum(found, |bit| strength(found, bit))
    }

    /// The share of the query that is identifiers, paths and versions.
    pub fn literal_share(&self, query: &Query) -> f32 {
        let literal = query.literal_terms();
        self.share(Found {
            exact: literal,
            kin: literal,
        })
    }

    /// For each paragraph. `length` is that of the whole note, in characters.
    pub fn words(&self, query: &Query, outline: &Outline, length: usize) -> Vec<Words> {
        let paragraphs = &outline.paragraphs;
        let in_note = (paragraphs.iter()).fold(outline.in_label, |found, it| found | it.found);
        if in_note.kin == 0 {
            return vec![Words::default(); paragraphs.len()];
        }
        let recurrence = |bit: usize| {
            let holding = paragraphs
                .iter()
                .filter(|it| it.found.exact >> bit & 1 == 1);
            let count = holding.count() as f32 + strength(outline.in_name, bit);
            count / (count + length as f32 / CHARS_PER_MENTION + f32::EPSILON)
        };
        let of_note = Words {
            in_note: self.share(in_note),
            as_topic: self.sum(in_note, recurrence),
            in_name: self.share(outline.in_name),
            is_record: names_record(query, outline).into(),
            ..Words::default()
        };
        // A date tells of its whole note, not only of its line.
        let dates = (0..)
            .zip(query.terms())
            .map(|(bit, term)| u64::from(is_date(term)) << bit);
        let dates = in_note.exact & dates.sum::<u64>();
        let literal = query.literal_terms();
        let words = |(at, paragraph): (usize, &Paragraph)| {
            let found = paragraph.found
                | Found {
                    exact: dates,
                    kin: dates,
                };
            let mut places = surroundings(outline, at, paragraph);
            places.push((found, 1.0));
            let nearest = |bit| {
                (places.iter()).fold(0.0_f32, |best, it| best.max(it.1 * strength(it.0, bit)))
            };
            let has_all = paragraph.found.exact.count_ones() as usize == self.shares.len();
            let sentences = outline.found.get(paragraph.passages.clone());
            Words {
                own: self.share(found),
                in_sentence: (sentences.into_iter().flatten())
                    .fold(0.0, |most, found| self.share(*found).max(most)),
                near: self.sum(in_note, nearest),
                as_subject: self.share(paragraph.in_subject),
                quotes: (has_all && query.is_quoted_in(|| outline.text(paragraph).collect()))
                    .into(),
                identifiers: (literal != 0
                    && (found | outline.in_label).exact & literal == literal)
                    .into(),
                ..of_note
            }
        };
        paragraphs.iter().enumerate().map(words).collect()
    }

    /// Over the terms that are `present` in any form.
    fn sum(&self, present: Found, strength: impl Fn(usize) -> f32) -> f32 {
        let shares = self.shares.iter().enumerate();
        let present = shares.filter(|(bit, _)| present.kin >> bit & 1 == 1);
        present.fold(0.0, |sum, (bit, share)| sum + share * strength(bit))
    }
}

/// True of "what does ADR 25 say?" and `0025-queues.md`, and not of "Postgres 25".
fn names_record(query: &Query, outline: &Outline) -> bool {
    let is_of_name = |(bit, term): (usize, &String)| {
        outline.in_label.exact >> bit & 1 == 1 || RECORD_TERMS.contains(&term.as_str())
    };
    let names_a_series = (query.terms().iter()).any(|it| SERIES_TERMS.contains(&it.as_str()));
    outline.in_number.exact != 0
        && (names_a_series || query.terms().iter().enumerate().all(is_of_name))
}

/// The terms around a paragraph, and what they count for there.
fn surroundings(outline: &Outline, at: usize, paragraph: &Paragraph) -> Vec<(Found, f32)> {
    let mut places = Vec::with_capacity(2 * REACH + 4);
    places.push((outline.in_label, NEARBY));
    let titles = outline.headings_over(paragraph).chain(paragraph.table_head);
    let titles = titles.filter_map(|at| outline.paragraphs.get(at));
    places.extend(titles.map(|title| (title.found, NEARBY)));
    let (before, after) = outline.paragraphs.split_at(at);
    let mut add = |others: &mut dyn Iterator<Item = &Paragraph>| {
        let mut share = 1.0;
        for other in others.take(REACH).take_while(|it| it.run == paragraph.run) {
            share *= NEARBY;
            places.push((other.found, share));
            // What lies beyond a heading is another subject.
            if outline.is_heading(other) {
                break;
            }
        }
    };
    if !outline.is_heading(paragraph) {
        add(&mut before.iter().rev());
    }
    add(&mut after.iter().skip(1));
    places
}

fn strength(found: Found, bit: usize) -> f32 {
    match (found.exact >> bit & 1, found.kin >> bit & 1) {
        (1, _) => 1.0,
        (_, 1) => KIN,
        _ => 0.0,
    }
}
