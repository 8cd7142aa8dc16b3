//! The notes that a note has replaced, and those that have replaced it.

use std::collections::{BTreeSet, HashSet, VecDeque};

use super::validity::Validity;
use super::view::Snapshot;
use crate::error::Error;
use crate::note::{Note, NoteId, Verb};
use crate::store::Record;

#[derive(Default)]
pub struct Relatives {
    /// Earlier and later ones, through any number of others.
    pub versions: BTreeSet<NoteId>,
    /// Somebody has once said that one replaces the other, and they are no versions now.
    pub once_linked: BTreeSet<NoteId>,
}

/// The notes to which `step` leads from `start`, each once and the nearest first.
pub fn along(
    start: NoteId,
    mut step: impl FnMut(NoteId) -> Result<Vec<NoteId>, Error>,
) -> impl Iterator<Item = Result<NoteId, Error>> {
    let (mut seen, mut ahead, mut last) = (HashSet::from([start]), VecDeque::new(), Some(start));
    std::iter::from_fn(move || {
        match step(last.take()?) {
            Ok(next) => ahead.extend(next.into_iter().filter(|id| seen.insert(*id))),
            Err(error) => return Some(Err(error)),
        }
        last = ahead.pop_front();
        last.map(Ok)
    })
}

/// What replaces the note itself, wherever and whenever that holds.
pub fn direct_successors(snapshot: &Snapshot<'_>, id: NoteId) -> Result<Vec<NoteId>, Error> {
    let claims = own_claims(snapshot, id)?.claims(Verb::Replaces, id);
    let successors = claims.into_iter().map(|claim| claim.note);
    Ok(successors.filter(|it| *it != id).collect())
}

pub fn is_trashed(snapshot: &Snapshot<'_>, id: NoteId) -> Result<bool, Error> {
    Ok(own_claims(snapshot, id)?.holds(Verb::Trashed.of(id)))
}

/// All other notes that have been linked to these.
pub fn relatives(snapshot: &Snapshot<'_>, of: &[NoteId]) -> Result<Relatives, Error> {
    let (mut found, asked) = (Relatives::default(), BTreeSet::from_iter(of.to_vec()));
    for is_later in [false, true] {
        let (mut ahead, mut seen) = (snapshot.records(of.to_vec(), usize::MAX)?, HashSet::new());
        while let Some(Record { note, .. }) = ahead.pop() {
            for (other, is_version) in ever_linked(snapshot, &note, is_later)? {
                // A tombstone still joins the versions on its two sides.
                let id = other.note.id;
                let to_name = Some(id).filter(|_| !other.note.forgotten && !asked.contains(&id));
                if is_version && seen.insert(id) {
                    found.versions.extend(to_name);
                    ahead.push(other);
                } else if asked.contains(&note.id) {
                    found.once_linked.extend(to_name);
                }
            }
        }
    }
    found.once_linked = &found.once_linked - &found.versions;
    Ok(found)
}

/// The notes that were ever said to replace this one, or else to be replaced by it, and whether
/// each is a version of it.
fn ever_linked(
    snapshot: &Snapshot<'_>,
    note: &Note,
    is_later: bool,
) -> Result<Vec<(Record, bool)>, Error> {
    let (said, mut linked) = (snapshot.reader().marks().said_of(note.id)?, Vec::new());
    for mark in said.iter().flat_map(Note::marks) {
        let other = match (mark.claim.verb, mark.claim.note, mark.claim.other) {
            (Verb::Replaces, new, Some(old)) if is_later && old == note.id => snapshot.get(new)?,
            (Verb::Replaces, new, Some(old)) if !is_later && new == note.id => snapshot.get(old)?,
            _ => None,
        };
        let Some(other) = other else { continue };
        let (new, old) = match is_later {
            true => (&other.note, note),
            false => (note, &other.note),
        };
        // An edit that was undone lies in the trash, with no link in force.
        let is_linked = snapshot.validity_of(note.id)?.holds(mark.claim)
            || (is_later && mark.turn == 0 && is_trashed(snapshot, new.id)?);
        // A private note is no version of a shared one, nor is a project's exception one of the
        // rule for all.
        let is_alike = new.private == old.private && !new.replaces_only_in_its_project(old);
        linked.push((other, is_linked && is_alike));
    }
    Ok(linked)
}

/// Answers for the claims on this note alone. It follows no chain, so its cost does not grow with one.
fn own_claims(snapshot: &Snapshot<'_>, id: NoteId) -> Result<Validity, Error> {
    let said = snapshot.reader().marks().said_of(id)?;
    Ok(Validity::new(&said, snapshot.moment(), |_, _, _| false))
}
