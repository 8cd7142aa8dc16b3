//! One score from words, meaning and a source's support, so that each wins where it is strong.

use super::Signals;
use crate::text::knob;

/// What full support adds to a paragraph that has some of the query's words.
const SUPPORT: f32 = 0.15;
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
            trust: 1.0 - knob("LIT", 0.7) * literal_share.powf(knob("LITP", 1.0)),
        }
    }

    pub fn has_meaning(&self) -> bool {
        self.scale.is_some()
    }

    pub fn score(&self, signals: Signals) -> f32 {
        let support = if signals.words > 0.0 {
            SUPPORT * signals.server
        } else {
            0.0
        };
        let Some(scale) = self.scale else {
            return signals.words + support;
        };
        // A few of the query's words prove little, and all of them much.
        let words = signals.words * signals.words.min(1.0).powf(knob("G", 0.5));
        let Some(cosine) = signals.meaning else {
            return words + support;
        };
        let meaning = ((cosine - scale.unrelated) / (scale.close - scale.unrelated))
            .clamp(0.0, knob("CAP", 9.0));
        let share = self.trust
            * if !signals.in_document {
                knob("AS", 0.75)
            } else {
                knob("AL", 0.4)
            };
        (1.0 - share) * words + share * meaning + support * knob("SUP", 0.3)
    }
}

impl Signals {
    /// Unlike a score, it means the same for every query: a cosine, and more for words in common.
    /// `None` for a passage with no vector.
    pub fn evidence(self) -> Option<f32> {
        let (by_words, base) = match self.in_document {
            true => (knob("FWL", 0.25), knob("FB", 0.0)),
            false => (knob("FW", 0.25), 0.0),
        };
        Some(self.meaning? + base + by_words * self.words.min(1.0))
    }
}

/// The support of a source that gives only an order; its first place, 0, is worth 1.
pub fn support_of_place(place: usize) -> f32 {
    HALF_PLACE / (HALF_PLACE + place as f32)
}
