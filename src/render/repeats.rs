//! Tells whether a text says again what a reply already says, whatever its case and punctuation.
//!
//! Texts are compared by their runs of three words, so the work is linear in what is shown.

use std::collections::HashMap;

const PHRASE_WORDS: usize = 3;
/// From here on come the scripts that put no spaces between words.
const FIRST_IDEOGRAPH: char = '\u{2e80}';

#[derive(Default)]
pub struct Repeats {
    /// Each phrase, with the number of phrases in the shortest text that holds it.
    phrases: HashMap<u64, usize>,
}

impl Repeats {
    pub fn add(&mut self, text: &str) {
        let phrases = phrases(text);
        for phrase in &phrases {
            let shortest = self.phrases.entry(*phrase).or_insert(usize::MAX);
            *shortest = phrases.len().min(*shortest);
        }
    }

    /// Whether all of `text` has been said.
    pub fn covers(&self, text: &str) -> bool {
        phrases(text)
            .iter()
            .all(|phrase| self.phrases.contains_key(phrase))
    }

    /// Whether all of `text` has been said, or it holds the whole of a text that has.
    pub fn overlaps(&self, text: &str) -> bool {
        let phrases = phrases(text);
        let mut streak = 0;
        phrases.iter().any(|phrase| {
            let shortest = self.phrases.get(phrase);
            streak = shortest.map_or(0, |_| streak + 1);
            shortest.is_some_and(|shortest| streak >= phrases.len().min(*shortest))
        })
    }
}

/// A text of fewer than three words is one phrase.
fn phrases(text: &str) -> Vec<u64> {
    let words = words(text);
    let windows = words.windows(words.len().clamp(1, PHRASE_WORDS));
    windows
        .map(|phrase| phrase.iter().copied().fold(0, mix))
        .collect()
}

fn words(text: &str) -> Vec<u64> {
    let (mut words, mut word) = (Vec::new(), None);
    for c in text.chars() {
        if !c.is_alphanumeric() {
            words.extend(word.take());
        } else if c >= FIRST_IDEOGRAPH {
            words.extend(word.take().into_iter().chain([u64::from(c)]));
        } else {
            word = Some(c.to_lowercase().map(u64::from).fold(word.unwrap_or(0), mix));
        }
    }
    words.extend(word);
    words
}

/// A collision only costs a line of the graph, so a cheap hash will do.
fn mix(hash: u64, next: u64) -> u64 {
    (hash.rotate_left(26) ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
