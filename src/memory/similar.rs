//! Finds the current note that a new one closely resembles. This runs beside every save, so its
//! work is bounded whatever the size of the note or of the memory.

use std::collections::{HashMap, HashSet};

use crate::error::Error;
use crate::note::{NoteId, Project};
use crate::snapshot::Snapshot;
use crate::text;

const PROBED_TERMS: usize = 12;
const PLACES_PER_TERM: usize = 48;
const COMPARED_NOTES: usize = 3;
/// Long notes are compared by their first blocks.
const COMPARED_BLOCKS: u32 = 2;
const COMPARED_CHARS: usize = 2000;
/// The Dice coefficient of two notes' sets of terms.
const CLOSE: f32 = 0.6;

pub fn similar_to(
    snapshot: &Snapshot<'_>,
    id: NoteId,
    text: &str,
    project: Option<&Project>,
) -> Result<Option<NoteId>, Error> {
    let opening: String = text.chars().take(COMPARED_CHARS).collect();
    let opening = text::blocks(&opening)
        .into_iter()
        .take(COMPARED_BLOCKS as usize);
    let terms = distinct_terms(&opening.collect::<String>());
    let mut best = None;
    let mut compared = 0;
    for key in notes_sharing_rare_terms(snapshot, &terms)?
        .into_iter()
        .take(PLACES_PER_TERM)
    {
        let Some(record) = snapshot.reader().record_by_key(key)? else {
            continue;
        };
        // What is true of one project is no rival to what is true of another.
        let elsewhere =
            record.note.project.is_some() && !snapshot.access().is_in(&record.note, project);
        if elsewhere
            || record.note.id == id
            || record.missing
            || record.note.is_retraction()
            || !snapshot
                .reader()
                .direct_successors(record.note.id)?
                .is_empty()
        {
            continue;
        }
        let blocks = snapshot.blocks(&record, 0..COMPARED_BLOCKS)?;
        let its = distinct_terms(&blocks.into_iter().map(|b| b.text).collect::<String>());
        let shared = terms.intersection(&its).count();
        let likeness = 2.0 * shared as f32 / (terms.len() + its.len()) as f32;
        if shared > 1 && likeness >= best.map_or(CLOSE, |(so_far, _)| so_far) {
            best = Some((likeness, record.note.id));
        }
        compared += 1;
        if compared == COMPARED_NOTES {
            break;
        }
    }
    Ok(best.map(|(_, id)| id))
}

fn notes_sharing_rare_terms(
    snapshot: &Snapshot<'_>,
    terms: &HashSet<String>,
) -> Result<Vec<i64>, Error> {
    // Without counting, length is the best guess at rarity.
    let mut probes: Vec<&String> = terms.iter().collect();
    probes.sort_by_key(|term| (std::cmp::Reverse(term.len()), *term));
    let mut scores: HashMap<i64, f32> = HashMap::new();
    for term in probes.into_iter().take(PROBED_TERMS) {
        let notes = snapshot.reader().latest_notes_with(term, PLACES_PER_TERM)?;
        let weight = (1.0 + PLACES_PER_TERM as f32 / notes.len().max(1) as f32).ln();
        for key in notes {
            *scores.entry(key).or_default() += weight;
        }
    }
    let mut ranked: Vec<(i64, f32)> = scores.into_iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    Ok(ranked.into_iter().map(|(key, _)| key).collect())
}

fn distinct_terms(text: &str) -> HashSet<String> {
    text::content_terms(text).into_iter().collect()
}
