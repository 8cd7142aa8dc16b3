//! Ranking in two steps: [`best_blocks`] says which notes to read, judging by the index alone, and
//! [`rank`] says which of their passages to show, fusing word matching with other sources' support.

mod blocks;
mod excerpts;
mod matcher;
mod outline;
mod score;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use blocks::{BLOCKS_WANTED, NOTES_WANTED, Totals, best_blocks};

pub use score::support_of_place;

use super::Query;
use matcher::Matcher;
use outline::Outline;
use score::Scorer;

/// Scores the passages of `candidates`. `weights` come from [`best_blocks`]; without a local index
/// they are estimated from the candidates.
pub fn rank(query: &Query, weights: Option<&[f32]>, candidates: &[Candidate]) -> Ranking {
    let mut matcher = Matcher::new(query);
    let outlines: Vec<Outline> = candidates
        .iter()
        .map(|candidate| Outline::new(candidate, &mut matcher))
        .collect();
    let scorer = Scorer::new(query, weights, &outlines);
    let mut notes: Vec<excerpts::Scored> = Vec::new();
    for (candidate, outline) in candidates.iter().zip(&outlines) {
        let mut note = excerpts::Scored::new(candidate, outline, &scorer);
        for replaced in &candidate.stands_for {
            let outline = Outline::new(replaced, &mut matcher);
            note.stand_for(&excerpts::Scored::new(replaced, &outline, &scorer));
        }
        notes.push(note);
    }
    let excerpts = excerpts::choose(notes, &scorer);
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
    /// Multiplies the note's scores; 1 is neutral.
    pub boost: f32,
    /// Superseded notes that matched. They are never shown, but this one ranks at least where the
    /// best of them would, even if it has no word in common with the query.
    pub stands_for: Vec<Candidate>,
    /// The source name and ISO date, which match like a heading of the note.
    pub label: String,
}

/// A block, or a run of chunks from LightRAG.
#[derive(Debug, Clone)]
pub struct Piece {
    /// Consecutive positions are contiguous text.
    pub position: u32,
    pub text: String,
    /// How far a source other than words vouches for it, from 0 to 1.
    pub support: f32,
}

#[derive(Debug, Clone, Default)]
pub struct Ranking {
    /// For each candidate, in reading order.
    pub passages: Vec<Vec<Passage>>,
    /// In the order in which to spend the budget. They may overlap, and end where relevance does.
    pub excerpts: Vec<Excerpt>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage {
    pub text: String,
    /// No gap lies between this passage and the one before it.
    pub follows_previous: bool,
}

/// Passages to show together or not at all.
#[derive(Debug, Clone, PartialEq)]
pub struct Excerpt {
    pub candidate: usize,
    pub passages: Range<usize>,
    pub score: f32,
}
