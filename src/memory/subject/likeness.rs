//! How alike two texts are in what they speak of.

use std::collections::HashSet;

use crate::text;

/// Long notes are compared by their openings.
const COMPARED_CHARS: usize = 2000;
/// The score from which two notes are on one subject.
const ONE_SUBJECT: f32 = 0.5;
const MEANING_SHARE: f32 = 0.7;
/// What one source adds to a cosine. With no cosine it is enough alone.
const SAME_SOURCE: f32 = 0.35;

/// One text, ready to be compared with others.
pub struct Wording {
    pub terms: HashSet<String>,
    squeezed: String,
}

/// What is known of two texts.
#[derive(Clone, Copy, Debug)]
pub struct Likeness {
    /// The Dice coefficient of their sets of terms.
    pub words: f32,
    pub cosine: Option<f32>,
    /// They have one source, and few other notes do.
    pub same_source: bool,
}

impl Wording {
    pub fn new(text: &str) -> Self {
        let opening: String = text.chars().take(COMPARED_CHARS).collect();
        Self {
            terms: text::content_terms(&opening).into_iter().collect(),
            squeezed: text::squeeze(&opening),
        }
    }

    /// One word in common is chance.
    pub fn shared_with(&self, other: &Self) -> f32 {
        match self.terms.intersection(&other.terms).count() {
            0 | 1 => 0.0,
            shared => 2.0 * shared as f32 / (self.terms.len() + other.terms.len()) as f32,
        }
    }

    pub fn repeats(&self, other: &Self) -> bool {
        self.squeezed == other.squeezed
    }
}

impl Likeness {
    /// From about 0 to over 1.
    pub fn score(self) -> f32 {
        match self.cosine {
            Some(cosine) => {
                let of_texts = MEANING_SHARE * cosine + (1.0 - MEANING_SHARE) * self.words;
                of_texts.max(self.words) + SAME_SOURCE * f32::from(self.same_source)
            }
            None => self.words + ONE_SUBJECT * f32::from(self.same_source),
        }
    }

    pub fn is_one_subject(self) -> bool {
        self.score() >= ONE_SUBJECT
    }
}
