//! Ranking in two steps: [`best_blocks`] says which notes to read, judging by the index alone, and
//! [`rank`] says which of their passages to show, by words, meaning and other sources' support.

mod blend;
mod blocks;
mod excerpts;
mod matcher;
mod outline;
mod ranges;
mod score;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::Serialize;

pub use blend::{MeaningScale, support_of_place};
pub use blocks::{BLOCKS_WANTED, NOTES_WANTED, Totals, best_blocks};

use super::Query;
use blend::Blend;
use excerpts::Scored;
use matcher::Matcher;
use outline::Outline;
use score::Scorer;

/// Scores the passages of `candidates`. `weights` come from [`best_blocks`]; without a local index
/// they are estimated from the candidates. `scale` is there if the query was embedded.
pub fn rank(
    query: &Query,
    weights: Option<&[f32]>,
    scale: Option<MeaningScale>,
    candidates: &[Candidate],
) -> Ranking {
    let mut matcher = Matcher::new(query);
    let outlines: Vec<Outline> = candidates
        .iter()
        .map(|candidate| Outline::new(candidate, &mut matcher))
        .collect();
    let scorer = Scorer::new(query, weights, &outlines);
    let blend = Blend::new(scale, scorer.literal_share());
    let mut notes: Vec<Scored> = Vec::new();
    for (candidate, outline) in candidates.iter().zip(&outlines) {
        let mut note = Scored::new(candidate, outline, &scorer, &blend);
        for replaced in &candidate.stands_for {
            let outline = Outline::new(replaced, &mut matcher);
            note.stand_for(&Scored::new(replaced, &outline, &scorer, &blend));
        }
        notes.push(note);
    }
    let excerpts = excerpts::choose(notes, &scorer, &blend);
    Ranking {
        passages: outlines
            .into_iter()
            .map(|outline| outline.passages)
            .collect(),
        excerpts,
    }
}

/// A note that may answer the query, or as much of it as is in hand.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub pieces: Vec<Piece>,
    /// The pieces are the entire note.
    pub whole: bool,
    /// Each run of pieces has its heading and its table's head in itself or in the run before it.
    pub has_titles: bool,
    /// About how many characters the entire note has.
    pub length: usize,
    /// Multiplies the note's scores; 1 is neutral.
    pub boost: f32,
    /// Superseded notes that matched. They are never shown, but this one ranks at least where the
    /// best of them would, even if it has no word in common with the query.
    pub stands_for: Vec<Candidate>,
    /// The source name and ISO date, which match like a heading of the note.
    pub label: String,
    /// The last part of the source name, which says what the note is about.
    pub name: String,
}

/// A block, or a run of chunks from LightRAG.
#[derive(Debug, Clone)]
pub struct Piece {
    /// Consecutive positions are contiguous text.
    pub position: u32,
    pub text: String,
    /// How far a source other than words vouches for it, from 0 to 1.
    pub support: f32,
    /// The cosine between the query and each embedded part, by the byte at which the part ends.
    pub cosines: Vec<(usize, f32)>,
}

impl Piece {
    pub fn new(position: u32, text: String) -> Self {
        Self {
            position,
            text,
            support: 0.0,
            cosines: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Ranking {
    /// For each candidate, in reading order.
    pub passages: Vec<Vec<Passage>>,
    /// In the order in which to spend the budget. They may overlap, and end where relevance does.
    pub excerpts: Vec<Excerpt>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Passage {
    pub text: String,
    /// No gap lies between this passage and the one before it.
    pub follows_previous: bool,
    /// The position of the piece that it is from.
    pub piece: u32,
}

/// Passages to show together or not at all.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Excerpt {
    pub candidate: usize,
    pub passages: Range<usize>,
    /// Earlier passages that come with them: a table's head, a heading.
    pub titles: Vec<Range<usize>>,
    /// The heading that they stand under, as an index of a passage.
    pub heading: Option<usize>,
    pub score: f32,
    pub signals: Signals,
}

/// Why a passage came.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Signals {
    /// About 1 when it has every word of the query.
    pub words: f32,
    /// Its cosine with the query, if both were embedded.
    pub meaning: Option<f32>,
    /// 1 for LightRAG's first place, less for later ones, and 0 if LightRAG did not give it.
    pub server: f32,
}
