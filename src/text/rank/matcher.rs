//! Finds the terms of a query in a text, stemming as few words as it can.

use std::collections::HashMap;

use crate::text::Query;
use crate::text::spellings::{is_number, spells};
use crate::text::terms::for_each_word;
use crate::text::words::{irregular_forms, stem};

/// Words that begin with this many letters in common are taken for relatives, which stemming
/// misses: "config" and "configuration", "миграция" and "мигрировать".
const KIN_LETTERS: usize = 4;

/// Sets of a query's terms, one bit for each.
#[derive(Debug, Clone, Copy, Default)]
pub struct Found {
    pub exact: u64,
    /// Terms of which a relative was found, or the term itself.
    pub kin: u64,
}

impl std::ops::BitOr for Found {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            exact: self.exact | other.exact,
            kin: self.kin | other.kin,
        }
    }
}

pub struct Matcher<'a> {
    terms: &'a [String],
    /// The first two letters of every word that can match.
    openings: Vec<[Option<char>; 2]>,
    known: HashMap<String, Found>,
}

impl<'a> Matcher<'a> {
    pub fn new(query: &'a Query) -> Self {
        let terms = query.terms();
        let openings = terms
            .iter()
            .flat_map(|term| irregular_forms(term).map(opening).chain([opening(term)]));
        let padding = terms
            .iter()
            .any(|term| is_number(term))
            .then_some([Some('0'), None]);
        Self {
            terms,
            openings: openings.chain(padding).collect(),
            known: HashMap::new(),
        }
    }

    pub fn find(&mut self, text: &str) -> Found {
        let mut found = Found::default();
        for_each_word(text, &mut |word| {
            let [first, second] = opening(word);
            if self
                .openings
                .iter()
                .any(|&[one, two]| one == first && (two == second || two.is_none()))
            {
                found = found | self.look_up(word);
            }
        });
        found
    }

    fn look_up(&mut self, word: &str) -> Found {
        if let Some(&found) = self.known.get(word) {
            return found;
        }
        let stem = stem(word);
        let mut found = Found::default();
        for (bit, term) in self.terms.iter().enumerate() {
            let is_term = spells(&stem, term);
            found.exact |= u64::from(is_term) << bit;
            found.kin |= u64::from(is_term || are_kin(term, &stem)) << bit;
        }
        self.known.insert(word.to_owned(), found);
        found
    }
}

fn opening(word: &str) -> [Option<char>; 2] {
    let mut letters = word.chars();
    [letters.next(), letters.next()]
}

fn are_kin(one: &str, other: &str) -> bool {
    let shared = one
        .chars()
        .zip(other.chars())
        .take_while(|(a, b)| a == b)
        .count();
    let shorter = one.chars().count().min(other.chars().count());
    // Numbers and identifiers that differ at all are different things.
    shared >= KIN_LETTERS
        && shared * 4 >= shorter * 3
        && one.chars().chain(other.chars()).all(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_whatever_the_index_would() {
        for text in crate::text::samples::texts().take(60) {
            let query = Query::new(&text, &[]);
            let stored = crate::text::terms(&text);
            let found = Matcher::new(&query).find(&text);
            for (bit, term) in query.terms().iter().enumerate() {
                assert_eq!(
                    found.exact >> bit & 1 == 1,
                    stored.contains(term),
                    "{term} in {text:?}"
                );
            }
        }
    }
}
