//! Which of the judged passages a search gives, and how sure it is of them.

use std::f32::consts::LN_2;

use super::companions::{Companions, Standing};
use super::findings::{Excerpt, Findings, Grade};
use super::judge::{Candidate, Verdict};
use super::pool::Pool;
use crate::error::Error;
use crate::truth::Snapshot;

/// A doubtful reply gives so many of the best passages, however small their chances.
const BEST_FEW: usize = 8;
/// A passage with less than this share of the best one's chance is an aside.
const ASIDE: f32 = 0.05;
/// An aside keeps to about so many characters, so that there is room for several.
const ASIDE_CHARS: usize = 300;
/// A note of one line takes as much of the reader's attention as one of so many characters.
const LEAST_CHARS: usize = 200;
/// In thousands of characters: a passage's label, and that with the attention which any passage takes.
const LABEL: f32 = 0.05;
const PASSAGE_COST: f32 = 0.2;
/// Past this length, a reply's room grows dear quickly.
const USUAL_REPLY: f32 = 2.8;
/// All of a question's weight, but for rounding.
const EVERY_WORD: f32 = 0.999;
/// More than the largest budget takes.
const MOST_PASSAGES: usize = 500;

/// The best passage, then those with the most chance per character, each with its companions.
pub fn select(snapshot: &Snapshot<'_>, pool: &Pool, verdict: &Verdict) -> Result<Findings, Error> {
    let (wanted, mut findings) = (verdict.wanted, Findings::default());
    let stands_out = |it: &Candidate| it.score >= LN_2 && it.chance >= wanted.possible;
    // Across scripts no word can vouch for a passage, so a doubtful reply is not cut short.
    let best = verdict.candidates.first();
    let other_script = verdict.candidates.iter().map(|it| it.features.other_script);
    let is_across_scripts = 2.0 * other_script.sum::<f32>() > verdict.candidates.len() as f32;
    let is_in_doubt = verdict.chance < wanted.sure;
    findings.is_brief = is_in_doubt && !is_across_scripts;
    // A note must be found by its own words, however far from them the model takes it to be.
    let verbatim = (verdict.candidates.iter()).find(|it| it.features.own_words >= EVERY_WORD);
    let is_verbatim = |it: &Candidate| verbatim.is_some_and(|that| std::ptr::eq(it, that));
    let may_be_nothing = findings.is_brief && pool.has_meaning() && verbatim.is_none();
    findings.grade = match verdict.chance {
        chance if chance < wanted.possible && may_be_nothing => Grade::Nothing,
        // Many small chances add up, so the best must itself be twice as likely as none.
        chance if chance < wanted.sure || !best.is_some_and(stands_out) => Grade::Weak,
        _ => Grade::Sure,
    };
    let thousands = |it: &Candidate| pool.length_of(it) as f32 / 1000.0;
    let worth = |it: &Candidate| it.chance / (thousands(it) + PASSAGE_COST);
    let mut ranked = Vec::from_iter(&verdict.candidates);
    (ranked.get_mut(1..).unwrap_or_default())
        .sort_by(|a, b| (is_verbatim(b).cmp(&is_verbatim(a))).then(worth(b).total_cmp(&worth(a))));
    let mut companions = Companions::new(snapshot, &pool.question.filter);
    // The likelier the best is, the less need there is of others.
    let best_chance = best.map_or(0.0, |it| it.chance);
    let (price, mut shown) = (wanted.shown * best_chance, 0.0_f32);
    for (count, candidate) in ranked.into_iter().take(MOST_PASSAGES).enumerate() {
        let is_worth_it = match is_in_doubt {
            true => count < BEST_FEW,
            // Many good answers share the chance, so each counts that is likelier than none.
            false => candidate.score >= 0.0 || worth(candidate) >= price * dearness(shown),
        };
        if !(is_worth_it || is_verbatim(candidate)) {
            continue;
        }
        let standing = match (count, findings.is_brief) {
            (0, is_brief) if !is_brief || candidate.chance >= wanted.possible => Standing::Best,
            (_, false) if candidate.chance >= ASIDE * best_chance => Standing::Likely,
            _ => Standing::Aside,
        };
        let mut ways = findings.ways_to(snapshot, pool, candidate)?;
        let (is_whole_note, mut chars) = (pool.is_whole_note(candidate), pool.length_of(candidate));
        // A part of a long note is small already, and needs what introduces it.
        if standing == Standing::Aside && (is_whole_note || (findings.is_brief && count > 0)) {
            shorten(&mut ways, &findings, is_whole_note);
            chars = (ways.first()).map_or(0, |it| findings.text_of(it).chars().count());
        }
        if is_whole_note {
            chars = chars.max(LEAST_CHARS);
        }
        chars += companions.add(&mut findings, &ways, standing)?;
        shown += chars as f32 / 1000.0 + LABEL;
    }
    Ok(findings)
}

/// Drops the ways that are too long for an aside. A note that is cut keeps its opening, which says what it is about.
fn shorten(ways: &mut Vec<Excerpt>, findings: &Findings, is_whole_note: bool) {
    let is_long = |it: &&Excerpt| findings.text_of(it).chars().count() > ASIDE_CHARS;
    let long = ways.iter().take_while(is_long).count();
    ways.drain(..long.min(ways.len().saturating_sub(1)));
    if long > 0 && is_whole_note {
        ways.iter_mut().for_each(|it| it.way.titles.insert(0, 0..1));
    }
}

/// How many times more a passage must promise in a reply that has so many thousand characters.
fn dearness(shown: f32) -> f32 {
    1.0 + (shown / USUAL_REPLY).powi(8)
}
