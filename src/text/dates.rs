//! Lets "8 May 2023" or "в мае" in a query find `2023-05-08` in a note.

use super::words::stem;

/// Marks a term as a date. The index keeps it, since it is not ASCII.
const MARK: char = '§';

/// The terms of a word that begins with an ISO date: its month, month of a year, and day of a month.
pub fn terms_of_iso_date(word: &str) -> Option<Vec<String>> {
    if word.get(4..5)? != "-" || word.get(7..8)? != "-" {
        return None;
    }
    let number = |digits: std::ops::Range<usize>| word.get(digits)?.parse::<u32>().ok();
    let (year, month, day) = (number(0..4)?, number(5..7)?, number(8..10)?);
    Some(date_terms(month, Some(year), Some(day)))
}

/// The same terms for the dates that `query` spells out.
pub fn terms_of_spelled_dates(query: &str) -> Vec<String> {
    let words: Vec<&str> = query
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty() && *word != "of")
        .collect();
    let number = |at: Option<usize>| {
        let digits = words.get(at?)?.trim_end_matches(char::is_alphabetic);
        digits.parse::<u32>().ok()
    };
    let mut terms = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let Some(month) = month(&word.to_lowercase()) else {
            continue;
        };
        let near = [at.checked_sub(1), Some(at + 1), Some(at + 2)].map(number);
        let day = near
            .iter()
            .take(2)
            .flatten()
            .copied()
            .find(|day| (1..=31).contains(day));
        let year = near
            .iter()
            .flatten()
            .copied()
            .find(|year| (1900..2200).contains(year));
        let may_be_a_verb = ["may", "march"].contains(word) || (at == 0 && *word == "May");
        if day.is_some() || year.is_some() || !may_be_a_verb {
            terms.extend(date_terms(month, year, day));
        }
    }
    terms
}

/// Whether `term` was made here. A date tells of its whole note, not only of its line.
pub fn is_date(term: &str) -> bool {
    term.starts_with(MARK)
}

fn date_terms(month: u32, year: Option<u32>, day: Option<u32>) -> Vec<String> {
    let of_year = year.map(|year| format!("{MARK}y{year}m{month}"));
    let of_day = day.map(|day| format!("{MARK}m{month}d{day}"));
    [Some(format!("{MARK}m{month}")), of_year, of_day]
        .into_iter()
        .flatten()
        .collect()
}

fn month(word: &str) -> Option<u32> {
    const ENGLISH: &str =
        "january february march april may june july august september october november december";
    const RUSSIAN_STEMS: &str =
        "январ феврал март апрел ма июн июл август сентябр октябр ноябр декабр";
    let find = |names: &str, word: &str| {
        names
            .split(' ')
            .zip(1..)
            .find(|(name, _)| *name == word)
            .map(|(_, month)| month)
    };
    if word.is_ascii() {
        find(ENGLISH, word)
    } else {
        find(RUSSIAN_STEMS, &stem(word))
    }
}
