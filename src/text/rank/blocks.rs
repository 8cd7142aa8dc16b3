//! The first, rough ranking: which blocks of the index are worth reading.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::text::query::MOST_TERMS;

/// What a term counts for when it is elsewhere in the block's note.
const IN_NOTE: f32 = 0.4;
/// A small memory counts as if it had so many more blocks, in which no term stands.
const BACKGROUND: usize = 100;
/// A term's place as one number: the note, then 20 bits of block, then 6 bits of term.
const BLOCK_SHIFT: u32 = 6;
const NOTE_SHIFT: u32 = 26;

/// The size of the index.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub notes: u64,
    pub blocks: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BlockHit {
    pub note: i64,
    pub block: u32,
}

/// Every block that holds a term, best first and newer notes first among equals. `postings` has, for
/// each term of the query, the sorted notes and blocks that hold it.
pub fn best_blocks(
    postings: &[Vec<(i64, u32)>],
    rarities: &[f32],
) -> impl Iterator<Item = BlockHit> {
    // Sorting is most of the work here, and is quickest on plain numbers.
    let mut places: Vec<u64> = Vec::with_capacity(postings.iter().map(Vec::len).sum());
    for (term, list) in (0u64..).zip(postings).take(MOST_TERMS) {
        let pack = |&(note, block): &(i64, u32)| {
            (note as u64) << NOTE_SHIFT | u64::from(block) << BLOCK_SHIFT | term
        };
        places.extend(list.iter().map(pack));
    }
    // The stable sort merges the lists, which are sorted already.
    places.sort();
    let weigh = |places: &[u64]| {
        let terms = places.iter().map(|place| 1 << (place % (1 << BLOCK_SHIFT)));
        weight_of(terms.fold(0, |all, term| all | term), rarities)
    };
    let mut hits = Vec::with_capacity(places.len());
    for in_note in places.chunk_by(|a, b| a >> NOTE_SHIFT == b >> NOTE_SHIFT) {
        let of_note = weigh(in_note);
        for in_block in in_note.chunk_by(|a, b| a >> BLOCK_SHIFT == b >> BLOCK_SHIFT) {
            // Positive floats sort like their bits.
            let score = ((1.0 - IN_NOTE) * weigh(in_block) + IN_NOTE * of_note).to_bits();
            hits.extend(in_block.first().map(|place| {
                let block = ((place % (1 << NOTE_SHIFT)) >> BLOCK_SHIFT) as u32;
                (score, (place >> NOTE_SHIFT) as u32, Reverse(block))
            }));
        }
    }
    // Few of them are ever taken, so they are not sorted.
    let mut hits = BinaryHeap::from(hits);
    std::iter::from_fn(move || hits.pop()).map(|(_, note, Reverse(block))| BlockHit {
        note: note.into(),
        block,
    })
}

/// BM25's inverse document frequency.
pub fn rarity(holding: usize, total: usize) -> f32 {
    (((total + BACKGROUND).max(holding) as f32 + 1.0) / (holding as f32 + 0.5)).ln()
}

fn weight_of(mut terms: u64, weights: &[f32]) -> f32 {
    let mut sum = 0.0;
    while terms != 0 {
        sum += weights.get(terms.trailing_zeros() as usize).unwrap_or(&0.0);
        terms &= terms - 1;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_terms_and_terms_elsewhere_in_the_note_lift_a_block() {
        let common = vec![(1, 0), (2, 0), (2, 1), (3, 0)];
        let rare = vec![(2, 1), (4, 0)];
        let rarities = [&common, &rare].map(|places| rarity(places.len(), 10));
        let postings = [common, rare];
        let hits = best_blocks(&postings, &rarities);
        let order: Vec<_> = hits.map(|hit| (hit.note, hit.block)).collect();
        assert_eq!(order, [(2, 1), (2, 0), (4, 0), (3, 0), (1, 0)]);
    }
}
