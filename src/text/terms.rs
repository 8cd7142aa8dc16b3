//! Text to index terms.
//!
//! Journals store these terms, so any change to them needs a migration that reindexes.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use super::calendar::terms_of_iso_date;
use super::words::{fold, is_stop_word, is_unspaced, stem};

/// A longer word is cut here; a SHA-256 in hexadecimal just fits.
const LONGEST_TERM_BYTES: usize = 64;

/// What holds an identifier together, loosest first: `src/db_pool.rs` is found whole, as
/// `db_pool.rs`, as `db_pool` and by each part. An apostrophe joins an article or an ending to a word:
/// `l'authentification`, `Redis'а`.
const JOINERS: [&[char]; 4] = [&['\'', '’'], &['/', '\\', ':', '@'], &['.'], &['_', '-']];

/// The index terms of `text`, in order and with repeats. None holds white space or ASCII
/// punctuation. Stop words are included, so that a query of nothing else still finds its notes.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for_each_word(text, &mut |word| terms.push(stem(word)));
    terms
}

/// The terms of `text` without stop words, for comparing two texts.
pub fn content_terms(text: &str) -> Vec<String> {
    telling_words(text).map(|word| stem(&word)).collect()
}

/// The same before they lose their endings.
pub fn telling_words(text: &str) -> impl Iterator<Item = String> + use<> {
    let mut words = Vec::new();
    for_each_word(text, &mut |word| {
        words.extend((!is_stop_word(word)).then(|| word.to_owned()))
    });
    words.into_iter()
}

/// Visits what becomes a term once it is stemmed. Stemming is most of the cost, so ranking does it
/// only for words that may match.
pub fn for_each_word(text: &str, visit: &mut impl FnMut(&str)) {
    let mut words = Words {
        visit,
        folded: String::new(),
    };
    let text = normalized(text);
    let mut rest: &str = &text;
    loop {
        while let Some((word, after)) = ordinary_word(rest) {
            (words.visit)(word);
            rest = after;
        }
        let Some((token, after)) = first_token(rest) else {
            return;
        };
        if token.starts_with(is_unspaced) {
            words.letters_and_pairs(token);
        } else if token.chars().skip(1).all(is_plain_lower_case) {
            words.whole(token);
        } else {
            words.identifier(without_clitic(token), &JOINERS);
        }
        rest = after;
    }
}

/// By its opening. A text in another script often names things in Latin letters, so a fifth of others is enough.
pub fn is_latin(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).take(300);
    text.is_ascii() || letters.clone().filter(|c| *c > '\u{24f}').count() * 5 <= letters.count()
}

/// Words, identifiers and runs of unspaced script, as they are written.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (token, after) = first_token(rest)?;
        rest = after;
        Some(token)
    })
}

/// "team's" is "team" and "doesn't" is "not", but "O'Brien" stays whole.
pub fn without_clitic(token: &str) -> &str {
    let Some((word, clitic)) = token.rsplit_once(is_apostrophe) else {
        return token;
    };
    let is = |known: &&str| clitic.eq_ignore_ascii_case(known);
    if is(&"t") {
        "not"
    } else if ["s", "d", "m", "ll", "re", "ve"].iter().any(is) {
        word
    } else {
        token
    }
}

/// A short cut for most of English prose: a space and a word in lower case, up to the next space.
fn ordinary_word(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix(' ')?;
    let length = text.bytes().position(|byte| !byte.is_ascii_lowercase())?;
    let is_whole = text.as_bytes().get(length) == Some(&b' ');
    text.split_at_checked(length)
        .filter(|_| is_whole && (1..=LONGEST_TERM_BYTES).contains(&length))
}

fn first_token(text: &str) -> Option<(&str, &str)> {
    let text = text.get(text.find(char::is_alphanumeric)?..)?;
    let length = if text.starts_with(is_unspaced) {
        length_while(text, is_unspaced)
    } else {
        identifier_length(text)
    };
    text.split_at_checked(length)
}

pub fn normalized(text: &str) -> Cow<'_, str> {
    let unusual = text
        .chars()
        .filter(|letter| !letter.is_ascii() && !('А'..='я').contains(letter));
    if text.is_ascii() || is_nfkc_quick(unusual) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfkc().collect())
    }
}

fn identifier_length(text: &str) -> usize {
    let mut length = 0;
    loop {
        length += length_while(text.get(length..).unwrap_or_default(), is_letter);
        let rest = text.get(length..).unwrap_or_default();
        let joiner = match rest.chars().next() {
            Some(' ') => return length,
            Some('+' | '#') => return length + language_suffix(rest, length),
            Some(':' | '_') if rest.starts_with("::") || rest.starts_with("__") => 2,
            Some(mark) if JOINERS.iter().any(|set| set.contains(&mark)) => mark.len_utf8(),
            _ => return length,
        };
        if !rest
            .get(joiner..)
            .is_some_and(|next| next.starts_with(is_letter))
        {
            return length;
        }
        length += joiner;
    }
}

/// The length of the `++` of C++ or the `#` of C#, but not of `page#top` or `PR#12`.
fn language_suffix(rest: &str, word_length: usize) -> usize {
    match (rest.strip_prefix("++"), rest.strip_prefix('#')) {
        (Some(next), _) if !next.starts_with(char::is_alphabetic) || word_length == 1 => 2,
        (_, Some(next)) if !next.starts_with(is_letter) || word_length == 1 => 1,
        _ => 0,
    }
}

fn length_while(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !belongs(letter)).unwrap_or(text.len())
}

fn is_letter(letter: char) -> bool {
    if letter.is_ascii() {
        return letter.is_ascii_alphanumeric();
    }
    ('А'..='я').contains(&letter)
        || (!is_unspaced(letter) && (letter.is_alphanumeric() || is_combining_mark(letter)))
}

fn is_plain_lower_case(letter: char) -> bool {
    matches!(letter, 'a'..='z' | 'а'..='я')
}

fn is_apostrophe(mark: char) -> bool {
    matches!(mark, '\'' | '’')
}

struct Words<'a, Visit> {
    visit: &'a mut Visit,
    folded: String,
}

impl<Visit: FnMut(&str)> Words<'_, Visit> {
    fn identifier(&mut self, name: &str, joiners: &[&[char]]) {
        let Some((&loosest, tighter)) = joiners.split_first() else {
            return self.camel_case(name);
        };
        if !name.contains(loosest) {
            return self.identifier(name, tighter);
        }
        self.whole(name);
        if tighter.is_empty() {
            terms_of_iso_date(name)
                .iter()
                .flatten()
                .for_each(|term| (self.visit)(term));
        }
        // The pieces of 1.5.4 mean nothing alone, and v1.5.4 is the same version.
        let number = name.strip_prefix(['v', 'V']).unwrap_or(name);
        if number
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.')
        {
            if number != name {
                self.whole(number);
            }
            return;
        }
        for part in name.split(loosest) {
            self.identifier(part, tighter);
        }
    }

    /// `parseHTTPReply` whole, then `parse`, `HTTP` and `Reply`; `URLs` is one word.
    fn camel_case(&mut self, name: &str) {
        self.whole(name);
        let mut start = 0;
        let mut previous = ' ';
        for (at, letter) in name.char_indices() {
            if !letter.is_lowercase() && letter.is_uppercase() {
                let next = name.get(at + letter.len_utf8()..).unwrap_or_default();
                let opens_word = next.starts_with(char::is_lowercase) && next != "s";
                if previous.is_lowercase() || (previous.is_alphanumeric() && opens_word) {
                    self.whole(name.get(start..at).unwrap_or_default());
                    start = at;
                }
            }
            previous = letter;
        }
        if start > 0 {
            self.whole(name.get(start..).unwrap_or_default());
        }
    }

    /// Joiners are dropped, so `max_chars` is `maxChars`, except between digits: 1.54 is not 15.4.
    fn whole(&mut self, name: &str) {
        self.folded.clear();
        if (1..=LONGEST_TERM_BYTES).contains(&name.len()) && name.chars().all(is_plain_lower_case) {
            return (self.visit)(name);
        }
        let mut after_joiner = false;
        for letter in name.chars() {
            if self.folded.len() >= LONGEST_TERM_BYTES {
                break;
            }
            match letter {
                '+' => self.folded.push('＋'),
                '#' => self.folded.push('＃'),
                _ if letter.is_ascii_punctuation() || is_apostrophe(letter) => {}
                '0'..='9'
                    if after_joiner
                        && self.folded.ends_with(|last: char| last.is_ascii_digit()) =>
                {
                    self.folded.extend(['·', letter]);
                }
                _ => fold(letter, &mut self.folded),
            }
            after_joiner = letter.is_ascii_punctuation();
        }
        if !self.folded.is_empty() {
            (self.visit)(&self.folded);
        }
    }

    /// Pairs stand in for words; single letters serve queries of one letter.
    fn letters_and_pairs(&mut self, run: &str) {
        let mut previous = None;
        for (at, letter) in run.char_indices() {
            let end = at + letter.len_utf8();
            for word in [previous, Some(at)]
                .into_iter()
                .filter_map(|start| run.get(start?..end))
            {
                (self.visit)(word);
            }
            previous = Some(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Journals store terms. If this test has to change, add a migration that reindexes them.
    #[test]
    fn terms_are_those_that_journals_store() {
        for (text, expected) in [
            (
                "The team's deploys went wrong, didn't they?",
                "the team deploy go wrong not they",
            ),
            ("l'eau Redis'а", "leau l eau redisа redi а"),
            ("Ёлки и миграциями, мой мои", "елк и миграц мо мо"),
            ("йод иод и\u{306}од", "йод иод йод"),
            ("Café cafe\u{301} Straße ＡＰＩ", "cafe cafe strass api"),
            ("数据库 ログ", "数 数据 据 据库 库 ロ ログ グ"),
            ("max_chars maxChars", "maxchar max char maxchar max char"),
            ("parseHTTPReply URLs", "parsehttprepli pars http repli url"),
            ("src/db.rs", "srcdbrs src dbrs db rs"),
            ("C++, C# and C. page#top", "c＋＋ c＃ and c page top"),
            ("v1.5.4 15.4", "v1·5·4 1·5·4 15·4"),
            ("2026-03-09", "2026·03·09 §m3 §y2026m3 §m3d9 2026 03 09"),
            ("\"a\" OR (b*) -- ^", "a or b"),
        ] {
            assert_eq!(terms(text).join(" "), expected, "{text}");
        }
    }

    #[test]
    fn a_very_long_word_is_cut() {
        assert_eq!(terms(&"7".repeat(10_000)), ["7".repeat(LONGEST_TERM_BYTES)]);
    }

    #[test]
    fn content_terms_leave_out_stop_words() {
        assert_eq!(
            content_terms("Who won the race, и её приз?"),
            ["win", "race", "приз"]
        );
    }

    #[test]
    fn the_index_takes_any_term_as_one_token() {
        for text in crate::text::samples::texts() {
            for term in terms(&text) {
                let splits = |letter: char| {
                    letter.is_whitespace() || (letter.is_ascii() && !letter.is_ascii_alphanumeric())
                };
                assert!(
                    !term.is_empty() && !term.contains(splits),
                    "{term:?} of {text:?}"
                );
            }
        }
    }
}
