//! The first, rough ranking: which blocks of the index are worth reading.

use crate::text::query::MOST_TERMS;

/// How many of the best blocks to read, and from at most how many notes.
pub const BLOCKS_WANTED: usize = 60;
pub const NOTES_WANTED: usize = 50;

/// What a term counts for when it is elsewhere in the block's note.
const IN_NOTE: f32 = 0.4;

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
    pub score: f32,
}

/// Every block that holds a term, best first and newer notes first among equals, and the weight of
/// each term. `postings` has, for each term of the query, the sorted notes and blocks that hold it.
pub fn best_blocks(postings: &[Vec<(i64, u32)>], totals: Totals) -> (Vec<BlockHit>, Vec<f32>) {
    let weights: Vec<f32> = postings
        .iter()
        .map(|places| rarity(places.len(), totals.blocks as usize))
        .collect();
    let mut places = Vec::with_capacity(postings.iter().map(Vec::len).sum());
    for (term, list) in (0u8..).zip(postings).take(MOST_TERMS) {
        places.extend(list.iter().map(|&(note, block)| (note, block, term)));
    }
    // The stable sort merges the lists, which are sorted already.
    places.sort_by_key(|&(note, block, _)| (note, block));
    let weigh = |places: &[(i64, u32, u8)]| {
        let terms = places
            .iter()
            .fold(0, |terms, &(_, _, term)| terms | 1 << term);
        weight_of(terms, &weights)
    };
    let mut hits = Vec::new();
    for in_note in places.chunk_by(|one, other| one.0 == other.0).rev() {
        let of_note = weigh(in_note);
        for in_block in in_note.chunk_by(|one, other| one.1 == other.1) {
            let score = (1.0 - IN_NOTE) * weigh(in_block) + IN_NOTE * of_note;
            hits.extend(
                in_block
                    .first()
                    .map(|&(note, block, _)| BlockHit { note, block, score }),
            );
        }
    }
    // Positive floats sort like their bits.
    hits.sort_by_key(|hit| std::cmp::Reverse(hit.score.to_bits()));
    (hits, weights)
}

/// BM25's inverse document frequency.
pub fn rarity(holding: usize, total: usize) -> f32 {
    ((total.max(holding) as f32 + 1.0) / (holding as f32 + 0.5)).ln()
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
        let (hits, _) = best_blocks(
            &[common, rare],
            Totals {
                notes: 5,
                blocks: 10,
            },
        );
        let order: Vec<_> = hits.iter().map(|hit| (hit.note, hit.block)).collect();
        assert_eq!(order, [(2, 1), (2, 0), (4, 0), (3, 0), (1, 0)]);
    }
}
