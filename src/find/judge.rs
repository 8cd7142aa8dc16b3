//! The one judge of how well a passage fits a text.
//!
//! A passage's score is the sum of its features times their weights, and "none of these" scores 0. A
//! softmax turns the scores into chances. The weights and the thresholds are data, which
//! `tests/lab/judge/fit.py` writes.

use std::sync::LazyLock;

use serde::Deserialize;

use super::features::Features;
use super::sources::meaning::Closeness;

/// The fitting script names another file here, to try weights without building them in.
const TRIAL: &str = "LIGHTRAG_LAB_WEIGHTS";

static FITTED: LazyLock<Fitted> = LazyLock::new(|| {
    let trial = std::env::var_os(TRIAL).map(|it| std::fs::read_to_string(it).unwrap_or_default());
    // A test holds the built-in file to be valid. A bad trial gives no weights at all, which is plain to see.
    serde_json::from_str(trial.as_deref().unwrap_or(include_str!("weights.json")))
        .unwrap_or_default()
});

#[derive(Default, Deserialize)]
struct Fitted {
    with_model: Fit,
    by_words: Fit,
}

#[derive(Default, Deserialize)]
struct Fit {
    weights: Features,
    wanted: Wanted,
}

/// The chance that each use wants.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wanted {
    /// Of a passage for each thousand characters, as a share of the best one's, to be shown in a reply that
    /// is still short.
    pub shown: f32,
    /// Of all together. Under the first a search is brief and calls its match weak, and under the second
    /// it says that nothing fits.
    pub sure: f32,
    pub possible: f32,
    /// Of a passage, to be given unasked: by the hook, or after a hit as a newer note on its subject.
    pub unasked: f32,
    /// Of a note, to be named as on another's subject.
    pub same_subject: f32,
    /// Of such a pair, to be worth a person's review.
    pub worth_review: f32,
}

/// A passage that may answer.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its note's place in the pool, and its own among that note's paragraphs.
    pub note: usize,
    pub paragraph: usize,
    pub features: Features,
    /// `None` if the passage or the question has no vector.
    pub closeness: Option<Closeness>,
    /// The logarithm of its odds against "none of these".
    pub score: f32,
    pub chance: f32,
}

pub struct Verdict {
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// That one of them answers.
    pub chance: f32,
    pub wanted: Wanted,
}

impl Candidate {
    pub fn new(
        note: usize,
        paragraph: usize,
        features: Features,
        closeness: Option<Closeness>,
    ) -> Self {
        let weights = fit(closeness.is_some()).weights.values();
        Self {
            note,
            paragraph,
            features,
            closeness,
            score: (weights.iter().zip(features.values()))
                .map(|(weight, value)| weight * value)
                .sum(),
            chance: 0.0,
        }
    }

    fn score_as_a_note(&self) -> f32 {
        self.score - self.features.is_commit * fit(self.closeness.is_some()).weights.is_commit
    }
}

impl Verdict {
    /// `candidates` are best first.
    pub fn on(mut candidates: Vec<Candidate>, has_model: bool) -> Self {
        let top = candidates.first().map_or(0.0, |best| best.score.max(0.0));
        let odds = |score: fn(&Candidate) -> f32| {
            let all = candidates.iter().map(|it| (score(it) - top).exp());
            all.sum::<f32>().max(f32::MIN_POSITIVE)
        };
        // What commits lose goes to the other notes, so a memory of commits alone is no less sure.
        let none = (-top).exp() * (odds(|it| it.score) / odds(Candidate::score_as_a_note));
        let all = none + odds(|it| it.score);
        for candidate in &mut candidates {
            candidate.chance = (candidate.score - top).exp() / all;
        }
        Self {
            candidates,
            chance: 1.0 - none / all,
            wanted: Wanted::with(has_model),
        }
    }

    pub fn over(&self, chance: f32) -> impl Iterator<Item = &Candidate> {
        self.candidates
            .iter()
            .take_while(move |it| it.chance >= chance)
    }
}

impl Wanted {
    pub fn with(has_model: bool) -> Self {
        fit(has_model).wanted
    }
}

fn fit(has_model: bool) -> &'static Fit {
    match has_model {
        true => &FITTED.with_model,
        false => &FITTED.by_words,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_weights_are_those_of_todays_features() {
        let text = include_str!("weights.json");
        serde_json::from_str::<Fitted>(text).unwrap();
        for name in super::super::features::NAMES {
            assert_eq!(text.matches(&format!("\"{name}\":")).count(), 2, "{name}");
        }
    }
}
