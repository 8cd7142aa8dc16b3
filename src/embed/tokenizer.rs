//! Cuts a text into a model's pieces, by WordPiece or by SentencePiece's Unigram.
//!
//! The `tokenizers` crate builds a trie from JSON at every start, which for 250,000 pieces costs
//! more time and memory than the whole of a search may. Here the vocabulary is a finite-state
//! transducer that is used as it lies in the file.

use fst::raw::{Fst, Output};
use serde::{Deserialize, Serialize};
use unicode_general_category::{GeneralCategory as Category, get_general_category};
use unicode_normalization::UnicodeNormalization;

/// Bounds the work on a text of which only the start will count.
const MAX_CHARS_PER_TOKEN: usize = 32;
/// WordPiece gives up on a longer word.
const LONGEST_WORD: usize = 100;
const WORD_CONTINUES: &str = "##";
const WORD_STARTS: char = '▁';
/// Below the log-probability of any piece.
const UNKNOWN_SCORE: f32 = -100.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Rules {
    pub method: Method,
    pub first: u32,
    pub last: u32,
    pub unknown: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Method {
    WordPiece {
        lowercase: bool,
        strip_accents: bool,
    },
    Unigram,
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub id: u32,
    /// Its log-probability, for Unigram.
    pub score: f32,
}

pub struct Tokenizer {
    rules: Rules,
    vocabulary: Fst<Vec<u8>>,
}

/// The bytes that [`Tokenizer::new`] takes.
pub fn vocabulary(mut pieces: Vec<(String, Piece)>) -> Result<Vec<u8>, fst::Error> {
    pieces.sort_by(|a, b| a.0.cmp(&b.0));
    pieces.dedup_by(|a, b| a.0 == b.0);
    let packed = |piece: Piece| u64::from(piece.score.to_bits()) << 32 | u64::from(piece.id);
    let entries = pieces
        .into_iter()
        .map(|(text, piece)| (text, packed(piece)));
    Fst::from_iter_map(entries).map(Fst::into_inner)
}

impl Tokenizer {
    pub fn new(rules: Rules, vocabulary: Vec<u8>) -> Option<Self> {
        let vocabulary = Fst::new(vocabulary).ok()?;
        Some(Self { rules, vocabulary })
    }

    /// At most `limit` ids, with those that open and close every text.
    pub fn encode(&self, text: &str, limit: usize) -> Vec<u32> {
        let text = text.trim_start().chars().take(limit * MAX_CHARS_PER_TOKEN);
        let spaced = match self.rules.method {
            Method::WordPiece {
                lowercase,
                strip_accents,
            } => spaced_for_word_piece(text, lowercase, strip_accents),
            Method::Unigram => spaced_for_unigram(text),
        };
        let mut ids = vec![self.rules.first];
        for word in spaced.split_whitespace() {
            match self.rules.method {
                _ if ids.len() >= limit => break,
                Method::WordPiece { .. } => {
                    ids.extend((self.longest_pieces(word)).unwrap_or(vec![self.rules.unknown]));
                }
                Method::Unigram => ids.extend(self.likeliest_pieces(word)),
            }
        }
        ids.truncate(limit - 1);
        ids.push(self.rules.last);
        ids
    }

    fn longest_pieces(&self, word: &str) -> Option<Vec<u32>> {
        if word.chars().count() > LONGEST_WORD {
            return None;
        }
        let (mut ids, mut rest, mut mark) = (Vec::new(), word, "");
        while !rest.is_empty() {
            let (length, piece) = self.prefixes(mark.bytes().chain(rest.bytes())).last()?;
            let length = length
                .checked_sub(mark.len())
                .filter(|length| *length > 0)?;
            ids.push(piece.id);
            (rest, mark) = (rest.get(length..)?, WORD_CONTINUES);
        }
        Some(ids)
    }

    /// Viterbi's algorithm.
    fn likeliest_pieces(&self, word: &str) -> Vec<u32> {
        let word = format!("{WORD_STARTS}{word}");
        let unknown = Piece {
            id: self.rules.unknown,
            score: UNKNOWN_SCORE,
        };
        // For each end: the best score so far, and the start and the id of its last piece.
        let mut best = vec![(f64::NEG_INFINITY, 0, 0); word.len() + 1];
        for (start, letter) in word.char_indices() {
            let before = best.get(start).filter(|_| start > 0).map_or(0.0, |b| b.0);
            let known = self.prefixes(word.bytes().skip(start));
            for (length, piece) in known.chain([(letter.len_utf8(), unknown)]) {
                let score = before + f64::from(piece.score);
                if let Some(end) = best.get_mut(start + length).filter(|end| score > end.0) {
                    *end = (score, start, piece.id);
                }
            }
        }
        let (mut ids, mut end) = (Vec::new(), word.len());
        while let Some(&(_, start, id)) = best.get(end).filter(|_| end > 0) {
            ids.push(id);
            end = start;
        }
        ids.reverse();
        ids.dedup_by(|a, b| *a == unknown.id && *b == unknown.id);
        ids
    }

    /// The pieces with which `text` starts, with their lengths, shortest first.
    fn prefixes(&self, text: impl Iterator<Item = u8>) -> impl Iterator<Item = (usize, Piece)> {
        let start = (self.vocabulary.root(), Output::zero());
        let path = text.scan(start, |(node, output), byte| {
            let step = node.transition(node.find_input(byte)?);
            (*node, *output) = (self.vocabulary.node(step.addr), output.cat(step.out));
            Some((node.is_final()).then(|| output.cat(node.final_output()).value()))
        });
        path.zip(1..).filter_map(|(packed, length)| {
            let (id, score) = (packed? as u32, f32::from_bits((packed? >> 32) as u32));
            Some((length, Piece { id, score }))
        })
    }
}

/// BERT's normalisation, with each mark and each ideograph made a word of its own.
fn spaced_for_word_piece(
    text: impl Iterator<Item = char>,
    lowercase: bool,
    strip_accents: bool,
) -> String {
    let is_invisible = |c: char| {
        let category = get_general_category(c);
        matches!(
            category,
            Category::Control | Category::Format | Category::PrivateUse
        ) && !matches!(c, '\t' | '\n' | '\r')
    };
    let visible = text.filter(|c| !is_invisible(*c) && *c != char::REPLACEMENT_CHARACTER);
    let is_accent = |c: &char| get_general_category(*c) == Category::NonspacingMark;
    let plain: String = match strip_accents {
        true => visible.nfd().filter(|c| !is_accent(c)).collect(),
        false => visible.collect(),
    };
    let mut spaced = String::with_capacity(plain.len());
    for c in plain.chars() {
        let is_mark = get_general_category(c).abbreviation().starts_with('P');
        if is_mark || c.is_ascii_punctuation() || is_ideograph(c) {
            spaced.extend([' ', c, ' ']);
        } else if lowercase {
            spaced.extend(c.to_lowercase());
        } else {
            spaced.push(c);
        }
    }
    spaced
}

fn is_ideograph(c: char) -> bool {
    matches!(u32::from(c), 0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x2FA1F)
}

/// SentencePiece's usual normalisation: NFKC, with no controls and no invisible spaces.
fn spaced_for_unigram(text: impl Iterator<Item = char>) -> String {
    let kept = text.filter(|c| c.is_whitespace() || !c.is_control()).nfkc();
    kept.map(|c| match c {
        '\u{200b}'..='\u{200f}' | '\u{feff}' | '\u{fffd}' | WORD_STARTS => ' ',
        other => other,
    })
    .collect()
}
