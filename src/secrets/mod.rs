//! Masks credentials before a note reaches the disk or the network.
//!
//! Only what is a credential beyond much doubt is masked, because a note is never rewritten and
//! masking cannot be undone. `table` has every pattern, and `values` tells a credential from a
//! reference to one.

mod pattern;
mod table;
#[cfg(test)]
mod tests;
mod values;

use std::borrow::Cow;

use pattern::Releases;

const MASK: &str = "[REDACTED]";
/// Keeps the time linear, whatever the nesting.
const MAX_PASSES: usize = 8;

#[derive(Debug)]
pub struct Masked<'a> {
    pub text: Cow<'a, str>,
    /// The kind of each credential that was masked, such as `github-token`.
    pub found: Vec<&'static str>,
}

pub fn mask(text: &str) -> Masked<'_> {
    mask_without(Releases::OnlyFirst, text)
}

/// What 0.1 stored for this text. The ids of the notes that it imported are hashes of that.
pub fn mask_as_first_release(text: &str) -> Cow<'_, str> {
    mask_without(Releases::AfterFirst, text).text
}

fn mask_without(left_out: Releases, text: &str) -> Masked<'_> {
    let (mut text, mut found) = (Cow::from(text), Vec::new());
    let mut lower = text.to_ascii_lowercase();
    // Masking a key can bring together the two halves of another, around it.
    for _ in 0..MAX_PASSES {
        let found_before = found.len();
        for pattern in table::PATTERNS.iter().filter(|p| p.releases != left_out) {
            let (mut rewritten, mut done) = (String::new(), 0);
            for secret in pattern.find(&text, &lower) {
                rewritten.extend([text.get(done..secret.start).unwrap_or_default(), MASK]);
                found.push(pattern.kind);
                done = secret.end;
            }
            if done > 0 {
                rewritten.extend(text.get(done..));
                lower = rewritten.to_ascii_lowercase();
                text = rewritten.into();
            }
        }
        if found.len() == found_before {
            break;
        }
    }
    Masked { text, found }
}
