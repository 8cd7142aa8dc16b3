//! Unlinked notes on one subject. Likeness cannot tell a change from a sibling, so such a pair is
//! only ever shown side by side.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::Snapshot;
use crate::error::Error;
use crate::note::{Note, NoteId, Verb};
use crate::store::{Overlap, Record};

/// All that [`newer_notes`] can give.
pub const MOST_NEWER: usize = 3;
/// Each step may stray a little from the subject.
const LONGEST_CHAIN: usize = 4;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Older {
    pub id: NoteId,
    pub date: Option<DateTime<Utc>>,
}

impl From<&Note> for Older {
    fn from(note: &Note) -> Self {
        Self {
            id: note.id,
            date: note.date,
        }
    }
}

/// The newer notes on the subject of this one, or of that `block` of a long one. Each comes after the
/// note that it is newer than, and they are in order of time.
///
/// The nearest is always among them. With room for more, so is the latest that it leads to, because a
/// fact may have changed again; and then the next nearest, because a sibling may be nearer than the successor.
pub fn newer_notes(
    snapshot: &Snapshot<'_>,
    note: &Note,
    block: Option<u32>,
    most: usize,
    is_wanted: impl Fn(&Note) -> bool,
) -> Result<Vec<(Older, Record)>, Error> {
    let mut nearest = nearest_newer(snapshot, note, block, most.min(2), &is_wanted)?.into_iter();
    let mut newer = Vec::from_iter(nearest.next());
    for _ in 0..if most > 1 { LONGEST_CHAIN } else { 0 } {
        let Some((_, last)) = newer.last() else { break };
        let Some(next) = nearest_newer(snapshot, &last.note, None, 1, &is_wanted)?.pop() else {
            break;
        };
        newer.truncate(1);
        newer.push(next);
    }
    newer.extend(nearest);
    let mut seen = HashSet::from([note.id]);
    newer.retain(|(_, it)| seen.insert(it.note.id));
    newer.truncate(most);
    newer.sort_by_key(|(_, it)| (it.note.date, it.key));
    Ok(newer)
}

fn nearest_newer(
    snapshot: &Snapshot<'_>,
    note: &Note,
    block: Option<u32>,
    most: usize,
    is_wanted: impl Fn(&Note) -> bool,
) -> Result<Vec<(Older, Record)>, Error> {
    let mut nearest = Vec::new();
    for pair in snapshot.reader().overlaps().overlaps_of(note.id)? {
        if nearest.len() < most
            && (pair.block.is_none() || pair.block == block)
            && let Some([older, newer]) = open_pair(snapshot, &pair)?
            && older.note.id == note.id
            && is_wanted(&newer.note)
        {
            nearest.push((Older::from(note), newer));
        }
    }
    Ok(nearest)
}

/// The two notes of a pair that nobody has settled, as they stand now: the older, and the newer.
pub fn open_pair(snapshot: &Snapshot<'_>, pair: &Overlap) -> Result<Option<[Record; 2]>, Error> {
    let newer = snapshot.latest_versions(pair.newer)?.pop();
    let Some((older, newer)) = snapshot.get(pair.older)?.zip(newer) else {
        return Ok(None);
    };
    if !snapshot.stands(&older)? || are_related(snapshot, &older.note, &newer.note)? {
        return Ok(None);
    }
    // A fact that was said again has changed back.
    let is_said_again = snapshot.reaffirmed(older.note.id)?
        >= newer.note.date.max(snapshot.reaffirmed(newer.note.id)?);
    Ok(Some(match is_said_again && pair.block.is_none() {
        true => [newer, older],
        false => [older, newer],
    }))
}

/// Whether they are one note, or somebody has said how they stand to each other.
pub fn are_related(snapshot: &Snapshot<'_>, one: &Note, other: &Note) -> Result<bool, Error> {
    let validity = snapshot.validity_of(one.id)?;
    let relates = |from: &Note, to: &Note| {
        let verbs = [Verb::Replaces, Verb::Corrects, Verb::BothTrue];
        from.based_on.contains(&to.id)
            || verbs
                .map(|verb| verb.between(from.id, to.id))
                .iter()
                .any(|it| validity.holds(*it))
    };
    Ok(one.id == other.id || relates(one, other) || relates(other, one))
}
