//! One score from words, meaning and a source's support, so that each wins where it is strong.

use super::Signals;

/// What full support adds to a paragraph that has some of the query's words.
const SUPPORT: f32 = 0.15;
/// The share of that which is left beside a cosine, since LightRAG goes by meaning too.
const SUPPORT_BESIDE_MEANING: f32 = 0.3;
/// Meaning's share of a score. A document's paragraph has only the cosine of the part around it.
const MEANING_IN_NOTE: f32 = 0.75;
const MEANING_IN_DOCUMENT: f32 = 0.4;
/// What a query of identifiers alone takes from that share.
const LITERAL_DISTRUST: f32 = 0.9;
/// Meaning is worth no more than the query's words can be.
const MOST_MEANING: f32 = 1.3;
/// What all of the query's words add to a cosine.
const WORDS_AS_EVIDENCE: f32 = 0.25;
/// The place in a source's order that is worth half of the first.
const HALF_PLACE: f32 = 5.0;

/// What the cosines of one query are measured against.
#[derive(Debug, Clone, Copy)]
pub struct MeaningScale {
    /// The cosine of a passage that has nothing to do with the query.
    pub unrelated: f32,
    /// That of a passage which is as good as one with all of its words.
    pub close: f32,
}

pub struct Blend {
    scale: Option<MeaningScale>,
    /// A model cannot tell `E0502` from `E0503`, so the more of a query is identifiers, the less
    /// meaning counts.
    trust: f32,
}

impl Blend {
    pub fn new(scale: Option<MeaningScale>, literal_share: f32) -> Self {
        Self {
            scale,
            trust: 1.0 - LITERAL_DISTRUST * literal_share,
        }
    }

    pub fn has_meaning(&self) -> bool {
        self.scale.is_some()
    }

    pub fn score(&self, signals: Signals, has_one_vector: bool) -> f32 {
        let support = if signals.words > 0.0 {
            SUPPORT * signals.server
        } else {
            0.0
        };
        let Some(scale) = self.scale else {
            return signals.words + support;
        };
        // A few of the query's words prove little, and all of them much.
        let words = signals.words * signals.words.min(1.0).sqrt();
        let Some(cosine) = signals.meaning else {
            return words + support;
        };
        let meaning =
            ((cosine - scale.unrelated) / (scale.close - scale.unrelated)).clamp(0.0, MOST_MEANING);
        let share = match has_one_vector {
            true => self.trust * MEANING_IN_NOTE,
            false => self.trust * MEANING_IN_DOCUMENT,
        };
        (1.0 - share) * words + share * meaning + support * SUPPORT_BESIDE_MEANING
    }
}

impl Signals {
    /// Unlike a score, it means the same for every query: a cosine, and more for words in common.
    /// `None` for a passage with no vector.
    pub fn evidence(self) -> Option<f32> {
        Some(self.meaning? + WORDS_AS_EVIDENCE * self.words.min(1.0))
    }
}

/// The support of a source that gives only an order; its first place, 0, is worth 1.
pub fn support_of_place(place: usize) -> f32 {
    HALF_PLACE / (HALF_PLACE + place as f32)
}
